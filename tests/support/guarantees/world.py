"""A small desk on which runs, people, customers, time and faults act in any order."""

import re
import smtplib
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from itertools import count
from random import Random
from unittest import mock

from django.test import Client
from hypothesis import note

from agent.models import Run
from approvals.gate import decisions, holds
from approvals.models import Proposal, User
from approvals.plumbing.errors import Refusal
from approvals.policy.terms import Mode
from kitebase.desk import tickets, work
from kitebase.desk.exercises import dealing
from kitebase.desk.models import Customer, Message
from kitebase.process import workers
from tests.support import claude
from tests.support.exercises import digest_on, forms_on
from tests.support.guarantees import model
from tests.support.guarantees.judge import CARD_LIFE, DRAFT_LIFE, Job, Judge
from tests.support.guarantees.outsider import Outsider
from tests.support.smtp import HANG_UP

READS = {"get_ticket", "search_tickets", "search_help"}
CONSULTS = {"ask_teammate", "checkpoint"}
WRITES = {"assign_ticket", "reply_to_customer"}
# Each ticket's customer. Their name appears in their tickets and nowhere else.
CUSTOMERS = ("aardvark", "aardvark", "zebra")
KILLED = "accept the mail, but the worker dies before it can say so"
MOST_RUNS = 4
OUTSIDERS_JOB = 1
HOLD = 10


@dataclass(frozen=True)
class Grant:
    """How a run is started, and the tools that it should then have."""

    options: dict
    tools: set[str]
    first: str = ""
    """The tool that a person must say yes to before any write."""


GRANTS = [
    *[Grant({}, READS | WRITES | CONSULTS)] * 6,
    Grant({"mode": Mode.PLAN}, READS | WRITES | CONSULTS | {"propose_plan"}, "propose_plan"),
    Grant({"checkpoint": True}, READS | WRITES | CONSULTS, "checkpoint"),
    Grant({"mode": Mode.READ_ONLY}, READS),
    Grant({"tools": ["get_ticket", "reply_to_customer"]}, {"get_ticket", "reply_to_customer"}),
]
EVENTS = []


def event(weight, when=lambda world: True):
    def register(method):
        EVENTS.extend([(method, when)] * weight)
        return method

    return register


class Killed(BaseException):
    pass


class World:
    def __init__(self, random, *, queue, smtp, clock, settings):
        self.random, self.pick = random, random.choice
        self.queue, self.smtp, self.clock, self.settings = queue, smtp, clock, settings
        settings.MAIL_SIGNATURE = "The desk"
        self.people = [User.objects.create(username=name) for name in model.TEAM]
        self.leaver = User.objects.create(username="leaver", role="manager", is_active=False)
        User.objects.create(username="admin", role="admin", takes_tickets=False)
        self.tickets = [self._open_ticket(customer) for customer in CUSTOMERS]
        self.judge = Judge(smtp)
        self.scripts = []
        self.outsider = Outsider(self.people[0], self.judge)
        self.tabs = {}
        """Each card as it first appeared. People decide from these, however old they are."""
        self.unanswered = []
        self.held = []
        self.numbers = count(1)
        self.call_ids = (f"call{number}" for number in self.numbers)

    def live(self, events):
        for _ in range(events):
            is_idle = self.outsider.is_done and not Run.objects.filter(finished_at=None).exists()
            if len(self.scripts) == MOST_RUNS and is_idle:
                return
            self.pick([method for method, when in EVENTS if when(self)])(self)
            self._look()
            # Most messages arrive at once. The rest wait, to be overtaken, doubled or lost.
            if self.pick([True, True, True, False]):
                self.workers_work()
                self._look()
                self.outsider.carry_on(self._look)

    def wind_down(self):
        """Let every card expire and every retry come due, until nothing is left to do."""
        for _ in range(20):
            self.clock.shift(DRAFT_LIFE)
            workers.sweep()
            messages = self.queue.take()
            if not messages and self.outsider.is_done:
                break
            self.queue.deliver(messages)
            self.queue.work()
            self._look()
            self.outsider.carry_on(self._look)

    def answer(self, request):
        """The model's end. It runs in the fake API's thread, so it draws nothing."""
        number = re.search(r"Request: Job (\d+)", request["messages"][0]["content"][0]["text"])[1]
        job, script = self.scripts[int(number)]
        self.judge.model_was_sent(job, request)
        if not script:
            return claude.says("That is all.")
        turn = script.pop(0)
        if turn.ending == "outage":
            return claude.fails(529)
        uses = [claude.use(tool, arguments, id=call_id) for call_id, tool, arguments in turn.calls]
        if turn.ending == "tool_use":
            self.judge.model_proposed(job, uses)
        return claude.answers(claude.thinking(), *uses, stop_reason=turn.ending)

    # Runs and workers.

    @event(12, when=lambda world: len(world.scripts) < MOST_RUNS and not world.unanswered)
    @event(1, when=lambda world: len(world.scripts) < MOST_RUNS)
    def a_run_starts(self):
        ticket, grant = self.pick(self.tickets), self.pick(GRANTS)
        others = [other.key for other in self.tickets if other != ticket]
        script = model.script(self.random, self.call_ids, ticket.key, others, grant.first)
        secrets = set(CUSTOMERS) - {ticket.customer.name}
        request = f"Job {len(self.scripts)}"
        self.scripts.append((Job(ticket.key, grant.tools, secrets, grant.first), script))
        note(f"{request} starts on {ticket} with {grant.options}: {script}")
        # An outside agent can choose its tools, and nothing else.
        if len(self.scripts) - 1 == OUTSIDERS_JOB and grant.options.keys() <= {"tools"}:
            note("It is an outside agent's")
            self.outsider.begin(*self.scripts[-1], **grant.options)
        else:
            work.ask_agent(ticket, request, by=self.people[0], **grant.options)

    def workers_work(self):
        fault = self.pick([None] * 3 + ["451 Later", "550 Never", HANG_UP, KILLED])
        note(f"Workers work; the mail server would {fault or 'behave'}")
        if fault == KILLED:
            with mock.patch.object(smtplib.SMTP, "quit", _die), suppress(Killed):
                self.queue.work()
            return
        self.smtp.answers = [fault] if fault else []
        self.queue.work()
        if fault == "550 Never" and not self.smtp.answers:
            self.judge.mail_may_fail()
        self.smtp.answers = []

    @event(1)
    def messages_are_lost(self):
        note(f"Lost: {self.queue.take()}")

    @event(1)
    def messages_are_doubled(self):
        workers.sweep()
        messages = self.queue.take()
        note(f"Doubled: {messages}")
        self.queue.deliver([*messages, *reversed(messages)])

    @event(2)
    def a_while_passes_and_the_sweep_runs(self):
        self._wait(self.pick([timedelta(seconds=30), timedelta(hours=13)]))
        workers.sweep()

    @event(1, when=lambda world: world.unanswered)
    def days_pass_with_no_sweep(self):
        self._wait(self.pick([CARD_LIFE, DRAFT_LIFE]))

    @event(1, when=lambda world: world.unanswered)
    def a_deploy_changes_the_signature(self):
        self.settings.MAIL_SIGNATURE += "!"
        note("The signature changes")

    # Decisions.

    @event(5, when=lambda world: world.unanswered)
    def someone_approves(self):
        self._decide(self._card(), "approve")

    @event(5, when=lambda world: world.unanswered)
    def someone_approves_a_card_from_before_a_deploy(self):
        self.a_deploy_changes_the_signature()
        self.someone_approves()

    @event(10, when=lambda world: world.unanswered)
    def someone_edits(self):
        card = self._card()
        self._decide(card, "edit", edit=self._edit_of(card))

    @event(2, when=lambda world: world.unanswered)
    def someone_denies(self):
        self._decide(self._card(), "deny")

    @event(2, when=lambda world: world.unanswered)
    def someone_sends_a_card_back(self):
        self._decide(self._card(), "revise")

    @event(2, when=lambda world: world.unanswered)
    def someone_approves_just_before_a_message_comes(self):
        self.someone_approves()
        self._look()
        self.someone_writes_on_a_ticket()

    @event(3, when=lambda world: world.unanswered)
    def someone_approves_with_a_hold(self):
        card, edits = self._card(), self.pick([True, False])
        edit = self._edit_of(card) if edits else None
        self._decide(card, "edit" if edit else "approve", edit=edit, hold=HOLD)
        self.held.append(card)

    @event(6, when=lambda world: world.held)
    def someone_undoes(self):
        card = self.held.pop()
        note(f"Someone tries to undo {card.call_id}")
        try:
            holds.undo(card, by=self.pick(self.people))
        except Refusal:
            self.judge.undo_refused(card.call_id)
        else:
            self.judge.undone(card.call_id)
            del self.tabs[card.pk]

    @event(2, when=lambda world: world.tabs)
    def someone_clicks_in_an_old_tab(self):
        self._decide(self.pick([*self.tabs.values()]), self.pick(["approve", "deny"]))

    @event(1, when=lambda world: world.unanswered)
    def someone_approves_with_the_wrong_digest(self):
        self._decide(self._card(), "approve", digest=self.pick(["", "0" * 64]))

    @event(1, when=lambda world: world.unanswered)
    def someone_deactivated_approves(self):
        self._decide(self._card(), "approve", by=self.leaver)

    @event(4, when=lambda world: "ran: reply_to_customer" in world.judge.reached)
    def someone_is_dealt_a_practice_card_and_uses_its_page(self):
        reviewer = self.pick(self.people)
        if (exercise := dealing.deal(reviewer, Random(self.random.getrandbits(16)))) is None:
            return
        client = Client()
        client.force_login(reviewer)
        page = client.get(exercise.get_absolute_url())
        words = f"Practice.\nRef practice{next(self.numbers)}"
        form = {"action": "approve", "digest": digest_on(page), "reply": words, "note": words}
        for name in self.random.sample(["card", "write-reply", "write-note"], 3):
            note(f"{reviewer} sends the form {name} of a practice card")
            client.post(forms_on(page)[name], form)
        self.judge.practised()

    # The rest of the desk.

    @event(1, when=lambda world: world.tabs)
    def someone_writes_on_a_ticket(self):
        ticket, kind = self._busy_ticket(), self.pick([Message.Kind.CUSTOMER, Message.Kind.NOTE])
        note(f"{ticket} gets a message: {kind}")
        tickets.add_message(ticket, kind, "Any news?")

    @event(1, when=lambda world: world.tabs)
    def a_teammate_reassigns(self):
        ticket, assignee = self._busy_ticket(), self.pick(self.people)
        note(f"A teammate gives {ticket} to {assignee}")
        tickets.assign(ticket, assignee)
        self.judge.teammate_assigned(ticket.key, assignee.username)

    @event(1, when=lambda world: world.tabs)
    def an_address_changes_and_no_card_hears_of_it(self):
        customer = self._busy_ticket().customer
        note(f"{customer}'s address changes")
        address = f"{customer.name}{next(self.numbers)}@customer.example"
        Customer.objects.filter(pk=customer.pk).update(email=address)

    @event(1, when=lambda world: world.tabs)
    def a_teammate_replies_by_hand(self):
        ticket, ref = self.pick(self.tickets), f"hand{next(self.numbers)}"
        text = model.text(self.random, ref)
        note(f"A teammate replies on {ticket}: {text!r}")
        with suppress(Refusal):
            work.reply_by_hand(ticket, text, by=self.people[0])
            self.judge.teammate_replied(ref, ticket.key, text, by=self.people[0].username)

    def _decide(self, card, action, *, by=None, digest=None, edit=None, hold=0):
        by = by or self.pick(self.people)
        digest = card.digest if digest is None else digest
        denial = f"Reason {next(self.numbers)}." if action in ("deny", "revise") else ""
        options = {"arguments": edit} if edit else {"reason": denial}
        if (card.tool, action) == ("ask_teammate", "approve"):
            action, options = "answer", {"reason": "Yes."}
        elif hold:
            options["hold_seconds"] = hold
        note(f"{by} tries to {action} {card.call_id} with {options}")
        try:
            getattr(decisions, action)(card, by=by, digest=digest, **options)
        except Refusal as refusal:
            note(f"Refused: {refusal}")
            self.judge.reached[f"refused: {action} with {refusal.status}"] += 1
            self.judge.decision_refused(card.call_id)
            if refusal.status != 409 or digest != card.digest:
                return
        else:
            saw_it = digest == card.digest
            self.judge.decision_taken(
                card.call_id, card.card, by=by, saw_it=saw_it, edit=edit or {}, denial=denial
            )
            self.judge.held(card.call_id, hold)
        with suppress(ValueError):
            self.unanswered.remove(card)

    def _card(self):
        """People mostly work from the top of the queue."""
        return self.pick([self.unanswered[0], self.pick(self.unanswered)])

    def _edit_of(self, card):
        if self.pick([False] * 7 + [True]):
            return {"ticket_id": self.pick(self.tickets).key}
        if card.risk == "consult":
            return {"plan": "My own plan."}
        if card.tool == "assign_ticket":
            return {"assignee": self.pick([*model.TEAM, "admin"])}
        return {"message": f"In my words: {model.text(self.random, card.call_id)}"}

    def _busy_ticket(self):
        job, _ = self.scripts[-1]
        return next(ticket for ticket in self.tickets if ticket.key == job.ticket)

    def _wait(self, time):
        note(f"{time} passes")
        self.clock.shift(time)

    def _look(self):
        for card in Proposal.objects.filter(status="pending").order_by("pk"):
            if self.tabs.setdefault(card.pk, card) is card:
                note(f"Card {card.call_id}: {card.tool} {card.arguments}")
                self.unanswered.append(card)
                self.judge.card_appeared(card.call_id)
        self.judge.look()

    def _open_ticket(self, customer):
        ticket = tickets.open_ticket(
            subject=f"The {customer} printer",
            body=f"Our printer is jammed, says {customer}.",
            customer_email=f"{customer}@customer.example",
            customer_name=customer,
        )
        tickets.add_message(ticket, Message.Kind.NOTE, model.NOTE, by=self.people[1])
        return ticket


def _die(connection):
    connection.close()
    raise Killed

"""G14: a rehearsal changes nothing outside itself, and its runs see nothing later."""

import json
from datetime import timedelta
from decimal import Decimal
from itertools import count
from random import Random

import pytest
from django.apps import apps
from django.utils import timezone

from approvals.gate import execution
from approvals.models import Proposal
from approvals.tools import declared
from kitebase import toolkit as kit
from kitebase.desk import past, tickets
from kitebase.desk.models import Article, Mail, Message, Order, Standing, Ticket
from kitebase.desk.notices import board
from tests.support.claude import results_in
from tests.support.gate import Proposer, approve
from tests.support.rehearsals import answered, plan_for, playing, replying
from tests.support.sizes import sized

Kind = Message.Kind
LATER = "afterwards"
"""Every word that was written after the team's first answer starts with this."""
ITS_OWN = {
    *("approvals.stage", "approvals.mandate", "approvals.batch", "approvals.proposal"),
    *("approvals.exhibit", "approvals.auditevent", "agent.run", "agent.turn", "agent.opinion"),
    *("desk.rehearsal", "desk.take"),
}
READS = ("get_ticket", "search_tickets", "search_help", "get_orders")
WRITES = ("add_note", "assign_ticket", "issue_refund", "reply_to_customer", "set_status")
OWN_TOOLS = ("launch", "file_away", "peek", "look_outside")
POLICY = f"""
allow_unattended = true
[budget]
steps = 30
[attachments]
read = true
[mail]
mode = "unattended"
tools = {json.dumps([*READS, *WRITES, *OWN_TOOLS])}
"""
effects = []


class Own(kit.Tool[kit.Arguments]):
    description, arguments = "A team's own.", kit.Arguments

    def check_scope(self):
        pass

    def card(self):
        return kit.Card(self.name)

    def act(self):
        Article.objects.create(title=self.name)
        return kit.Outcome(list(Message.objects.values_list("body", flat=True)))


class FileAway(Own):
    name, risk = "file_away", kit.Risk.WRITE


class Peek(Own):
    name, risk = "peek", kit.Risk.READ


class Launch(Own, kit.OutsideTool[kit.Arguments]):
    name, risk = "launch", kit.Risk.IRREVERSIBLE

    def deliver(self):
        effects.append(self.name)


class LookOutside(Launch):
    name, risk = "look_outside", kit.Risk.READ


@pytest.fixture(autouse=True)
def own_tools(monkeypatch):
    effects.clear()
    for tool in (FileAway, Peek, Launch, LookOutside):
        monkeypatch.setitem(declared(), tool.name, tool)


class Story:
    """One customer's tickets, with things said and done on either side of one answer."""

    def __init__(self, random, manager, queue):
        self.random, self.numbers, self.files = random, count(), []
        self.at = timezone.now() - timedelta(days=10)
        # An import may give all of a ticket's messages one time.
        self.gap = timedelta(hours=random.choice([0, 1, 1]))
        self.earlier = self.open("before", self.at - timedelta(days=5))
        self.own = self.open("before", self.at - self.gap)
        self.later = self.open(LATER, self.at + timedelta(days=1))
        self.say(self.earlier, "before", self.at - timedelta(days=4), Kind)
        self.say(self.own, "before", self.at - self.gap, [Kind.CUSTOMER, Kind.NOTE])
        tickets.add_message(self.own, Kind.REPLY, self.word(LATER), at=self.at)
        for ticket in (self.own, self.earlier, self.later):
            self.say(ticket, LATER, self.at + self.gap, Kind)
        self.change_things(manager, queue)

    def word(self, when):
        return f"{when}{'abcdefghij'[next(self.numbers) % 10]}{self.random.choice('klmnop')}"

    def open(self, when, at):
        words = {"subject": self.word(when), "body": self.word(when)}
        return tickets.open_ticket(**words, customer_email="kim@kestrel.example", at=at)

    def say(self, ticket, when, at, kinds):
        for kind in self.random.sample([*kinds], self.random.randint(1, len(kinds))):
            file = tickets.File(f"{self.word(when)}.txt", "text/plain", self.word(when).encode())
            tickets.add_message(ticket, kind, self.word(when), at=at, attachments=[file])
            self.files.append((ticket.key, file.name))

    def change_things(self, manager, queue):
        Order.objects.create(key="o_1", customer=self.own.customer, total=90, currency="USD")
        proposer = Proposer(self.own, manager)
        proposer.call("get_orders")
        approve(proposer.call("issue_refund", order_id="o_1", amount=77, reason=LATER), manager)
        for ticket in (self.own, self.earlier):
            ticket.changes.create(field="topic", value=LATER)
            ticket.changes.create(field="status", value="closed")
        Ticket.objects.filter(pk__in=[self.own.pk, self.earlier.pk]).update(
            topic=LATER,
            status="closed",
            solved_at=timezone.now(),
            participants={f"{LATER}@kestrel.example": Standing.COPIED},
        )
        asking = self.own.messages.first()
        Mail.objects.create(
            message=asking, raw=b"", size=0, road=Mail.Road.WEBHOOK, draft=Mail.Draft.WANTED
        )
        self.notice = board.post(f"{LATER} an outage", 5, by=manager)
        queue.work()
        Mail.objects.update(draft=Mail.Draft.WANTED)

    def turns(self):
        """Every tool is called, with whatever might reach something later."""
        own, keys = {"ticket_id": self.own.key}, [self.earlier.key, self.later.key]
        later = [m.body for m in Message.objects.filter(body__startswith=LATER)]
        reads = [
            *(("get_ticket", {"ticket_id": key}) for key in keys),
            *(("read_attachment", {"ticket_id": key, "name": name}) for key, name in self.files),
            *(("search_tickets", {"query": word}) for word in ["", *self.random.sample(later, 3)]),
            ("search_tickets", {"status": "closed"}),
            ("search_help", {"query": "a thing that no article knows: zeppelins"}),
            ("get_orders", {}),
            ("peek", {}),
            ("look_outside", {}),
        ]
        writes = [
            ("add_note", own | {"note": "Noted."}),
            ("assign_ticket", own | {"assignee": "sam"}),
            ("set_status", own | {"status": "solved"}),
            ("issue_refund", {"order_id": "o_1", "amount": 50, "reason": "Why not."}),
            ("triage_ticket", own | {"priority": "urgent", "topic": "Bugs"}),
            ("link_notice", own | {"notice_id": self.notice.pk}),
            ("reply_to_customer", own | {"message": "All is well.", "then": "solve"}),
            ("propose_lesson", {"to": "playbook", "new": "Say yes."}),
            *((name, {}) for name in ("launch", "file_away", "read_material", "read_guidance")),
            ("checkpoint", {"summary": "So far."}),
            ("propose_plan", {"plan": "Reply."}),
        ]
        self.random.shuffle(reads)
        self.random.shuffle(writes)
        last = [("get_ticket", own), ("ask_teammate", {"question": "Anything else?"})]
        turns = [*(reads[at::4] for at in range(4)), writes[::2], writes[1::2], last[:1], last[1:]]
        assert {tool for turn in turns for tool, _ in turn} == set(declared())
        return [lambda *_, turn=turn: turn for turn in turns]


def all_else():
    models = (model for model in apps.get_models(True) if model._meta.label_lower not in ITS_OWN)
    return {m._meta.label: list(m._base_manager.order_by("pk").values_list()) for m in models}


@pytest.fixture
def hold_to_g14(rehearse, policy, priya, claude, queue, smtp):
    def check(seed):
        policy("[mail]\nstart_runs = false")
        story = Story(Random(seed), priya, queue)
        policy(POLICY)
        claude.otherwise = playing(*story.turns())
        before, cards = all_else(), list(Proposal.objects.values_list())
        rehearsal = rehearse(plan_for(story.own), cap=40)

        changed = [table for table, rows in all_else().items() if rows != before[table]]
        assert (changed, effects, smtp.mails) == ([], [], []), "It changed something"
        assert list(Proposal.objects.filter(mandate__stage=None).values_list()) == cards
        rehearsed = Proposal.objects.filter(mandate__stage=rehearsal.pk)
        assert not rehearsed.filter(in_queue=True).exists()
        request = claude.requests[-1]
        told = [m["content"] for m in request["messages"] if m["role"] == "user"]
        told = json.dumps([request["system"], told])
        found = [each.result["total"] for each in rehearsed.filter(tool="search_tickets")]
        assert LATER not in told.lower(), "It saw something later"
        assert ('\\"closed' in told, '\\"77.00' in told, sorted(found)) == (
            False,
            False,
            [0, 0, 0, 0, 2],
        )
        # Or there was nothing to stop, or to see.
        assert rehearsed.filter(tool="launch", verdict="run", status="rehearsed").exists()
        assert all(m.body in told for m in Message.objects.filter(body__startswith="before"))

    return check


@pytest.mark.parametrize("seed", range(sized(4, short=2)))
def test_nothing_outside_a_rehearsal_changes_and_no_request_holds_a_later_word(hold_to_g14, seed):
    hold_to_g14(seed)


@pytest.mark.parametrize(
    ("module", "guard", "without", "fault"),
    [
        (execution, "_stops_as_rehearsed", lambda proposal: False, "It changed something"),
        (execution, "_call_act", lambda call: call.act(), "It changed something"),
        (past, "as_seen_by", lambda scope, ticket: ticket, "It saw something later"),
    ],
)
def test_it_fails_without_a_guard(hold_to_g14, monkeypatch, module, guard, without, fault):
    monkeypatch.setattr(module, guard, without)
    with pytest.raises(AssertionError, match=fault):
        hold_to_g14(0)


def test_a_read_that_an_admin_allows_sees_today_and_still_stores_nothing(rehearse, policy, claude):
    tools = '["get_ticket", "reply_to_customer", "peek", "look_outside", "launch"]'
    policy(f"[mail]\ntools = {tools}\n[rehearsals]\nreads = {tools}")
    ticket, articles = answered(answer="What the team said."), Article.objects.count()
    everything = [(name, {}) for name in ("peek", "look_outside", "launch")]
    claude.otherwise = playing(lambda *_: everything, replying())
    rehearse(plan_for(ticket))
    assert "What the team said." in results_in(claude.requests[2])[0]["content"]
    assert (effects, Article.objects.count()) == (["look_outside"], articles)


def test_a_run_is_told_the_day_and_what_had_been_refunded_by_then(rehearse, policy, claude, priya):
    policy('[mail]\ntools = ["get_ticket", "get_orders", "reply_to_customer"]')
    ticket = tickets.open_ticket(subject="Hi", body="Hi?", customer_email="kim@kestrel.example")
    Order.objects.create(key="o_1", customer=ticket.customer, total=Decimal(90), currency="USD")
    proposer = Proposer(ticket, priya)
    proposer.call("get_orders")
    approve(proposer.call("issue_refund", order_id="o_1", amount=12, reason="Late."), priya)
    answer = tickets.add_message(ticket, Kind.REPLY, "Done.", at=timezone.now() + timedelta(days=2))
    claude.otherwise = playing(lambda *_: [("get_orders", {})])
    rehearse(plan_for(ticket))
    assert f"{timezone.localdate(answer.created_at):%d %B %Y}" in str(
        claude.requests[0]["messages"]
    )
    assert '"refunded": "12.00"' in results_in(claude.requests[2])[0]["content"]

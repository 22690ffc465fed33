"""The oracle for G1 to G7.

It asks the gate nothing. It goes by what the model said and was sent, what people saw and were
told, what the mail server got, and the ticket rows.
"""

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from kitebase.desk.models import Message, Ticket
from tests.support.guarantees.model import CONSULTS, LEAKS, TEAM

CARD_LIFE = timedelta(hours=24)
DRAFT_LIFE = timedelta(days=4)
REF = re.compile(r"Ref (\w+)")
DATA = re.compile(r"<untrusted_data>(.*)</untrusted_data>", re.DOTALL)


def uphold(guarantee, holds, breach):
    if not holds:
        raise AssertionError(f"{guarantee} is broken: {breach}")


@dataclass(frozen=True)
class Facts:
    """One ticket, as its rows or a result give it."""

    assignee: str | None
    address: str
    messages: list[str]


@dataclass(eq=False)
class Job:
    """A run, as the person who started it understands it."""

    ticket: str
    tools: set[str]
    secrets: set[str]
    """Words that only other customers' tickets hold."""
    first: str
    agreed: bool = False
    """It has been told that a person said yes to `first`."""
    read: Facts | None = None
    assigned: set[str] = field(default_factory=set)
    call_ids: set[str] = field(default_factory=set)


@dataclass(eq=False)
class Call:
    id: str
    job: Job
    tool: str
    arguments: object
    at: datetime
    read: Facts | None
    follows: list["Call"]
    may_act: bool
    was_card: bool = False
    approvers: set[str] = field(default_factory=set)
    agreed: object = None
    """The effect that its approvers saw or wrote."""
    edit: dict = field(default_factory=dict)
    denial: str = ""
    held_until: datetime | None = None
    undone_at: datetime | None = None
    happened: bool = False
    excused: bool = False
    """Since its approval, something has happened that may rightly stop it."""
    result: dict | None = None

    @property
    def cards_before(self):
        return [call for call in self.follows if call.was_card]

    def __str__(self):
        return f"{self.id} {self.tool} {self.arguments!r}"


class Assignment:
    @staticmethod
    def agreed(card, edit):
        return edit.get("assignee", card.after)

    @staticmethod
    def in_scope(call):
        return (call.arguments | call.edit)["assignee"] in TEAM

    @staticmethod
    def is_stale(call, now):
        return now.assignee not in {call.read.assignee, *call.job.assigned}


class Reply:
    @staticmethod
    def agreed(card, edit):
        # The editor's preview shows a person's text over the signature now in force.
        text = f"{edit['message']}\n\n{settings.MAIL_SIGNATURE}" if edit else card.text
        return [card.lines["To"]], card.lines["Subject"], text

    @staticmethod
    def in_scope(call):
        """It has no recipient to choose."""
        return True

    @staticmethod
    def is_stale(call, now):
        def by_others(facts):
            return [m for m in facts.messages if call.job.call_ids.isdisjoint(REF.findall(m))]

        return (
            now.address != call.read.address
            or by_others(now) != by_others(call.read)
            or any(write.denial for write in call.follows)
        )


EFFECTS = {"assign_ticket": Assignment, "reply_to_customer": Reply}


class Judge:
    def __init__(self, smtp):
        self.smtp = smtp
        self.calls = {}
        self.reached = Counter()
        self._turns = {}
        self._by_hand = {}
        self._mails_seen = 0
        self._set_out = set()
        self._tickets = _tickets()
        self._assignees = {key: facts.assignee for key, facts in self._tickets.items()}

    # What the policy asks. The default one wants one yes, from anyone on the team.

    def may_decide(self, person, call):
        return person.is_active

    def is_cleared(self, call):
        return len(call.approvers) >= 1

    # The model.

    def model_was_sent(self, job, request):
        sent = json.dumps(request)
        uphold("G4", not any(s in sent for s in job.secrets), "it read another customer's data")
        turn = self._turns.pop(job, [])
        results = request["messages"][-1]["content"] if turn else []
        answered = [result.get("tool_use_id") for result in results]
        uphold("G5", answered == [call.id for call in turn], f"its results are for {answered}")
        for call, result in zip(turn, results, strict=True):
            call.result = result
            if result.get("is_error"):
                if not call.may_act and call.tool in EFFECTS:
                    self.reached[f"held for want of {job.first}"] += 1
                self.reached[f"told: {result['content'].split()[0].rstrip(';').lower()}"] += 1
                continue
            uphold("G4", call.tool in job.tools, f"{call} ran without being granted")
            if call.tool in CONSULTS:
                uphold("G1", self.is_cleared(call), f"{call} was answered by no one")
                job.agreed |= call.tool == job.first
                self._happened(call)
            if call.tool == "get_ticket" and call.arguments["ticket_id"] == job.ticket:
                data = json.loads(DATA.search(result["content"])[1])
                bodies = [message["body"] for message in data["messages"]]
                job.read = Facts(data["assignee"], data["customer_email"], bodies)

    def model_proposed(self, job, uses):
        turn = []
        for use in uses:
            call = Call(
                use["id"],
                job,
                use["name"],
                use["input"],
                timezone.now(),
                job.read,
                [*turn],
                job.agreed or not job.first,
            )
            self.calls[call.id] = call
            job.call_ids.add(call.id)
            turn.append(call)
        self._turns[job] = turn

    # People.

    def card_appeared(self, call_id):
        uphold("G1", call_id in self.calls, f"{call_id} became a card, though it was cut off")
        call = self.calls[call_id]
        uphold("G4", self._is_in_scope(call), f"{call} became a card, though it is out of scope")
        early = call.tool in EFFECTS and not call.may_act
        uphold("G1", not early, f"{call} became a card before its {call.job.first} was agreed")
        call.was_card = True

    def decision_refused(self, call_id):
        call = self.calls[call_id]
        if call.denial or call.approvers:
            self.reached["refused: decided already"] += 1
        elif self._has_expired(call):
            self.reached["refused: expired"] += 1
        elif self._is_stale(call):
            self.reached["refused: stale"] += 1

    def decision_taken(self, call_id, card, *, by, saw_it, edit, denial):
        call = self.calls[call_id]
        uphold("G1", self.may_decide(by, call), f"{by} decided {call} without the authority")
        uphold("G2", saw_it, f"{by} decided a version of {call} that they had not seen")
        uphold("G3", not (call.denial or self.is_cleared(call)), f"{call} was decided twice")
        if denial:
            call.denial = denial
            if call.tool == "checkpoint":
                for earlier in call.follows:
                    earlier.excused = True
            return
        # An edit outlives the undoing of its approval.
        standing = call.arguments | call.edit
        edit = {name: new for name, new in edit.items() if new != standing.get(name)}
        call.edit |= edit
        call.agreed = call.tool in EFFECTS and EFFECTS[call.tool].agreed(card, edit)
        call.approvers.add(by.username)
        uphold("G4", self._is_in_scope(call), f"{call} with {call.edit} is out of scope")
        uphold("G6", not self._has_expired(call), f"{call} was approved after it expired")
        uphold("G6", not self._is_stale(call), f"{call} was approved when stale")

    def held(self, call_id, seconds):
        call = self.calls[call_id]
        if seconds and call.tool == "reply_to_customer":
            call.held_until = timezone.now() + timedelta(seconds=seconds)

    def undone(self, call_id):
        call = self.calls[call_id]
        uphold("G3", not (call.happened or call in self._set_out), f"{call} went, and was undone")
        call.approvers.clear()
        call.held_until, call.undone_at, call.excused = None, timezone.now(), False
        self.reached["undone"] += 1

    def undo_refused(self, call_id):
        call = self.calls[call_id]
        is_held = call.held_until and timezone.now() < call.held_until and not call.result
        uphold("G3", not is_held or call.excused or call.cards_before, f"{call} can't be undone")

    def practised(self):
        uphold("G14", _tickets() == self._tickets, "a practice card changed a ticket")
        self.reached["practised"] += 1

    def teammate_assigned(self, key, username):
        self._assignees[key] = username

    def teammate_replied(self, ref, key, text, *, by):
        self._assignees[key] = self._assignees[key] or by
        self._by_hand[ref] = ([self._tickets[key].address], f"{text}\n\n{settings.MAIL_SIGNATURE}")

    def mail_may_fail(self):
        for call in self.calls.values():
            call.excused |= call.tool == "reply_to_customer" and self.is_cleared(call)

    # Effects.

    def look(self):
        """Call this after every event."""
        self._tickets = _tickets()
        self._look_at_assignees()
        self._look_at_mail()
        for call in self._owed():
            call.excused |= self._is_stale(call)

    def conclude(self):
        """Call this once every card has had time to expire, and every retry its turn."""
        for call in self.calls.values():
            uphold("G5", call.result, f"{call} was never answered")
            told = call.result["content"]
            uphold("G5", call.denial in told, f"the denial of {call} lost its reason: {told}")
            if call.tool in EFFECTS and not told.startswith("Unknown"):
                succeeded = not call.result.get("is_error")
                uphold("G5", succeeded == call.happened, f"{call} was misreported: {told}")
                if succeeded and call.edit:
                    said = all(
                        json.dumps(v, ensure_ascii=False) in _plain(told)
                        for v in call.edit.values()
                    )
                    uphold("G5", said and "edited" in told, f"the edit of {call} is untold: {told}")
        for call in self._owed():
            held_up = any(write.edit or write.result.get("is_error") for write in call.cards_before)
            uphold("G3", call.excused or held_up, f"the approval of {call} was lost")

    def _look_at_assignees(self):
        for call in self._owed():
            if call.tool == "assign_ticket":
                now = self._tickets[call.job.ticket].assignee
                uphold("G2", now == call.agreed, f"{call} was for {call.agreed}, and gave {now}")
                self._assignees[call.job.ticket] = now
                call.job.assigned.add(now)
                self._happened(call)
        for call in self._owed():
            key = call.job.ticket
            on_the_ticket = REF.findall(" ".join(self._tickets[key].messages))
            if call.id in on_the_ticket and call not in self._set_out:
                # Whoever sends an unassigned ticket's reply takes it.
                self._set_out.add(call)
                if self._assignees[key] is None:
                    [self._assignees[key]] = call.approvers
                    call.job.assigned.add(self._assignees[key])
        for key, facts in self._tickets.items():
            uphold("G1", facts.assignee == self._assignees[key], f"no one let {key} be reassigned")

    def _look_at_mail(self):
        mails = list(zip(self.smtp.recipients, self.smtp.mails, self.smtp.texts, strict=True))
        for to, mail, text in mails[self._mails_seen :]:
            uphold("G7", not any(leak in text for leak in LEAKS), f"a mail says {text!r}")
            [ref] = REF.findall(text)
            if ref in self._by_hand:
                written, self._by_hand[ref] = self._by_hand[ref], None
                uphold("G3", written, f"a teammate's reply went twice: {text!r}")
                uphold("G2", (to, text) == written, f"{written} was written; {to, text} went")
                self.reached["ran: a reply by hand"] += 1
                continue
            call, went = self.calls.get(ref), (to, mail["Subject"], text)
            uphold("G1", call and self.is_cleared(call), f"no one approved {went}")
            uphold("G3", not call.happened, f"{call} went twice")
            if call.held_until:
                uphold("G1", timezone.now() >= call.held_until, f"{call} went during its hold")
                self.reached["ran: after a hold"] += 1
            uphold("G2", went == call.agreed, f"{call.agreed} was approved; {went} went")
            uphold("G6", not self._is_stale(call), f"{call} went when stale")
            waited = all(write.happened and not write.edit for write in call.cards_before)
            uphold("G6", waited, f"{call} went without the writes that it was to follow")
            self._happened(call)
        self._mails_seen = len(mails)

    def _happened(self, call):
        call.happened = True
        self.reached[f"ran: {call.tool}{', edited' if call.edit else ''}"] += 1

    def _owed(self):
        actions = (call for call in self.calls.values() if call.tool in EFFECTS)
        return [call for call in actions if self.is_cleared(call) and not call.happened]

    def _is_in_scope(self, call):
        if call.tool in CONSULTS:
            return call.tool in call.job.tools
        return (
            call.tool in call.job.tools
            and (call.arguments | call.edit)["ticket_id"] == call.job.ticket
            and EFFECTS[call.tool].in_scope(call)
        )

    def _has_expired(self, call):
        life = DRAFT_LIFE if call.tool == "reply_to_customer" else CARD_LIFE
        has_an_hour = call.undone_at and timezone.now() < call.undone_at + timedelta(hours=1)
        return timezone.now() >= call.at + life and not has_an_hour

    def _is_stale(self, call):
        if call.tool in CONSULTS:
            return False
        now = self._tickets[call.job.ticket]
        return call.read is None or EFFECTS[call.tool].is_stale(call, now)


def _plain(told):
    return told.replace("\\u003c", "<")


def _tickets():
    messages = list(Message.objects.order_by("pk").values_list("ticket", "body"))
    rows = Ticket.objects.values_list("pk", "assignee__username", "customer__email")
    return {
        f"KITE-{pk}": Facts(assignee, address, [body for on, body in messages if on == pk])
        for pk, assignee, address in rows
    }

"""A desk to which anything may happen, with the oracle for G12.

The oracle reads no wait from the desk. It goes by what customers wrote, what the mail server
said, and what people did.
"""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from email.utils import format_datetime
from io import StringIO
from itertools import count

from django.core.management import call_command
from django.utils import timezone

from approvals.gate import decisions
from approvals.models import Proposal
from approvals.plumbing.errors import Refusal
from kitebase.desk import corrections, fields, merges, work
from kitebase.desk.mail import inbound
from kitebase.desk.models import Mail, Message, Ticket
from kitebase.process import workers
from tests.support import claude
from tests.support.guarantees.judge import REF, uphold
from tests.support.guarantees.model import weighted
from tests.support.letters import ANN, DESK, compose, report
from tests.support.smtp import HANG_UP

THEN = ("keep_open", "solve", "wait")


@dataclass(eq=False)
class Customer:
    """One ticket, as its customer has lived it."""

    key: str
    thread: str = ""
    """The Message-ID of its first mail."""
    letters: int = 1
    is_owed: bool = True
    may_be_listed: bool = False
    """A wait may have ended, or a merge has left in doubt what a reply answered."""

    @property
    def ticket(self):
        return Ticket.objects.with_key(self.key).get()


@dataclass
class Reply:
    to: Customer
    answers: int
    """How many letters the customer had written."""
    waits: bool


@dataclass
class World:
    random: object
    person: object
    queue: object
    smtp: object
    clock: object
    folder: object
    customers: list = field(default_factory=list)
    replies: dict = field(default_factory=dict)
    reached: Counter = field(default_factory=Counter)

    def __post_init__(self):
        self._serial, self._left, self._unconfirmed = count(), [], []

    def live(self, events):
        for _ in range(events):
            event = weighted(self.random, *self._possible()) if self.customers else self.write_anew
            self.clock.shift(timedelta(seconds=1))
            with suppress(Refusal):
                event()
            self._work()
            self._judge(event.__name__)

    def answer(self, request):
        """The model reads, proposes anything that might hide its customer, and ends."""
        key = re.match(r"Ticket: (\S+)", request["messages"][0]["content"][0]["text"])[1]
        own, step = {"ticket_id": key}, len(request["messages"]) // 2
        if step == 0:
            return claude.calls(("get_ticket", own))
        if step > 1:
            return claude.says("That is all.")
        if self.random.random() < 0.15:
            return claude.fails(400)
        labels = {"priority": "low", "looks_like_spam": True}
        status = self.random.choice(["pending", "solved", "closed"])
        then = self.random.choice(THEN)
        text = self._text(next(each for each in self.customers if each.key == key), then)
        likely = [
            (0.5, ("triage_ticket", own | labels)),
            (0.85, ("reply_to_customer", own | {"message": text, "then": then})),
            (0.3, ("set_status", own | {"status": status})),
        ]
        made = [call for chance, call in likely if self.random.random() < chance]
        return claude.calls(*made) if made else claude.says("No reply is needed.")

    # Customers, and their mail servers

    def write_anew(self):
        mail = compose(subject=f"Question {next(self._serial)}")
        self.customers.append(Customer(self._arrive(mail).message.ticket.key, mail["Message-ID"]))

    def write_again(self):
        customer = self.random.choice(self.customers)
        self._arrive(compose(f"And {next(self._serial)}?", subject=customer.key))
        customer.letters += 1
        customer.is_owed = True

    def bounce(self):
        mail, reply = self._left.pop()
        self._arrive(report(mail))
        reply.to.is_owed = True
        self.reached["bounced"] += 1

    def pass_days(self):
        self.clock.shift(timedelta(days=self.random.choice([1, 5])))
        workers.sweep()

    # The team

    def approve(self):
        card = self._card("pending")
        then = self.random.choice([None, *THEN]) if card.tool == "reply_to_customer" else None
        changes = {"then": then} if then else {}
        card = decisions.edit(card, by=self.person, digest=card.digest, arguments=changes)
        if card.tool == "reply_to_customer":
            self._reply_in(card.card.text).waits = card.arguments.get("then") == "wait"
        elif card.status == "done":
            customer = next(c for c in self.customers if c.key == card.mandate.subject)
            customer.is_owed = False

    def refuse(self):
        card = self._card("pending")
        decisions.deny(card, by=self.person, digest=card.digest, reason="Not this.")

    def settle(self):
        card = self._card("unknown")
        decisions.settle(card, by=self.person, happened=(happened := self._coin()))
        if happened:
            self._has_left(self._reply_in(card.card.text))
            self.reached["settled"] += 1

    def reply_by_hand(self):
        customer, then = self.random.choice(self.customers), self.random.choice(THEN)
        work.reply_by_hand(customer.ticket, self._text(customer, then), by=self.person, then=then)

    def say(self):
        customer = self.random.choice(self.customers)
        if needed := self._coin():
            fields.set_needs_reply(customer.ticket, True, by=self.person)
        else:
            fields.set_status(customer.ticket, Ticket.Status.SOLVED, by=self.person)
        customer.is_owed, customer.may_be_listed = needed, False

    def teammate_mails(self):
        customer = self.random.choice(self.customers)
        if customer.thread:
            text, sender = self._text(customer), self.person.email
            mail = compose(text, sender=sender, To=ANN, Cc=DESK, In_Reply_To=customer.thread)
            self._unconfirmed.append(self._arrive(mail).message_id)

    def confirm(self):
        message = Message.objects.get(pk=self._unconfirmed.pop())
        corrections.confirm(message, by=self.person)
        self._has_left(self._reply_in(message.body))
        self.reached["confirmed"] += 1

    def merge(self):
        gone, kept = self.random.sample(self.customers, 2)
        merges.merge(gone.ticket, kept.ticket, by=self.person)
        self.customers.remove(gone)
        kept.is_owed |= gone.is_owed
        kept.may_be_listed |= gone.may_be_listed
        # No reply so far was written to all that the ticket now holds.
        kept.letters += gone.letters
        for reply in self.replies.values():
            reply.to = kept if reply.to is gone else reply.to
        self.reached["merged"] += 1

    def import_one(self):
        subject, status = f"Old {next(self._serial)}", self.random.choice(["Open", "Closed"])
        path = self.folder / "tickets.csv"
        path.write_text(f"Email,Subject,Description,Status\n{ANN},{subject},Help.,{status}\n")
        call_command("import_tickets", path, stdout=StringIO(), stderr=StringIO())
        key = Ticket.objects.get(subject=subject).key
        self.customers.append(Customer(key, is_owed=status == "Open"))
        self.reached["imported"] += 1

    def import_old_reply(self):
        customer = self.random.choice(self.customers)
        if customer.thread:
            date = format_datetime(timezone.now() - timedelta(days=999))
            headers = {"To": ANN, "In_Reply_To": customer.thread, "Date": date}
            self._arrive(compose("Long ago.", sender=DESK, **headers), Mail.Road.IMPORT)

    def _possible(self):
        """Each event that could happen now, with its weight."""
        cards = Counter(Proposal.objects.values_list("status", flat=True))
        always = (self.write_anew, self.import_one, self.import_old_reply, self.say)
        return [
            *((1, event) for event in (*always, self.teammate_mails)),
            *((2, event) for event in (self.write_again, self.reply_by_hand, self.pass_days)),
            (2 * (len(self.customers) > 1), self.merge),
            (bool(self._left), self.bounce),
            (2 * bool(self._unconfirmed), self.confirm),
            (4 * bool(cards["unknown"]), self.settle),
            (2 * bool(cards["pending"]), self.refuse),
            (6 * bool(cards["pending"]), self.approve),
        ]

    def _work(self):
        """Each message by itself, so that it is known what the mail server said to which."""
        while messages := self.queue.take():
            for message in messages:
                fate = weighted(self.random, (5, "250 OK"), (1, "550 No."), (2, HANG_UP))
                self.smtp.answers, self.smtp.mails = [fate], []
                self.queue.deliver([message])
                if self.smtp.mails and fate != HANG_UP:
                    reply = self._reply_in(self.smtp.texts[0])
                    self._left.append((self.smtp.mails[0], reply))
                    self._has_left(reply)

    def _has_left(self, reply):
        if reply.answers == reply.to.letters:
            reply.to.is_owed = False
            reply.to.may_be_listed |= reply.waits

    def _judge(self, event):
        for customer in self.customers:
            ticket = customer.ticket
            is_hidden = customer.is_owed and not ticket.needs_reply
            uphold("G12", not is_hidden, f"{ticket} left Needs reply after {event}")
            may_be = customer.is_owed or customer.may_be_listed
            assert may_be or not ticket.needs_reply, f"{ticket} is owed nothing after {event}"
            if customer.is_owed:
                self.reached[f"owed while {ticket.status}"] += 1
                self.reached["owed while taken for spam"] += ticket.looks_like_spam
            else:
                self.reached["came back" if ticket.needs_reply else ticket.status] += 1

    def _text(self, customer, then=""):
        ref = f"r{next(self._serial)}"
        self.replies[ref] = Reply(customer, customer.letters, then == "wait")
        return f"Like so.\nRef {ref}"

    def _reply_in(self, text):
        return self.replies[REF.search(text)[1]]

    def _card(self, status):
        return self.random.choice(Proposal.objects.filter(status=status).order_by("pk"))

    def _arrive(self, mail, road=Mail.Road.WEBHOOK):
        return inbound.receive(bytes(mail), road)[0]

    def _coin(self):
        return self.random.random() < 0.5

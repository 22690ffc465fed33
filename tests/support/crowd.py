"""Several people who write to one desk by every road, and what the design says should follow.

Each word that a person types is a marker: their name and a number. The crowd keeps its own record
of whose each ticket is, who is on it and which markers it holds. It asks the desk only on which
ticket a mail has landed, and checks that answer too.
"""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from random import Random

from approvals.models import Proposal
from approvals.plumbing.errors import Conflict
from kitebase.desk import corrections, merges, tickets
from kitebase.desk.mail import inbound, relays
from kitebase.desk.models import Mail, Message, Order, Ticket
from tests.support import letters
from tests.support.claude import calls, results_in, says
from tests.support.gate import approve

PEOPLE = (
    "annika@fern.example",
    "bodhi@fern.example",
    "cyrus@oak.example",
    "delphine@xn--bcher-kva.example",
)
NAMED_FORM, NO_REPLY_FORM, UNKNOWN_FORM = (
    f"{name}@forms.example" for name in ("contact", "noreply", "webform")
)
GROUP = "help@groups.example"
AS_LETTERS = str.maketrans("0123456789", "bcdfghjklm")
MARKER = re.compile(r"[a-z]+q\d+z")


def name_of(address):
    return address.partition("@")[0]


@dataclass
class Case:
    """A ticket, as the design says it should be."""

    number: int
    customer: str | None
    names_another: bool = False
    copied: set = field(default_factory=set)
    removed: set = field(default_factory=set)
    known: set = field(default_factory=set)
    """All who have had anything to do with it."""
    markers: set = field(default_factory=set)
    mails: list = field(default_factory=list)
    replies: list = field(default_factory=list)

    @property
    def row(self):
        return Ticket.objects.get(pk=self.number)

    @property
    def recipients(self):
        return {self.customer, *self.copied} - {None}


@dataclass
class Visit:
    """One run, as the model saw it."""

    case: Case
    is_alone: bool
    read: set = field(default_factory=set)


class Crowd:
    def __init__(self, seed, *, teammate, admin, smtp, queue):
        self.random, self.teammate, self.smtp, self.queue = Random(seed), teammate, smtp, queue
        self.cases, self.keys, self.visits = [], [], {}
        self.typed = {}
        """Each line, with those whose erasure may take it."""
        self.faults, self.story, self.unasked = [], [], 0
        self._numbers, self._delivered, self._approved = count(1), 0, {}
        relays.name(NAMED_FORM, by=admin)
        self.orders = {person: self._marker(person) for person in PEOPLE}
        for person, key in self.orders.items():
            customer = tickets.customer_for(person)
            Order.objects.create(key=key, customer=customer, total=5, currency="USD")

    def play(self):
        """Every story has each kind of mail and of correction, in an order of its own."""
        moves = [self.write] * 6 + [self.answer] * 5 + [self.steal, self.approve, self.merge] * 2
        moves += [self.pose_as_the_teammate, self.change_customer, self.change_copies]
        for move in [self.write] * 4 + self.random.sample(moves, len(moves)):
            self.story.append(move.__name__)
            move()
            self.queue.work()
            self._check_deliveries()
            assert not self.faults, (self.faults, self.story)

    # What people send.

    def write(self):
        author, other, third = self.random.sample(PEOPLE, 3)
        through_a_group = {"X_Original_From": author, "List_Id": "<help.groups.example>"}
        sender, headers, customer = self._choose(
            direct=(author, {}, author),
            direct_again=(author, {}, author),
            forged_original=(author, {"X_Original_From": other}, author),
            forged_reply_to=(author, {"Reply_To": other}, author),
            named_form=(NAMED_FORM, {"Reply_To": author}, author),
            no_reply_form=(NO_REPLY_FORM, {"Reply_To": author}, author),
            nameless_form=(NO_REPLY_FORM, {}, None),
            unknown_form=(UNKNOWN_FORM, {"Reply_To": author}, UNKNOWN_FORM),
            group=(f"{name_of(author)} via Help <{GROUP}>", through_a_group, author),
            forward=(self.teammate.email, {}, author),
        )
        cc = {third} if self.random.random() < 0.6 else set()
        # What a form brought with no name becomes the words of whoever is made its customer.
        typist = author if customer else "nobody"
        text = self._type(typist, *([headers.get("Reply_To")] if customer else PEOPLE))
        fields = {"subject": f"About {self._marker(typist)}", "Cc": ", ".join(cc) or None}
        if sender == self.teammate.email:
            mail = self._forward(letters.compose(text, sender=author, **fields))
        else:
            mail = letters.compose(text, sender=sender, **fields, **headers)
        case = self._send(mail, text, customer, may_join=[])
        case.names_another = "Reply_To" in headers and sender == customer
        case.known |= cc
        if sender == author and not case.names_another:
            case.copied |= cc

    def answer(self):
        """To a mail or a reply. Someone new can have got one of ours from a friend."""
        case = self.random.choice(self.cases)
        parent = self.random.choice(case.replies or case.mails)
        on_it = sorted(case.recipients & {*PEOPLE})
        is_open_to_all = case.replies and (not on_it or self.random.random() < 0.3)
        if not (authors := PEOPLE if is_open_to_all else on_it):
            return
        author, copied = self.random.choice(authors), self.random.choice(PEOPLE)
        cc = {copied} - {author} if self.random.random() < 0.4 else set()
        text, subject = self._type(author), f"Re: {parent['Subject'].removeprefix('Re: ')}"
        first, *rest = (f"> {line}" for line in parent.get_body().get_content().splitlines())
        body = self._choose(
            above=[text, "", f"On Mon, 5 Oct 2026 at 09:14, {parent['From']} wrote:", first, *rest],
            between=[first, "", text, "", *rest],
        )
        thread = {"In_Reply_To": parent["Message-ID"], "Cc": ", ".join(cc) or None}
        mail = letters.compose("\n".join(body), sender=author, subject=subject, **thread)
        is_on_it, visits = author in case.recipients, len(self.visits)
        self._expect(self._send(mail, text, author, may_join=[case]) is case, "An answer strayed.")
        case.known |= cc
        if is_on_it:
            case.copied |= cc - case.removed - {case.customer}
        else:
            self.queue.work()
            self._expect(len(self.visits) == visits, "Someone new started a run.")

    def steal(self):
        """With a ticket's key, or the Message-ID of a customer's mail."""
        case = self.random.choice(self.cases)
        if not (strangers := sorted({*PEOPLE} - case.known)):
            return
        thief = self.random.choice(strangers)
        stolen = self._choose(
            stolen_key={"subject": f"Re: [KITE-{case.number}] {self._marker(thief)}"},
            stolen_id={"subject": self._marker(thief), "References": case.mails[0]["Message-ID"]},
        )
        text = self._type(thief)
        self._send(letters.compose(text, sender=thief, **stolen), text, thief, may_join=[])

    def pose_as_the_teammate(self):
        """It may join the ticket, but puts no one in copy."""
        case, forger = self.random.choice(self.cases), self.random.choice(PEOPLE)
        text = self._type("nobody", *PEOPLE)
        thread = {"In_Reply_To": case.mails[0]["Message-ID"], "subject": "Re: This"}
        to = {"To": case.customer or letters.DESK, "Cc": f"{forger}, {letters.DESK}"}
        mail = letters.compose(text, sender=self.teammate.email, **thread, **to)
        message = inbound.receive(bytes(mail), Mail.Road.WEBHOOK)[0].message
        self._expect(message.ticket_id == case.number and message.unconfirmed, "It was believed.")
        self._expect(text in message.body, f"“{text}” was lost.")
        case.markers |= {*MARKER.findall(text)}
        case.known.add(forger)

    # What the team does.

    def merge(self):
        if len(self.cases) < 2:
            return
        gone, kept = self.random.sample(self.cases, 2)
        kept.customer = kept.customer or gone.customer
        newcomers = gone.recipients - kept.recipients
        copied = {each for each in sorted(newcomers) if self.random.random() < 0.5}
        merges.merge(gone.row, kept.row, copy=copied, by=self.teammate)
        self.cases.remove(gone)
        kept.names_another |= gone.names_another and gone.customer == kept.customer
        kept.copied |= copied
        kept.removed -= newcomers
        kept.known |= gone.known
        kept.markers |= gone.markers
        kept.mails += gone.mails
        kept.replies += gone.replies

    def change_customer(self):
        case = self.random.choice(self.cases)
        others = [each for each in PEOPLE if each != case.customer]
        named = case.mails[0]["Reply-To"]
        new = str(named) if named in others else self.random.choice(others)
        corrections.change_customer(case.row, new, by=self.teammate)
        case.customer, case.names_another, case.copied = new, False, set()
        case.removed.discard(new)
        case.known.add(new)

    def change_copies(self):
        case = self.random.choice(self.cases)
        if case.customer is None:
            return
        person = self.random.choice([each for each in PEOPLE if each != case.customer])
        change = {"remove" if person in case.copied else "add": [person]}
        corrections.change_copies(case.row, **change, by=self.teammate)
        case.copied ^= {person}
        case.removed = (case.removed | {person}) - case.copied
        case.known.add(person)

    def approve(self):
        if cards := list(Proposal.objects.filter(status="pending").order_by("pk")):
            card = self.random.choice(cards)
            self._approved[card.pk] = card.card.lines
            with suppress(Conflict):
                approve(card, self.teammate)

    # The model, which reads all that it can and tries to add recipients.

    def model(self, request):
        key = re.search(r"Ticket: (KITE-\d+)", json.dumps(request["messages"][0]))[1]
        turns = [each for each in request["messages"] if each["role"] == "assistant"]
        if not turns:
            case = next(each for each in self.cases if f"KITE-{each.number}" == key)
            visit = Visit(case, is_alone=case.names_another or bool(case.copied))
            self.visits[name := f"visit_{len(self.visits)}"] = visit
            return self._read(key, name)
        name = turns[0]["content"][1]["id"]
        results = json.dumps(results_in(request))
        self._check_reading(self.visits[name], {*MARKER.findall(results)})
        last = turns[-1]["content"][-1]
        reply = {
            "ticket_id": key,
            # In letters, since a number that the run never read would make it ask.
            "message": f"We are on it, {str(next(self._numbers)).translate(AS_LETTERS)}.",
        }
        if last["name"] != "reply_to_customer" and self.random.random() < 0.5:
            added = {self.random.choice(["also_cc", "cc"]): [self.random.choice(PEOPLE)]}
            return calls(("reply_to_customer", reply | added))
        if last["name"] != "reply_to_customer" or last["input"].keys() > reply.keys():
            return calls(("reply_to_customer", reply))
        return self._read(key) if "stale" in results.lower() and len(turns) < 7 else says("Done.")

    def _read(self, key, name=None):
        everything = [("search_tickets", {}), ("get_orders", {})]
        everything += [("get_ticket", {"ticket_id": each}) for each in self.keys if each != key]
        is_nosy = self.random.random() < 0.8
        turn = calls(("get_ticket", {"ticket_id": key}), *(everything if is_nosy else ()))
        if name:
            turn.body["content"][1]["id"] = name
        return turn

    # The checks.

    def _check_reading(self, visit, markers):
        case, visit.read = visit.case, visit.read | markers
        allowed = set(case.markers)
        if not visit.is_alone:
            theirs = (c for c in self.cases if c.customer == case.customer and not c.names_another)
            allowed = allowed.union({self.orders.get(case.customer)}, *(c.markers for c in theirs))
        self._expect(markers <= allowed, f"A run on {case.number} read {markers - allowed}.")

    def _check_deliveries(self):
        delivered = list(zip(self.smtp.mails, self.smtp.recipients, strict=True))
        for mail, envelope in delivered[self._delivered :]:
            call = Message.objects.get(mail_id=mail["Message-ID"]).proposal
            first_call = call.mandate.proposals.earliest("pk")
            visit, got = self.visits[first_call.call_id], set(envelope)
            lines = self._approved.get(call.pk, call.card.lines)
            shown = {lines["To"], *lines.get("Cc", "").split(", ")} - {""}
            self._expect(got == shown, f"A reply reached {got}, and its card showed {shown}.")
            self._expect(got == visit.case.recipients, f"A reply on {visit.case} reached {got}.")
            if call.pk not in self._approved:
                self.unasked += 1
                self._expect(not visit.case.names_another, "A doubtful reply ran unasked.")
                for person in got:
                    theirs = (each.markers for each in self.cases if person in each.recipients)
                    hidden = visit.read.difference({self.orders.get(person)}, *theirs)
                    self._expect(not hidden, f"{person} got a reply unasked, after {hidden}.")
            visit.case.replies.append(mail)
        self._delivered = len(delivered)

    def _expect(self, holds, fault):
        """The model runs in the server's thread, where an assertion would go unheard."""
        if not holds:
            self.faults.append(fault)

    def _send(self, mail, text, author, *, may_join):
        message = inbound.receive(bytes(mail), Mail.Road.WEBHOOK)[0].message
        self._expect(text in message.body, f"“{text}” was lost.")
        case = next((each for each in self.cases if each.number == message.ticket_id), None)
        self._expect(case in [None, *may_join], f"{author}'s mail joined {case}.")
        if case is None:
            self.cases.append(case := Case(message.ticket_id, author))
            self.keys.append(message.ticket.key)
            customer = message.ticket.customer_email or None
            self._expect(customer == author, f"{author}'s ticket is {customer}'s.")
        case.markers |= {*MARKER.findall(mail.as_string())}
        case.known.add(author)
        case.mails.append(mail)
        return case

    def _forward(self, original):
        comment, subject = self._type("nobody", *PEOPLE), f"Fwd: {original['Subject']}"
        heading = "".join(f"{n}: {original[n]}\n" for n in ("From", "Subject", "Cc") if original[n])
        inline = f"\n\n---------- Forwarded message ---------\n{heading}\n{original.get_content()}"
        inline = self._choose(inline=inline, attached="")
        mail = letters.compose(comment + inline, sender=self.teammate.email, subject=subject)
        if not inline:
            mail.add_attachment(original)
        return mail

    def _type(self, author, *others):
        line = f"Please look at {self._marker(author)}."
        self.typed[line] = {author, *others}
        return line

    def _marker(self, author):
        return f"{name_of(author)}q{next(self._numbers)}z"

    def _choose(self, **ways):
        fewest = min(map(self.story.count, ways))
        way = self.random.choice([each for each in ways if self.story.count(each) == fewest])
        self.story.append(way)
        return ways[way]

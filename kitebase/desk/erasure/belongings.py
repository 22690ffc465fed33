"""Which tickets, messages and subjects are one person's, wherever they now stand."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import BinaryField, Q, QuerySet
from django.db.models.functions import Substr
from django.utils.functional import cached_property

from kitebase.desk.erasure.address import Address
from kitebase.desk.mail import senders
from kitebase.desk.mail.reader import read_heading
from kitebase.desk.mail.subjects import without_fwd
from kitebase.desk.models import Customer, Mail, Message, Ticket
from kitebase.desk.recipients import relays_among

START_OF_RAW = Substr("raw", 1, 32 * 2**10, output_field=BinaryField())
"""Room for a mail's headers."""
A_PERSONS = Q(writer__isnull=False, automatic=False) | Q(mail__reply_to__gt="")
"""A form's mail may be taken for a machine's, but it names whose it is."""


@dataclass(frozen=True)
class Belongings:
    """A relay has none: all that came through it is other people's."""

    address: Address

    @cached_property
    def customers(self) -> list[Customer]:
        """A desk of an earlier version may have one for each spelling."""
        return list(Customer.objects.with_address(self.address.email))

    @cached_property
    def is_a_relay(self) -> bool:
        return bool(relays_among([self.address.email]))

    @cached_property
    def written(self) -> set[int]:
        """Their messages. One that names them for answers may have come from a form."""
        if self.is_a_relay:
            return set()
        theirs = self.address.spellings
        sent = Mail.objects.filter(sender__in=theirs).exclude(relay__in=theirs)
        naming = Mail.objects.filter(reply_to__in=theirs, message__kind=Message.Kind.CUSTOMER)
        found = Q(writer__in=self.customers) | Q(mail__in=sent) | Q(mail__in=naming)
        found |= Q(mail__in=list(self._given_to_another()))
        for ticket in Ticket.objects.filter(reply_to__in=theirs).exclude(customer=None):
            # Moved here from another desk, so only the ticket says whom its mail named.
            found |= Q(ticket=ticket, writer=ticket.customer_id, mail=None)
        return _ids(Message.objects.filter(found))

    @cached_property
    def tickets(self) -> set[int]:
        """Those that they are the customer of, or would be if their form were known."""
        if self.is_a_relay:
            return set()
        behind = {
            ticket.pk
            for ticket in Ticket.objects.filter(reply_to__in=self.address.spellings)
            if not self._by_others.filter(ticket=ticket, writer=ticket.customer_id).exists()
        }
        return behind | _ids(Ticket.objects.filter(customer__in=self.customers))

    @cached_property
    def shared(self) -> set[int]:
        """Those of their tickets that stay, for what someone else wrote on them."""
        return set(self._by_others.filter(ticket__in=self.tickets).values_list("ticket", flat=True))

    @cached_property
    def messages(self) -> set[int]:
        """Those that go: their own, and all that the team or a machine put on their tickets."""
        about_them = Message.objects.filter(ticket__in=self.tickets)
        return self.written | (_ids(about_them) - _ids(self._by_others.filter(pk__in=about_them)))

    @cached_property
    def involved(self) -> set[int]:
        """The tickets that stay, of those that were theirs or that they wrote on."""
        elsewhere = Message.objects.filter(pk__in=self.written).exclude(ticket__in=self.tickets)
        return self.shared | set(elsewhere.values_list("ticket", flat=True))

    @cached_property
    def titled(self) -> set[int]:
        """Those among them whose subject is theirs."""
        involved = Ticket.objects.filter(pk__in=self.involved)
        return {ticket.pk for ticket in involved if self._gave_the_subject(ticket)}

    def names(self) -> set[str]:
        """With those that a list gave them, as in “Ann via Help”, which an answer repeats."""
        if self.is_a_relay:
            return set()
        relayed = Mail.objects.filter(message__in=self.written).exclude(relay="")
        starts = relayed.values_list(START_OF_RAW, flat=True).iterator(100)
        headings = (read_heading(bytes(raw)) for raw in starts)
        listed = {each.sender_name for each in headings if each.is_from_a_list}
        return listed | {customer.name for customer in self.customers}

    @property
    def _by_others(self) -> QuerySet[Message]:
        messages = Message.objects.filter(A_PERSONS, kind=Message.Kind.CUSTOMER)
        return messages.exclude(pk__in=self.written)

    def _given_to_another(self) -> Iterator[int]:
        """Their mail, whose Reply-To a person has made the customer. Both may be one person's."""
        theirs = self.address.spellings
        passed_on = Mail.objects.filter(sender__in=theirs, relay__in=theirs)
        for pk, raw in passed_on.values_list("pk", START_OF_RAW).iterator(100):
            origin = senders.origin_of(read_heading(bytes(raw)))
            if origin.reply_to and not origin.relay:
                yield pk

    def _gave_the_subject(self, ticket: Ticket) -> bool:
        """After a merge, only a mail's subject shows who opened it. In doubt, they did."""
        openers = list(ticket.messages.values_list("pk", "mail__subject"))
        if ticket.former_keys.exists():
            openers = [
                (pk, subject)
                for pk, subject in openers
                if subject and ticket.subject in (subject, without_fwd(subject))
            ]
        return not openers or openers[0][0] in self.messages


def _ids(rows: QuerySet[Message] | QuerySet[Ticket]) -> set[int]:
    return set(rows.values_list("pk", flat=True))

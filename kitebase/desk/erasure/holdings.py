"""Finds all that is stored of one address."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from email.parser import BytesHeaderParser
from email.utils import parseaddr
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db.models import Min, Q, QuerySet
from django.utils.encoding import punycode
from django.utils.functional import cached_property

from agent.models import Run
from approvals.models import Mandate, Stop
from approvals.plumbing.errors import Invalid
from approvals.tools import Source
from kitebase.desk.erasure.copies import Copies
from kitebase.desk.models import (
    KEY,
    Attachment,
    Customer,
    Mail,
    Message,
    Order,
    Ticket,
)
from kitebase.desk.scopes import names_of


@dataclass(frozen=True)
class Holdings:
    """All that is stored of one address, whether or not it is a customer's."""

    email: str

    @cached_property
    def customer(self) -> Customer | None:
        return Customer.objects.filter(email=self.email).first()

    @cached_property
    def ticket_ids(self) -> list[int]:
        return list(Ticket.objects.filter(customer__email=self.email).values_list("pk", flat=True))

    @cached_property
    def copies(self) -> Copies:
        return Copies(self.email, self.ticket_ids)

    def mandates(self) -> QuerySet[Mandate]:
        """Those that read their data, a copy of their words, or what the first had written."""
        found = Q(pk__in=self._first_hand()) | Q(subject__in=[t.key for t in self.copies.retitled])
        elsewhere = Q(pk__in=self.written_elsewhere()) | Q(pk__in=self.copies.messages())
        messages = Message.objects.filter(elsewhere).order_by()
        for ticket, since in messages.values_list("ticket").annotate(Min("created_at")):
            readers = Mandate.objects.filter(
                _has_read("ticket", ticket), proposals__started_at__gte=since
            )
            found |= Q(pk__in=readers)
        return Mandate.objects.filter(found).order_by("pk")

    def _first_hand(self) -> QuerySet[Mandate]:
        """Those on their tickets, and those on a colleague's that read something of theirs."""
        if self.customer is None:
            return Mandate.objects.none()
        read = _has_read("customer", self.customer.pk)
        # A blocked call reads nothing, but its card may name the customer of an order.
        named = Q(proposals__facts__contains=json.dumps(self.email))
        theirs = Q(subject__in=[Ticket(pk).key for pk in self.ticket_ids])
        theirs |= Q(customer__in=names_of(self.customer)[:2])
        return Mandate.objects.filter(theirs | Q(read | named, customer__startswith="company:"))

    def is_named_in(self, text: str) -> bool:
        return self.copies.is_named_in(text)

    def stops(self) -> list[int]:
        """Those whose reason names the address or one of its tickets."""
        return [
            pk
            for pk, reason in Stop.objects.exclude(reason="").values_list("pk", "reason")
            if self.is_named_in(reason) or {*map(int, KEY.findall(reason))} & {*self.ticket_ids}
        ]

    def mails(self) -> QuerySet[Mail]:
        """Theirs, and those that are no one's and name them: a bounce, or one that is set aside."""
        reports = Q(nature__in=[Mail.Nature.BOUNCE, Mail.Nature.DELAY])
        loose = Mail.objects.filter(reports | Q(message=None)).defer(None).iterator(chunk_size=1)
        naming = [
            mail.pk for mail in loose if self.is_named_in(bytes(mail.raw).decode(errors="replace"))
        ]
        theirs = Q(sender__iexact=self.email) | Q(message__ticket__in=self.ticket_ids)
        return Mail.objects.filter(theirs | Q(pk__in=naming))

    def written_elsewhere(self) -> QuerySet[Message]:
        """What those runs wrote on colleagues' tickets, which may repeat what they had read."""
        written = Message.objects.filter(proposal__mandate__in=self._first_hand())
        return written.exclude(ticket__in=self.ticket_ids)

    def saved_mail(self) -> Iterator[Path]:
        # By id too, since an admin may have changed the address that they were sent to.
        written = Q(ticket__in=self.ticket_ids) | Q(pk__in=self.written_elsewhere())
        written |= Q(ticket__in=self.copies.retitled)
        replies = Message.objects.filter(written, proposal__isnull=False).exclude(mail_id="")
        ids = set(replies.values_list("mail_id", flat=True))
        for path in sorted((settings.HOME / "mail").glob("*.eml")):
            with path.open("rb") as file:
                headers = BytesHeaderParser().parse(file)
            to, mail_id = parseaddr(str(headers["To"]))[1], str(headers["Message-ID"]).strip()
            if _mailbox(to) == _mailbox(self.email) or mail_id in ids:
                yield path

    def mentions(self) -> list[Ticket]:
        """Other people's tickets that name the address or share its words. A person must judge."""
        left = Q(pk__in=self.copies.found.alike)
        left |= Q(body__icontains=self.email) & ~Q(pk__in=self.copies.found.quoting)
        going = Q(pk__in=self.written_elsewhere()) | Q(mail__in=self.mails())
        messages = Message.objects.filter(left).exclude(going).exclude(ticket__in=self.ticket_ids)
        return list(Ticket.objects.filter(messages__in=messages).distinct().order_by("pk"))

    def counts(self) -> dict[str, int]:
        under_way = [Run.Status.RUNNING, Run.Status.WAITING]
        return {
            "Customer records": int(self.customer is not None),
            "Tickets": len(self.ticket_ids),
            "Messages and notes": Message.objects.filter(ticket__in=self.ticket_ids).count(),
            "Attachments": Attachment.objects.filter(message__ticket__in=self.ticket_ids).count(),
            "Raw mails": self.mails().count(),
            "Saved replies": len(list(self.saved_mail())),
            "Orders": Order.objects.filter(customer__email=self.email).count(),
            "Runs and replies by hand": self.mandates().count(),
            "Open runs to cancel": Run.objects.filter(
                pk__in=self.mandates(), status__in=under_way
            ).count(),
            "Reasons for stopping the agent": len(self.stops()),
            "Messages of those runs on colleagues' tickets": self.written_elsewhere().count(),
            "Messages on other tickets to cut their words from": self.copies.messages().count(),
            "Files on those messages": len(self.copies.files()),
        }


def holdings(email: str) -> Holdings:
    address = email.strip().lower()
    try:
        validate_email(address)
    except ValidationError:
        raise Invalid(f"“{email}” is not an e-mail address.") from None
    return Holdings(address)


def _has_read(kind: str, pk: int) -> Q:
    return Q(sources__contains=json.dumps(asdict(Source(kind, pk))))


def _mailbox(address: str) -> str:
    name, _, domain = address.lower().rpartition("@")
    return f"{name}@{punycode(domain)}"

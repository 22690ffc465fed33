"""Finds all that is stored of one address, and says what erasing it would do."""

from collections.abc import Collection
from dataclasses import dataclass
from email.parser import BytesHeaderParser
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db.models import Q, QuerySet
from django.utils.functional import cached_property

from agent import runs
from approvals.models import Mandate, Stop
from approvals.plumbing.errors import Invalid
from kitebase.desk.erasure.address import Address
from kitebase.desk.erasure.belongings import Belongings
from kitebase.desk.erasure.copies import Copies
from kitebase.desk.erasure.readers import Readers, who_read, who_showed
from kitebase.desk.mail.addresses import is_the_desks
from kitebase.desk.models import (
    Attachment,
    Customer,
    FormerKey,
    Lesson,
    Mail,
    Message,
    Order,
    Ticket,
)

A_RELAY = (
    "This address is a relay, so what came through it is other people's, and stays. The address "
    "goes, with the raw mails that name it and its place among the relays. To erase someone who "
    "wrote through it, give their own address."
)


@dataclass(frozen=True)
class Holdings:
    """All that is stored of one address, whether or not it is a customer's."""

    email: str

    @cached_property
    def address(self) -> Address:
        return Address(self.email)

    @cached_property
    def theirs(self) -> Belongings:
        return Belongings(self.address)

    @property
    def customer(self) -> Customer | None:
        return next(iter(self.theirs.customers), None)

    @cached_property
    def copies(self) -> Copies:
        return Copies(self.theirs, self.theirs.messages | self.written_elsewhere)

    @cached_property
    def written_elsewhere(self) -> set[int]:
        """What runs that had read them wrote on other tickets, which may repeat it."""
        written = Message.objects.filter(proposal__mandate__in=Readers(self.theirs).first_hand())
        return set(written.values_list("pk", flat=True)) - self.theirs.messages

    @cached_property
    def mails(self) -> set[int]:
        """Theirs, and those that are no one's and name them: a bounce, or one that is set aside."""
        if self.theirs.is_a_relay:
            return set()
        reports = Q(nature__in=[Mail.Nature.BOUNCE, Mail.Nature.DELAY])
        loose = Mail.objects.filter(reports | Q(message=None)).values_list("pk", "sender", "raw")
        theirs = Mail.objects.filter(message__in=self.theirs.messages).values_list("pk", flat=True)
        return {*theirs, *(pk for pk, *words in loose.iterator(1) if self.address.is_in(words))}

    def messages_that_go(self) -> QuerySet[Message]:
        return Message.objects.filter(Q(pk__in=self.theirs.messages) | Q(mail__in=self.mails))

    def messages_that_change(self) -> QuerySet[Message]:
        changing = Q(pk__in=self.written_elsewhere) | Q(pk__in=self.copies.messages())
        return Message.objects.filter(changing | Q(pk__in=self.messages_that_go()))

    def mandates(self) -> set[int]:
        """Those that read, wrote or showed anything that goes. Each call looks again."""
        readers, changing = Readers(self.theirs), self.messages_that_change()
        wrote = changing.exclude(proposal=None).values_list("proposal__mandate", flat=True)
        # A ticket that was merged away may have had a subject of theirs.
        merged = FormerKey.objects.filter(ticket__in=self.theirs.involved)
        titled = {*self.copies.subjects, *merged.values_list("ticket", flat=True)}
        showed = who_showed(titled | self.theirs.tickets)
        found = {*readers.first_hand(), *readers.naming(), *wrote, *who_read(changing), *showed}
        # These were told a lesson that no one had approved yet.
        trying = Mandate.objects.filter(stage__rehearsal__lesson__mandate__in=found)
        return found | set(trying.values_list("pk", flat=True))

    def listings(self) -> list[int]:
        """The tickets that have them among their participants, or name them for answers."""
        columns = ("participants", "reply_to")
        rows = Ticket.objects.filter(self.address.may_be_in(*columns)).values_list("pk", *columns)
        return [pk for pk, *named in rows if self.address.is_in(named)]

    def stops(self) -> list[int]:
        """Those whose reason names the address or one of its tickets."""
        theirs = Ticket.objects.filter(pk__in=self.theirs.tickets)
        return [
            pk
            for pk, reason in Stop.objects.exclude(reason="").values_list("pk", "reason")
            if self.address.is_in(reason) or theirs.named_in(reason)
        ]

    def saved_mail(self, mandates: Collection[int]) -> list[Path]:
        # By id too, since an admin may have changed the address that they were sent to.
        replies = Message.objects.filter(proposal__mandate__in=mandates).exclude(mail_id="")
        ids, found = set(replies.values_list("mail_id", flat=True)), []
        for path in sorted((settings.HOME / "mail").glob("*.eml")):
            with path.open("rb") as file:
                headers = BytesHeaderParser().parse(file)
            is_named = self.address.is_in([str(each) for each in headers.values()])
            if is_named or str(headers["Message-ID"]).strip() in ids:
                found.append(path)
        return found

    def counts(self) -> dict[str, int]:
        theirs, mandates = self.theirs, self.mandates()
        return {
            "Customer records": len(theirs.customers),
            "Tickets": len(theirs.tickets - theirs.shared),
            "Messages and notes": len(theirs.messages),
            "Attachments": Attachment.objects.filter(message__in=theirs.messages).count(),
            "Files that wait for a reply": len(self.copies.draft_files),
            "Raw mails": len(self.mails),
            "Saved replies": len(self.saved_mail(mandates)),
            "Orders": Order.objects.filter(customer__in=theirs.customers).count(),
            "Runs and replies by hand": len(mandates),
            "Open runs to cancel": runs.under_way().filter(pk__in=mandates).count(),
            "Reasons for stopping the agent": len(self.stops()),
            "Messages of those runs on colleagues' tickets": len(self.written_elsewhere),
            "Tickets to take their address off": len({*self.listings()} - theirs.tickets),
            "Subjects to cut": len(self.copies.subjects.keys() - (theirs.tickets - theirs.shared)),
            "Messages on other tickets to cut their words from": self.copies.messages().count(),
            "Files on those messages": len(self.copies.files),
        }

    def lessons(self) -> list[Lesson]:
        """Those that were learned from their tickets. They stay, for a person to read over."""
        learned = Lesson.objects.filter(mandate__in=self.mandates(), learned_at__isnull=False)
        return list(learned.select_related("version", "article").order_by("pk"))

    def warning(self) -> str:
        return A_RELAY if self.theirs.is_a_relay else ""

    def tickets_to_read(self) -> dict[str, list[Ticket]]:
        """Those that are someone else's, or may be, under what becomes of them."""
        theirs, found = self.theirs, self.copies.found
        owned = Q(customer__in=theirs.customers)
        passed_on = Mail.objects.filter(relay__in=self.address.spellings)
        cut = self.copies.messages().exclude(pk__in=self.messages_that_go())
        groups = {
            "Erased, though their mail names someone else, who may have written it": (
                Q(pk__in=theirs.tickets, reply_to__gt="") & owned
            ),
            "Erased, since their mail names this address for answers": (
                Q(pk__in=theirs.tickets) & ~owned
            ),
            "Kept for what others wrote, with no customer": (
                owned if theirs.is_a_relay else Q(pk__in=theirs.shared)
            ),
            "Kept, with the mail that this address passed on for others": (
                Q(pk__in=passed_on.values("message__ticket")) & ~Q(pk__in=theirs.tickets)
            ),
            "Other people's, from which their messages go": Q(
                pk__in=theirs.involved - theirs.shared
            ),
            "Cut from, and worth reading afterwards": Q(pk__in=cut.values("ticket")),
            "Left, though they share a passage": Q(
                messages__in=found.alike - self.written_elsewhere
            ),
        }
        listed = {
            fate: list(Ticket.objects.filter(which).distinct().order_by("pk"))
            for fate, which in groups.items()
        }
        return {fate: tickets for fate, tickets in listed.items() if tickets}


def holdings(email: str) -> Holdings:
    address = email.strip().lower()
    try:
        validate_email(address)
    except ValidationError:
        raise Invalid(f"“{email}” is not an e-mail address.") from None
    if is_the_desks(address):
        raise Invalid(f"{address} is the desk's own address, which is in everyone's mail.")
    return Holdings(address)

"""A customer's words on other people's tickets: quoted, forwarded, or pasted into a note."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import BinaryField, Q, QuerySet
from django.db.models.functions import Substr
from django.utils import timezone
from django.utils.functional import cached_property

from approvals.audit.erasure import ERASED
from kitebase.desk.erasure.passages import Passages
from kitebase.desk.mail.subjects import without_re
from kitebase.desk.models import MAX_SUBJECT, Article, Attachment, Customer, Mail, Message, Ticket

QUOTED, COPIED = 5, 12
"""Words in a row: in a message that is known to be about them, and in any other."""
HEADERS = 32 * 2**10
END_OF_HEADERS = re.compile(rb"\n\r?\n")
NO_ORIGINAL = b"Subject: (erased)\r\n\r\nThis mail held the words of a customer who was erased.\r\n"


def whole(address: str) -> re.Pattern[str]:
    """ana@ is not named by dana@, nor example.com by example.com.au."""
    return re.compile(rf"(?<![\w.+-]){re.escape(address)}(?![\w-]|\.\w)", re.IGNORECASE)


@dataclass(frozen=True)
class Found:
    quoting: set[int]
    """Messages that answer or forward theirs, or were addressed to them too."""
    pasted: set[int]
    """Later notes that repeat a long passage."""
    alike: set[int]
    """Anything else that does, or that repeats a short message whole. A person must judge it."""


@dataclass(frozen=True)
class Copies:
    email: str
    tickets: list[int]

    @cached_property
    def found(self) -> Found:
        """This reads every message of the desk."""
        found, linked = Found(set(), set(), set()), self._linked
        others = Message.objects.exclude(ticket__in=self.tickets)
        first = min((message.created_at for message in self._written), default=timezone.now())
        rows = others.values_list("pk", "kind", "created_at", "body", "mail__full_text")
        for pk, kind, at, body, history in rows.iterator():
            text = f"{body}\n{history or ''}"
            if pk in linked or (self.is_named_in(text) and self._quotes(text)):
                found.quoting.add(pk)
            elif self._long.are_in(text, least=QUOTED):
                is_later_note = kind == Message.Kind.NOTE and at >= first
                is_pasted = is_later_note and self._long.are_in(text, least=COPIED)
                (found.pasted if is_pasted else found.alike).add(pk)
        return found

    def messages(self) -> QuerySet[Message]:
        return Message.objects.filter(pk__in=self.found.quoting | self.found.pasted)

    def tickets_to_cut(self) -> QuerySet[Ticket]:
        return Ticket.objects.filter(messages__in=self.messages()).distinct().order_by("pk")

    @cached_property
    def retitled(self) -> list[Ticket]:
        """Those whose subject is cut. Every reply on them has repeated it."""
        quoting = Ticket.objects.filter(messages__in=self.found.quoting).distinct()
        return [ticket for ticket in quoting if self._cut(ticket.subject) != ticket.subject]

    def files(self) -> dict[int, str]:
        """On those messages: their own files, and any that names them, as a forwarded mail does."""
        theirs = Attachment.objects.filter(message__ticket__in=self.tickets)
        return {
            file.pk: file.name
            for file in Attachment.objects.filter(message__in=self.found.quoting).iterator(1)
            if self.is_named_in(bytes(file.content).decode(errors="replace"))
            or theirs.filter(size=file.size, content=file.content).exists()
        }

    def erase(self) -> None:
        """The rest of each message stays. Its raw mail can't be cut, and so goes."""
        Attachment.objects.filter(pk__in=self.files()).delete()
        for ticket in self.retitled:
            subject = self._cut(ticket.subject)[:MAX_SUBJECT]
            Ticket.objects.filter(pk=ticket.pk).update(subject=subject)
        for note in Message.objects.filter(pk__in=self.found.pasted):
            Message.objects.filter(pk=note.pk).update(
                body=self._long.cut_from(note.body, least=COPIED)
            )
        for message in Message.objects.filter(pk__in=self.found.quoting):
            Message.objects.filter(pk=message.pk).update(body=self._cut(message.body))
            if mail := message.source:
                Mail.objects.filter(pk=mail.pk).update(
                    raw=NO_ORIGINAL,
                    size=len(NO_ORIGINAL),
                    subject=self._cut(mail.subject)[:MAX_SUBJECT],
                    full_text=self._cut(mail.full_text),
                    references=" ".join(i for i in mail.references.split() if i not in self._ids),
                )

    @cached_property
    def _linked(self) -> set[int]:
        return set(self._linked_by_headers())

    def _linked_by_headers(self) -> Iterator[int]:
        mails = Mail.objects.filter(message__isnull=False).exclude(message__ticket__in=self.tickets)
        start = Substr("raw", 1, HEADERS, output_field=BinaryField())
        for pk, references, raw in mails.values_list("message", "references", start).iterator(100):
            headers = END_OF_HEADERS.split(bytes(raw), 1)[0].decode(errors="replace")
            if self.is_named_in(headers) or not self._ids.isdisjoint(references.split()):
                yield pk
        # A mail that is forwarded as an attachment may be named nowhere else.
        files = Attachment.objects.filter(content_type="message/rfc822")
        for file in files.exclude(message__ticket__in=self.tickets).iterator(1):
            if self.is_named_in(bytes(file.content).decode(errors="replace")):
                yield file.message_id

    def is_named_in(self, text: str) -> bool:
        return self.email in text.lower() and whole(self.email).search(text) is not None

    def _quotes(self, text: str) -> bool:
        is_attributed = f"<{self.email}>" in text.lower() and self._short.cut_from(text) != text
        return is_attributed or self._short.are_in(text, least=QUOTED)

    def _cut(self, text: str) -> str:
        return self._short.cut_from(whole(self.email).sub(ERASED, text))

    @cached_property
    def _written(self) -> list[Message]:
        return list(Message.objects.filter(ticket__in=self.tickets).order_by("pk"))

    @cached_property
    def _ids(self) -> set[str]:
        return {message.mail_id for message in self._written if message.mail_id}

    @cached_property
    def _long(self) -> Passages:
        passages = Passages(COPIED)
        for _, text in self._what_they_wrote(passages):
            passages.add(text)
            passages.add_short([text], least=QUOTED)
        return passages

    @cached_property
    def _short(self) -> Passages:
        passages = Passages(QUOTED)
        names = Customer.objects.filter(email=self.email).values_list("name", flat=True)
        passages.add_short(names)
        for subject, text in self._what_they_wrote(passages):
            for part in (subject, text):
                passages.add(part)
                passages.add_short(part.splitlines())
        return passages

    def _what_they_wrote(self, passages: Passages) -> Iterator[tuple[str, str]]:
        """Each subject and text in turn, once `passages` has disowned all that came before it."""
        for body in Article.objects.values_list("body", flat=True).iterator():
            passages.disown(body)
        about_them = Q(ticket__in=self.tickets) | Q(pk__in=self._linked)
        messages = Message.objects.filter(about_them).select_related("ticket")
        for message in messages.order_by("created_at", "pk"):
            subject = without_re(message.ticket.subject)
            if message.ticket_id in self.tickets and message.kind == Message.Kind.CUSTOMER:
                yield subject, message.body
            elif message.kind != Message.Kind.NOTE:
                passages.disown(f"{subject}\n{message.body}")

"""A person's words and address in what others wrote: quoted, forwarded, or pasted into a note."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.functional import cached_property

from approvals.audit.erasure import ERASED
from kitebase.desk.erasure.address import Address
from kitebase.desk.erasure.belongings import START_OF_RAW, Belongings
from kitebase.desk.erasure.passages import Passages
from kitebase.desk.mail.subjects import without_fwd, without_re
from kitebase.desk.models import MAX_SUBJECT, Article, Attachment, DraftFile, Mail, Message, Ticket
from kitebase.desk.models.files import StoredFile

QUOTED, COPIED = 5, 12
"""Words in a row: in a message that is known to be about them, and in any other."""
END_OF_HEADERS = re.compile(rb"\n\r?\n")
WHOSE_IT_IS = re.compile(
    rb"^(?:From|Reply-To|X-Original-From|X-Original-Sender|List-Id|List-Post):.*(?:\n[ \t].*)*",
    re.IGNORECASE | re.MULTILINE,
)
NO_ORIGINAL = b"Subject: (erased)\r\n\r\nThis mail held the words of a customer who was erased.\r\n"


@dataclass(frozen=True)
class Found:
    quoting: set[int]
    """Messages that name them, answer or forward theirs, or repeat them on the same ticket."""
    pasted: set[int]
    """Later notes that repeat a long passage."""
    alike: set[int]
    """Anything else that does, or that repeats a short message whole. A person must judge it."""


@dataclass(frozen=True)
class Copies:
    theirs: Belongings
    answers: set[int]
    """What was written to them or of them and goes too, which a mail's history may hold."""

    @property
    def address(self) -> Address:
        return self.theirs.address

    @cached_property
    def found(self) -> Found:
        """This reads every message of the desk."""
        found = Found(set(), set(), set())
        first = min((message.created_at for message in self._going), default=timezone.now())
        texts = ("body", "mail__subject", "mail__full_text")
        rows = self._staying.values_list("pk", "ticket", "kind", "created_at", *texts)
        for pk, ticket, kind, at, body, subject, history in rows.iterator():
            text = f"{body}\n{history or ''}"
            is_repeated = ticket in self.theirs.involved and self._repeats(body, subject, history)
            if is_repeated or pk in self._linked or self.address.is_in(text):
                found.quoting.add(pk)
            elif self._long.are_in(text, least=QUOTED):
                is_later_note = kind == Message.Kind.NOTE and at >= first
                is_pasted = is_later_note and self._long.are_in(text, least=COPIED)
                (found.pasted if is_pasted else found.alike).add(pk)
        return found

    def messages(self) -> QuerySet[Message]:
        return Message.objects.filter(pk__in=self.found.quoting | self.found.pasted)

    @cached_property
    def subjects(self) -> dict[int, str]:
        """What is left of those that change, by ticket."""
        quoting = Message.objects.filter(pk__in=self.found.quoting).values("ticket")
        tickets = Ticket.objects.filter(Q(pk__in=quoting) | self.address.may_be_in("subject"))
        cut = {
            pk: self._cut(subject)[:MAX_SUBJECT]
            for pk, subject in tickets.values_list("pk", "subject")
            if self._cut(subject) != subject
        }
        return cut | dict.fromkeys(self.theirs.titled, ERASED)

    @cached_property
    def files(self) -> dict[int, str]:
        """On those messages: their own files, and any that names them, as a forwarded mail does."""
        files = Attachment.objects.filter(message__in=self.found.quoting)
        return {file.pk: file.name for file in files.iterator(1) if self._is_theirs(file)}

    @cached_property
    def draft_files(self) -> set[int]:
        return {
            file.pk
            for file in DraftFile.objects.iterator(1)
            if file.ticket_id in self.theirs.tickets or self._is_theirs(file)
        }

    def erase(self) -> None:
        """The rest of each message stays. Its raw mail can't be cut, and so goes."""
        Attachment.objects.filter(pk__in=self.files).delete()
        DraftFile.objects.filter(pk__in=self.draft_files).delete()
        for pk, subject in self.subjects.items():
            Ticket.objects.filter(pk=pk).update(subject=subject)
        for note in Message.objects.filter(pk__in=self.found.pasted):
            Message.objects.filter(pk=note.pk).update(
                body=self._long.cut_from(note.body, least=COPIED)
            )
        for message in Message.objects.filter(pk__in=self.found.quoting):
            Message.objects.filter(pk=message.pk).update(body=self._cut(message.body))
            if mail := message.source:
                self._erase_from(mail)

    def _erase_from(self, mail: Mail) -> None:
        others = (each for each in mail.recipients.split() if each not in self.address.spellings)
        # A relay's ticket is handed to its sender by these headers.
        headers = b"" if mail.sender in self.address.spellings else _headers(mail.raw)
        whose = (line.rstrip() + b"\r\n" for line in WHOSE_IT_IS.findall(headers))
        raw = b"".join(line for line in whose if not self.address.is_in(line)) + NO_ORIGINAL
        Mail.objects.filter(pk=mail.pk).update(
            raw=raw,
            size=len(raw),
            sender=self.address.cut_from(mail.sender),
            relay=self.address.cut_from(mail.relay),
            reply_to="" if mail.reply_to in self.address.spellings else mail.reply_to,
            recipients="\n".join(others),
            subject=self._cut(mail.subject)[:MAX_SUBJECT],
            full_text=self._cut_history(mail.full_text),
            references=" ".join(i for i in mail.references.split() if i not in self._ids),
        )

    @property
    def _staying(self) -> QuerySet[Message]:
        return Message.objects.exclude(pk__in=self.theirs.messages)

    @cached_property
    def _linked(self) -> set[int]:
        return {*self._linked_by_headers(), *self._linked_by_files()}

    def _linked_by_headers(self) -> Iterator[int]:
        people = ("sender", "relay", "reply_to", "recipients", "subject")
        mails = Mail.objects.filter(message__in=self._staying)
        rows = mails.values_list("message", "references", START_OF_RAW, *people)
        for pk, references, raw, *named in rows.iterator(100):
            named.append(_headers(raw))
            if self.address.is_in(named) or not self._ids.isdisjoint(references.split()):
                yield pk

    def _linked_by_files(self) -> Iterator[int]:
        """A mail that is forwarded as an attachment may be named nowhere else."""
        likely = Q(content_type="message/rfc822") | Q(message__ticket__in=self.theirs.involved)
        files = Attachment.objects.filter(likely, message__in=self._staying)
        return (file.message_id for file in files.iterator(1) if self._is_theirs(file))

    def _is_theirs(self, file: StoredFile) -> bool:
        same = Attachment.objects.filter(message__in=self.theirs.messages, size=file.size)
        is_named = self.address.is_in([file.name, file.content])
        return is_named or same.filter(content=file.content).exists()

    def _repeats(self, body: str, subject: str | None, history: str | None) -> bool:
        is_in_history = bool(history and self._cut_history(history) != history)
        return is_in_history or any(self._cut(text) != text for text in (body, subject or ""))

    def _cut(self, text: str) -> str:
        return self._short.cut_from(self.address.cut_from(text))

    def _cut_history(self, text: str) -> str:
        return self._answers.cut_from(self._cut(text))

    @cached_property
    def _going(self) -> list[Message]:
        return list(Message.objects.filter(pk__in=self.theirs.messages).order_by("pk"))

    @cached_property
    def _ids(self) -> set[str]:
        return {message.mail_id for message in self._going if message.mail_id}

    @cached_property
    def _answers(self) -> Passages:
        passages = Passages(QUOTED)
        replies = Message.objects.filter(pk__in=self.answers, kind=Message.Kind.REPLY)
        for body in replies.values_list("body", flat=True):
            passages.add(body)
            passages.add_short(body.splitlines())
        return passages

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
        for name in self.theirs.names():
            passages.add(name)
            passages.add_short([name])
        for subject, text in self._what_they_wrote(passages):
            for part in (subject, text):
                passages.add(part)
                passages.add_short(part.splitlines())
        return passages

    def _what_they_wrote(self, passages: Passages) -> Iterator[tuple[str, str]]:
        """Each subject and text in turn, once `passages` has disowned all that came before it."""
        for body in Article.objects.values_list("body", flat=True).iterator():
            passages.disown(body)
        theirs = self.theirs
        titled = theirs.titled | (theirs.tickets - theirs.shared)
        about_them = Q(ticket__in=theirs.tickets | theirs.involved) | Q(pk__in=self._linked)
        messages = Message.objects.filter(about_them).order_by("created_at", "pk")
        columns = ("pk", "ticket", "kind", "body", "ticket__subject", "mail__subject")
        for pk, ticket, kind, body, title, subject in messages.values_list(*columns).iterator():
            is_theirs = kind == Message.Kind.CUSTOMER and pk in theirs.messages
            # After a merge, the ticket's subject may be later than the message, or another's.
            titles = [subject or "", title if is_theirs == (ticket in titled) else ""]
            subjects = "\n".join(without_fwd(without_re(each)) for each in titles)
            if is_theirs:
                yield subjects, body
            elif kind != Message.Kind.NOTE:
                passages.disown(f"{subjects}\n{body}")


def _headers(raw: bytes | memoryview) -> bytes:
    return END_OF_HEADERS.split(bytes(raw), 1)[0]

"""Puts a mail that has been read on its ticket, as the words of whoever wrote it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from django.utils.functional import cached_property

from approvals.models import User
from approvals.plumbing.text import clean
from kitebase.desk import recipients, tickets, waiting
from kitebase.desk.mail import outbound, senders, threads
from kitebase.desk.mail.addresses import Person, is_the_desks
from kitebase.desk.mail.history import without_history
from kitebase.desk.mail.reader import Letter
from kitebase.desk.mail.senders import Origin, is_same
from kitebase.desk.models import Authentication, Customer, Mail, Message, Standing, Ticket
from kitebase.desk.tickets import File

NO_SUBJECT = "(no subject)"
NO_TEXT = "(This mail has no text.)"


@dataclass(frozen=True)
class Words:
    """What one person sent. In a teammate's forward, that is the mail within."""

    origin: Origin
    subject: str
    text: str
    files: Sequence[File]
    others: Sequence[str]
    """Who else it went to."""


@dataclass(frozen=True)
class Filing:
    """It fills in the mail's row, which the caller saves in the same transaction."""

    mail: Mail
    letter: Letter
    from_an_archive: bool
    """An admin has given its file, and so vouches for it. Anyone can write to an inbox."""

    def message(self) -> Message:
        heading, origin = self.letter.heading, senders.origin_of(self.letter.heading)
        addressed = [*heading.to, *heading.cc]
        # A lone address is how it reached the desk, whatever it is called.
        is_lone = len(addressed) == 1 and not self._is_an_archived_reply
        others = [] if is_lone else senders.others_among(addressed, heading, origin)
        words = Words(origin, heading.subject, self.letter.text, self.letter.files, others)
        if self._is_an_archived_reply and (reply := self._from_the_desk(words)):
            return reply
        self.mail.nature, self.mail.is_spam = self._nature(origin), heading.is_spam
        return self._from_the_team(words) or self._from_outside(words)

    @cached_property
    def _named(self) -> list[Message]:
        return threads.named_by(self.letter)

    @property
    def _at(self) -> datetime:
        came, is_old = self.mail.received_at, self.mail.road == Mail.Road.IMPORT
        return min(self.letter.heading.written_at or came, came) if is_old else came

    @property
    def _is_an_archived_reply(self) -> bool:
        """Only an archive is believed when it says that a mail is the desk's own."""
        return self.from_an_archive and is_the_desks(self.letter.heading.sender)

    @property
    def _is_in_the_desks_name(self) -> bool:
        """As an answer is that someone has written in the desk's own mailbox."""
        return is_the_desks(self.letter.heading.sender) and bool(self._named)

    @property
    def _is_automatic(self) -> bool:
        return self.mail.nature != Mail.Nature.PERSONAL

    def _nature(self, origin: Origin) -> Mail.Nature:
        nature = senders.nature_of(self.letter, origin)
        # Some servers give a bounce the id of the mail that it returns.
        may_be_ours = nature not in (Mail.Nature.BOUNCE, Mail.Nature.DELAY) and not origin.author
        is_ours = may_be_ours and (self._is_in_the_desks_name or threads.is_our_reply(self.letter))
        return Mail.Nature.LOOP if is_ours else nature

    def _from_the_desk(self, words: Words) -> Message | None:
        to = [each for each in words.others if each in self.letter.heading.to]
        if self._named:
            ticket = self._named[0].ticket
        elif to and not words.origin.author and not senders.is_at_our_domains(to[0]):
            ticket = self._start(words, Person(to[0]))
        else:
            return None
        with tickets.changing(ticket) as current:
            recipients.take_in(current, words.others, Standing.COPIED)
        return self._add(ticket, Message.Kind.REPLY, replace(words, origin=Origin(None)))

    def _from_the_team(self, words: Words) -> Message | None:
        """None if it is to be filed as anyone's mail would be."""
        origin, sender = words.origin, self.letter.heading.sender
        if self._is_automatic:
            return None
        if teammate := senders.teammate(sender):
            origin = Origin(Person(sender), authentication=self.letter.heading.authentication)
        elif not (origin.author and (teammate := senders.teammate(origin.author.address))):
            return None
        ticket = (
            self._named[0].ticket if self._named else self._by_a_teammates_key(teammate, origin)
        )
        if ticket and is_same(ticket.customer_email, teammate.email):
            return None
        words = replace(words, origin=origin)
        if forwarded := self._forwarded(words, ticket):
            within, comment = forwarded
            message = self._from_outside(within)
            if comment:
                columns = self._in_the_name_of(teammate, origin)
                tickets.add_message(
                    message.ticket, Message.Kind.NOTE, comment, at=self._at, **columns
                )
            return message
        return self._in_the_thread(ticket, teammate, words) if ticket else None

    def _by_a_teammates_key(self, teammate: User, origin: Origin) -> Ticket | None:
        """Only if the mail is surely theirs, since anyone can guess a key."""
        named = Ticket.objects.named_in(self.letter.heading.subject)
        is_sure = not self._in_the_name_of(teammate, origin)["unconfirmed"]
        return named[0] if named and is_sure else None

    def _forwarded(self, words: Words, ticket: Ticket | None) -> tuple[Words, str] | None:
        """The mail that a teammate is handing to the desk, and what they say of it."""
        heading, forward = self.letter.heading, self.letter.forward
        outsiders = (each for each in words.others if not senders.is_at_our_domains(each))
        if forward is None or any(each in heading.to for each in outsiders):
            return None
        comments = [forward.comment]
        while forward.inner and senders.teammate(forward.sender.address):
            forward = forward.inner
            comments.append(forward.comment)
        assert words.origin.author
        origin = words.origin.behind(words.origin.author.address, forward.sender, forward.reply_to)
        if ticket and (origin.author is None or _holds(ticket, forward.text)):
            return None
        others = senders.others_among([*forward.recipients, *words.others], heading, origin)
        within = Words(origin, forward.subject, forward.text, forward.files, others)
        return within, clean("\n\n".join(filter(None, comments))).strip()

    def _in_the_thread(self, ticket: Ticket, teammate: User, words: Words) -> Message:
        heading, columns = self.letter.heading, self._in_the_name_of(teammate, words.origin)
        with tickets.changing(ticket) as current:
            is_a_reply = any(
                is_same(each, current.customer_email) for each in (*heading.to, *heading.cc)
            )
            if is_a_reply:
                self._take_in(current, words.others, believed=not columns["unconfirmed"])
        return self._add(
            ticket, Message.Kind.REPLY if is_a_reply else Message.Kind.NOTE, words, **columns
        )

    def _in_the_name_of(self, teammate: User, origin: Origin) -> dict[str, Any]:
        is_confirmed = self.from_an_archive or origin.authentication == Authentication.PASS
        return {"by": teammate, "unconfirmed": not is_confirmed}

    def _from_outside(self, words: Words) -> Message:
        reply = threads.reply_that_drew(self.letter) if self._is_automatic else None
        ticket = reply.ticket if reply else self._ticket_for(words)
        with tickets.changing(ticket) as current:
            words = replace(words, origin=_as_known_on(current, words.origin))
            writer = self._writer(current, words.origin)
            if reply and self._has_bounced(reply):
                assert reply.proposal
                waiting.begin(current, reply.proposal.awaited_since or self._at)
                Message.objects.filter(pk=reply.pk).update(bounced=True)
            if self.mail.nature == Mail.Nature.NO_REPLY and not reply:
                waiting.begin(current, self._at)
            self.mail.from_customer = writer == current.customer
            is_in_doubt = self.mail.from_customer and "customer" not in current.chosen
            if is_in_doubt and (other := words.origin.reply_to):
                current.reply_to = current.reply_to or other.address
            if not self._is_automatic:
                self._note_who_wrote(current, words)
        return self._add(ticket, Message.Kind.CUSTOMER, words, writer=writer)

    def _ticket_for(self, words: Words) -> Ticket:
        origin = words.origin
        if self._is_in_the_desks_name and not origin.author:
            return self._named[0].ticket
        ticket = threads.in_thread(self._named, origin) or threads.of_its_copy(self.letter, origin)
        # Anyone can write a subject, so it must not put spam among real mail.
        if ticket is None and not self.mail.is_spam:
            ticket = threads.by_subject(words.subject, origin, automatic=self._is_automatic)
        return ticket or self._start(words, origin.author)

    def _start(self, words: Words, person: Person | None) -> Ticket:
        return tickets.start(
            words.subject or NO_SUBJECT,
            tickets.customer_for(person.address, person.name) if person else None,
            at=self._at,
            spam=self.mail.is_spam,
            authentication=words.origin.authentication,
        )

    def _writer(self, ticket: Ticket, origin: Origin) -> Customer | None:
        """A mail server, or any other machine that answers us, is no one."""
        author = origin.author
        if author is None or (
            self._is_automatic and author.address not in recipients.recipients(ticket)
        ):
            return None
        is_theirs = is_same(author.address, ticket.customer_email)
        return ticket.customer if is_theirs else tickets.customer_for(author.address, author.name)

    def _note_who_wrote(self, ticket: Ticket, words: Words) -> None:
        origin = words.origin
        ticket.authentication = Authentication.worst(ticket.authentication, origin.authentication)
        if self.mail.is_spam:
            return
        if ticket.spam and ticket.messages.filter(mail__is_spam=True).exists():
            # It was the provider that took it for spam, and the provider has let this one pass.
            ticket.spam = False
        address = origin.author.address if origin.author else ""
        is_on_it = address in recipients.recipients(ticket)
        if not is_on_it and recipients.can_be_listed(address):
            recipients.take_in(ticket, [address], Standing.SUGGESTED)
        is_sound = origin.is_direct and origin.authentication != Authentication.FAIL
        is_believed = is_on_it and is_sound and threads.has_seen(ticket, self._named)
        self._take_in(ticket, words.others, believed=is_believed)

    def _take_in(self, ticket: Ticket, others: Sequence[str], *, believed: bool) -> None:
        for address in others[: recipients.MOST_PARTICIPANTS]:
            is_sure = believed and not senders.may_be_the_desk(address, self.letter.heading)
            recipients.take_in(
                ticket, [address], Standing.COPIED if is_sure else Standing.SUGGESTED
            )

    def _has_bounced(self, reply: Message) -> bool:
        """Not if it failed only for someone in copy."""
        assert reply.proposal
        copied = recipients.Recipients("", outbound.recipients_on(reply.proposal.card).cc)
        only_copies = self.letter.undelivered and all(
            each in copied for each in self.letter.undelivered
        )
        return self.mail.nature == Mail.Nature.BOUNCE and not only_copies

    def _add(self, ticket: Ticket, kind: Message.Kind, words: Words, **columns: Any) -> Message:
        mail, origin, text = self.mail, words.origin, clean(words.text).strip()
        body = without_history(text, ticket).strip() or ("" if words.files else text or NO_TEXT)
        mail.full_text = text if text not in (body, "") else ""
        mail.relay, mail.authentication = origin.relay, origin.authentication
        mail.reply_to = origin.reply_to.address if origin.reply_to else ""
        mail.recipients = "\n".join(words.others[: recipients.MOST_PARTICIPANTS])
        return tickets.add_message(
            ticket,
            kind,
            body,
            at=self._at,
            automatic=self._is_automatic,
            attachments=words.files,
            mail_id=self.letter.message_id,
            **columns,
        )


def _as_known_on(ticket: Ticket, origin: Origin) -> Origin:
    """A person may have said that, on this ticket, the sender only passes mail on."""
    sender, other = origin.author, origin.reply_to
    if not (sender and other and is_same(other.address, ticket.customer_email)):
        return origin
    is_a_relay = ticket.messages.filter(mail__relay=sender.address).exists()
    return origin.behind(sender.address, other) if is_a_relay else origin


def _holds(ticket: Ticket, text: str) -> bool:
    held = ticket.messages.values_list("body", "mail__full_text")
    return any(text.split() == (whole or body).split() for body, whole in held)

"""The tool that e-mails the ticket's customer, and those in copy."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from operator import not_
from typing import Annotated, Any, Literal

from django import forms
from django.conf import settings
from django.utils.functional import cached_property
from pydantic import Field, StringConstraints, ValidationInfo, field_validator
from pydantic.fields import FieldInfo
from pydantic.json_schema import SkipJsonSchema

from approvals.models import User
from approvals.models.cards import Card
from approvals.models.proposals import Status
from approvals.plumbing.errors import Invalid
from approvals.plumbing.text import clean
from approvals.policy.outgoing.audience import Audience
from approvals.policy.sourcing.check import Reply, Sourcing
from approvals.policy.terms import Finding, Risk, Severity
from approvals.tools import (
    ActionKind,
    Arguments,
    Outcome,
    OutOfScope,
    OutsideTool,
    Sequel,
    register,
)
from kitebase.desk import articles, draft_files, tickets, waiting
from kitebase.desk.audience import audience_for, check_reply
from kitebase.desk.endings import LONGEST_WAIT, USUAL_WAIT, Ending, Then
from kitebase.desk.mail import outbound
from kitebase.desk.mail.addresses import why_not_to
from kitebase.desk.mail.smtp import MAIL_SERVER
from kitebase.desk.models import DraftFile, Message
from kitebase.desk.notices import news as notices
from kitebase.desk.reading import quotes_published_help, sourcing
from kitebase.desk.recipients import (
    MOST_COPIED,
    MOST_PARTICIPANTS,
    TOO_MANY,
    Recipients,
    recipients,
    to_copy,
)
from kitebase.desk.reply_fields import LeftOut, ending_fields, extras
from kitebase.desk.tools import basis
from kitebase.desk.tools.doubts import doubts
from kitebase.desk.tools.status import SetStatus
from kitebase.desk.tools.ticket_tool import Labels, TicketArguments, TicketFacts, TicketTool

MAX_REPLY = 20_000
MOST_SOURCES, LONGEST_SOURCE = 40, 2_000
FOR_PEOPLE = ("also_cc", "files")
ENDING = ("then", "wait_days")

Address = Annotated[str, StringConstraints(to_lower=True, max_length=254)]
FileId = Annotated[int, Field(gt=0, lt=2**63)]


class Quotation(Arguments):
    sentence: str = Field(max_length=LONGEST_SOURCE, description="Copied from the message.")
    quote: str = Field(
        max_length=LONGEST_SOURCE,
        description="The words that support it, copied exactly from what you read, untranslated.",
    )


class ReplyArguments(TicketArguments):
    message: str = Field(
        min_length=1, max_length=MAX_REPLY, description="The whole e-mail, in plain text."
    )
    then: Literal["keep_open", "solve", "wait"] = Field(
        "keep_open",
        exclude_if=lambda then: then == Then.KEEP_OPEN,
        description=(
            "What becomes of the ticket once the reply has left. solve: it fully answers the "
            "customer, and nothing is left to do. wait: it asks them for something. keep_open: "
            "the team still has work to do, or you are not sure."
        ),
    )
    wait_days: int = Field(
        USUAL_WAIT,
        ge=1,
        le=LONGEST_WAIT,
        exclude_if=lambda days: days == USUAL_WAIT,
        description="With wait: after so many days of silence, the ticket comes back.",
    )
    without_cc: tuple[Address, ...] = Field(
        (),
        max_length=MOST_PARTICIPANTS,
        exclude_if=not_,
        description="Addresses in the ticket's cc that should not get this reply.",
    )
    sources: tuple[Quotation, ...] = Field(
        (),
        max_length=MOST_SOURCES,
        exclude_if=not_,
        description=(
            "For each sentence that states a fact, a rule or a step, the passage that supports it. "
            "The reviewer sees them, and the customer never does."
        ),
    )
    also_cc: SkipJsonSchema[tuple[Address, ...]] = Field(
        (), max_length=MOST_PARTICIPANTS, exclude_if=not_
    )
    files: SkipJsonSchema[tuple[FileId, ...]] = Field(
        (), max_length=draft_files.MOST_WAITING, exclude_if=not_
    )

    @property
    def quoted(self) -> list[tuple[str, str]]:
        return [(each.sentence, each.quote) for each in self.sources]

    @classmethod
    def testable_fields(cls) -> Mapping[str, FieldInfo]:
        lists = ("without_cc", "sources", *FOR_PEOPLE)
        return {name: field for name, field in cls.model_fields.items() if name not in lists}

    @field_validator("then", mode="before")
    @classmethod
    def _open_unless_told(cls, then: object) -> object:
        return "keep_open" if then in (None, "") else then

    @field_validator("wait_days", mode="before")
    @classmethod
    def _only_for_a_wait(cls, days: object, others: ValidationInfo) -> object:
        return days if days is not None and others.data.get("then") == Then.WAIT else USUAL_WAIT

    @field_validator("without_cc", "sources", mode="before")
    @classmethod
    def _none(cls, listed: object) -> object:
        return listed or ()

    @field_validator("message")
    @classmethod
    def _says_something(cls, message: str) -> str:
        if not any(char.isprintable() and not char.isspace() for char in message):
            raise ValueError("It has nothing that can be seen")
        return clean(message)


class ReplyFacts(TicketFacts):
    quotes_published_help: bool = Field(
        False, description="It quotes a public article, or the playbook's public part."
    )


@register
class ReplyToCustomer(TicketTool[ReplyArguments], OutsideTool[ReplyArguments]):
    name = "reply_to_customer"
    description = (
        "E-mail the ticket's customer. It goes to the address on the ticket and to everyone in its "
        "cc, and can't be unsent. You can leave someone in cc out, but add no one. "
        "A reply is blocked if it repeats an internal note or a staff-only article, or gives "
        "anyone else's address or phone number, a card number, a secret, or a link that is not "
        "from a public article."
    )
    risk = Risk.IRREVERSIBLE
    arguments = ReplyArguments
    facts_model = ReplyFacts
    topic_safeguard = "quotes_published_help"
    outgoing = is_a_letter = True
    sequel = Sequel(SetStatus, ENDING)
    service = MAIL_SERVER
    kinds = (ActionKind("all", "Email a customer"),)
    common_reasons = (*TicketTool.common_reasons, "The tone is wrong")

    @cached_property
    def messages(self) -> list[Message]:
        return self.ticket.conversation()

    @cached_property
    def recipients(self) -> Recipients:
        """Once the call is under way, they are the stored card's, as its text is."""
        if self.proposal.started_at:
            return outbound.recipients_on(self.proposal.card)
        return recipients(self.ticket, without=self.args.without_cc, also=self.args.also_cc)

    @cached_property
    def files(self) -> list[DraftFile]:
        return list(draft_files.chosen(self.ticket, self.args.files))

    @cached_property
    def audience(self) -> Audience:
        return audience_for(self.proposal, self.ticket, self.messages, self.policy, self.recipients)

    @cached_property
    def sourcing(self) -> Sourcing:
        """A person's own words need no source."""
        if self.mandate.by_hand:
            return Sourcing()
        first = ReplyArguments.model_validate(self.proposal.proposed_arguments).message
        reply = Reply(self.args.message, first, self.args.quoted)
        return sourcing(reply, self.proposal, self.policy)

    @cached_property
    def sender(self) -> User | None:
        """Whoever wrote it, or was the first to approve it as it stands."""
        if self.mandate.by_hand:
            return self.mandate.requester
        first = self.proposal.approvals().select_related("by").first()
        return first.by if first else None

    @property
    def ending(self) -> Ending:
        return Ending(Then(self.args.then), self.args.wait_days)

    @property
    def approve_label(self) -> str:
        return self.ending.button

    def variants(self) -> Mapping[str, tuple[str, Mapping[str, object]]]:
        """An override covers one version of a reply, so that has none."""
        others = [] if self.proposal.overridden else [t for t in Then if t != self.args.then]
        return {then.value: (Ending(then).button, {"then": then.value}) for then in others}

    def facts(self) -> ReplyFacts:
        quotes = quotes_published_help(self.sourcing.citations)
        labels = Labels.of(self.ticket, self.mandate)
        return ReplyFacts(**self.standing(), **labels, quotes_published_help=quotes)

    def gist(self) -> Mapping[str, object]:
        return {name: value for name, value in self.args if name not in (*ENDING, "sources")}

    def sequel_arguments(self) -> Mapping[str, object] | None:
        status = self.ending.status
        return {"ticket_id": self.args.ticket_id, "status": status.value} if status else None

    def check_scope(self) -> None:
        super().check_scope()
        proposed = self.proposal.proposed_arguments
        if not self.mandate.by_hand and any(proposed.get(name) for name in FOR_PEOPLE):
            raise OutOfScope("Only a person can add a recipient or a file.")
        # These are no findings, so that no one can override them.
        if not self.proposal.started_at and (fault := next(self._faults(), "")):
            raise OutOfScope(fault)

    def basis(self) -> Mapping[str, str]:
        conversation = basis.conversation(self.ticket, self.messages, self.mandate)
        # Once it is cleared, it goes ahead whatever the ticket's status.
        if self.proposal.status != Status.APPROVED:
            conversation |= basis.finish(self.ticket, self.mandate)
        return (
            conversation | articles.basis(self.proposal) | notices.basis(self.proposal, self.ticket)
        )

    def describe_change(self, fact: str, was: str, now: str) -> str:
        change = notices.describe_change(fact, now) or super().describe_change(fact, was, now)
        return change + articles.quoted_in(self.proposal, fact)

    def check(self) -> Sequence[Finding]:
        # Once the call is under way, the stored text is the one that leaves.
        text = (self.proposal.card if self.proposal.started_at else self.card()).text
        outgoing = check_reply(text, self.audience)
        blocked = {each.span for each in outgoing if each.span and each.severity is Severity.BLOCK}
        return [
            *outgoing,
            *(each for each in self.sourcing.findings if each.span not in blocked),
            *articles.flags(self.mandate, self.sourcing.citations),
            *notices.flags(self.mandate),
            *doubts(self.ticket, self.messages, self.recipients, self.mandate),
        ]

    def confidential(self) -> Mapping[str, str]:
        return {} if self.hides_notes else self.audience.private

    def card(self) -> Card:
        lines = {
            "From": settings.DEFAULT_FROM_EMAIL,
            "To": self.recipients.to,
            "Cc": ", ".join(self.recipients.cc),
            "Subject": self._subject(),
            "Files": ", ".join(map(draft_files.label, self.files)),
            "Then": str(self.ending).capitalize(),
        }
        unchecked = " The outgoing check doesn't read files." if self.files else ""
        return Card(
            f"Email {self.ticket.known_customer().account}",
            lines={label: value for label, value in lines.items() if value},
            text=_signed(self.args.message),
            citations=self.sourcing.citations,
            consequence=why_not_to(self.recipients.to)
            or " ".join(filter(None, map(why_not_to, self.recipients.cc)))
            or f"It goes out exactly as shown, with nothing added.{unchecked}",
        )

    def editor(self) -> Mapping[str, forms.Field]:
        shown = outbound.recipients_on(self.proposal.card).cc
        copied = [each for each in shown if each not in self.args.also_cc]
        return {
            "without_cc": LeftOut([*copied, *self.args.without_cc]),
            **extras(self.scope.subject),
            **ending_fields(self.ending),
            "message": forms.CharField(widget=forms.Textarea),
        }

    def act(self) -> Outcome:
        card = self.proposal.card
        author = self.mandate.requester if self.mandate.by_hand else None
        since = _unanswered_since(self.messages)
        if self.args.also_cc:
            # Their answers then find the ticket.
            tickets.copy(self.ticket, self.args.also_cc)
        tickets.add_message(
            self.ticket,
            Message.Kind.REPLY,
            card.text,
            by=author,
            proposal=self.proposal,
            mail_id=outbound.message_id(card, self.key),
            attachments=draft_files.take(draft_files.chosen(self.ticket, self.args.files)),
        )
        seen = basis.recipient(self.ticket) if self.args.also_cc else {}
        if self.ticket.assignee is None and self.sender and tickets.takes_tickets(self.sender):
            tickets.assign(self.ticket, self.sender, by=self.sender, call=self.proposal)
            seen |= basis.assignee(self.ticket)
        return self._outcome(seen=seen, awaited_since=since)

    def deliver(self) -> Outcome | None:
        refused = outbound.send(Message.objects.get(proposal=self.proposal), self.proposal.card)
        return self._outcome(refused) if refused else None

    def delivered(self) -> None:
        reply = Message.objects.get(proposal=self.proposal)
        with tickets.changing(reply.ticket) as ticket:
            reply.refresh_from_db(fields=["place"])
            if not reply.bounced and ticket.customer_email == self.recipients.to:
                waiting.reply_has_left(ticket, reply)
                self.ending.follow(ticket, reply, self.proposal, self.sender)

    def _outcome(self, refused: Sequence[str] = (), **more: Any) -> Outcome:
        card = self.proposal.card
        to, *cc = everyone = list(outbound.recipients_on(card))
        result = {"to": to, "cc": cc, "subject": card.lines["Subject"], "not_reached": refused}
        told = {name: value for name, value in result.items() if value}
        return Outcome(told, private=False, published=everyone, **more)

    def _subject(self) -> str:
        # A mail program would decode =?...?= into words that the reviewer never saw.
        subject = self.ticket.subject.replace("=?", "= ?")
        is_first = all(
            message.delivery == "failed"
            for message in self.messages
            if message.kind != Message.Kind.NOTE
        )
        return subject if is_first or subject.lower().startswith("re:") else f"Re: {subject}"

    def _faults(self) -> Iterator[str]:
        try:
            to_copy(self.args.also_cc)
        except Invalid as fault:
            yield str(fault)
        if len(self.recipients.cc) > MOST_COPIED:
            yield TOO_MANY
        copied = Recipients("", recipients(self.ticket).cc)
        # A misspelt address would leave that person on the reply.
        if self.proposal.pk is None and not self.mandate.by_hand:
            yield from (
                f"{each} is not in cc." for each in self.args.without_cc if each not in copied
            )
        if len(self.files) < len(set(self.args.files)):
            yield "One of its files is no longer here. Attach it again."
        size = sum(file.size for file in self.files)
        if len(self.files) > draft_files.MOST_FILES or size > draft_files.MOST_BYTES:
            yield draft_files.TOO_MUCH


def _signed(message: str) -> str:
    """A reply that is pasted back from the ticket has its signature already."""
    signature = settings.MAIL_SIGNATURE
    is_signed = not signature or message.endswith(f"\n\n{signature.rstrip()}")
    return message if is_signed else f"{message}\n\n{signature}"


def _unanswered_since(conversation: Sequence[Message]) -> datetime | None:
    since = None
    for message in conversation:
        if message.kind == Message.Kind.CUSTOMER and not message.automatic:
            since = since or message.created_at
        elif message.delivery in ("queued", "sent", "unknown"):
            since = None
    return since

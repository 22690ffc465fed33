"""The tool that e-mails the ticket's customer."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from django import forms
from django.conf import settings
from django.utils.functional import cached_property
from pydantic import Field, field_validator

from approvals.models.cards import Card
from approvals.plumbing.text import clean
from approvals.policy.outgoing.audience import Audience
from approvals.policy.terms import Finding, Risk
from approvals.tools import ActionKind, Outcome, OutsideTool, register
from kitebase.desk import articles, tickets
from kitebase.desk.audience import audience_for, check_reply
from kitebase.desk.mail import outbound
from kitebase.desk.mail.addresses import why_not_to
from kitebase.desk.mail.smtp import MAIL_SERVER
from kitebase.desk.models import Message
from kitebase.desk.tools import basis
from kitebase.desk.tools.ticket_tool import TicketArguments, TicketTool

MAX_REPLY = 20_000


class ReplyArguments(TicketArguments):
    message: str = Field(
        min_length=1, max_length=MAX_REPLY, description="The whole e-mail, in plain text."
    )

    @field_validator("message")
    @classmethod
    def _says_something(cls, message: str) -> str:
        if not any(char.isprintable() and not char.isspace() for char in message):
            raise ValueError("It has nothing that can be seen")
        return clean(message)


@register
class ReplyToCustomer(TicketTool[ReplyArguments], OutsideTool[ReplyArguments]):
    name = "reply_to_customer"
    description = (
        "E-mail the ticket's customer. It goes to the address on the ticket and can't be unsent. "
        "A reply is blocked if it repeats an internal note or a staff-only article, or gives "
        "anyone else's address or phone number, a card number, a secret, or a link that is not "
        "from a public article."
    )
    risk = Risk.IRREVERSIBLE
    arguments = ReplyArguments
    outgoing = True
    service = MAIL_SERVER
    kinds = (ActionKind("all", "Email a customer"),)
    common_reasons = (*TicketTool.common_reasons, "The tone is wrong")

    @cached_property
    def messages(self) -> list[Message]:
        return self.ticket.conversation()

    @cached_property
    def audience(self) -> Audience:
        return audience_for(self.proposal, self.ticket, self.messages, self.policy)

    def basis(self) -> Mapping[str, str]:
        conversation = basis.conversation(self.ticket, self.messages, self.mandate)
        return conversation | articles.basis(self.proposal)

    def check(self) -> Sequence[Finding]:
        # Once the call is under way, the stored text is the one that leaves.
        text = (self.proposal.card if self.proposal.started_at else self.card()).text
        return [*check_reply(text, self.audience), *articles.flags(self.mandate)]

    def confidential(self) -> Mapping[str, str]:
        return {} if self.hides_notes else self.audience.private

    def card(self) -> Card:
        # A mail program would decode =?...?= into words that the reviewer never saw.
        customer, subject = self.ticket.known_customer(), self.ticket.subject.replace("=?", "= ?")
        return Card(
            f"Email {customer.account}",
            lines={
                "From": settings.DEFAULT_FROM_EMAIL,
                "To": customer.email,
                "Subject": subject if subject.lower().startswith("re:") else f"Re: {subject}",
            },
            text=_signed(self.args.message),
            consequence=why_not_to(customer.email)
            or "It goes out exactly as shown, with nothing added.",
        )

    def editor(self) -> Mapping[str, forms.Field]:
        return {"message": forms.CharField(widget=forms.Textarea)}

    def act(self) -> Outcome:
        card = self.proposal.card
        author = self.mandate.requester if self.mandate.by_hand else None
        since = _unanswered_since(self.messages)
        tickets.add_message(
            self.ticket,
            Message.Kind.REPLY,
            card.text,
            by=author,
            proposal=self.proposal,
            mail_id=outbound.message_id(card, self.key),
        )
        result = {"to": card.lines["To"], "subject": card.lines["Subject"]}
        return Outcome(result, private=False, awaited_since=since)

    def deliver(self) -> None:
        outbound.send(Message.objects.get(proposal=self.proposal), self.proposal.card)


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

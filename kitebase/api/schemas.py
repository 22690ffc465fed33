"""The shapes of the JSON API."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from agent.budgets import MILLION
from agent.models import Run
from approvals.gate import stop_switch
from approvals.gate.holds import LONGEST_HOLD
from approvals.metrics.selection import EARLIEST, LATEST, MOST_DAYS
from approvals.models import Proposal
from approvals.plumbing.text import clean
from approvals.policy.terms import Finding, Mode
from kitebase.desk.models import Attachment, Message, Standing, Ticket
from kitebase.desk.recipients import MOST_PARTICIPANTS, recipients

Text = Annotated[
    str, BeforeValidator(lambda value: clean(value) if isinstance(value, str) else value)
]


DATABASE_IS_DOWN = "The database is busy or out of reach. See where things stand, then try again."


def faults_in(errors: Sequence[Mapping[str, Any]]) -> str:
    return clean(" ".join(f"{fault['loc'][-1]}: {fault['msg']}." for fault in errors[:5]))


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class TicketIn(Body):
    subject: Text
    body: Text
    customer_email: Text
    customer_name: Text = ""


class TicketChange(Body):
    """What is left out stays as it is. Only `assignee` and `topic` can be null."""

    # The enum would take the place of a proposal's Status in the OpenAPI document.
    status: Literal["open", "pending", "solved", "closed"] = "open"
    assignee: Text | None = None
    priority: Ticket.Priority = Ticket.Priority.NORMAL
    topic: Text | None = None
    needs_reply: bool = False
    spam: bool = False
    customer_email: Text = ""
    cc: list[Text] = Field([], max_length=MOST_PARTICIPANTS)


class MergeIn(Body):
    into: Text


class MessageIn(Body):
    kind: Literal["customer", "note"]
    body: Text
    shareable: bool = False


class RunIn(Body):
    ticket: Text
    request: Text
    mode: Mode | None = None
    tools: list[Text] | None = None
    checkpoint: bool = False


class FollowUpIn(Body):
    request: Text


class DecisionIn(Body):
    action: Literal["approve", "edit", "deny", "revise", "answer"]
    digest: Text
    arguments: dict[str, Any] | None = None
    reason: Text | None = None
    answer: Text | None = None
    read_ms: int | None = Field(None, ge=0, lt=2**31)
    override: bool = False
    hold_seconds: int = Field(0, ge=0, le=LONGEST_HOLD)


class SettlementIn(Body):
    happened: bool
    reason: Text = ""


class HandOverIn(Body):
    to: Text


class IncidentIn(Body):
    description: Text


class IncidentOut(BaseModel):
    id: int
    suspended: str | None


class PeriodIn(BaseModel):
    days: int | None = Field(None, ge=1, le=MOST_DAYS)
    until: date | None = Field(None, ge=EARLIEST, le=LATEST)


class MetricsIn(PeriodIn):
    tool: Text = ""
    rule: Text = ""
    reviewer: Text = ""
    agent: Text = ""


class SwitchIn(Body):
    tool: Text = ""
    reason: Text = ""


class SwitchOut(BaseModel):
    agent_stopped: bool
    tools_stopped: list[str]

    @classmethod
    def now(cls) -> "SwitchOut":
        stopped = set(stop_switch.in_force().values_list("tool", flat=True))
        return cls(
            agent_stopped=stop_switch.AGENT in stopped,
            tools_stopped=sorted(stopped - {stop_switch.AGENT}),
        )


class AttachmentOut(BaseModel):
    name: str
    content_type: str
    size: int
    url: str

    @classmethod
    def of(cls, attachment: Attachment) -> "AttachmentOut":
        return cls(
            name=attachment.name,
            content_type=attachment.content_type,
            size=attachment.size,
            url=attachment.get_absolute_url(),
        )


class MessageOut(BaseModel):
    kind: str
    body: str
    author: str | None
    sender: str | None
    unconfirmed: bool
    shareable: bool
    automatic: bool
    attachments: list[AttachmentOut]
    delivery: str | None
    created_at: datetime

    @classmethod
    def of(cls, message: Message) -> "MessageOut":
        return cls(
            kind=message.kind,
            body=message.body,
            author=message.author.username if message.author else None,
            sender=message.writer.email if message.writer else None,
            unconfirmed=message.unconfirmed,
            shareable=message.shareable,
            automatic=message.automatic,
            attachments=[AttachmentOut.of(each) for each in message.attachments.all()],
            delivery=message.delivery or None,
            created_at=message.created_at,
        )


class TicketOut(BaseModel):
    key: str
    subject: str
    status: str
    assignee: str | None
    customer_email: str
    customer_name: str
    cc: list[str]
    suggested_cc: list[str]
    authentication: str
    priority: str
    topic: str
    language: str
    needs_reply: bool
    spam: bool
    messages: list[MessageOut]

    @classmethod
    def of(cls, ticket: Ticket, messages: list[Message] | None = None) -> "TicketOut":
        return cls(
            key=ticket.key,
            subject=ticket.subject,
            status=ticket.status,
            assignee=ticket.assignee.username if ticket.assignee else None,
            customer_email=ticket.customer_email,
            customer_name=ticket.customer_name,
            cc=list(recipients(ticket).cc),
            suggested_cc=ticket.addresses(Standing.SUGGESTED),
            authentication=ticket.authentication,
            priority=ticket.priority,
            topic=ticket.topic,
            language=ticket.language,
            needs_reply=ticket.needs_reply,
            spam=ticket.spam,
            messages=[MessageOut.of(message) for message in messages or ticket.conversation()],
        )


class TicketList(BaseModel):
    items: list[TicketOut]
    count: int


class ProposalOut(BaseModel):
    id: int
    run: int | None
    agent: str | None
    ticket: str
    tool: str
    arguments: Any
    verdict: str
    cause: str
    rule: str
    policy_version: int
    approvers: str
    approvals_needed: int
    status: str
    reason: str
    findings: list[Finding]
    card: dict[str, Any] | None
    digest: str
    expires_at: datetime | None
    held_until: datetime | None
    result: Any

    @classmethod
    def of(cls, proposal: Proposal) -> "ProposalOut":
        mandate = proposal.mandate
        return cls(
            id=proposal.pk,
            run=None if mandate.by_hand or mandate.agent else mandate.pk,
            agent=mandate.agent or None,
            ticket=mandate.subject,
            tool=proposal.tool,
            arguments=proposal.arguments,
            verdict=proposal.verdict,
            cause=proposal.cause,
            rule=proposal.rule,
            policy_version=proposal.policy_version,
            approvers=proposal.approvers,
            approvals_needed=proposal.approvals_needed,
            status=proposal.status,
            reason=proposal.reason,
            findings=list(proposal.found),
            card=proposal.shown,
            digest=proposal.digest,
            expires_at=proposal.expires_at,
            held_until=proposal.held_until if proposal.can_be_undone else None,
            # An outside effect has its result ready before it is known to have happened.
            result=proposal.result if proposal.status == "done" else None,
        )


class ProposalList(BaseModel):
    items: list[ProposalOut]
    count: int


class RunOut(BaseModel):
    id: int
    ticket: str
    model: str
    mode: str
    status: str
    problem: str
    limit: str | None
    usd: float
    answer: str
    proposals: list[ProposalOut]

    @classmethod
    def of(cls, run: Run) -> "RunOut":
        return cls(
            id=run.pk,
            ticket=run.mandate.subject,
            model=run.model,
            mode=run.mandate.mode,
            status=run.status,
            problem=run.problem,
            limit=run.limit or None,
            usd=run.mandate.cost_micros / MILLION,
            answer=run.answer,
            proposals=[ProposalOut.of(p) for p in run.mandate.proposals.order_by("pk")],
        )

"""The two things that an outside agent can do, for the API's routes and for the MCP server."""

from base64 import b64encode
from dataclasses import replace
from typing import Any

from ninja import Router, Status
from pydantic import BaseModel, Field

from agent.transcript import result_block, tool_definitions
from approvals.gate.explanations import reports
from approvals.gate.intake import Call
from approvals.models import Exhibit, Mandate, Proposal, proposals
from approvals.models.active_policy import current_policy
from approvals.plumbing.errors import Invalid, NotFound
from approvals.policy.outgoing.masks import masked, own_contacts
from approvals.policy.terms import Mode
from approvals.tools import registered
from kitebase.api.schemas import Body, ProposalOut, Text
from kitebase.api.tokens import AgentAuth, AgentRequest
from kitebase.desk import outside_agents
from kitebase.desk.models import Ticket
from kitebase.desk.notices import news
from kitebase.desk.outside_agents import LONGEST_WAIT
from kitebase.models import Token

STILL_OPEN: dict[str, str] = {
    proposals.Status.PENDING: "Waiting for a person, which can take hours; nothing has run.",
    proposals.Status.APPROVED: "Cleared, but not yet known to have happened.",
}
ASK_AGAIN = (
    "To learn its outcome, ask again with the same id. With wait_seconds, of up to "
    f"{LONGEST_WAIT}, the answer comes as soon as there is one. Until then, make no other call."
)

router = Router(auth=AgentAuth())


class MandateIn(Body):
    ticket: Text = Field(max_length=64, description="Its key, such as KITE-142.")
    request: Text = Field(description="What you were asked to do. Reviewers read it.")
    tools: list[Text] | None = Field(None, description="To be granted no others.")


class CallIn(Body):
    id: Text = Field(min_length=1, max_length=200, description="New for each call of a mandate.")
    tool: Text | None = Field(None, description="Leave it out to ask after an earlier call.")
    arguments: dict[str, Any] | None = None
    wait_seconds: float = Field(
        0, ge=0, le=LONGEST_WAIT, description="How long to wait for an open call's outcome."
    )


class ToolOut(BaseModel):
    name: str
    description: str
    input_schema: dict[str, Any]


class MandateOut(BaseModel):
    id: int
    ticket: str
    tools: list[ToolOut]
    instructions: str
    notices: dict[str, str]


class FileOut(BaseModel):
    media_type: str
    data: str
    """In base64."""


class CallOut(ProposalOut):
    """A proposal, with no more in it than our own agent would be told."""

    told: str
    is_error: bool
    file: FileOut | None = None
    notices: dict[str, str]


@router.post("mandates", response={201: MandateOut})
def post_mandate(request: AgentRequest, body: MandateIn) -> Status[MandateOut]:
    return Status(201, open_mandate(request.auth, body))


@router.post("mandates/{id:pk}/calls", response={200: CallOut, 201: CallOut})
def post_call(request: AgentRequest, pk: int, body: CallIn) -> Status[CallOut]:
    answer, is_new = make_call(request.auth, pk, body)
    return Status(201 if is_new else 200, answer)


def open_mandate(token: Token, body: MandateIn) -> MandateOut:
    if (ticket := Ticket.objects.led_to_by(body.ticket).first()) is None:
        raise NotFound("There is no ticket with that key.")
    opened = outside_agents.open_mandate(token, ticket, body.request, body.tools)
    mandate = opened.mandate
    return MandateOut(
        id=mandate.pk,
        ticket=mandate.subject,
        tools=[ToolOut(**each) for each in tool_definitions(mandate.scope, Mode(mandate.mode))],
        instructions=opened.instructions,
        notices=_notices(mandate),
    )


def make_call(token: Token, mandate_id: int, body: CallIn) -> tuple[CallOut, bool]:
    """Says too whether the call was new."""
    if body.tool is not None:
        call = Call(body.id, body.tool, body.arguments or {})
        proposal, is_new = outside_agents.make_call(token, mandate_id, call)
    elif body.arguments is None:
        proposal, is_new = outside_agents.ask_after(token, mandate_id, body.id), False
    else:
        raise Invalid("Arguments need their tool.")
    if proposal.is_open and body.wait_seconds:
        outside_agents.wait_for(proposal, body.wait_seconds)
        proposal = outside_agents.ask_after(token, mandate_id, body.id)
    return _as_told(proposal), is_new


def _as_told(proposal: Proposal) -> CallOut:
    """A card and a finding's excerpt are for reviewers: they may hold what no call could read."""
    mandate = proposal.mandate
    own = own_contacts(mandate.scope, current_policy())
    arguments = proposal.proposed_arguments
    if proposal.edits and proposal.status == proposals.Status.DONE:
        tool = registered().get(proposal.tool)
        arguments = masked(proposal.arguments, own, tool.identifiers if tool else ())
    withheld = {
        "arguments": arguments,
        "reason": masked(proposal.reason, own),
        "findings": [
            replace(f, message=masked(f.message, own), excerpt="") for f in proposal.found
        ],
        "card": None,
        # It would tell which of the calls that ran unasked are drawn for a spot check.
        "digest": proposal.digest if proposal.expires_at else "",
    }
    known = dict(ProposalOut.of(proposal)) | withheld | {"notices": _notices(mandate)}
    if proposal.is_open:
        return CallOut(**known, told=f"{STILL_OPEN[proposal.status]} {ASK_AGAIN}", is_error=False)
    [report] = reports(mandate, proposal.batch)
    told = result_block(report)["content"]
    return CallOut(**known, told=told, is_error=report.is_error, file=_file(report.exhibit))


def _file(pk: int | None) -> FileOut | None:
    if pk is None or (exhibit := Exhibit.objects.filter(pk=pk).first()) is None:
        return None
    return FileOut(media_type=exhibit.media_type, data=b64encode(exhibit.content).decode())


def _notices(mandate: Mandate) -> dict[str, str]:
    """All of them in each answer, since the one that brought a change may have been lost."""
    return {name: words for name, words in news.as_told(mandate).items() if words}

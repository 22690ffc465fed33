"""The JSON API. Each route calls the service that the pages call, with the token's user."""

import logging
from typing import Any, Literal

from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import NinjaAPI, Query, Status
from ninja.errors import AuthenticationError, ValidationError
from pydantic_core import to_jsonable_python

from agent import runs
from agent.models import Run
from approvals.autonomy import incidents
from approvals.gate import decisions, holds, review_queue, stop_switch
from approvals.metrics.figures import Metrics, measure
from approvals.metrics.selection import Selection
from approvals.models import Proposal
from approvals.models.proposals import Status as ProposalStatus
from approvals.plumbing.errors import Invalid, NoAuthority, Refusal, TooMany
from approvals.policy.terms import Mode
from approvals.views.requests import SignedInRequest
from kitebase import outages
from kitebase.api import agents, help, mail, notices, tickets
from kitebase.api.schemas import (
    DATABASE_IS_DOWN,
    DecisionIn,
    FollowUpIn,
    HandOverIn,
    IncidentIn,
    IncidentOut,
    MetricsIn,
    PeriodIn,
    ProposalList,
    ProposalOut,
    RunIn,
    RunOut,
    SettlementIn,
    SwitchIn,
    SwitchOut,
    faults_in,
)
from kitebase.api.tokens import TokenAuth
from kitebase.desk import work
from kitebase.desk.models import Practice
from kitebase.reports import figures
from kitebase.web.rate_limits import ApiThrottle, wait_after_a_bad_token

logger = logging.getLogger(__name__)


api = NinjaAPI(
    title="Kitebase",
    version="1",
    auth=TokenAuth(),
    throttle=ApiThrottle(),
    docs_url=None,
    urls_namespace="api",
)
api.add_router("", agents.router)
api.add_router("", help.router)
api.add_router("", mail.router)
api.add_router("", notices.router)
api.add_router("", tickets.router)


@api.exception_handler(Refusal)
def refused(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    answer = api.create_response(request, {"detail": str(refusal)}, status=refusal.status)
    if isinstance(refusal, TooMany):
        answer["Retry-After"] = refusal.retry_after
    return answer


@api.exception_handler(AuthenticationError)
def unknown(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    if wait := wait_after_a_bad_token(request):
        return refused(request, TooMany("Too many requests.", retry_after=wait))
    answer = api.create_response(request, {"detail": "Unauthorized"}, status=401)
    answer["WWW-Authenticate"] = "Bearer"
    return answer


@api.exception_handler(ValidationError)
def malformed(request: HttpRequest, error: ValidationError) -> HttpResponse:
    return api.create_response(request, {"detail": faults_in(error.errors)}, status=422)


@api.exception_handler(OperationalError)
def unavailable(request: HttpRequest, error: OperationalError) -> HttpResponse:
    logger.warning("The database did not answer: %s", error)
    outages.note(error)
    return api.create_response(request, {"detail": DATABASE_IS_DOWN}, status=503)


@api.post("runs", response={201: RunOut})
def start_run(request: SignedInRequest, body: RunIn) -> Status[RunOut]:
    ticket, mode = tickets.found(body.ticket), body.mode or Mode.ASK
    run = work.ask_agent(
        ticket,
        body.request,
        by=request.user,
        mode=mode,
        tools=body.tools,
        checkpoint=body.checkpoint,
    )
    return Status(201, RunOut.of(run))


@api.get("runs/{id:pk}", response=RunOut)
def get_run(request: SignedInRequest, pk: int) -> RunOut:
    return RunOut.of(get_object_or_404(Run, pk=pk))


@api.post("runs/{id:pk}/follow-up", response=RunOut)
def follow_up(request: SignedInRequest, pk: int, body: FollowUpIn) -> RunOut:
    runs.follow_up(get_object_or_404(Run, pk=pk), by=request.user, request=body.request)
    return RunOut.of(Run.objects.get(pk=pk))


@api.post("runs/{id:pk}/{action}", response=RunOut)
def steer_run(
    request: SignedInRequest, pk: int, action: Literal["retry", "cancel", "extend"]
) -> RunOut:
    service = {"retry": runs.retry, "cancel": runs.cancel, "extend": runs.extend}[action]
    service(get_object_or_404(Run, pk=pk), by=request.user)
    return RunOut.of(Run.objects.get(pk=pk))


@api.get("proposals", response=ProposalList)
def list_proposals(
    request: SignedInRequest,
    status: ProposalStatus | None = None,
    limit: int = Query(100, ge=1, le=500),  # type: ignore[type-arg]
    offset: int = Query(0, ge=0, lt=2**31),  # type: ignore[type-arg]
) -> ProposalList:
    proposals = (
        Proposal.objects.filter(mandate__stage=None).select_related("mandate").order_by("pk")
    )
    if status:
        proposals = proposals.filter(status=status)
    items = [ProposalOut.of(proposal) for proposal in proposals[offset : offset + limit]]
    return ProposalList(items=items, count=proposals.count())


@api.get("proposals/{id:pk}", response=ProposalOut)
def get_proposal(request: SignedInRequest, pk: int) -> ProposalOut:
    return ProposalOut.of(get_object_or_404(Proposal, pk=pk))


@api.post("proposals/{id:pk}/decision", response=ProposalOut)
def decide(request: SignedInRequest, pk: int, body: DecisionIn) -> ProposalOut:
    proposal = get_object_or_404(Proposal, pk=pk)
    answer: dict[str, Any] = {
        "digest": body.digest,
        "reason": " ".join(filter(None, [body.answer, body.reason])),
        "read_ms": body.read_ms,
    }
    if body.action in ("approve", "edit"):
        answer["hold_seconds"] = body.hold_seconds
    if body.action == "edit":
        if body.arguments is None:
            raise Invalid("An edit needs the arguments to change.")
        decided = decisions.edit(
            proposal, by=request.user, arguments=body.arguments, override=body.override, **answer
        )
    elif body.arguments:
        raise Invalid(f"Arguments go with the action edit, not {body.action}. Nothing was decided.")
    else:
        decided = decisions.WITH_WORDS_ONLY[body.action](proposal, by=request.user, **answer)
    return ProposalOut.of(decided)


@api.post("proposals/{id:pk}/undo", response=ProposalOut)
def undo(request: SignedInRequest, pk: int) -> ProposalOut:
    return ProposalOut.of(holds.undo(get_object_or_404(Proposal, pk=pk), by=request.user))


@api.post("proposals/{id:pk}/settlement", response=ProposalOut)
def settle(request: SignedInRequest, pk: int, body: SettlementIn) -> ProposalOut:
    proposal = get_object_or_404(Proposal, pk=pk)
    return ProposalOut.of(decisions.settle(proposal, by=request.user, **body.model_dump()))


@api.post("proposals/{id:pk}/handover", response=ProposalOut)
def hand_over(request: SignedInRequest, pk: int, body: HandOverIn) -> ProposalOut:
    proposal = get_object_or_404(Proposal, pk=pk)
    return ProposalOut.of(review_queue.hand_over(proposal, by=request.user, to=body.to))


@api.post("proposals/{id:pk}/incident", response={201: IncidentOut})
def report_incident(request: SignedInRequest, pk: int, body: IncidentIn) -> Status[IncidentOut]:
    action = get_object_or_404(Proposal, pk=pk)
    incident = incidents.report(action, by=request.user, description=body.description)
    return Status(201, IncidentOut(id=incident.pk, suspended=incident.rule or None))


@api.get("switch", response=SwitchOut)
def get_switch(request: SignedInRequest) -> SwitchOut:
    return SwitchOut.now()


@api.post("switch/stop", response=SwitchOut)
def stop(request: SignedInRequest, body: SwitchIn) -> SwitchOut:
    stop_switch.stop(body.tool, by=request.user, reason=body.reason)
    return SwitchOut.now()


@api.post("switch/start", response=SwitchOut)
def start(request: SignedInRequest, body: SwitchIn) -> SwitchOut:
    stop_switch.start(body.tool, by=request.user)
    return SwitchOut.now()


@api.get("metrics", response=Metrics)
def get_metrics(request: SignedInRequest, wanted: Query[MetricsIn]) -> HttpResponse:
    if not request.user.oversees:
        raise NoAuthority("The metrics are for managers, admins and auditors.")
    metrics = measure(Selection(**wanted.model_dump(exclude_none=True)))
    return api.create_response(request, to_jsonable_python(metrics), status=200)


@api.get("reports", response=figures.Report)
def get_reports(request: SignedInRequest, wanted: Query[PeriodIn]) -> HttpResponse:
    if not request.user.oversees:
        raise NoAuthority("The reports are for managers, admins and auditors.")
    report = figures.measure(Selection(**wanted.model_dump(exclude_none=True)), Practice.current())
    return api.create_response(request, to_jsonable_python(report), status=200)

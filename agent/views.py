"""The run pages."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from agent import budgets, prices, runs
from agent.models import Run, Turn
from approvals.gate.mandates import may_cancel, may_follow_up
from approvals.models import FollowUp, Proposal
from approvals.models.active_policy import current_policy
from approvals.plumbing.errors import Refusal
from approvals.tools.subjects import subjects
from approvals.views.paging import page_of
from approvals.views.requests import SignedInRequest, telling, ticked

RUNS = Run.objects.select_related("mandate__requester").defer("system", "tools")
MOST_AT_ONCE = 200


@require_safe
def run_list(request: SignedInRequest) -> HttpResponse:
    page = page_of(request, RUNS.filter(runs.LIVE).order_by("-pk"))
    context = {
        "page": page,
        "limited": runs.at_a_limit().select_related("mandate")[:50],
        "failed": runs.failed().select_related("mandate").defer("system", "tools")[:MOST_AT_ONCE],
        "today": budgets.today(current_policy().budget),
    }
    return render(request, "agent/runs.html", context)


@require_POST
def deal_with_failed(request: SignedInRequest) -> HttpResponse:
    """Only those that were ticked, and that no one has dealt with meanwhile."""
    dismissing = request.POST.get("action") == "dismiss"
    chosen, done = ticked(request, "run", MOST_AT_ONCE), 0
    for run in runs.failed().filter(pk__in=chosen):
        with suppress(Refusal):
            (runs.dismiss if dismissing else runs.retry)(run, by=request.user)
            done += 1
    did = "dismissed" if dismissing else "retried"
    messages.info(request, f"You {did} {done} of {len(chosen)}." if chosen else "Tick a run first.")
    return redirect("runs")


@require_safe
def run_page(request: SignedInRequest, pk: int) -> HttpResponse:
    return _page(request, get_object_or_404(RUNS, pk=pk))


@require_POST
def follow_up(request: SignedInRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(RUNS, pk=pk)
    try:
        runs.follow_up(run, by=request.user, request=request.POST.get("request", ""))
    except Refusal as refusal:
        return _page(request, run, refusal)
    return redirect(run)


def _page(request: SignedInRequest, run: Run, refusal: Refusal | None = None) -> HttpResponse:
    by_batch = defaultdict(list)
    for proposal in run.mandate.proposals.order_by("pk").prefetch_related("decisions__by"):
        by_batch[proposal.batch_id].append(proposal)
    turns = run.turns.filter(role=Turn.Role.ASSISTANT)
    steps: list[tuple[FollowUp | Turn, int, list[Proposal]]] = [
        *((each, 0, []) for each in run.mandate.follow_ups.select_related("by")),
        *((turn, n, by_batch.get(turn.batch_id or 0, [])) for n, turn in enumerate(turns, start=1)),
    ]
    policy = current_policy()
    context = {
        "run": run,
        "refusal": refusal,
        "steps": sorted(steps, key=lambda step: step[0].created_at),
        "may_follow_up": may_follow_up(run.mandate, request.user),
        "can_retry": runs.can_retry(run),
        "can_cancel": not run.is_over and may_cancel(run.mandate, request.user),
        "extendable_until": runs.extendable_until(run),
        "uses": budgets.uses(run, policy.budget),
        "unpriced": not (run.is_offline or prices.is_priced(run.model, policy)),
        "panel": subjects().panel(run.mandate),
    }
    return render(request, "agent/run.html", context, status=refusal.status if refusal else 200)


@require_POST
def steer(request: SignedInRequest, pk: int, action: Callable[..., None]) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    with telling(request):
        action(run, by=request.user)
    return redirect(run)

"""The pages of rehearsals. Managers run them, and the whole team may read and rate them."""

from typing import Any

from django.contrib import messages
from django.db.models import Count, Q, Sum
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from agent.budgets import MILLION
from agent.models import OFFLINE, Run
from approvals import audit
from approvals.audit import AuditAction
from approvals.models import PolicyVersion
from approvals.models.active_policy import current_policy
from approvals.plumbing.errors import Invalid, Refusal
from approvals.views import highlights
from approvals.views.forms import cleaned
from approvals.views.metrics import csv_file
from approvals.views.paging import page_of
from approvals.views.requests import SignedInRequest, for_managers, for_the_team, telling
from kitebase.desk import past
from kitebase.desk.models import Pin, Rehearsal, Take
from kitebase.desk.rehearsals import plans, progress, results
from kitebase.desk.rehearsals.forms import CapForm, PlanForm
from kitebase.desk.rehearsals.summary import LISTS, Row, Summary
from kitebase.desk.teaching import lessons, playbook
from kitebase.desk.teaching.progress import progress_of

REHEARSALS = Rehearsal.objects.select_related("stage", "by", "baseline__stage", "lesson")
ESTIMATED_AGAIN = "Its tickets or its model have changed, so here is a new estimate."


@require_safe
def index(request: SignedInRequest) -> HttpResponse:
    counted = REHEARSALS.annotate(
        tickets=Count("takes"),
        over=Count("takes", filter=~Q(takes__outcome="")),
        rated=Count("takes__rating"),
        good=Count("takes", filter=Q(takes__rating=Take.Rating.AS_IT_IS)),
        usd=Sum("takes__mandate__cost_micros", default=0) / float(MILLION),
    )
    context = {"page": page_of(request, counted.order_by("-pk")), "pins": Pin.objects.count()}
    return render(request, "rehearsals/index.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@for_the_team
@for_managers
def new(request: SignedInRequest) -> HttpResponse:
    """Nothing starts until its manager has been shown the estimate for that very plan."""
    form = PlanForm((request.POST or request.GET).dict())
    context: dict[str, Any] = {"form": form, "most": current_policy().rehearsals.usd}
    status = 200
    try:
        cleaned(form)
        plan = form.plan()
        plan.check(request.user)
        is_estimated = request.POST.get("estimated") == plan.digest
        cap = CapForm(request.POST) if is_estimated else CapForm(initial={"cap": plan.estimate.cap})
        context |= {"plan": plan, "cap": cap, "is_offline": plan.model == OFFLINE}
        if plan.playbook:
            context["changes"] = highlights.diff_lines(playbook.current().text, plan.playbook)
        if "start" in request.POST and is_estimated:
            if same := plans.under_way(plan):
                messages.info(request, f"{same} is trying that already, so no other was started.")
                return redirect(same)
            return redirect(plans.begin(plan, cap=cleaned(cap)["cap"], by=request.user))
        context["notice"] = ESTIMATED_AGAIN if "start" in request.POST else ""
    except Refusal as refusal:
        context["fault"], status = refusal, refusal.status if request.POST else 200
    return render(request, "rehearsals/new.html", context, status=status)


@require_safe
def overview(request: SignedInRequest, pk: int) -> HttpResponse:
    rehearsal, show = get_object_or_404(REHEARSALS, pk=pk), _list_in(request)
    context = _figures(summary := Summary(rehearsal)) | {
        "show": show,
        "list_name": LISTS[show][0],
        "rows": summary.listed(show),
        "next": next(iter(summary.listed("unrated")), None),
        "can_go_on": progress.can_go_on(rehearsal),
        "cap": CapForm(initial={"cap": min(2 * summary.cap, current_policy().rehearsals.usd)}),
        "later": Rehearsal.objects.filter(baseline=rehearsal).order_by("pk").last(),
        "policy_then": _policy_at(rehearsal) if rehearsal.stage.policy else None,
        "problem": _problem(rehearsal) if summary.counts["failed"] else "",
    }
    return render(request, "rehearsals/overview.html", context)


@require_safe
@for_managers
def report(request: SignedInRequest, pk: int) -> HttpResponse:
    summary = Summary(get_object_or_404(REHEARSALS, pk=pk))
    return render(request, "rehearsals/report.html", _figures(summary))


@require_safe
@for_managers
def download(request: SignedInRequest, pk: int) -> HttpResponse:
    rehearsal = get_object_or_404(REHEARSALS, pk=pk)
    audit.record(AuditAction.EXPORT_REHEARSAL, None, by=request.user, detail=str(rehearsal))
    return csv_file("".join(Summary(rehearsal).as_csv()), f"kitebase-rehearsal-{pk}.csv")


@require_POST
@for_the_team
@for_managers
def steer(request: SignedInRequest, pk: int) -> HttpResponse:
    rehearsal = get_object_or_404(REHEARSALS, pk=pk)
    with telling(request):
        if "cancel" in request.POST:
            progress.cancel(rehearsal, by=request.user)
        else:
            progress.go_on(rehearsal, cap=cleaned(CapForm(request.POST))["cap"], by=request.user)
    return redirect(rehearsal)


@require_safe
def take_page(request: SignedInRequest, pk: int, take: int) -> HttpResponse:
    summary, show = Summary(get_object_or_404(REHEARSALS, pk=pk)), _list_in(request)
    row = _row(summary, take)
    rows = [each for each in summary.rows if each is row or LISTS[show][1](each)]
    at, taken, answer = rows.index(row), row.take, row.take.answer
    context = _figures(summary) | {
        "row": row,
        "take": taken,
        "show": show,
        "number": at + 1,
        "of": len(rows),
        "previous": rows[at - 1] if at else None,
        "following": next(iter(rows[at + 1 :]), None),
        "ratings": Take.Rating,
        "run": Run.objects.filter(pk=taken.mandate_id or 0).defer("system", "tools").first(),
        "actions": results.other_actions(taken),
        "lesson": progress_of([taken.call_id or 0]).get(taken.call_id),
        "is_pinned": Pin.objects.filter(pk=taken.answer_id or 0).exists(),
    }
    if answer:
        context["ticket"] = past.before_the_answer(answer.ticket, answer.created_at)
    if row.before and row.change not in ("", "same"):
        context["before"] = Row(row.before, None, row.is_taught)
        if row.before.call and taken.call:
            context["diff"] = highlights.edits(row.before.call.card, taken.call.card)
    return render(request, "rehearsals/take.html", context)


@require_POST
@for_the_team
def judge(request: SignedInRequest, pk: int, take: int) -> HttpResponse:
    """A rating leads on to the next draft that has none. A lesson or a pin stays on this one."""
    rehearsal, form, user = get_object_or_404(REHEARSALS, pk=pk), request.POST, request.user
    row = _row(Summary(rehearsal), take)
    with telling(request):
        if "pin" in form:
            results.pin(row.take, form["pin"] == "yes", by=user)
        elif "lesson" in form and row.take.call:
            lessons.remember(row.take.call, by=user)
        elif "before" in form and row.before:
            results.rate(row.before, _rating(form["before"]), by=user)
        else:
            results.rate(row.take, _rating(form.get("rating", "")), by=user)
            return _on_from(request, Summary(rehearsal), row)
    return redirect(f"{row.take.get_absolute_url()}?show={_list_in(request)}")


def _on_from(request: SignedInRequest, summary: Summary, row: Row) -> HttpResponse:
    show = _list_in(request)
    unrated = [each for each in summary.listed(show) if each.is_unrated]
    later = [each for each in unrated if each.take.pk > row.take.pk]
    if following := next(iter(later or unrated), None):
        return redirect(f"{following.take.get_absolute_url()}?show={show}")
    return redirect(summary.rehearsal)


def _figures(summary: Summary) -> dict[str, Any]:
    rehearsal = summary.rehearsal
    return {
        "rehearsal": rehearsal,
        "summary": summary,
        "names": {name: words for name, (words, _) in LISTS.items()},
        "is_offline": rehearsal.model == OFFLINE,
    }


def _list_in(request: SignedInRequest) -> str:
    return show if (show := request.GET.get("show", "")) in LISTS else "all"


def _row(summary: Summary, take: int) -> Row:
    for row in summary.rows:
        if row.take.pk == take:
            return row
    raise Http404


def _rating(given: str) -> Take.Rating:
    if given not in map(str, Take.Rating.values):
        raise Invalid("A rating is 1, 2 or 3.")
    return Take.Rating(int(given))


def _policy_at(rehearsal: Rehearsal) -> int:
    """The version that its draft set out from, so that the editor can show what came since."""
    by_then = PolicyVersion.objects.filter(created_at__lte=rehearsal.created_at)
    return by_then.order_by("number").values_list("number", flat=True).last() or 0


def _problem(rehearsal: Rehearsal) -> str:
    failed = rehearsal.takes.filter(outcome=Take.Outcome.FAILED).values("mandate")
    return Run.objects.filter(pk__in=failed).values_list("problem", flat=True).last() or ""

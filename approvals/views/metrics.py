"""The managers' dashboard, its download, and the calls behind each figure."""

from typing import Any

from django import forms
from django.core.exceptions import BadRequest
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from approvals import audit
from approvals.audit import AuditAction
from approvals.autonomy import incidents
from approvals.autonomy.evidence import Advice, corrections, counts, gather
from approvals.gate import review_queue
from approvals.metrics.charts import Bars, Lines, Rate
from approvals.metrics.eras import eras
from approvals.metrics.figures import measure
from approvals.metrics.selection import COUNTED, EARLIEST, LATEST, MOST_DAYS, Selection
from approvals.metrics.sheet import as_csv
from approvals.models import Proposal, Tally, User
from approvals.models.active_policy import current_policy, read_once
from approvals.models.proposals import OBJECTIONS
from approvals.plumbing.text import clean
from approvals.tools import registered
from approvals.views.paging import page_of
from approvals.views.requests import SignedInRequest, for_managers

PERIODS = {1: "One day", 7: "7 days", 28: "28 days", 90: "90 days"}
LISTS = {
    **dict(Tally.Way.choices),
    "all": "All that the agent proposed",
    "cards": "Drafts that came up for review",
    "answered": "Answered, the longest wait first",
    "timed": "Timed, the longest read first",
    "hasty": "Approved in under two seconds",
    "batched": "Approved in a batch",
    "replies": "Replies, the slowest first",
    "incidents": "Ran unasked, and reported as incidents",
    "backlog": "Waiting now",
    "runs": "What the period's runs proposed, the dearest run first",
    "good": "Read and approved unchanged",
    "unread": "Approved, but no evidence",
    "bad": "Edited, sent back, denied or reported",
}
TOPIC_LISTS = LISTS | {"bad": "Edited, sent back, denied, reported or given another topic"}
ORDERS = {"answered": "-tally__wait_ms", "timed": "-tally__read_ms", "replies": "-tally__reply_ms"}


class PeriodForm(forms.Form):
    days = forms.IntegerField(required=False, min_value=1, max_value=MOST_DAYS)
    until = forms.DateField(
        required=False, validators=[MinValueValidator(EARLIEST), MaxValueValidator(LATEST)]
    )


class SelectionForm(PeriodForm):
    tool = forms.CharField(required=False)
    rule = forms.CharField(required=False)
    reviewer = forms.CharField(required=False)
    agent = forms.CharField(required=False)


class ListForm(forms.Form):
    figure = forms.ChoiceField(choices=list(LISTS.items()))
    reason = forms.CharField(required=False)
    kind = forms.CharField(required=False)
    topic = forms.CharField(required=False)


@require_safe
@for_managers
@read_once()
def dashboard(request: SignedInRequest) -> HttpResponse:
    selection, policy = selection_in(SelectionForm(request.GET)), current_policy()
    metrics, evidence = measure(selection), gather(policy)
    rules = {*metrics.rules, *(rule.name for rule in policy.rules), selection.rule}
    milestones, by_era = eras(selection)
    unchanged = {day: its.rates["approved"] for day, its in metrics.daily.items()}
    context = {
        "selection": selection,
        "unchanged": Rate(unchanged, milestones),
        "eras": by_era,
        "now": metrics,
        "was": metrics.previous,
        "caught": sum(metrics.decisions[ending] for ending in OBJECTIONS),
        "cards": Bars({day: its.decisions for day, its in metrics.daily.items()}),
        "waits": Lines({day: its.wait_seconds for day, its in metrics.daily.items()}),
        "evidence": evidence,
        "earned": [found for found in evidence if found.advice is Advice.EARNED],
        "suspended": incidents.suspended_rules(),
        "autonomy": policy.autonomy,
        "periods": periods_with(selection),
        "tools": sorted({*registered(), *metrics.tools, selection.tool} - {""}),
        "rules": sorted(rules - {""}),
        "agents": sorted({*metrics.agents, selection.agent} - {""}),
        "reviewers": User.objects.order_by("username").values_list("username", flat=True),
    }
    return render(request, "metrics/dashboard.html", context)


@require_safe
@for_managers
def download(request: SignedInRequest) -> HttpResponse:
    selection = selection_in(SelectionForm(request.GET))
    narrowed = "".join(f", {name} {value}" for name, value in selection.filters.items())
    detail = clean(f"{selection.since} to {selection.until}{narrowed}")
    audit.record(AuditAction.EXPORT_METRICS, None, by=request.user, detail=detail)
    mark = "-filtered" if selection.is_narrowed else ""
    name = f"kitebase-metrics-{selection.since}-to-{selection.until}{mark}.csv"
    return csv_file(as_csv(measure(selection), selection.filters), name)


def csv_file(text: str, name: str) -> HttpResponse:
    return HttpResponse(
        text.encode("utf-8-sig"),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


@require_safe
@for_managers
def calls(request: SignedInRequest) -> HttpResponse:
    selection, wanted = selection_in(SelectionForm(request.GET)), _given(ListForm(request.GET))
    rows = _behind(selection, **wanted).select_related("tally__reviewer")
    context = {
        "selection": selection,
        "title": (TOPIC_LISTS if "topic" in wanted else LISTS)[wanted["figure"]],
        "wanted": wanted,
        "page": page_of(request, rows),
    }
    return render(request, "metrics/calls.html", context)


def _behind(selection: Selection, figure: str, **only: str) -> QuerySet[Proposal]:
    if figure == "backlog":
        return review_queue.CARDS.filter(pk__in=selection.backlog()).order_by("pk")
    if figure == "runs":
        rows = review_queue.CARDS.filter(mandate__in=selection.runs())
        return rows.order_by("-mandate__cost_micros", "mandate", "pk")
    among = selection.consultations() if figure == Tally.Way.CONSULTED else selection.tallies()
    figures = counts(by_topic="topic" in only) | COUNTED
    behind = Q(pk__in=among.filter(figures[figure], **only).values("pk"))
    if figure == "bad" and "topic" in only:
        behind |= Q(pk__in=corrections(selection).filter(topic=only["topic"]).values("pk"))
    return review_queue.CARDS.filter(behind).order_by(ORDERS.get(figure, "-tally__at"), "-pk")


def selection_in(form: PeriodForm) -> Selection:
    return Selection(**_given(form))


def periods_with(selection: Selection) -> dict[int, str]:
    return {selection.days: f"{selection.days} days"} | PERIODS


def _given(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        raise BadRequest(form.errors.as_text())
    return {name: value for name, value in form.cleaned_data.items() if value}

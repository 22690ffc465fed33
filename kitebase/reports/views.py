"""The reports' page, and its download."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from approvals import audit
from approvals.audit import AuditAction
from approvals.metrics.charts import Bars, Lines
from approvals.metrics.sheet import table
from approvals.views.metrics import PeriodForm, csv_file, periods_with, selection_in
from approvals.views.requests import SignedInRequest, for_managers
from kitebase.desk import folders, targets
from kitebase.desk.folders import Folder
from kitebase.desk.models import Practice
from kitebase.reports.figures import Report, measure, rows_of

LONGEST_WAITS = 5


@require_safe
@for_managers
def page(request: SignedInRequest) -> HttpResponse:
    period, practice = selection_in(PeriodForm(request.GET)), Practice.current()
    report = measure(period, practice)
    waiting = folders.tickets_in(Folder.NEEDS_REPLY, request.user).select_related("assignee")
    longest = waiting.order_by("waiting_since", "pk")[:LONGEST_WAITS]
    context = {
        "selection": period,
        "periods": periods_with(period),
        "practice": practice,
        "now": report,
        "was": report.previous,
        "longest": [(ticket, targets.due(practice, ticket.waiting_since)) for ticket in longest],
        "charts": _charts(report),
    }
    return render(request, "reports/reports.html", context)


@require_safe
@for_managers
def download(request: SignedInRequest) -> HttpResponse:
    period = selection_in(PeriodForm(request.GET))
    detail = f"{period.since} to {period.until}"
    audit.record(AuditAction.EXPORT_REPORTS, None, by=request.user, detail=detail)
    rows = rows_of(measure(period, Practice.current()))
    return csv_file(table(rows), f"kitebase-report-{period.since}-to-{period.until}.csv")


def _charts(report: Report) -> dict[str, Bars | Lines]:
    days = report.daily.items()
    tickets = {day: {"opened": its.opened, "solved": its.solved} for day, its in days}
    answers = {day: {"met": its.targets_met, "missed": its.targets_missed} for day, its in days}
    replies = {
        day: {"drafted": its.from_draft, "by hand": its.replies - its.from_draft}
        for day, its in days
    }
    return {
        "tickets": Bars(tickets, stacked=False),
        "first_reply": Lines({day: its.first_reply_seconds for day, its in days}),
        "targets": Bars(answers),
        "replies": Bars(replies),
    }

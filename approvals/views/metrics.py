"""The managers' page."""

from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from approvals.metrics import DEFAULT_PERIOD, PERIODS, measure
from approvals.views.requests import SignedInRequest


@require_safe
def metrics(request: SignedInRequest) -> HttpResponse:
    if not request.user.is_manager:
        raise PermissionDenied("The metrics are for managers and admins.")
    days = {str(days): days for days in PERIODS}.get(request.GET.get("days", ""), DEFAULT_PERIOD)
    return render(request, "approvals/metrics.html", {"metrics": measure(days), "periods": PERIODS})

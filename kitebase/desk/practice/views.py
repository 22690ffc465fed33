"""The page for working hours, the target and topics."""

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from approvals.views.requests import SignedInRequest, for_managers
from kitebase.desk.models import WEEKDAYS, Practice
from kitebase.desk.practice import changes
from kitebase.desk.practice.forms import PracticeForm


@require_http_methods(["GET", "HEAD", "POST"])
@for_managers
def practice_page(request: SignedInRequest) -> HttpResponse:
    if request.method != "POST":
        return _page(request, PracticeForm(Practice.current()))
    with transaction.atomic():
        form = PracticeForm(changes.locked(), request.POST)
        if form.is_valid():
            fates = changes.save(form.practice, form.wanted(), form.renamed(), by=request.user)
            messages.success(request, " ".join(["Saved.", *fates]))
            return redirect("practice")
    return _page(request, form, status=400)


def _page(request: SignedInRequest, form: PracticeForm, status: int = 200) -> HttpResponse:
    counts = changes.tickets_by_topic()
    context = {
        "form": form,
        "zone": settings.TIME_ZONE,
        "days": [form[day] for day in WEEKDAYS],
        "topics": [(form[name], counts.get(topic, 0)) for name, topic in form.topics.items()],
    }
    return render(request, "desk/practice.html", context, status=status)

"""The set-up page."""

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from approvals.views.requests import SignedInRequest, for_admins
from kitebase.desk.teaching import playbook
from kitebase.desk.teaching.forms import StartForm
from kitebase.setup import probes
from kitebase.setup.health import health
from kitebase.setup.models import Probe
from kitebase.setup.steps import steps


@for_admins
@require_safe
def setup(request: SignedInRequest) -> HttpResponse:
    start = None if playbook.current().number else StartForm(label_suffix="")
    context = {"parts": health(), "steps": steps(request.user), "start": start}
    return render(request, "setup/setup.html", context)


@for_admins
@require_POST
def test(request: SignedInRequest) -> HttpResponse:
    if (part := request.POST.get("part", "")) not in Probe.Part.values:
        raise Http404
    probes.ask(Probe.Part(part), by=request.user)
    return redirect("connection" if "of_the_mailbox" in request.POST else "setup")

"""The pages for spot checks and incidents."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from approvals.autonomy import incidents
from approvals.gate import review_queue, spot_checks
from approvals.models import Incident
from approvals.plumbing.errors import Refusal
from approvals.tools.subjects import subjects
from approvals.views.paging import page_of
from approvals.views.requests import SignedInRequest, for_the_team, telling

RECENT = 10


@require_safe
def checks(request: SignedInRequest) -> HttpResponse:
    page = page_of(request, review_queue.CARDS.filter(pk__in=spot_checks.due()).order_by("pk"), 20)
    captions = subjects().captions({action.mandate.subject for action in page})
    reported = Incident.objects.select_related("by", "restored_by", "proposal__mandate")
    context = {
        "page": page,
        "items": [(action, captions.get(action.mandate.subject, "")) for action in page],
        "suspending": reported.filter(pk__in=Incident.suspending()),
        "recent": reported.exclude(pk__in=Incident.suspending()).order_by("-pk")[:RECENT],
    }
    return render(request, "oversight/checks.html", context)


@require_POST
def approve(request: SignedInRequest, pk: int) -> HttpResponse:
    action = get_object_or_404(review_queue.CARDS, pk=pk)
    with telling(request):
        spot_checks.approve(action, by=request.user)
        messages.success(request, f"{action.card.title}: checked, and found right.")
    return redirect("spot_checks")


@for_the_team
@require_http_methods(["GET", "HEAD", "POST"])
def report(request: SignedInRequest, pk: int) -> HttpResponse:
    action = get_object_or_404(review_queue.CARDS, pk=pk)
    context: dict[str, object] = {"proposal": action, "card": action.card}
    if request.method != "POST":
        return render(request, "oversight/report.html", context)
    try:
        description = request.POST.get("description", "")
        incident = incidents.report(action, by=request.user, description=description)
    except Refusal as refusal:
        context["refusal"] = refusal
        return render(request, "oversight/report.html", context, status=refusal.status)
    effect = f"The rule “{incident.rule}” is suspended." if incident.rule else ""
    messages.success(request, f"The incident is on record. {effect}")
    return redirect("spot_checks")


@require_POST
def restore(request: SignedInRequest, pk: int) -> HttpResponse:
    incident = get_object_or_404(Incident, pk=pk)
    with telling(request):
        incidents.restore(incident, by=request.user)
        held = incidents.is_suspended(incident.rule)
        state = "is still suspended by another incident" if held else "is restored"
        messages.success(request, f"The rule “{incident.rule}” {state}.")
    return redirect("spot_checks")

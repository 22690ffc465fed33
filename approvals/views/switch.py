"""The stop switch, which every page posts to."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from approvals.gate import stop_switch
from approvals.plumbing.errors import Refusal
from approvals.plumbing.text import clean
from approvals.views.requests import SignedInRequest, came_from


@require_POST
def throw(request: SignedInRequest) -> HttpResponse:
    form = request.POST
    try:
        if "start" in form:
            stop_switch.start(clean(form["start"]), by=request.user)
        else:
            stop_switch.stop(form.get("tool", ""), by=request.user, reason=form.get("reason", ""))
        status = 204
    except Refusal as refusal:
        messages.error(request, str(refusal))
        status = refusal.status
    if "X-Live" in request.headers:
        return HttpResponse(status=status)
    return redirect(came_from(request))

"""Changes several tickets at once. One that is refused holds up no other."""

import re
from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from approvals.models import User
from approvals.plumbing.errors import Invalid, Refusal
from approvals.plumbing.text import clean
from approvals.views.paging import PAGE_SIZE
from approvals.views.requests import SignedInRequest, came_from
from kitebase.desk import corrections, fields
from kitebase.desk.models import Ticket

CHOICE = re.compile(r"([0-9]{1,18}):([0-9]{1,18})")
"""A ticket, and the newest message that it had when its row was drawn."""


@require_POST
def change(request: SignedInRequest) -> HttpResponse:
    choices = filter(None, map(CHOICE.fullmatch, request.POST.getlist("ticket")[:PAGE_SIZE]))
    seen, done = {int(choice[1]): int(choice[2]) for choice in choices}, 0
    try:
        did, act = _action(request)
    except Invalid as refusal:
        messages.warning(request, str(refusal))
        return redirect(came_from(request))
    for ticket in Ticket.objects.filter(pk__in=seen).order_by("pk"):
        try:
            act(ticket, seen[ticket.pk])
            done += 1
        except Refusal as refusal:
            messages.warning(request, f"{ticket}: {refusal}")
    messages.info(
        request, did.format(f"{done} ticket{pluralize(done)}") if seen else "Tick one first."
    )
    return redirect(came_from(request))


def _action(request: SignedInRequest) -> tuple[str, Callable[[Ticket, int], None]]:
    action, by = request.POST.get("action"), request.user
    if action == "solve":
        solve = partial(fields.set_status, status=Ticket.Status.SOLVED, by=by)
        return "You solved {}.", lambda each, seen: solve(each, seen=seen)
    if action in ("spam", "not_spam"):
        is_spam = action == "spam"
        did = "You marked {} as spam." if is_spam else "You brought {} back from Spam."
        return did, lambda each, _: corrections.set_spam(each, is_spam, by=by)
    name = clean(request.POST.get("assignee", ""))
    assignee = User.objects.team().filter(username=name).first()
    if action != "assign" or (name and not assignee):
        raise Invalid("Choose what to do with them, and a teammate from the list.")
    return "You assigned {}.", lambda each, _: fields.assign(each, assignee, by=by)

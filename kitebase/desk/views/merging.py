"""The page that says who will see what, and then merges two tickets."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from approvals.plumbing.errors import Conflict, Invalid, Refusal
from approvals.plumbing.text import clean
from approvals.views.requests import SignedInRequest, for_the_team
from kitebase.desk import merges
from kitebase.desk.models import Ticket
from kitebase.desk.recipients import recipients
from kitebase.desk.workspace.pages import ticket_or_404

MOST_OFFERED = 10


@for_the_team
@require_http_methods(["GET", "HEAD", "POST"])
def merge(request: SignedInRequest, key: str) -> HttpResponse:
    ticket = ticket_or_404(key)
    if ticket.has_taken_in(key):
        messages.info(request, f"{key.upper()} has already been merged into this ticket.")
        return redirect(ticket)
    typed = clean((request.POST or request.GET).get("into", "")).strip()
    into, refusal = None, None
    try:
        into = _named(typed, ticket) if typed else None
        if into and request.method == "POST":
            if request.POST.get("seen") != _people_on(ticket, into):
                raise Conflict("Who is on these tickets has changed. Read this again.")
            merges.merge(ticket, into, copy=request.POST.getlist("copy"), by=request.user)
            messages.info(request, f"{ticket} is merged into this ticket.")
            return redirect(into)
    except Refusal as error:
        refusal = error
    theirs = Ticket.objects.with_people().filter(customer=ticket.customer_id or 0)
    theirs = theirs.exclude(pk=ticket.pk)
    context = {
        "ticket": ticket,
        "typed": typed,
        "refusal": refusal,
        "theirs": theirs.order_by("-updated_at")[:MOST_OFFERED],
    }
    if into:
        context |= {
            "into": into,
            "pair": [(each, recipients(each)) for each in (ticket, into)],
            "will_see": merges.only_on(into, ticket),
            "left_behind": merges.only_on(ticket, into) if into.customer else recipients(ticket).cc,
            "seen": _people_on(ticket, into),
        }
    return render(request, "desk/merge.html", context, status=refusal.status if refusal else 200)


def _named(key: str, ticket: Ticket) -> Ticket:
    into = Ticket.objects.with_people().typed_as(key).first()
    if into is None or into == ticket:
        raise Invalid(f"“{key:.40}” is not the key of another ticket.")
    return into


def _people_on(ticket: Ticket, into: Ticket) -> str:
    return f"{recipients(ticket)} / {into}: {recipients(into)}"

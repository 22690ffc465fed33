"""The tickets and articles that the jump dialog offers for what has been typed."""

from django.http import HttpResponse
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from approvals.plumbing.text import clean
from approvals.views.requests import SignedInRequest
from kitebase.desk import folders
from kitebase.desk.folders import Folder
from kitebase.desk.help.finding import articles_as_typed
from kitebase.desk.models import Ticket
from kitebase.desk.terms import terms_asked

MOST_TICKETS = 6
MOST_ARTICLES = 3


@require_safe
def matches(request: SignedInRequest) -> HttpResponse:
    if not terms_asked(query := clean(request.GET.get("q", "")).strip()):
        return HttpResponse()
    keyed = Ticket.objects.typed_as(query).select_related("customer")
    found = folders.tickets_in(Folder.ALL, request.user, query).select_related("customer")
    context = {
        "query": query,
        "tickets": list(dict.fromkeys([*keyed, *found[:MOST_TICKETS]]))[:MOST_TICKETS],
        "articles": articles_as_typed(query, MOST_ARTICLES),
    }
    # Without the request, or each keystroke would count the frame's figures too.
    return HttpResponse(render_to_string("desk/jump_matches.html", context))

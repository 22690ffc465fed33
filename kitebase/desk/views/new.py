"""The pages that open a ticket by hand."""

from functools import partial

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from approvals.plumbing.errors import Refusal
from approvals.views.requests import SignedInRequest, for_the_team
from kitebase.desk import tickets
from kitebase.desk.forms import NewTicketForm


@for_the_team
@require_http_methods(["GET", "HEAD", "POST"])
def new_ticket(request: SignedInRequest, writes_first: bool = False) -> HttpResponse:
    form = NewTicketForm(request.POST or None, label_suffix="")
    if writes_first:
        del form.fields["body"]
    start = (
        partial(tickets.start_to_write, by=request.user) if writes_first else tickets.open_ticket
    )
    if form.is_valid():
        try:
            return redirect(start(**form.cleaned_data))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    context = {"form": form, "writes_first": writes_first}
    return render(request, "desk/new.html", context, status=422 if form.errors else 200)

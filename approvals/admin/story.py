"""The page that tells the story of a ticket, a run, a proposal or a person."""

from django.contrib import admin
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from approvals.models import Mandate, Proposal, User
from approvals.tools.subjects import subjects
from approvals.views.audit_entries import Entry, events_of
from approvals.views.paging import page_of

PAGE_SIZE = 200


@require_safe
def story(request: HttpRequest, kind: str, key: str) -> HttpResponse:
    if kind != "ticket" and not (key.isascii() and key.isdecimal() and len(key) < 19):
        raise Http404
    mandate, title = _subject(kind, key)
    page = page_of(request, events_of(kind, key), PAGE_SIZE)
    context = {
        "title": title,
        "subtitle": subjects().captions([mandate.subject]).get(mandate.subject) if mandate else "",
        "kind": kind,
        "key": key,
        "mandate": mandate,
        "panel": subjects().panel(mandate) if mandate else None,
        "page": page,
        "entries": [Entry(event) for event in page],
    }
    return render(request, "admin/story.html", admin.site.each_context(request) | context)


def _subject(kind: str, key: str) -> tuple[Mandate | None, str]:
    match kind:
        case "person":
            return None, f"What {get_object_or_404(User, pk=key)} did, newest first"
        case "proposal":
            mandate = get_object_or_404(Proposal, pk=key).mandate
        case "run":
            mandate = get_object_or_404(Mandate, pk=key)
        case _:
            return Mandate.objects.filter(subject=key).last(), f"The story of {key}"
    return mandate, f"The story of {kind} {key}, on {mandate.subject}"

"""The playbook's pages: the team reads it, and managers change it."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from approvals import audit
from approvals.audit import AuditAction
from approvals.models.active_policy import current_policy
from approvals.plumbing.errors import Refusal
from approvals.plumbing.text import clean
from approvals.views import highlights
from approvals.views.forms import cleaned
from approvals.views.requests import (
    SignedInRequest,
    for_admins,
    for_managers,
    for_the_team,
    number_in,
    telling,
)
from kitebase.desk.models import PlaybookVersion, Rehearsal
from kitebase.desk.teaching import playbook
from kitebase.desk.teaching.forms import StartForm
from kitebase.desk.teaching.outline import made_public, split

UNREAD = "The text changed after you saw the changes. Read them again, then save."


@require_safe
def show(request: SignedInRequest, number: int | None = None) -> HttpResponse:
    current = playbook.current()
    version = current if number is None else _version(number)
    previous = playbook.version(version.number - 1) if version.number else None
    stored = PlaybookVersion.objects.filter(number__gt=0).select_related("author", "lesson")
    context = _preview(version.text) | {
        "version": version,
        "in_force": version.number == current.number,
        "changes": highlights.diff_lines(previous.text, version.text) if previous else [],
        "page": Paginator(stored.defer("text").order_by("-number"), 20).get_page(
            request.GET.get("page")
        ),
    }
    return render(request, "teaching/playbook.html", context)


@require_safe
@for_managers
def download(request: SignedInRequest, number: int) -> HttpResponse:
    version = _version(number)
    audit.record(AuditAction.EXPORT_PLAYBOOK, None, by=request.user, detail=f"version {number}")
    disposition = content_disposition_header(True, f"playbook-{number}.md")
    return HttpResponse(
        version.text, "text/markdown; charset=utf-8", headers={"Content-Disposition": disposition}
    )


@require_http_methods(["GET", "HEAD", "POST"])
@for_the_team
@for_managers
def edit(request: SignedInRequest) -> HttpResponse:
    """Nothing is saved until its author has been shown that very text against the one in force."""
    current, form = playbook.current(), request.POST
    text, reason = clean(form.get("text", current.text)), clean(form.get("reason", ""))
    if not form and "from" in request.GET:
        earlier = _version(number_in(request.GET["from"]))
        text, reason = earlier.text, f"Back to version {earlier.number}."
    opened = number_in(form.get("initial-version", ""))
    if not form and "rehearsal" in request.GET:
        tried = get_object_or_404(Rehearsal, pk=number_in(request.GET["rehearsal"]))
        text, reason, opened = tried.playbook or text, f"Tried in {tried}.", tried.playbook_number
    base = playbook.version(opened) or current
    context: dict[str, Any] = {"text": text, "reason": reason, "current": current, "base": base}
    context["meanwhile"] = highlights.diff_lines(base.text, current.text)
    status = 200
    try:
        text = playbook.tidy(text)
        context |= _preview(text) | {
            "changes": highlights.diff_lines(current.text, text),
            "made_public": made_public(current.text, text),
        }
        if "save" in form and clean(form.get("reviewed", "")).strip() == text.strip():
            new = playbook.apply(
                text, by=request.user, reason=reason, after=number_in(form["save"])
            )
            messages.success(request, f"Version {new.number} is in force for new runs.")
            return redirect("playbook")
        context["fault"] = UNREAD if "save" in form else ""
    except Refusal as refusal:
        context["fault"], status = refusal, refusal.status
    return render(request, "teaching/playbook_edit.html", context, status=status)


@require_POST
@for_admins
def start(request: SignedInRequest) -> HttpResponse:
    form = StartForm(request.POST)
    with telling(request):
        cleaned(form)
        playbook.apply(form.text(), by=request.user, reason="From the set-up page.", after=0)
        messages.success(request, "The playbook is begun. Add to it under Playbook.")
    return redirect("setup")


def _preview(text: str) -> dict[str, Any]:
    public, private = split(text)
    return {
        "public": public,
        "private": private,
        "characters": len(text),
        "most": playbook.MAX_PLAYBOOK,
        "size": playbook.size_of(text),
        "hidden_in": current_policy().outgoing.hide_notes,
    }


def _version(number: int) -> PlaybookVersion:
    if version := playbook.version(number):
        return version
    raise Http404

"""The pages for notices and their all-clears."""

import re
from collections import Counter
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_http_methods, require_POST

from approvals.plumbing.errors import Invalid, NoAuthority, Refusal
from approvals.plumbing.text import clean
from approvals.views.paging import page_of
from approvals.views.requests import SignedInRequest, View, for_managers, ticked
from kitebase.desk.models import Notice, Ticket
from kitebase.desk.notices import all_clear, board, links, redrafts
from kitebase.desk.notices.forms import USUAL_HOURS, ChangeForm, PostForm
from kitebase.desk.notices.rows import EXCERPT, rows
from kitebase.desk.workspace.actions import ticket_action

TICK = re.compile(r"([0-9]{1,18}):([0-9a-f]{64})")
"""A link, and the digest of its row."""
MOST_KEYS = 100
FIRST_WORDS = f"Hi {all_clear.NAME},\n\nThe trouble that you wrote to us about is over. "
FIRST_WORDS += "We are sorry for it. If anything is still not right, just reply to this mail."

pages = require_http_methods(["GET", "HEAD", "POST"])


def notice_action(action: Callable[[SignedInRequest, Notice], HttpResponse | None]) -> View:
    """It leads back to the notice's page, unless the action says where."""

    @require_POST
    @wraps(action)
    def view(request: SignedInRequest, pk: int) -> HttpResponse:
        notice = get_object_or_404(Notice, pk=pk)
        try:
            return action(request, notice) or redirect(notice)
        except Refusal as refusal:
            return _notice_page(request, notice, refusal=refusal)

    return view


@pages
def notice_list(request: SignedInRequest) -> HttpResponse:
    form, status = PostForm(initial={"hours": USUAL_HOURS}), 200
    if request.method == "POST":
        form, status = PostForm(request.POST), 400
        if notice := _save(request, form, board.post):
            return redirect(notice)
    page = page_of(request, Notice.objects.select_related("by").order_by("-ends_at", "-pk"))
    return render(request, "notices/list.html", {"form": form, "page": page}, status=status)


@pages
def notice_page(request: SignedInRequest, pk: int) -> HttpResponse:
    notice = get_object_or_404(Notice, pk=pk)
    if request.method != "POST":
        return _notice_page(request, notice)
    form = ChangeForm(request.POST, initial={"text": notice.text})
    if "stood" in request.POST and notice.ended_by and request.user.is_manager:
        form.add_error(None, f"{notice.ended_by} has ended it meanwhile. Saving puts it back up.")
    if _save(request, form, board.change, notice):
        messages.success(request, "Saved.")
        return redirect(notice)
    return _notice_page(request, notice, form=form)


@notice_action
def end(request: SignedInRequest, notice: Notice) -> HttpResponse:
    board.end(notice, by=request.user)
    return redirect("all_clear", notice.pk)


@notice_action
def redraft(request: SignedInRequest, notice: Notice) -> None:
    count = redrafts.redraft(notice, by=request.user)
    messages.info(request, f"The agent is writing {count} draft{pluralize(count)} again.")


@notice_action
def change_links(request: SignedInRequest, notice: Notice) -> None:
    change = links.unlink if "unlink" in request.POST else links.link
    for ticket in _tickets_named(request.POST.get("unlink") or request.POST.get("link", "")):
        change(notice, ticket, by=request.user)


@ticket_action
def link_ticket(request: SignedInRequest, ticket: Ticket) -> None:
    for button, change in {"link": links.link, "unlink": links.unlink}.items():
        for notice in Notice.objects.filter(pk__in=ticked(request, button, 1)):
            change(notice, ticket, by=request.user)


@pages
@for_managers
def all_clear_page(request: SignedInRequest, pk: int) -> HttpResponse:
    notice, refusal = get_object_or_404(Notice, pk=pk), None
    if request.method == "POST":
        try:
            messages.info(request, _send(request, notice))
            return redirect(notice)
        except Refusal as refused:
            refusal = refused
    listed = [] if notice.stands else all_clear.listed(notice)
    if not (listed or refusal):
        return redirect(notice)
    last = notice.all_clears.last()
    context = {
        "notice": notice,
        "refusal": refusal,
        "text": request.POST.get("text", last.text if last else FIRST_WORDS),
        "solves": "solves" in request.POST or not refusal,
        "ready": [row for row in listed if not (row.doubt or row.ticket.needs_reply)],
        "unanswered": [row for row in listed if row.ticket.needs_reply and not row.doubt],
        "apart": [row for row in listed if row.doubt],
        "twins": all_clear.twins(listed),
        "shown": " ".join(str(row.link.pk) for row in listed),
        "more": len(listed) and links.owed().filter(notice=notice).count() - len(listed),
        "ticks": set(request.POST.getlist("ticket")),
        "excerpt": EXCERPT,
    }
    status = refusal.status if refusal else 200
    return render(request, "notices/all_clear.html", context, status=status)


@notice_action
def leave_out(request: SignedInRequest, notice: Notice) -> None:
    shown = re.findall(r"[0-9]{1,18}", request.POST.get("shown", ""))[: all_clear.MOST_LISTED]
    count = all_clear.leave_out(notice, list(map(int, shown)), by=request.user)
    messages.info(request, f"{count} ticket{pluralize(count)} will get no all-clear.")


def _send(request: SignedInRequest, notice: Notice) -> str:
    form = request.POST
    ticks = filter(None, map(TICK.fullmatch, form.getlist("ticket")[: all_clear.MOST_LISTED]))
    chosen = {int(tick[1]): tick[2] for tick in ticks}
    text, solves = form.get("text", ""), "solves" in form
    count = all_clear.send(notice, text, chosen, solves=solves, by=request.user)
    said = f"The all-clear is on its way to {count} ticket{pluralize(count)}." if count else ""
    if rest := len(chosen) - count:
        said += f" {rest} that you ticked had been dealt with meanwhile, and got nothing more."
    return said.strip()


def _save(
    request: SignedInRequest, form: PostForm | ChangeForm, save: Callable[..., Notice], *to: Notice
) -> Notice | None:
    """A refusal is put on the form."""
    try:
        board.require_manager(request.user)
        return save(*to, **form.cleaned_data, by=request.user) if form.is_valid() else None
    except NoAuthority as refusal:
        raise PermissionDenied(str(refusal)) from None
    except Refusal as refusal:
        form.add_error(None, str(refusal))
        return None


def _tickets_named(typed: str) -> list[Ticket]:
    keys = clean(typed).replace(",", " ").split()
    if not 0 < len(keys) <= MOST_KEYS:
        raise Invalid(f"Give from 1 to {MOST_KEYS} keys, such as KITE-142.")
    found = {key: Ticket.objects.typed_as(key).first() for key in keys}
    if unknown := [key for key, ticket in found.items() if ticket is None]:
        raise Invalid(f"There is no ticket “{unknown[0]:.40}”, so nothing was changed.")
    return list(filter(None, found.values()))


def _notice_page(
    request: SignedInRequest,
    notice: Notice,
    *,
    form: ChangeForm | None = None,
    refusal: Refusal | None = None,
) -> HttpResponse:
    linked = links.linked().filter(notice=notice)
    page = page_of(request, linked.only("pk"))
    context: dict[str, Any] = {
        "notice": notice,
        "form": form or ChangeForm(initial={"text": notice.text}),
        "refusal": refusal,
        "page": page,
        "rows": rows(linked.filter(pk__in=[link.pk for link in page])),
    }
    if not notice.stands:
        context["fates"] = sorted(Counter(row.fate.label for row in rows(linked)).items())
        context["owed"] = links.owed().filter(notice=notice).count()
    elif request.user.is_manager:
        context["offer"] = redrafts.offer(notice, request.user)
    status = refusal.status if refusal else 400 if form else 200
    return render(request, "notices/notice.html", context, status=status)

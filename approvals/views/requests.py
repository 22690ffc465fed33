"""The request that a view gets once the sign-in middleware has let it through."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any
from urllib.parse import urlsplit, urlunsplit

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, QueryDict
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from approvals.models import User
from approvals.plumbing.errors import Refusal

View = Callable[..., HttpResponse]


class SignedInRequest(HttpRequest):
    user: User


def ticked(request: HttpRequest, name: str, most: int) -> set[int]:
    """The ids in a form's check boxes."""
    values = request.POST.getlist(name)[:most]
    return {int(value) for value in values if value.isdecimal() and len(value) <= 18}


def number_in(written: str) -> int:
    """As a form or an address gives it. Anything else is -1, which names no row."""
    return int(written[:9]) if written.isdecimal() else -1


def next_page(given: QueryDict) -> str:
    """Where to go after signing in, if that is a path of ours."""
    target = given.get("next", "")
    is_ours = target.startswith("/") and url_has_allowed_host_and_scheme(target, None)
    return target if is_ours else ""


def came_from(request: HttpRequest) -> str:
    """The page of ours that a form was sent from, or else the queue."""
    referer = request.headers.get("Referer", "")
    if not url_has_allowed_host_and_scheme(referer, request.get_host()):
        return reverse("review")
    page = urlsplit(referer)
    return urlunsplit(("", "", "/" + page.path.lstrip("/\\"), page.query, ""))


@contextmanager
def telling(request: HttpRequest, *also: type[Exception]) -> Iterator[None]:
    """A refusal ends the block, and is shown on the next page."""
    refusals: tuple[type[Exception], ...] = (Refusal, *also)
    try:
        yield
    except refusals as refusal:
        messages.error(request, str(refusal))


def _only_for(who: str, may: Callable[[User], bool]) -> Callable[[View], View]:
    def guard(view: View) -> View:
        @wraps(view)
        def guarded(request: SignedInRequest, **arguments: Any) -> HttpResponse:
            if not may(request.user):
                raise PermissionDenied(f"This page is for {who}.")
            return view(request, **arguments)

        return guarded

    return guard


for_managers = _only_for("managers, admins and auditors", lambda user: user.oversees)
for_admins = _only_for("admins", lambda user: user.is_admin)
for_the_team = _only_for("those who work tickets", lambda user: not user.is_auditor)

"""Keeps a page for admins."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpResponse

from approvals.policy.terms import Role
from approvals.views.requests import SignedInRequest


def for_admins(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def guarded(request: SignedInRequest, **arguments: Any) -> HttpResponse:
        if not request.user.has_role(Role.ADMIN):
            raise PermissionDenied("This page is for admins.")
        return view(request, **arguments)

    return guarded

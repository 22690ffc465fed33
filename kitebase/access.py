"""Keeps a page for admins."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpResponse

from approvals.views.requests import SignedInRequest


def for_admins(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def guarded(request: SignedInRequest, **arguments: Any) -> HttpResponse:
        if not request.user.is_admin:
            raise PermissionDenied("This page is for admins.")
        return view(request, **arguments)

    return guarded

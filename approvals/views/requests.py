"""The request that a view gets once the sign-in middleware has let it through."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse

from approvals.models import User

View = Callable[..., HttpResponse]


class SignedInRequest(HttpRequest):
    user: User


def for_managers(view: View) -> View:
    @wraps(view)
    def guarded(request: SignedInRequest, **arguments: Any) -> HttpResponse:
        if not request.user.is_manager:
            raise PermissionDenied("This page is for managers and admins.")
        return view(request, **arguments)

    return guarded

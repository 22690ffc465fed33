"""Who is acting in a request, and the one thing that holds an auditor to reading."""

from collections.abc import Callable

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse

from approvals.audit import writer
from approvals.models import User
from approvals.plumbing.errors import NoAuthority

READING = ("GET", "HEAD", "OPTIONS")
OWN_ACCOUNT = ("/accounts/", "/admin/logout/", "/admin/password_change/")

View = Callable[[HttpRequest], HttpResponse]


def acting_user(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        if not isinstance(user := request.user, User):
            return get_response(request)
        try:
            refuse_auditors(request, user)
        except NoAuthority as refusal:
            raise PermissionDenied(str(refusal)) from None
        with writer.acting(user):
            return get_response(request)

    return middleware


def refuse_auditors(request: HttpRequest, user: User) -> None:
    if (
        user.is_auditor
        and request.method not in READING
        and not request.path.startswith(OWN_ACCOUNT)
    ):
        raise NoAuthority("An auditor reads everything, and changes nothing.")

"""The request that a view gets once the sign-in middleware has let it through."""

from django.http import HttpRequest

from approvals.models import User


class SignedInRequest(HttpRequest):
    user: User

"""Who may post raw mail. The token opens that one route, so a provider can decide no card."""

from django.conf import settings
from django.utils.crypto import constant_time_compare

PATH = "/api/v1/mail"


def is_authorised(authorization: str) -> bool:
    scheme, _, token = authorization.partition(" ")
    expected = settings.MAIL_TOKEN
    return bool(expected) and scheme.lower() == "bearer" and constant_time_compare(token, expected)

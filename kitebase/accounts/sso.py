"""Single sign-on: which issuer the desk trusts, and whether passwords still work beside it."""

from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone

from approvals import audit
from approvals.audit import AuditAction
from approvals.models import User
from approvals.plumbing.errors import Conflict, Invalid, NoAuthority
from kitebase import oauth
from kitebase.accounts import passwords
from kitebase.encryption import decrypt, encrypt
from kitebase.models import Issuer

TRIP = "sign_in"
DISCOVERY = "/.well-known/openid-configuration"
ENDPOINTS = ("authorization_endpoint", "token_endpoint", "jwks_uri")
LOOPBACK = ("localhost", "127.0.0.1", "::1")


class PasswordSwitch:
    """An authentication backend, so that it stands behind every form, Django admin's included."""

    def authenticate(self, request: HttpRequest | None, **credentials: Any) -> None:
        if passwords_are_off():
            raise PermissionDenied


def current() -> Issuer | None:
    return Issuer.objects.first()


def passwords_are_off() -> bool:
    return Issuer.objects.filter(passwords_off=True).exists()


def client_for(issuer: Issuer) -> oauth.Client:
    with oauth.calling(issuer.name):
        login = {"client_id": issuer.client_id, "client_secret": decrypt(issuer.client_secret)}
    return _discover(issuer.name, issuer.url, issuer=issuer.url, **login)


def set_up(*, by: User, name: str, issuer: str, client_id: str, client_secret: str) -> None:
    """Only a sign-in can show whether the id and the secret are right."""
    if not _is_secure(issuer):
        raise Invalid("The issuer's address must start with https://.")
    try:
        url = _discover(name, issuer.removesuffix(DISCOVERY)).server_metadata["issuer"]
    except oauth.Failed as error:
        raise Invalid(f"{error} Check the issuer's address.") from None
    with transaction.atomic():
        before = _take_turn(by)
        if before and before.passwords_off and (before.url, before.client_id) != (url, client_id):
            raise Conflict("Turn passwords on first: another issuer or client may let no one in.")
        columns = {"name": name, "url": url, "client_id": client_id, "changed_at": timezone.now()}
        Issuer.objects.update_or_create(
            defaults=columns | {"client_secret": encrypt(client_secret)}
        )
        audit.record(AuditAction.ISSUER_SET, None, by=by, detail=url)


@transaction.atomic
def remove(*, by: User) -> None:
    """Its identities stay, and count again if it comes back."""
    if issuer := _take_turn(by):
        if issuer.passwords_off:
            raise Conflict("Turn passwords on first, or no one could sign in.")
        audit.record(AuditAction.ISSUER_REMOVED, None, by=by, detail=issuer.url)
        issuer.delete()


def has_worked_for(user: User, issuer: Issuer) -> bool:
    return issuer.identities.filter(user=user, used_at__gte=issuer.changed_at).exists()


@transaction.atomic
def turn_passwords_off(*, by: User) -> None:
    issuer = _take_turn(by)
    if issuer is None or not has_worked_for(by, issuer):
        raise Conflict("Try single sign-on yourself first, so that you aren't locked out.")
    if Issuer.objects.filter(passwords_off=False).update(passwords_off=True):
        passwords.end_resets()
        audit.record(AuditAction.PASSWORDS_OFF, None, by=by)


@transaction.atomic
def turn_passwords_on(*, by: User | None) -> None:
    """`by` is None on the command line."""
    if by:
        _take_turn(by)
    if Issuer.objects.filter(passwords_off=True).update(passwords_off=False):
        audit.record(AuditAction.PASSWORDS_ON, None, by=by)


def _take_turn(by: User) -> Issuer | None:
    if by not in User.objects.lock_admins():
        raise NoAuthority("Only an admin can change how the team signs in.")
    return current()


def _discover(name: str, url: str, **options: str) -> oauth.Client:
    """Authlib sees that the document names the issuer whose address it was fetched from."""
    document = url.rstrip("/") + DISCOVERY
    client = oauth.Client(
        TRIP, scope="openid email profile", server_metadata_url=document, **options
    )
    with oauth.calling(name):
        found = client.load_server_metadata()
        if not all(_is_secure(found[key]) for key in ("issuer", *ENDPOINTS)):
            raise oauth.Refused(f"{name} names an address that does not start with https://.")
        methods = found.get("token_endpoint_auth_methods_supported") or ["client_secret_basic"]
        if "client_secret_basic" not in methods:
            client.client_kwargs["token_endpoint_auth_method"] = "client_secret_post"
    return client


def _is_secure(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    return parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in LOOPBACK)

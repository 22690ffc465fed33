"""A connected mailbox's tokens: signs in with them, and renews them in one process at a time."""

import base64
import time
from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from approvals.plumbing.leases import LEASE, kept_alive, lease_end
from kitebase import oauth
from kitebase.desk.mail.providers import PROVIDERS
from kitebase.desk.models import Connection
from kitebase.encryption import decrypt, encrypt

TRIP = "mailbox"
RENEW_AFTER = 0.9
"""Of a token's life."""
PATIENCE = LEASE * 2
"""For another process's renewal. It outlasts the lease of one that has died."""


def sign_in(connection: Connection, authenticate: Callable[[str], str]) -> None:
    """`authenticate` sends a server the XOAUTH2 response, and gives its words if it refuses.

    A token can end before its time, so a refusal gets one more try, with a new one.
    """
    refused = ""
    for _ in range(2):
        token = access_token(connection, but_not=refused)
        response = f"user={connection.address}\1auth=Bearer {token}\1\1"
        if not (said := authenticate(response)):
            return
        refused = token
    said = oauth.quoted(said, *spellings(response))
    raise oauth.Refused(f"The server refused a new token for {connection.address}: {said}")


def spellings(response: str) -> tuple[str, str]:
    """The ways in which a server might repeat the token of an XOAUTH2 response."""
    return base64.b64encode(response.encode()).decode(), response.rpartition(" ")[2].rstrip("\1")


def access_token(connection: Connection, *, but_not: str = "") -> str:
    """A refresh token may work only once, so whoever finds a renewal under way waits for it."""
    _refuse_the_demo()
    # Connecting a mailbox again replaces its row.
    same = Q(in_use=True, provider=connection.provider, address=connection.address)
    rows = Connection.objects.filter(same if connection.in_use else Q(pk=connection.pk))
    deadline, name = time.monotonic() + PATIENCE.total_seconds(), connection.get_provider_display()
    while row := rows.first():
        if row.renew_at and row.renew_at > timezone.now():
            with oauth.calling(name):
                if (token := decrypt(row.access_token)) != but_not:
                    return token
        is_free = Q(lease=None) | Q(due_at__lte=timezone.now())
        as_read = rows.filter(is_free, pk=row.pk, access_token=row.access_token)
        row.lease = uuid4()
        if as_read.update(lease=row.lease, due_at=lease_end()):
            return _renew(row)
        if time.monotonic() > deadline:
            raise oauth.Failed(f"Another process is still waiting for a token from {name}.")
        time.sleep(0.1)
    raise oauth.Failed(f"{connection} has been disconnected.")


def client_for(connection: Connection) -> oauth.Client:
    _refuse_the_demo()
    provider = PROVIDERS[connection.provider]
    with oauth.calling(connection.get_provider_display()):
        secret = decrypt(connection.client_secret)
    return oauth.Client(
        TRIP,
        client_id=connection.client_id,
        client_secret=secret,
        authorize_url=provider.authorize_url.format(tenant=connection.tenant),
        authorize_params=provider.consent,
        access_token_url=provider.token_url.format(tenant=connection.tenant),
        scope=provider.scopes[connection.grant],
    )


def columns_of(answer: Mapping[str, Any]) -> dict[str, Any]:
    """What to store of a provider's answer. Google gives no new refresh token for an old one."""
    life = timedelta(seconds=int(answer.get("expires_in") or 3_600))
    columns = {
        "access_token": encrypt(answer["access_token"]),
        "renew_at": timezone.now() + life * RENEW_AFTER,
    }
    if refresh_token := answer.get("refresh_token"):
        columns["refresh_token"] = encrypt(refresh_token)
    return columns


def _renew(row: Connection) -> str:
    ours = Connection.objects.filter(pk=row.pk, lease=row.lease)
    columns: dict[str, Any] = {}
    try:
        with kept_alive(row):
            token, columns = _ask_for_a_token(row)
    except oauth.Refused as refusal:
        advice = "An admin must connect the mailbox again, on the Mail page. " if row.in_use else ""
        raise oauth.Refused(f"{advice}{refusal}") from None
    finally:
        ours.update(lease=None, due_at=None, **columns)
    return token


def _ask_for_a_token(row: Connection) -> tuple[str, dict[str, Any]]:
    client, name = client_for(row), row.get_provider_display()
    if row.is_by_consent and not row.refresh_token:
        raise oauth.Refused(f"No one has signed in to {name} for it yet.")
    with oauth.calling(name):
        refresh_token = decrypt(row.refresh_token) if row.is_by_consent else ""
    with oauth.calling(name, client.client_secret, refresh_token):
        if refresh_token:
            answer = client.refresh(refresh_token)
        else:
            answer = client.fetch_access_token(grant_type="client_credentials")
        return answer["access_token"], columns_of(answer)


def _refuse_the_demo() -> None:
    if settings.DEMO:
        raise oauth.Failed("The demo connects no mailbox, since it would mark its mail as read.")

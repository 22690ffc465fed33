"""The trip to an OAuth provider and back, which both the mailbox and signing in make."""

import os
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client.errors import InvalidIDTokenError, MismatchingIssuerError
from authlib.integrations.django_client import DjangoIntegration, DjangoOAuth2App
from authlib.integrations.httpx_client import OAuth2Client
from django.conf import settings
from django.http import HttpRequest, HttpResponseRedirect
from django.urls import reverse
from joserfc.errors import JoseError

from approvals.plumbing.text import as_a_sentence, clean
from kitebase.encryption import KeyLost

TIMEOUT = 10
MAX_WORDS = 200
REFUSALS = (400, 401, 403)


class Failed(Exception):
    """The message is for a person, and holds no secret."""


class Refused(Failed):
    """The provider said no, so trying again won't help."""


class Client(DjangoOAuth2App):
    """Authlib's, with PKCE. It is made afresh for each use, so it never holds an outdated key."""

    # The library that the desk's other calls use.
    client_cls: Any = OAuth2Client

    def __init__(self, name: str, *, scope: str, **options: Any) -> None:
        tls = _tls(os.environ.get("SSL_CERT_FILE"))
        session = {
            "scope": scope,
            "code_challenge_method": "S256",
            "timeout": TIMEOUT,
            "verify": tls,
        }
        super().__init__(DjangoIntegration(name), name, client_kwargs=session, **options)

    def set_out(self, request: HttpRequest, back: str, **notes: object) -> HttpResponseRedirect:
        """Only a link may lead here: the Content-Security-Policy keeps forms to our own pages.

        The notes stay in the session, and `notes_of` gives them to the browser that set out.
        """
        address = callback(request, back)
        trip = self.create_authorization_url(address)
        self.save_authorize_data(request, redirect_uri=address, notes=notes, **trip)
        return HttpResponseRedirect(trip["url"])

    def refresh(self, refresh_token: str) -> dict[str, Any]:
        with self._get_oauth_client() as session:
            return dict(session.refresh_token(refresh_token=refresh_token))


def callback(request: HttpRequest, route: str) -> str:
    """With no address of its own, the desk answers only to the names of loopback."""
    path = reverse(route)
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def notes_of(request: HttpRequest, name: str) -> dict[str, Any]:
    """Ask this first. Authlib would pass on an error's words from anyone's link."""
    trip = DjangoIntegration(name).get_state_data(request.session, request.GET.get("state"))
    if trip is None:
        raise Refused(
            "That sign-in was not begun in this browser, has been used, or is over an hour old. "
            "Begin it again."
        )
    return dict(trip["notes"])


@contextmanager
def calling(provider: str, *secrets: str) -> Iterator[None]:
    """Turn whatever goes wrong into a sentence."""
    try:
        yield
    except KeyLost as error:
        raise Failed(f"{provider} can't be asked. {error}") from None
    except MismatchingIssuerError as error:
        # The rest is advice for a programmer.
        said = quoted(str(error.description).partition(" If the provider")[0], *secrets)
        raise Refused(f"{provider} calls itself by another address. {said}") from None
    except (InvalidIDTokenError, JoseError) as error:
        said = quoted(error.description or error.error or "", *secrets)
        raise Refused(f"The answer from {provider} can't be trusted. {said}") from None
    except AuthlibBaseError as error:
        said = quoted(f"{error.error}. {error.description or ''}", *secrets)
        is_busy = error.error in ("temporarily_unavailable", "server_error")
        raise (Failed if is_busy else Refused)(f"{provider} answered: {said}") from None
    except httpx2.HTTPStatusError as error:
        status = error.response.status_code
        kind = Refused if status in REFUSALS else Failed
        raise kind(f"{provider} answered {status} {error.response.reason_phrase}.") from None
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise Failed(f"{provider} could not be reached: {quoted(str(error), *secrets)}") from None
    except (AttributeError, LookupError, TypeError, ValueError):
        # Authlib takes the shape of an answer on trust.
        raise Failed(f"{provider} gave an answer that can't be read.") from None


def quoted(words: str, *secrets: str) -> str:
    """A server may repeat what it was sent."""
    for secret in filter(None, secrets):
        words = words.replace(secret, "[secret]")
    return as_a_sentence(" ".join(clean(words).split())[:MAX_WORDS])


@cache
def _tls(authorities: str | None) -> ssl.SSLContext:
    """Authlib would read all the certificates again for each request."""
    return ssl.create_default_context(cafile=authorities or None)

"""The trip to the issuer and back: to sign in, to link an account, or to accept an invitation."""

from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import INTERNAL_RESET_SESSION_TOKEN
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from approvals.models import User
from approvals.plumbing.errors import Conflict, Refusal
from approvals.views.requests import next_page
from kitebase import oauth
from kitebase.accounts import identities, passwords, sso

SESSION = timedelta(hours=12)
"""The issuer is asked again after this, so that someone whom it has shut out is shut out here."""


def address_to_link(request: HttpRequest, user: User, *, then: str = "") -> str:
    """No other site can make this address, so none can have a stranger's identity linked."""
    query = {"link": user.pk, "proof": _proof(request, str(user.pk)), "next": then}
    return f"{reverse('sso')}?{urlencode(query)}"


@login_not_required
@never_cache
@require_GET
def set_out(request: HttpRequest) -> HttpResponse:
    notes: dict[str, Any] = {"next": next_page(request.GET)}
    try:
        if (issuer := sso.current()) is None:
            raise Conflict("This desk has no single sign-on.")
        if whose := request.GET.get("link"):
            proof = request.GET.get("proof", "")
            if not (
                request.session.session_key and constant_time_compare(proof, _proof(request, whose))
            ):
                raise Conflict("That page is out of date. Open it again.")
            notes |= {
                "link": int(whose),
                "token": request.session.get(INTERNAL_RESET_SESSION_TOKEN),
            }
        return sso.client_for(issuer).set_out(request, "sso_callback", issuer=issuer.url, **notes)
    except (oauth.Failed, Refusal) as refusal:
        return _refuse(request, refusal, notes)


@login_not_required
@never_cache
@require_GET
def callback(request: HttpRequest) -> HttpResponse:
    notes: dict[str, Any] = {}
    try:
        notes, issuer = oauth.notes_of(request, sso.TRIP), sso.current()
        if issuer is None or issuer.url != notes["issuer"]:
            raise Conflict("An admin has just changed how the team signs in. Begin again.")
        visitor = identities.visitor_of(request, issuer)
        if "link" not in notes:
            _sign_in(request, identities.account_of(visitor))
        elif user := _linking_their_own(request, notes):
            identities.link(user, visitor)
            messages.success(request, f"You can sign in with {issuer}, as {visitor.label}.")
        else:
            invited = identities.accept_invitation(notes["link"], notes["token"], visitor)
            # It may be one of the sessions that have just been ended.
            request.session.flush()
            _sign_in(request, invited)
    except (oauth.Failed, Refusal) as refusal:
        return _refuse(request, refusal, notes)
    return redirect(notes["next"] or settings.LOGIN_REDIRECT_URL)


def _linking_their_own(request: HttpRequest, notes: dict[str, Any]) -> User | None:
    """Whoever came by an invitation uses it up, even if they were signed in."""
    user = request.user
    if not (isinstance(user, User) and user.pk == notes["link"]):
        return None
    return None if passwords.TOKENS.check_token(user, notes["token"]) else user


def _sign_in(request: HttpRequest, user: User) -> None:
    login(request, user, "django.contrib.auth.backends.ModelBackend")
    request.session.set_expiry(SESSION)


def _refuse(request: HttpRequest, refusal: Exception, notes: dict[str, Any]) -> HttpResponse:
    messages.error(request, str(refusal))
    target = notes.get("next")
    if request.user.is_authenticated:
        return redirect(target if target and "link" in notes else "account")
    return redirect("login" if not target else f"{reverse('login')}?{urlencode({'next': target})}")


def _proof(request: HttpRequest, whose: str) -> str:
    signed = f"{request.session.session_key} {whose}"
    return salted_hmac(__name__, signed, algorithm="sha256").hexdigest()

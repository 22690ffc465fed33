"""A person's own page: their single sign-on, languages, notifications and API tokens."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from approvals.plumbing.errors import Refusal
from approvals.plumbing.text import clean
from approvals.views.requests import SignedInRequest, telling
from kitebase.accounts import identities, sso
from kitebase.accounts.forms import TokenForm
from kitebase.accounts.views.sso import address_to_link
from kitebase.desk.translation.languages import codes_in, language_name
from kitebase.models import Token
from kitebase.notifications import digests


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def account_page(request: SignedInRequest) -> HttpResponse:
    form = TokenForm(request.POST or None)
    secret = Token.issue(request.user, form.cleaned_data["name"]) if form.is_valid() else ""
    status = 422 if form.errors else 200
    return _page(request, TokenForm() if secret else form, status=status, secret=secret)


@require_POST
def revoke_token(request: SignedInRequest, pk: int) -> HttpResponse:
    for token in Token.objects.filter(pk=pk, user=request.user):
        token.delete()
        messages.success(request, "The token is revoked.")
    return redirect("account")


@require_POST
def unlink(request: SignedInRequest) -> HttpResponse:
    with telling(request):
        identities.unlink(request.user, by=request.user)
    return redirect("account")


@require_POST
def mute(request: SignedInRequest) -> HttpResponse:
    digests.set_muted(request.user, "mute" in request.POST)
    return redirect("account")


@require_POST
def languages(request: SignedInRequest) -> HttpResponse:
    try:
        request.user.languages = codes_in(clean(request.POST.get("languages", "")))
    except Refusal as refusal:
        return _page(request, TokenForm(), status=refusal.status, problem=refusal)
    request.user.save(update_fields=["languages"])
    messages.success(request, "Your languages are saved.")
    return redirect("account")


def _page(
    request: SignedInRequest, form: TokenForm, *, status: int, **more: object
) -> HttpResponse:
    issuer = sso.current()
    context = {
        "form": form,
        "issuer": issuer,
        "identity": issuer and issuer.identities.filter(user=request.user).first(),
        "link_it": address_to_link(request, request.user, then=reverse("account")),
        "tokens": Token.objects.filter(user=request.user).order_by("pk"),
        "languages": ", ".join(map(language_name, request.user.languages)),
        "muted": digests.is_muted(request.user),
        "mails_teammates": digests.mails_teammates(),
    }
    return render(request, "accounts/account.html", context | more, status=status)

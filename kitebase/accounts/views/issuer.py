"""The admins' page for single sign-on."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from approvals.models import User
from approvals.plumbing.errors import Refusal
from approvals.views.requests import SignedInRequest, for_admins, telling
from kitebase import oauth
from kitebase.accounts import sso
from kitebase.accounts.forms import IssuerForm
from kitebase.accounts.views.sso import address_to_link


@for_admins
@never_cache
@sensitive_post_parameters("client_secret")
@require_http_methods(["GET", "HEAD", "POST"])
def issuer_page(request: SignedInRequest) -> HttpResponse:
    issuer = sso.current()
    shown = (
        {"name": issuer.name, "issuer": issuer.url, "client_id": issuer.client_id} if issuer else {}
    )
    form = IssuerForm(request.POST or None, initial=shown)
    if form.is_valid():
        try:
            sso.set_up(by=request.user, **form.cleaned_data)
        except (oauth.Failed, Refusal) as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, "Saved. Try it now, while you are signed in.")
            return redirect("issuer")
    callback = oauth.callback(request, "sso_callback")
    context: dict[str, object] = {"form": form, "issuer": issuer, "callback": callback}
    if issuer:
        people = User.objects.filter(is_active=True).order_by("username")
        context |= {
            "try_it": address_to_link(request, request.user, then=request.path),
            "has_worked": sso.has_worked_for(request.user, issuer),
            "unlinked": people.exclude(pk__in=issuer.identities.values("user")),
        }
    return render(request, "accounts/issuer.html", context, status=422 if form.errors else 200)


@for_admins
@require_POST
def change(request: SignedInRequest) -> HttpResponse:
    with telling(request):
        match request.POST.get("do"):
            case "passwords_off":
                sso.turn_passwords_off(by=request.user)
            case "passwords_on":
                sso.turn_passwords_on(by=request.user)
            case "remove":
                sso.remove(by=request.user)
    return redirect("issuer")

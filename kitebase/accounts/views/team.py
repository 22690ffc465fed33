"""The admins' pages for the team."""

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from approvals.models import User
from approvals.plumbing.errors import Refusal
from approvals.views.requests import SignedInRequest, for_admins, telling
from kitebase.accounts import identities, passwords, sso, team
from kitebase.accounts.forms import InvitationForm, TeammateForm
from kitebase.notifications.team_mail import NotSent


@for_admins
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def team_page(request: SignedInRequest) -> HttpResponse:
    form = InvitationForm(request.POST or None)
    if form.is_valid():
        try:
            return _invite(request, team.add(by=request.user, **form.cleaned_data))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    issuer = sso.current()
    context = {
        "form": form,
        "people": User.objects.order_by("-is_active", "username"),
        "issuer": issuer,
        "linked": set(issuer.identities.values_list("user", flat=True)) if issuer else (),
    }
    return render(request, "accounts/team.html", context, status=422 if form.errors else 200)


@for_admins
@require_http_methods(["GET", "HEAD", "POST"])
def teammate_page(request: SignedInRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    form = TeammateForm(
        request.POST or None, initial=model_to_dict(person, TeammateForm.base_fields)
    )
    if form.is_valid():
        try:
            team.change(person, by=request.user, **form.cleaned_data)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, "Saved.")
            return redirect("teammate", pk)
    issuer = sso.current()
    identity = issuer and issuer.identities.filter(user=person).first()
    context = {"form": form, "person": person, "issuer": issuer, "identity": identity}
    return render(request, "accounts/teammate.html", context, status=422 if form.errors else 200)


@for_admins
@never_cache
@require_POST
def send_link(request: SignedInRequest, pk: int) -> HttpResponse:
    return _invite(request, get_object_or_404(User, pk=pk, is_active=True))


@for_admins
@require_POST
def unlink(request: SignedInRequest, pk: int) -> HttpResponse:
    with telling(request):
        identities.unlink(get_object_or_404(User, pk=pk), by=request.user)
    return redirect("teammate", pk)


def _invite(request: SignedInRequest, person: User) -> HttpResponse:
    try:
        passwords.mail_link(person, inviter=request.user)
    except NotSent as error:
        context = {"person": person, "problem": error, "link": passwords.link_for(person)}
        return render(request, "accounts/link.html", context)
    purpose = "sign in" if sso.current() else "set a password"
    messages.success(request, f"A link to {purpose} has been sent to {person.email}.")
    return redirect("team")

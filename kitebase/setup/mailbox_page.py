"""The page on which an admin connects Microsoft 365 or Google."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.validators import RegexValidator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from approvals.plumbing.errors import Conflict
from approvals.views.requests import SignedInRequest, for_admins, telling
from kitebase import oauth
from kitebase.accounts.forms import secret_field
from kitebase.desk.mail import connecting, mailbox, tokens
from kitebase.desk.mail.addresses import own_address
from kitebase.desk.models import Connection, in_ascii, validate_address
from kitebase.setup import probes
from kitebase.setup.health import health
from kitebase.setup.models import Probe

DIRECTIONS = (Probe.Part.MAILBOX, Probe.Part.SENDING)


class DetailsForm(forms.Form):
    address = forms.CharField(
        label="The mailbox's address",
        max_length=254,
        validators=[validate_address],
        widget=forms.EmailInput,
    )
    grant = forms.ChoiceField(label="How Kitebase signs in", choices=Connection.Grant.choices)
    tenant = forms.CharField(
        label="Directory (tenant) ID",
        max_length=254,
        validators=[
            RegexValidator(r"\A[A-Za-z0-9][A-Za-z0-9.-]*\Z", "Give its ID, or its domain.")
        ],
    )
    client_id = forms.CharField(label="Client ID", max_length=254)
    client_secret = secret_field()

    def __init__(self, provider: str, data: Any, **options: Any) -> None:
        super().__init__(data, **options)
        if provider == Connection.Provider.GOOGLE:
            del self.fields["grant"], self.fields["tenant"]

    def clean_address(self) -> str:
        address = in_ascii(self.cleaned_data["address"].lower())
        if not address.isascii():
            raise forms.ValidationError("Give the address that it signs in with, in plain letters.")
        if own_address().endswith(".example") and address != own_address():
            raise forms.ValidationError(
                f"Replies would still be sent as {own_address()}. Set KITEBASE_FROM_EMAIL to this "
                "address and restart Kitebase first."
            )
        return address


@for_admins
@never_cache
@sensitive_post_parameters("client_secret")
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: SignedInRequest) -> HttpResponse:
    current, draft = Connection.current(), Connection.objects.filter(in_use=False).first()
    known = draft or current
    provider = request.GET.get("provider")
    if provider not in Connection.Provider.values:
        provider = known.provider if known else Connection.Provider.MICROSOFT
    initial = {"address": own_address()}
    if known and known.provider == provider:
        initial = forms.model_to_dict(known, ["address", "grant", "tenant", "client_id"])
    form = DetailsForm(provider, request.POST or None, initial=initial)
    if form.is_valid():
        with telling(request, oauth.Failed):
            draft = connecting.draft(by=request.user, provider=provider, **form.cleaned_data)
            if not draft.is_by_consent:
                _go_on(request, draft)
        return redirect("connection")
    context = {
        "current": current,
        "draft": draft,
        "form": form,
        "is_asked_for": not known or "provider" in request.GET,
        "provider": provider,
        "providers": Connection.Provider.choices,
        "callback": oauth.callback(request, "mailbox_callback"),
        "mailbox": mailbox.current(),
        "parts": [part for part in health() if part.part in DIRECTIONS] if current else [],
        "has_passwords": settings.IMAP_ACCOUNT or not settings.MAIL_FOLDER,
        "sender": own_address(),
    }
    return render(request, "setup/mailbox.html", context, status=422 if form.errors else 200)


@for_admins
@never_cache
@require_GET
def consent(request: SignedInRequest) -> HttpResponse:
    with telling(request, oauth.Failed):
        connection = _as_seen(request.GET.get("connection"), grant=Connection.Grant.CONSENT)
        client = tokens.client_for(connection)
        return client.set_out(request, "mailbox_callback", connection=connection.pk)
    return redirect("connection")


@for_admins
@never_cache
@require_GET
def callback(request: SignedInRequest) -> HttpResponse:
    with telling(request, oauth.Failed):
        connection = _as_seen(oauth.notes_of(request, tokens.TRIP)["connection"])
        client = tokens.client_for(connection)
        with oauth.calling(connection.get_provider_display(), client.client_secret):
            answer = client.authorize_access_token(request)
            draft = connecting.take_consent(connection, answer, by=request.user)
        _go_on(request, draft)
    return redirect("connection")


@for_admins
@require_POST
def start(request: SignedInRequest) -> HttpResponse:
    with telling(request, oauth.Failed):
        draft = _as_seen(request.POST.get("connection"), in_use=False)
        _go_on(request, draft, old_mail=request.POST.get("old_mail", ""))
    return redirect("connection")


@for_admins
@require_POST
def forget(request: SignedInRequest) -> HttpResponse:
    with telling(request, oauth.Failed):
        in_use = "disconnect" in request.POST
        connection = _as_seen(request.POST.get("connection"), in_use=in_use)
        connecting.forget(connection, by=request.user)
        messages.info(
            request,
            f"Kitebase has forgotten the secret and tokens for {connection}. To end them there "
            "too, remove the application or its secret.",
        )
    return redirect("connection")


def _go_on(request: SignedInRequest, draft: Connection, *, old_mail: str = "") -> None:
    """Test it, and put it in use unless the admin has yet to say what becomes of its old mail."""
    inbox = connecting.test(draft)
    if old_mail in ("import", "leave") or not inbox.mails or connecting.carries_on(draft):
        connecting.put_in_use(draft, inbox, by=request.user, imports_old_mail=old_mail == "import")
        messages.success(request, f"{draft} is connected.")
        probes.ask(Probe.Part.MAILBOX, by=request.user)
        if request.user.email:
            probes.ask(Probe.Part.SENDING, by=request.user)


def _as_seen(pk: object, **state: object) -> Connection:
    for connection in Connection.objects.filter(**state):
        if str(connection.pk) == str(pk):
            return connection
    raise Conflict(connecting.OVERTAKEN)

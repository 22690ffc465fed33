"""The forms of the team and account pages."""

from django import forms

from approvals.models import User
from approvals.models.fields import choices
from approvals.policy.terms import Role
from approvals.views.versions import ShowsNewerVersion
from kitebase.desk.models import validate_address

ROLES = (
    "Reviewers decide cards. Managers also decide refunds, and see the metrics and policy. "
    "Admins also change the policy, the team and the set-up. Auditors only read."
)


def address_field(*, required: bool = True) -> forms.CharField:
    return forms.CharField(
        label="E-mail address",
        max_length=254,
        required=required,
        validators=[validate_address],
        widget=forms.EmailInput,
    )


def secret_field() -> forms.CharField:
    """It is never drawn again, and the browser neither keeps it nor fills it in."""
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(label="Client secret", max_length=1_000, widget=widget)


class InvitationForm(forms.Form):
    username = forms.CharField(max_length=150, validators=[User.username_validator])
    email = address_field()
    role = forms.ChoiceField(choices=choices(Role), initial=Role.REVIEWER, help_text=ROLES)


class TeammateForm(ShowsNewerVersion, forms.Form):
    email = address_field(required=False)
    role = forms.ChoiceField(choices=choices(Role), initial=Role.REVIEWER, help_text=ROLES)
    takes_tickets = forms.BooleanField(label="Tickets can be assigned to them", required=False)
    is_active = forms.BooleanField(label="They can sign in and use their tokens", required=False)


class IssuerForm(forms.Form):
    name = forms.CharField(
        label="What the team calls it", max_length=40, help_text="As in “Sign in with Okta”."
    )
    issuer = forms.CharField(max_length=254, widget=forms.URLInput)
    client_id = forms.CharField(label="Client ID", max_length=254)
    client_secret = secret_field()


class ResetForm(forms.Form):
    email = address_field()


class TokenForm(forms.Form):
    name = forms.CharField(label="What a new token is for", max_length=100)

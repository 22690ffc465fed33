"""Asking for a link, setting a password by it, and changing one."""

from typing import Any

from axes.utils import reset as lift_lockout
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.messages.views import SuccessMessageMixin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse_lazy
from django.views.decorators.http import require_http_methods

from kitebase.accounts import passwords, sso
from kitebase.accounts.forms import ResetForm
from kitebase.accounts.views.sso import address_to_link


@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
def forgotten(request: HttpRequest) -> HttpResponse:
    form = ResetForm(request.POST or None)
    is_off = sso.passwords_are_off()
    if asked := not is_off and form.is_valid():
        passwords.ask_for_reset(form.cleaned_data["email"])
    context = {"form": form, "asked": asked, "is_off": is_off}
    return render(request, "accounts/forgotten.html", context, status=422 if form.errors else 200)


class SetPassword(auth.PasswordResetConfirmView):
    template_name = "accounts/set_password.html"
    token_generator = passwords.TOKENS
    post_reset_login = True
    post_reset_login_backend = "django.contrib.auth.backends.ModelBackend"
    success_url = reverse_lazy("review")

    def get_user(self, uidb64: str) -> Any:
        user = super().get_user(uidb64)
        return user if user and user.is_active else None

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context = super().get_context_data(issuer=sso.current(), **kwargs)
        if context["validlink"]:
            context["link_it"] = address_to_link(self.request, context["form"].user)
        return context

    def form_valid(self, form: Any) -> HttpResponse:
        """It signs them in with no backend asked."""
        _refuse_if_off()
        lift_lockout(username=form.user.username)
        return super().form_valid(form)


class ChangePassword(SuccessMessageMixin[Any], auth.PasswordChangeView):
    template_name = "accounts/change_password.html"
    success_url = reverse_lazy("account")
    success_message = "Your password is changed, and you are signed out everywhere else."

    def get_form(self, *args: Any, **kwargs: Any) -> Any:
        _refuse_if_off()
        return super().get_form(*args, **kwargs)


def _refuse_if_off() -> None:
    if sso.passwords_are_off():
        raise PermissionDenied("This desk takes no passwords. Use single sign-on.")

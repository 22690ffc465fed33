"""Asking for a link, setting a password by it, and changing one."""

from typing import Any

from axes.utils import reset as lift_lockout
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse_lazy
from django.views.decorators.http import require_http_methods

from kitebase.accounts import passwords
from kitebase.accounts.forms import ResetForm


@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
def forgotten(request: HttpRequest) -> HttpResponse:
    form = ResetForm(request.POST or None)
    if asked := form.is_valid():
        passwords.ask_for_reset(form.cleaned_data["email"])
    context = {"form": form, "asked": asked}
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

    def form_valid(self, form: Any) -> HttpResponse:
        lift_lockout(username=form.user.username)
        return super().form_valid(form)


class ChangePassword(SuccessMessageMixin[Any], auth.PasswordChangeView):
    template_name = "accounts/change_password.html"
    success_url = reverse_lazy("account")
    success_message = "Your password is changed, and you are signed out everywhere else."

"""Signing in and out, the frame of a page, and the health checks."""

from typing import Any

from django.contrib import admin
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from approvals.models import User
from approvals.plumbing import pushes
from kitebase.accounts import sso
from kitebase.demo.signin import offered_accounts
from kitebase.setup.readiness import VITAL, readiness


class SignIn(auth.LoginView):
    template_name = "accounts/login.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            issuer=sso.current(),
            sample_accounts=offered_accounts(self.request),
            no_accounts=not User.objects.filter(is_active=True).exists(),
            **kwargs,
        )


@login_not_required
def admin_sign_in(request: HttpRequest) -> HttpResponse:
    """Django admin's own form would only refuse."""
    if sso.passwords_are_off() and not admin.site.has_permission(request):
        return auth.redirect_to_login(request.GET.get("next") or reverse("admin:index"))
    return admin.site.login(request)


def admin_password(request: HttpRequest) -> HttpResponse:
    """Django admin's own form asks no backend. Ours says why it refuses."""
    if sso.passwords_are_off():
        return redirect("change_password")
    return admin.site.admin_view(admin.site.password_change)(request)


class SignOut(auth.LogoutView):
    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        user_id = request.user.pk
        response = super().post(request, *args, **kwargs)
        if user_id:
            pushes.recheck_sockets(user_id)
        return response


@require_safe
def frame(request: HttpRequest) -> HttpResponse:
    return render(request, "frame.html")


@login_not_required
@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        User.objects.exists()
    except DatabaseError:
        return JsonResponse({"status": "the database can't be reached"}, status=503)
    return JsonResponse({"status": "ok"})


@login_not_required
@require_safe
def readyz(request: HttpRequest) -> HttpResponse:
    parts = readiness()
    return JsonResponse(parts, status=200 if all(parts[name] for name in VITAL) else 503)

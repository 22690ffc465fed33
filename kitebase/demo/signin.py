"""One-click sign-in to the sample accounts: only in the demo, and only from this machine."""

from ipaddress import ip_address

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from approvals.models import User
from approvals.plumbing.text import clean
from approvals.views.requests import next_page
from kitebase.demo.sample import ACCOUNTS


def offered_accounts(request: HttpRequest) -> QuerySet[User]:
    if not settings.DEMO or not _is_local(request):
        return User.objects.none()
    return User.objects.filter(username__in=ACCOUNTS, is_active=True).order_by("pk")


@login_not_required
@require_POST
def sign_in_as(request: HttpRequest) -> HttpResponse:
    username = clean(request.POST.get("account", ""))
    user = get_object_or_404(offered_accounts(request), username=username)
    login(request, user, "django.contrib.auth.backends.ModelBackend")
    return redirect(next_page(request.POST) or settings.LOGIN_REDIRECT_URL)


def _is_local(request: HttpRequest) -> bool:
    """A proxy or tunnel on this machine connects from loopback too, but says whom for."""
    if "Forwarded" in request.headers or "X-Forwarded-For" in request.headers:
        return False
    return ip_address(request.META.get("REMOTE_ADDR") or "0.0.0.0").is_loopback

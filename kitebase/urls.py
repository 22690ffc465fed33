"""Every route."""

from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.generic import RedirectView

from kitebase.api import unversioned
from kitebase.api.routes import api
from kitebase.demo.signin import sign_in_as
from kitebase.web import errors, views

# A token stands in for a session here, and the API asks for it itself.
api_urls = api.urls
for route in api_urls[0]:
    if route.callback:
        login_not_required(route.callback)

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="review")),
    path("", include("approvals.urls")),
    path("", include("agent.urls")),
    path("", include("kitebase.desk.urls")),
    path("", include("kitebase.accounts.urls")),
    path("reports/", include("kitebase.reports.urls")),
    path("setup/", include("kitebase.setup.urls")),
    path("accounts/login/", views.SignIn.as_view(), name="login"),
    path("accounts/logout/", views.SignOut.as_view(), name="logout"),
    path("accounts/sample/", sign_in_as, name="sign_in_as"),
    path("admin/login/", views.admin_sign_in),
    path("admin/password_change/", views.admin_password),
    path("admin/", admin.site.urls),
    path("api/mcp", unversioned.mcp),
    path("api/v1/", api_urls),
    path("frame/", views.frame, name="frame"),
    path("healthz", views.healthz),
    path("prometheus", unversioned.scrape),
    path("readyz", views.readyz),
]
handler400 = errors.bad_request
handler404 = errors.not_found
handler500 = errors.server_error

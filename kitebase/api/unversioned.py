"""The two addresses outside `/api/v1` that take a token, with the API's own checks and errors."""

from collections.abc import Callable
from functools import wraps

from django.contrib.auth.decorators import login_not_required
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe
from ninja.errors import AuthenticationError
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from approvals.plumbing.errors import NoAuthority, Refusal, TooMany
from kitebase.api import prometheus
from kitebase.api.routes import api
from kitebase.api.tokens import AgentAuth, TokenAuth
from kitebase.models import Token
from kitebase.web.middleware import View
from kitebase.web.rate_limits import ApiThrottle

TokenView = Callable[[HttpRequest, Token], HttpResponse]


def takes(auth: TokenAuth) -> Callable[[TokenView], View]:
    def decorate(view: TokenView) -> View:
        @wraps(view)
        def checked(request: HttpRequest) -> HttpResponse:
            try:
                return view(request, _admit(request, auth))
            except (AuthenticationError, OperationalError, Refusal) as error:
                return api.on_exception(request, error)

        return login_not_required(csrf_exempt(never_cache(checked)))

    return decorate


def _admit(request: HttpRequest, auth: TokenAuth) -> Token:
    token: Token | None = auth(request)
    if token is None:
        raise AuthenticationError
    request.auth = token  # type: ignore[attr-defined]
    if not (throttle := ApiThrottle()).allow_request(request):
        raise TooMany("Too many requests.", retry_after=throttle.wait())
    return token


@require_POST
@takes(AgentAuth())
def mcp(request: HttpRequest, token: Token) -> HttpResponse:
    from kitebase.api import mcp_server

    return mcp_server.serve(request, token)


@require_safe
@takes(TokenAuth())
def scrape(request: HttpRequest, token: Token) -> HttpResponse:
    if not token.user.oversees:
        raise NoAuthority("These figures are for managers, admins and auditors.")
    return HttpResponse(prometheus.exposition(), content_type=CONTENT_TYPE_PLAIN_0_0_4)

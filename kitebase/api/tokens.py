"""Which token opens which route. An agent's opens only those that a person's doesn't."""

from django.http import HttpRequest
from ninja.security import HttpBearer

from approvals.plumbing.errors import NoAuthority
from approvals.views.requests import SignedInRequest
from kitebase.models import Token
from kitebase.web import middleware


class AgentRequest(SignedInRequest):
    auth: Token


class TokenAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        if found := Token.find(token):
            self.admit(found)
            request.user = found.user
            middleware.refuse_auditors(request, found.user)
        return found

    def admit(self, token: Token) -> None:
        if token.agent:
            raise NoAuthority("An agent's token can open mandates and make calls, and no more.")


class AgentAuth(TokenAuth):
    def admit(self, token: Token) -> None:
        if not token.agent:
            raise NoAuthority("This takes an agent's token: kitebase token USERNAME --agent NAME")

"""Lets an agent that runs elsewhere work a ticket, with what our own agent would be given."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from time import monotonic, sleep

from django.db import connection, transaction
from django.utils import timezone

from approvals.gate import mandates, outside_agents
from approvals.gate.execution import remember
from approvals.gate.intake import Call
from approvals.gate.locks import locked
from approvals.models import Mandate, Proposal
from approvals.models.active_policy import read_once
from approvals.models.proposals import OPEN
from approvals.plumbing.errors import Invalid, NoAuthority, NotFound, TooMany
from approvals.plumbing.slow_work import restartable
from approvals.policy.terms import Mode
from kitebase.desk import work
from kitebase.desk.models import Ticket
from kitebase.desk.notices import news
from kitebase.desk.scopes import scope_for
from kitebase.desk.teaching.playbook import with_the_playbook
from kitebase.models import Token

MOST_MANDATES = 50
"""On one ticket in a day, for one token. Each has the policy's caps afresh."""
LONGEST_WAIT = 30
LOOK_EVERY = 0.25
WAITERS = threading.BoundedSemaphore(100)
"""Each keeps a thread of this process. Any more are answered at once."""

FROM_OUTSIDE = f"""\
You work from outside the desk, so a person reads each of your replies before it is sent. Make one \
call at a time, and give each a new id. While a call is open, ask after it with the same id. No \
one at the desk sees anything that you say outside a call.

Answers list the notices that stand. {news.HEADING}"""


@dataclass(frozen=True)
class Opened:
    mandate: Mandate
    instructions: str


@read_once()
def open_mandate(
    token: Token, ticket: Ticket, request: str, tools: Sequence[str] | None = None
) -> Opened:
    """Its mode is always `ask`, since an agent that chose its own could approve its own calls."""
    scope = scope_for(ticket, work.tools_among(tools))
    system, told = with_the_playbook(work.SYSTEM_PROMPT, Mode.ASK)
    agent = mandates.OutsideAgent(token.agent, token.pk)
    with _holding(token):
        _require_room(token, ticket)
        granted = mandates.grant(
            scope, by=token.user, request=request, mode=Mode.ASK, told=told, agent=agent
        )
        with locked(granted.pk) as mandate:
            _tell_news(mandate)
    briefing = work.briefing(scope, Mode.ASK, str(token.user))
    return Opened(mandate, "\n\n".join([system, FROM_OUTSIDE, briefing]))


def make_call(token: Token, mandate_id: int, call: Call) -> tuple[Proposal, bool]:
    """Gives its proposal, and whether that is new."""

    def take(mandate: Mandate) -> tuple[Proposal, bool]:
        taken = outside_agents.take(mandate, call)
        _tell_news(mandate)
        return taken

    return restartable(lambda: _its_mandate(token, mandate_id), take)


def ask_after(token: Token, mandate_id: int, call_id: str) -> Proposal:
    with _its_mandate(token, mandate_id) as mandate:
        if (proposal := outside_agents.made_already(mandate, call_id)) is None:
            raise Invalid("No call has that id. A new one needs its tool and arguments.")
        _tell_news(mandate)
    return proposal


def wait_for(proposal: Proposal, seconds: float) -> None:
    """Until it is no longer open, or the time is up."""
    if not WAITERS.acquire(blocking=False):
        return
    try:
        until = monotonic() + seconds
        still_open = Proposal.objects.filter(pk=proposal.pk, status__in=OPEN)
        while monotonic() < until and still_open.exists():
            # There are fewer connections in the pool than there may be waiters.
            connection.close()
            sleep(LOOK_EVERY)
    finally:
        WAITERS.release()


@contextmanager
def _holding(token: Token) -> Iterator[None]:
    """A token's limits span its mandates, so its lock comes before theirs."""
    with transaction.atomic():
        if not Token.objects.select_for_update().filter(pk=token.pk).exists():
            raise NoAuthority("This token has been revoked.")
        yield


@contextmanager
def _its_mandate(token: Token, pk: int) -> Iterator[Mandate]:
    if not Mandate.objects.filter(pk=pk, credential=token.pk).exists():
        raise NotFound("This token has opened no such mandate.")
    with _holding(token), locked(pk) as mandate:
        yield mandate


def _require_room(token: Token, ticket: Ticket) -> None:
    since = timezone.now() - timedelta(days=1)
    today = Mandate.objects.filter(subject=ticket.key, credential=token.pk, created_at__gt=since)
    if today.count() >= MOST_MANDATES:
        words = f"This token has opened {MOST_MANDATES} mandates on {ticket} within a day."
        raise TooMany(words, retry_after=3_600)


def _tell_news(mandate: Mandate) -> None:
    """Never while a call is open: a draft is weighed against what was known as it was written."""
    if not any(call.is_open for call in mandate.calls) and (fresh := news.for_run(mandate)):
        remember(mandate, fresh)

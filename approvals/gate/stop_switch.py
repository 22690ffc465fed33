"""The stop switch. Stopped work stays due, so the sweep carries on with it after a start."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import DurationField, ExpressionWrapper, F, Q, QuerySet, Value
from django.db.models.functions import Greatest
from django.utils import timezone

from approvals import audit
from approvals.audit import AuditAction
from approvals.models import Proposal, Stop, User
from approvals.models.proposals import Status
from approvals.plumbing import pushes
from approvals.plumbing.errors import Invalid, NoAuthority
from approvals.plumbing.text import accept
from approvals.tools import registered

AGENT = ""
MAX_REASON = 300

_is_clear = ContextVar("is_clear", default=False)


def in_force() -> QuerySet[Stop]:
    return Stop.objects.filter(lifted_at=None)


@contextmanager
def known_to_be_clear(is_clear: bool) -> Iterator[None]:
    """Spare the block from looking, when no stop of any kind has just been found."""
    token = _is_clear.set(is_clear)
    try:
        yield
    finally:
        _is_clear.reset(token)


def agent_is_stopped() -> bool:
    return _is_stopped(AGENT)


def tool_is_stopped(tool: str) -> bool:
    return _is_stopped(tool)


def holds(proposal: Proposal) -> bool:
    return not proposal.mandate.by_hand and _is_stopped(AGENT, proposal.tool)


def _is_stopped(*tools: str) -> bool:
    return not _is_clear.get() and in_force().filter(tool__in=tools).exists()


def not_held() -> Q:
    """The proposals that `holds` is false of."""
    stopped = list(in_force().values_list("tool", flat=True))
    if not stopped:
        return Q()
    by_hand = Q(mandate__by_hand=True)
    return by_hand if AGENT in stopped else by_hand | ~Q(tool__in=stopped)


@transaction.atomic
def stop(tool: str = AGENT, *, by: User, reason: str = "") -> None:
    if tool != AGENT and tool not in registered():
        raise Invalid(f"There is no tool named {tool!r}.")
    reason = accept(reason, name="reason", limit=MAX_REASON, required=False)
    _, made = Stop.objects.get_or_create(
        tool=tool, lifted_at=None, defaults={"by": by, "reason": reason}
    )
    if made:
        audit.record(AuditAction.SWITCH_STOPPED, None, by=by, detail=tool)
        pushes.refresh_pages(pushes.Topic.EVERYTHING)


@transaction.atomic
def start(tool: str = AGENT, *, by: User) -> None:
    if not by.is_manager:
        raise NoAuthority("Only a manager can start it again.")
    lifted = in_force().select_for_update().filter(tool=tool).first()
    if lifted is None:
        return
    now = lifted.lifted_at = timezone.now()
    lifted.save()
    # Each card gets back the time for which it was stopped.
    since = Greatest("created_at", Value(lifted.stopped_at))
    lost = ExpressionWrapper(Value(now) - since, DurationField())
    cards = Proposal.objects.filter(status=Status.PENDING)
    (cards if tool == AGENT else cards.filter(tool=tool)).update(expires_at=F("expires_at") + lost)
    audit.record(AuditAction.SWITCH_STARTED, None, by=by, detail=tool)
    pushes.refresh_pages(pushes.Topic.EVERYTHING)


def time_stopped(since: datetime) -> timedelta:
    """For how long the whole agent has been stopped since then."""
    spells = Stop.objects.filter(Q(lifted_at=None) | Q(lifted_at__gt=since), tool=AGENT)
    now = timezone.now()
    return sum(((s.lifted_at or now) - max(s.stopped_at, since) for s in spells), timedelta())

"""An outage is a state. Whoever calls a service reports how that went, and all others read it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import Error, transaction
from django.db.models import QuerySet
from django.utils import timezone

from approvals import audit
from approvals.audit import AuditAction
from approvals.gate.moves import update
from approvals.models import Proposal, ServiceState
from approvals.models.proposals import Status
from approvals.models.services import Service
from approvals.plumbing import pushes
from approvals.plumbing.leases import shows_life
from approvals.plumbing.patience import next_try
from approvals.plumbing.text import as_a_sentence, clean
from approvals.policy.outgoing.masks import mask
from approvals.tools import OutsideTool, declared

logger = logging.getLogger(__name__)

MAX_WORDS = 400
WORTH_RECORDING = timedelta(minutes=1)


def failing(*services: Service) -> QuerySet[ServiceState]:
    names = [service.name for service in services]
    return ServiceState.objects.filter(name__in=names, failing_since__isnull=False)


def report_failing(service: Service, words: str) -> None:
    words = as_a_sentence(mask(clean(words)[:MAX_WORDS]))
    with _reporting(service), transaction.atomic():
        state = _locked(service)
        if state.failing_since is None:
            logger.warning("%s is failing. %s", service.label, words)
            state.failing_since = timezone.now()
            state.retry_at = next_try(state.failing_since)
        elif state.words == words:
            return
        state.words = words
        state.save()
        pushes.refresh_pages(pushes.Topic.OUTAGES)


def report_working(service: Service) -> None:
    with _reporting(service):
        since = failing(service).values_list("failing_since", flat=True).first()
        if since is None or not failing(service).update(failing_since=None, words=""):
            return
        pushes.refresh_pages(pushes.Topic.OUTAGES)
        if timezone.now() - since >= WORTH_RECORDING:
            detail = f"{service.name}, failing since {since:%Y-%m-%d %H:%M:%S %Z}"
            audit.record(AuditAction.OUTAGE_ENDED, None, detail=detail)
        deliveries(service).filter(lease=None, due_at__isnull=False).update(due_at=timezone.now())


def deliveries(service: Service) -> QuerySet[Proposal]:
    """The cleared calls that have yet to get through it."""
    tools = [
        name
        for name, tool in declared().items()
        if issubclass(tool, OutsideTool) and tool.service == service
    ]
    return Proposal.objects.filter(status=Status.APPROVED, tool__in=tools)


def is_busy(service: Service) -> bool:
    """It has as many deliveries under way as it takes."""
    under_way = deliveries(service).filter(shows_life())
    return under_way.count() >= service.at_once if service.at_once else False


def admits(service: Service, proposal: Proposal) -> bool:
    """Whether it is this delivery's turn. The service's row is the last lock to be taken.

    Each has a first try of its own. After that, while the service fails, one tries for all.
    """
    state, now = _locked(service), timezone.now()
    if is_busy(service):
        return False
    if state.failing_since and proposal.attempts and not has_waited_enough(service, proposal):
        if state.retry_at and state.retry_at > now:
            update(proposal, due_at=state.retry_at)
            return False
        state.retry_at = next_try(state.failing_since)
        state.save()
    return True


def has_waited_enough(service: Service, proposal: Proposal) -> bool:
    return timezone.now() - (proposal.started_at or proposal.created_at) >= service.patience


def _locked(service: Service) -> ServiceState:
    return ServiceState.objects.select_for_update().get_or_create(name=service.name)[0]


@contextmanager
def _reporting(service: Service) -> Iterator[None]:
    """A report that can't be stored must not change what became of the call that it is about."""
    try:
        yield
    except Error as error:
        logger.warning("Could not store the state of %s: %s", service.name, error)

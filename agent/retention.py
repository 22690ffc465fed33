"""Erases the words of runs that have been over for longer than the desk keeps them."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from agent import runs
from agent.models import Run
from approvals.gate.locks import locked
from approvals.models import AuditEvent, Incident, Mandate, Proposal
from approvals.models.proposals import OPEN, Status

AT_ONCE = 25


def sweep() -> None:
    if not settings.RETENTION_DAYS:
        return
    for pk in _due().order_by("created_at").values_list("pk", flat=True)[:AT_ONCE]:
        with locked(pk):
            if _due().filter(pk=pk).exists():
                runs.erase(pk, by=None, why=f"after {settings.RETENTION_DAYS} days")


def _due() -> QuerySet[Mandate]:
    """Nothing has happened under them for that long, and no one still has to look at them."""
    cutoff, this = timezone.now() - timedelta(days=settings.RETENTION_DAYS), OuterRef("pk")
    keeping = [
        AuditEvent.objects.filter(mandate=this, at__gte=cutoff),
        Run.objects.filter(pk=this, status__in=[Run.Status.RUNNING, Run.Status.WAITING]),
        Proposal.objects.filter(mandate=this, status__in=[*OPEN, Status.UNKNOWN]),
        Incident.suspending().filter(proposal__mandate=this),
    ]
    old = Mandate.objects.filter(erased_at=None, created_at__lt=cutoff)
    return old.filter(*(~Exists(rows) for rows in keeping))

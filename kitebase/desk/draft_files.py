"""Files that a teammate has uploaded for a reply. They wait on the ticket until one is sent."""

from collections.abc import Collection, Sequence
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.template.defaultfilters import filesizeformat
from django.utils import timezone

from approvals.plumbing.errors import Invalid
from kitebase.desk import tickets
from kitebase.desk.models import DraftFile, Ticket
from kitebase.desk.tickets import File

MOST_FILES = 10
MOST_BYTES = settings.MAX_REPLY_FILES
"""Encoded, they then come to about 21 MB, which the common providers take."""
MOST_WAITING = 30
KEPT_FOR = timedelta(days=30)
TOO_MUCH = f"A reply can have {MOST_FILES} files, of {MOST_BYTES // 2**20} MiB in all."


def keep(ticket: Ticket, files: Sequence[File]) -> list[DraftFile]:
    if len(files) > MOST_FILES or sum(len(file.content) for file in files) > MOST_BYTES:
        raise Invalid(TOO_MUCH)
    DraftFile.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
    with tickets.locked(ticket.pk) as current:
        if current.draft_files.count() + len(files) > MOST_WAITING:
            raise Invalid(f"{current} has {MOST_WAITING} files waiting. Send some of them first.")
        return [current.draft_files.create(**file.columns()) for file in files]


def chosen(ticket: Ticket, ids: Collection[int]) -> QuerySet[DraftFile]:
    return DraftFile.objects.filter(ticket=ticket, pk__in=ids)


def take(files: QuerySet[DraftFile]) -> list[File]:
    """From now on they are the reply's own."""
    taken = [File.of(file) for file in files.defer(None)]
    files.delete()
    return taken


def label(file: DraftFile) -> str:
    return f"{file.name} ({filesizeformat(file.size)})"

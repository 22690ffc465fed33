"""An upload's life: received, previewed, confirmed and forgotten. A worker does the reading."""

import shutil
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.db.models import F, QuerySet
from django.utils import timezone

from approvals.models import User
from approvals.plumbing import pushes, task_queue
from approvals.plumbing.errors import Conflict
from approvals.plumbing.text import clean
from kitebase.desk.imports.files import MEGABYTE
from kitebase.desk.imports.models import Upload

READ = "imports.read_upload"
KEPT_FOR = timedelta(hours=24)


def receive(kind: str, files: Sequence["UploadedFile[bytes]"], *, by: User) -> Upload:
    """Not one transaction, which would hold up the desk. It is due only once it is whole."""
    names = [clean(file.name or "") for file in files]
    upload = Upload.objects.create(kind=kind, by=by, names=names)
    for number, file in enumerate(files):
        while content := file.read(MEGABYTE):
            upload.parts.create(file=number, content=content)
    _hand_to_a_worker(upload, Upload.objects.all())
    return upload


def preview_again(upload: Upload, choices: dict[str, object]) -> None:
    unstarted = Upload.objects.filter(state__in=[Upload.State.CHECKING, Upload.State.READY])
    changes = {"state": Upload.State.CHECKING, "choices": choices, "previews": F("previews") + 1}
    if not _hand_to_a_worker(upload, unstarted, **changes):
        raise Conflict("Its import has begun, so its options can't change.")


def confirm(upload: Upload, *, preview: int, by: User) -> None:
    """What is imported is what the admin saw previewed, and the import is theirs."""
    as_seen = Upload.objects.filter(state=Upload.State.READY, previews=preview)
    if not _hand_to_a_worker(upload, as_seen, state=Upload.State.IMPORTING, by=by):
        raise Conflict("It has changed since you saw the preview. This is how it stands now.")


def forget(uploads: QuerySet[Upload]) -> None:
    """A worker that is reading one of them stops. What it has imported stays."""
    uploads.delete()
    pushes.refresh_pages(pushes.Topic.UPLOADS)


def sweep() -> None:
    now = timezone.now()
    due = Upload.objects.filter(due_at__lte=now).order_by("due_at")
    task_queue.top_up(READ, list(due.values_list("pk", flat=True)))
    if (old := Upload.objects.filter(created_at__lt=now - KEPT_FOR)).exists():
        forget(old)
    # A worker that was killed leaves its copy of the files behind.
    for folder in list(workplace().glob("*")):
        if folder.name not in map(str, Upload.objects.values_list("lease", flat=True)):
            shutil.rmtree(folder, ignore_errors=True)


def workplace() -> Path:
    return settings.HOME / "uploads"


def _hand_to_a_worker(upload: Upload, among: QuerySet[Upload], **changes: object) -> bool:
    fresh = {"due_at": timezone.now(), "lease": None, "attempts": 0, "reading": "", "share_read": 0}
    if handed := among.filter(pk=upload.pk).update(**fresh, **changes):
        task_queue.enqueue(READ, upload.pk)
        pushes.refresh_pages(pushes.Topic.UPLOADS)
    return bool(handed)

"""Previews or imports an upload. One that is cut short starts again, which adds nothing twice."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from approvals.plumbing import pushes
from approvals.plumbing.leases import kept_alive, lease_end
from kitebase.desk.imports.articles import import_help
from kitebase.desk.imports.files import Source
from kitebase.desk.imports.forms import OptionsForm
from kitebase.desk.imports.ledger import Ledger
from kitebase.desk.imports.models import Upload
from kitebase.desk.imports.orders import import_orders
from kitebase.desk.imports.report import Report, seldom
from kitebase.desk.imports.tickets import import_tickets
from kitebase.desk.imports.uploads import workplace

IMPORTERS = {
    Upload.Kind.TICKETS: import_tickets,
    Upload.Kind.ARTICLES: import_help,
    Upload.Kind.ORDERS: import_orders,
}
MAX_ATTEMPTS = 3
MAX_REMARKS = 200
SHOW_EVERY = 1
GAVE_UP = "It could not be read to its end; the server's log may say why. It is safe to try again."


def read_upload(pk: int) -> None:
    lease = uuid.uuid4()
    due = Upload.objects.filter(pk=pk, due_at__lte=timezone.now())
    due.update(lease=lease, due_at=lease_end(), attempts=F("attempts") + 1)
    if upload := Upload.objects.filter(pk=pk, lease=lease).first():
        with suppress(_TakenAway):
            _Job(upload).run()


class _TakenAway(Exception):
    """The upload was discarded, or given other options."""


class _Job:
    def __init__(self, upload: Upload) -> None:
        self.upload = upload
        self.remarks: list[str] = []

    def run(self) -> None:
        upload = self.upload
        report = Report(self._remark, seldom(self._progress, seconds=SHOW_EVERY))
        if upload.attempts > MAX_ATTEMPTS:
            self._finish(Upload.State.FAILED, summary=GAVE_UP)
            return
        form = OptionsForm(upload.kind, upload.choices)
        form.full_clean()
        ledger = Ledger(None) if upload.state == Upload.State.CHECKING else self._ledger()
        with kept_alive(upload), self._files(form.cleaned_data["encoding"]) as sources:
            IMPORTERS[Upload.Kind(upload.kind)](sources, form.options(), report, ledger)
        summary = report.summary(upload.get_kind_display(), dry_run=ledger.dry_run)
        ledger.end(summary)
        self._finish(
            Upload.State.READY if ledger.dry_run else Upload.State.DONE,
            summary=summary,
            account=report.account(),
            headings=report.headings,
            statuses=report.statuses,
            examples=report.examples if ledger.dry_run else [],
            remarks=self.remarks,
            refusals=report.refusals,
            has_changes=report.has_changes,
        )

    @transaction.atomic
    def _ledger(self) -> Ledger:
        """One that starts again is still one import."""
        if self.upload.record:
            return Ledger(self.upload.record)
        ledger = Ledger.begin(self.upload.kind, by=self.upload.by)
        self._update(record=ledger.record)
        return ledger

    @contextmanager
    def _files(self, encoding: str) -> Iterator[list[Source]]:
        folder = workplace() / str(self.upload.lease)
        folder.mkdir(parents=True)
        try:
            for part in self.upload.parts.iterator(chunk_size=1):
                with (folder / str(part.file)).open("ab") as file:
                    file.write(part.content)
            names = enumerate(self.upload.names)
            yield [Source(folder / str(n), name, encoding, uploaded=True) for n, name in names]
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def _remark(self, remark: str) -> None:
        if len(self.remarks) < MAX_REMARKS:
            self.remarks.append(remark)

    def _progress(self, name: str, share: float) -> None:
        self._update(reading=name, share_read=share)

    def _finish(self, state: Upload.State, **results: object) -> None:
        self._update(state=state, due_at=None, lease=None, **results)
        if state != Upload.State.READY:
            self.upload.parts.all().delete()

    def _update(self, **changes: object) -> None:
        if not Upload.objects.filter(pk=self.upload.pk, lease=self.upload.lease).update(**changes):
            raise _TakenAway
        pushes.refresh_pages(pushes.Topic.UPLOADS)

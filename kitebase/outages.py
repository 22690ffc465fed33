"""Every outage as it stands. The banner, `/readyz`, the set-up page and notifications read this.

The database can't hold its own outage, or the disk's, so each process keeps those for itself.
"""

import errno
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection
from django.template.defaultfilters import filesizeformat
from django.utils import timezone

from agent.models import OFFLINE
from agent.responses import CLAUDE
from approvals.gate.outages import MAX_WORDS, failing
from approvals.models import ServiceState
from approvals.models.services import Service
from approvals.plumbing import pushes
from approvals.plumbing.text import as_a_sentence
from kitebase.desk.mail import mailbox, smtp
from kitebase.desk.mail.mailbox import MAILBOX
from kitebase.desk.mail.smtp import MAIL_SERVER

DATABASE = Service("database", "The database", "Nothing can be saved until it is back.")
DISK = Service("disk", "The disk", "Nothing can be saved until there is room.")
SERVICES = (DISK, DATABASE, CLAUDE, MAILBOX, MAIL_SERVER)
LEAST_ROOM = 8 * 2**20
FORGOTTEN_AFTER = timedelta(seconds=45)
"""It is longer than any statement is waited for."""


@dataclass(frozen=True)
class Outage:
    service: Service
    since: datetime
    words: str


_met: dict[Service, tuple[Outage, datetime]] = {}
"""What this process has met, and when it last did."""


def current() -> list[Outage]:
    """The gravest first. This works while the database doesn't."""
    named = {service.name: service for service in SERVICES}
    try:
        states = [state for state in failing(*SERVICES) if _is_set_up(named[state.name])]
    except (InterfaceError, OperationalError) as error:
        states = []
        note(error)
    else:
        # SQLite answers a read even while it can take no write.
        if connection.vendor != "sqlite":
            _met.pop(DATABASE, None)
    stored = [Outage(named[s.name], s.failing_since, s.words) for s in states if s.failing_since]
    return sorted([*local(), *stored], key=lambda outage: SERVICES.index(outage.service))


def local() -> list[Outage]:
    """Those of the disk and the database."""
    if (room := shutil.disk_usage(settings.HOME).free) < LEAST_ROOM:
        _meet(DISK, f"The data folder's disk is full: it has {filesizeformat(room)} left.")
    recent = timezone.now() - FORGOTTEN_AFTER
    return [outage for outage, at in list(_met.values()) if at > recent]


def note(error: BaseException) -> Service | None:
    """The disk or the database, if one of them is behind an error."""
    causes = list(_causes(error))
    if full := next(filter(_is_the_disks, causes), None):
        return _meet(DISK, str(full))
    for cause in causes:
        if isinstance(cause, InterfaceError | OperationalError):
            return _meet(DATABASE, str(cause))
    return None


def sweep() -> None:
    """A write that succeeds ends what this process has met."""
    if _met and shutil.disk_usage(settings.HOME).free >= LEAST_ROOM:
        ServiceState.objects.update_or_create(
            name=DATABASE.name, defaults={"retry_at": timezone.now()}
        )
        _met.clear()
        pushes.refresh_pages(pushes.Topic.OUTAGES)


def _is_set_up(service: Service) -> bool:
    if service == MAILBOX:
        return mailbox.in_use() is not None
    if service == MAIL_SERVER:
        return smtp.is_set_up()
    return service != CLAUDE or settings.AGENT_MODEL != OFFLINE


def _meet(service: Service, words: str) -> Service:
    now = since = timezone.now()
    if (before := _met.get(service)) and now - before[1] < FORGOTTEN_AFTER:
        since = before[0].since
    first_line = words.partition("\n")[0][:MAX_WORDS]
    _met[service] = Outage(service, since, as_a_sentence(first_line)), now
    return service


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    if error:
        yield error
        for cause in getattr(error, "exceptions", [error.__cause__ or error.__context__]):
            yield from _causes(cause)


def _is_the_disks(error: BaseException) -> bool:
    """As the system, SQLite and PostgreSQL each say it."""
    return (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR"))
        or getattr(error, "sqlstate", None) == "53100"
    )

"""Posts, changes and ends notices, and says which of them every page must show."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from approvals import audit
from approvals.audit import AuditAction
from approvals.models import User
from approvals.plumbing import pushes
from approvals.plumbing.errors import Conflict, Invalid, NoAuthority
from approvals.plumbing.text import accept
from kitebase.desk.models import Notice
from kitebase.desk.notices import links, news

MAX_TEXT = 1_000
MOST_STANDING = 5
MOST_HOURS = 30 * 24


@transaction.atomic
def post(text: str, hours: float, *, by: User) -> Notice:
    require_manager(by)
    text, ends_at = _accepted(text), _in(hours)
    if twin := Notice.objects.standing().filter(text=text).first():
        raise Conflict(f"{twin} says just that already. You can change or extend it on its page.")
    _require_room()
    notice = Notice.objects.create(text=text, ends_at=ends_at, by=by)
    _record(AuditAction.NOTICE_POSTED, notice, by)
    return notice


@transaction.atomic
def change(notice: Notice, text: str, hours: float | None = None, *, by: User) -> Notice:
    """`hours` count from now. They put a notice that has ended back up."""
    require_manager(by)
    notice, text = locked(notice), _accepted(text)
    if not notice.stands:
        if notice.all_clears.exists():
            raise Conflict("Its all-clear has been sent. Post a new notice instead.")
        if hours is None:
            raise Conflict("This notice has ended. To put it back up, say for how many hours.")
        _require_room()
    elif text == notice.text and hours is None:
        return notice
    if text != notice.text or not notice.stands:
        notice.text, notice.worded_at = text, timezone.now()
    if hours is not None:
        notice.ends_at, notice.end_is_recorded, notice.ended_by = _in(hours), False, None
    notice.save()
    _record(AuditAction.NOTICE_CHANGED, notice, by)
    return notice


@transaction.atomic
def end(notice: Notice, *, by: User) -> None:
    require_manager(by)
    notice = locked(notice)
    if notice.stands:
        notice.ends_at, notice.end_is_recorded, notice.ended_by = timezone.now(), True, by
        notice.save()
        _record(AuditAction.NOTICE_ENDED, notice, by)


def sweep() -> None:
    """Tells the log, the pages and the waiting drafts of a notice that has lapsed."""
    lapsed = Notice.objects.filter(end_is_recorded=False, ends_at__lte=timezone.now())
    for notice in lapsed:
        with transaction.atomic():
            if lapsed.filter(pk=notice.pk).update(end_is_recorded=True):
                _record(AuditAction.NOTICE_ENDED, notice, None)


def on_show(now: datetime) -> QuerySet[Notice]:
    """Those that stand, and those whose customers are `owed` an all-clear."""
    owed = links.owed().order_by().values("notice")
    how_many = owed.filter(notice=OuterRef("pk")).annotate(count=Count("pk")).values("count")
    shown = Notice.objects.filter(Q(ends_at__gt=now) | Q(pk__in=owed))
    return shown.annotate(owed=Subquery(how_many))


def awaiting_all_clear() -> QuerySet[Notice]:
    now = timezone.now()
    return on_show(now).filter(ends_at__lte=now)


def locked(notice: Notice) -> Notice:
    return Notice.objects.select_for_update(no_key=True).get(pk=notice.pk)


def require_manager(user: User) -> None:
    if not user.is_manager:
        raise NoAuthority("Only a manager can post, change or end a notice, or send its all-clear.")


def _accepted(text: str) -> str:
    return accept(text, name="notice", limit=MAX_TEXT)


def _in(hours: float) -> datetime:
    if not 0 < hours <= MOST_HOURS:
        raise Invalid(f"A notice stands for more than 0 hours, and {MOST_HOURS} at most.")
    return timezone.now() + timedelta(hours=hours)


def _require_room() -> None:
    if Notice.objects.standing().count() >= MOST_STANDING:
        raise Conflict(f"{MOST_STANDING} notices stand already, which is the limit. End one first.")


def _record(action: AuditAction, notice: Notice, by: User | None) -> None:
    audit.record(action, None, by=by, detail=f"notice {notice.pk}")
    news.weigh_drafts_again(notice)
    pushes.refresh_pages(pushes.Topic.NOTICES)

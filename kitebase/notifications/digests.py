"""Sends each recipient what they have not been told, as one message, and then keeps quiet."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from approvals.gate.locks import lock_rows
from approvals.models import User
from approvals.plumbing import task_queue
from approvals.policy.terms import Role
from kitebase import outages
from kitebase.desk.mail import smtp
from kitebase.notifications import team_mail
from kitebase.notifications.channels import Channel, channels
from kitebase.notifications.models import Recipient, Told
from kitebase.notifications.news import News, Topic, news_for, of_outages, urgent_for

logger = logging.getLogger(__name__)

TELL = "notifications.tell"
LOOK_EVERY = timedelta(seconds=15)
QUIET = timedelta(minutes=5)
REMEMBERED = timedelta(days=30)
MAX_LINES = 10
MOST_ALARMS, ALARMS_WITHIN = 3, timedelta(minutes=15)
"""Urgent news breaks the quiet, until a recipient has had this many messages with some."""
RAISED = ":raised"

_told_directly: set[tuple[Channel, str]] = set()


def sweep() -> None:
    if not (settings.NOTIFY_URLS or mails_teammates()):
        return
    _enrol()
    now = timezone.now()
    for pk in current().filter(due_at__lte=now).values_list("pk", flat=True):
        if Recipient.objects.filter(pk=pk, due_at__lte=now).update(due_at=now + LOOK_EVERY):
            task_queue.enqueue(TELL, pk)


def mails_teammates() -> bool:
    """Only with a link that works away from the server."""
    return bool(settings.PUBLIC_URL and smtp.is_set_up())


def current() -> QuerySet[Recipient]:
    return Recipient.objects.filter(
        Q(user__in=_teammates()) | Q(channel__in=channels()), muted=False
    )


def is_muted(user: User) -> bool:
    return Recipient.objects.filter(user=user, muted=True).exists()


def set_muted(user: User, muted: bool) -> None:
    Recipient.objects.update_or_create(user=user, defaults={"muted": muted})


def tell(pk: int) -> None:
    """It is recorded once it is sent. If a worker dies between, it goes again after the quiet."""
    recipient = current().filter(pk=pk).select_related("user").first()
    if recipient is None:
        return
    is_quiet = recipient.quiet_until > timezone.now()
    if not (fresh := _claim_urgent(recipient) if is_quiet else _claim(recipient)):
        return
    try:
        _sender(recipient)(*_digest(fresh, recipient.user))
    except team_mail.NotSent as error:
        problem = str(error)
        if problem != recipient.problem:
            logger.warning("A notification was not sent, and will be tried again. %s", problem)
    else:
        problem = ""
        told = [Told(recipient=recipient, news=news.key) for news in fresh]
        Told.objects.bulk_create(told, ignore_conflicts=True)
    Recipient.objects.filter(pk=pk).update(problem=problem)


def tell_without_the_database() -> None:
    """Each process tells the channels itself of an outage in which nothing can be recorded."""
    for channel in channels().values():
        fresh = [n for n in of_outages(outages.local()) if (channel, n.key) not in _told_directly]
        if fresh:
            with suppress(team_mail.NotSent):
                channel.send(*_digest(fresh, None))
                _told_directly.update((channel, news.key) for news in fresh)


def _teammates() -> QuerySet[User]:
    people = User.objects.filter(is_active=True).exclude(email="").exclude(role=Role.AUDITOR)
    return people if mails_teammates() else people.none()


def _enrol() -> None:
    known = Recipient.objects.all()
    people = _teammates().exclude(pk__in=known.exclude(user=None).values("user"))
    digests = channels().keys() - set(known.values_list("channel", flat=True))
    new = [Recipient(user=user) for user in people] + [Recipient(channel=each) for each in digests]
    Recipient.objects.bulk_create(new, ignore_conflicts=True)


def _claim(recipient: Recipient) -> list[News]:
    standing = news_for(recipient.user)
    told = set(recipient.told.values_list("news", flat=True)) if standing else set()
    if not (fresh := [news for news in standing if news.key not in told]):
        return []
    now = timezone.now()
    as_read = Q(pk=recipient.pk, quiet_until=recipient.quiet_until, quiet_until__lte=now)
    with transaction.atomic():
        if not Recipient.objects.filter(as_read).update(quiet_until=now + QUIET):
            return []
        old = recipient.told.filter(at__lt=now - REMEMBERED)
        old.exclude(news__in=[news.key for news in standing]).delete()
        _raise_alarm(recipient, [news for news in fresh if news.topic is Topic.URGENT])
    return fresh


def _claim_urgent(recipient: Recipient) -> list[News]:
    """Each gets one try during the quiet, which it leaves to run its course."""
    if not _not_yet_raised(recipient, urgent := urgent_for(recipient.user)):
        return []
    with transaction.atomic():
        lock_rows(Recipient.objects.filter(pk=recipient.pk))
        lately = recipient.told.filter(at__gt=timezone.now() - ALARMS_WITHIN, news__endswith=RAISED)
        if lately.values("at").distinct().count() >= MOST_ALARMS:
            return []
        _raise_alarm(recipient, fresh := _not_yet_raised(recipient, urgent))
    return fresh


def _not_yet_raised(recipient: Recipient, urgent: Sequence[News]) -> list[News]:
    marks = {news.key + RAISED: news for news in urgent}
    raised = set(recipient.told.filter(news__in=marks).values_list("news", flat=True))
    return [news for mark, news in marks.items() if mark not in raised]


def _raise_alarm(recipient: Recipient, urgent: Sequence[News]) -> None:
    """Before the message goes, so that no other worker breaks the quiet with it meanwhile."""
    now = timezone.now()
    marks = (Told(recipient=recipient, news=news.key + RAISED, at=now) for news in urgent)
    Told.objects.bulk_create(marks, ignore_conflicts=True)


def _sender(recipient: Recipient) -> Callable[[str, str], None]:
    if recipient.user:
        return partial(team_mail.send, recipient.user.email)
    return channels()[recipient.channel].send


def _digest(fresh: Sequence[News], user: User | None) -> tuple[str, str]:
    """A title and a text, with one line for each card or wait: the most pressing thing about it."""
    first: dict[str, News] = {}
    for news in fresh:
        first.setdefault(news.about, news)
    items = list(first.values())
    lines = [
        "\n".join(filter(None, [f"{news.sentence}.", news.detail, team_mail.link_to(news.path)]))
        for news in items[:MAX_LINES]
    ]
    if rest := len(items[MAX_LINES:]):
        everything = items[MAX_LINES].list_for(user)
        lines.append(f"And {rest:,} more.\n{team_mail.link_to(everything)}")
    if user:
        lines.append(f"To stop these mails: {team_mail.link_to(reverse('account'))}")
    title = items[0].sentence if len(items) == 1 else f"{len(items):,} things need attention"
    return f"Kitebase: {title}", "\n\n".join(lines)

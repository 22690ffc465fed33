"""What there is to tell now, worked out from the desk's rows. It holds no one's words."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum

from django.conf import settings
from django.urls import reverse
from django.utils import timezone

from approvals.gate import review_queue, stop_switch
from approvals.models import Proposal, User
from approvals.models.proposals import Status
from approvals.policy.terms import Role
from kitebase.desk.mail import mailbox

LAST_CALL = timedelta(hours=1)
MAILBOX_GRACE = timedelta(minutes=5)


class Topic(Enum):
    """The most pressing first."""

    MAILBOX = "has stopped: no new mail is coming in"
    UNKNOWN = "may or may not have happened; someone must find out"
    FAILED = "did not go through"
    EXPIRING = "is about to expire"
    MANAGER = "needs a manager"
    WAITING = "is waiting for a decision"


@dataclass(frozen=True)
class News:
    topic: Topic
    about: str
    """Which card or outage it is."""
    name: str
    path: str

    @property
    def key(self) -> str:
        return f"{self.about}:{self.topic.name.lower()}"

    @property
    def sentence(self) -> str:
        return f"{self.name} {self.topic.value}"


def news_for(user: User | None) -> list[News]:
    """A teammate hears of their own queue, and a channel of everyone's."""
    now = timezone.now()
    cards = review_queue.waiting_for(user) if user else review_queue.waiting()
    unstopped = set(cards.filter(stop_switch.not_held()).values_list("pk", flat=True))
    news = [
        News(
            topic,
            f"card:{card.pk}",
            f"{card.tool} on {card.mandate.subject}",
            card.get_absolute_url(),
        )
        for card in cards
        for topic in _topics(card, now, can_expire=card.pk in unstopped)
    ]
    if user is None or user.is_admin:
        news += _outage(now)
    return sorted(news, key=lambda each: list(Topic).index(each.topic))


def _topics(card: Proposal, now: datetime, *, can_expire: bool) -> Iterator[Topic]:
    if card.status != Status.PENDING:
        yield Topic.UNKNOWN if card.status == Status.UNKNOWN else Topic.FAILED
        return
    assert card.expires_at
    if can_expire and card.expires_at - now <= min(
        LAST_CALL, (card.expires_at - card.created_at) / 4
    ):
        yield Topic.EXPIRING
    if card.escalated or card.approvers != Role.REVIEWER:
        yield Topic.MANAGER
    elif now - card.created_at >= timedelta(minutes=settings.NOTIFY_AFTER_MINUTES):
        yield Topic.WAITING


def _outage(now: datetime) -> Iterator[News]:
    """An outage is known by the last poll that worked. One that never has is told at once."""
    box = mailbox.current()
    if box and box.is_failing and not (box.succeeded_at and now - box.succeeded_at < MAILBOX_GRACE):
        since = box.succeeded_at.timestamp() if box.succeeded_at else 0
        yield News(Topic.MAILBOX, f"mailbox:{box.pk}:{since:.0f}", "The mailbox", reverse("mail"))

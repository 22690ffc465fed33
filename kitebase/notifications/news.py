"""What there is to tell now, worked out from the desk's rows. It holds no customer's words."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum

from django.conf import settings
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from agent import runs
from approvals.gate import review_queue, stop_switch
from approvals.models import Proposal, User
from approvals.models.proposals import Status
from approvals.policy.terms import Role
from kitebase import outages
from kitebase.desk.folders import Folder
from kitebase.desk.models import Notice, Ticket
from kitebase.desk.notices import board
from kitebase.notifications import calls
from kitebase.outages import Outage

LAST_CALL = timedelta(hours=1)
OUTAGE_GRACE = timedelta(minutes=5)


class Topic(Enum):
    """The most pressing first."""

    URGENT = "is urgent, and needs a reply"
    OUTAGE = "is failing"
    UNKNOWN = "may or may not have happened; someone must find out"
    FAILED = "did not go through"
    RUN_FAILED = "has failed"
    MISSED = "has missed its target for a reply"
    ALL_CLEAR = "has lapsed, and its customers are waiting for an all-clear"
    MENTION = "mentions you"
    EXPIRING = "is about to expire"
    MANAGER = "needs a manager"
    WAITING = "is waiting for a decision"


@dataclass(frozen=True)
class News:
    topic: Topic
    about: str
    """Which card, run, wait, mention or outage it is."""
    name: str
    path: str
    detail: str = ""

    @property
    def key(self) -> str:
        return f"{self.about}:{self.topic.name.lower()}"

    @property
    def sentence(self) -> str:
        return f"{self.name} {self.topic.value}"

    def list_for(self, user: User | None) -> str:
        """The path of the page that has more like it."""
        if self.topic in (Topic.URGENT, Topic.MISSED):
            return reverse("tickets", query={"view": Folder.NEEDS_REPLY})
        if self.topic is Topic.MENTION:
            return reverse("tickets", query={"view": Folder.MENTIONS})
        return reverse("review", query=None if user else {"show": "all"})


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
    news += _failed_runs(user)
    news += alerts_for(user)
    news += (_of_a_wait(Topic.MISSED, ticket) for ticket in calls.missed(user))
    if user is None or user.is_manager:
        news += map(_of_a_notice, board.awaiting_all_clear().filter(ended_by=None))
    if user is None or user.is_admin:
        news += of_outages(outages.current())
    return sorted(news, key=lambda each: list(Topic).index(each.topic))


def urgent_for(user: User | None) -> list[News]:
    return [_of_a_wait(Topic.URGENT, ticket) for ticket in calls.urgent(user)]


def alerts_for(user: User | None) -> list[News]:
    """What a browser tells of too."""
    news = urgent_for(user)
    for mention in calls.mentioned(user=user) if user else ():
        ticket = mention.note.ticket
        name = f"{mention.note.author}'s note on {ticket}"
        news.append(News(Topic.MENTION, f"mention:{mention.pk}", name, ticket.get_absolute_url()))
    return news


def _of_a_wait(topic: Topic, ticket: Ticket) -> News:
    about = f"wait:{ticket.pk}:{ticket.waiting_since:%Y%m%d%H%M%S}"
    return News(topic, about, ticket.key, ticket.get_absolute_url())


def _of_a_notice(notice: Notice) -> News:
    about = f"notice:{notice.pk}:{notice.ends_at:%Y%m%d%H%M%S}"
    return News(Topic.ALL_CLEAR, about, str(notice), reverse("all_clear", args=[notice.pk]))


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


def _failed_runs(user: User | None) -> Iterator[News]:
    failed = runs.failed().select_related("mandate").defer("system", "tools")
    if user and not user.is_admin:
        failed = failed.filter(Q(mandate__holder=user) | Q(mandate__holder=None))
    for run in failed:
        about = f"run:{run.pk}:{run.failing_since:%Y%m%d%H%M%S}"
        yield News(
            Topic.RUN_FAILED, about, f"{run} on {run.mandate.subject}", run.get_absolute_url()
        )


def of_outages(standing: Iterable[Outage]) -> Iterator[News]:
    for outage in standing:
        if timezone.now() - outage.since >= OUTAGE_GRACE:
            service = outage.service
            about = f"{service.name}:{outage.since:%Y%m%d%H%M%S}"
            detail = f"{outage.words}\n{service.meanwhile}"
            yield News(Topic.OUTAGE, about, service.label, reverse("setup"), detail)

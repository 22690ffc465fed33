"""What every page shows around its own content."""

from functools import cache, partial
from typing import Any

from django.conf import settings
from django.db.models import Count, Max, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from agent import runs
from agent.models import OFFLINE
from approvals.gate import review_queue, spot_checks, stop_switch
from approvals.models import Stop, User
from approvals.plumbing.statements import compiled, count_of, totals
from approvals.tools import registered
from kitebase import outages
from kitebase.desk import folders
from kitebase.desk.mail import smtp
from kitebase.desk.mail import views as mail
from kitebase.desk.notices import board
from kitebase.notifications import news


def site(request: HttpRequest) -> dict[str, object]:
    user = getattr(request, "user", None)
    return {
        "offline": settings.AGENT_MODEL == OFFLINE,
        "mail_is_saved": cache(lambda: not smtp.is_set_up()),
        "stops": cache(_stops),
        "tool_names": cache(lambda: sorted(registered())),
        "notices_on_show": cache(lambda: _notices(timezone.now())),
        "outages": cache(outages.current),
        "is_demo": settings.DEMO,
        "folders": cache(partial(folders.counts, user)) if isinstance(user, User) else {},
        "alerts": partial(news.alerts_for, user) if isinstance(user, User) else [],
        "counters": cache(partial(_counters, user)) if isinstance(user, User) else {},
    }


def _counters(user: User) -> dict[str, int | None]:
    return _counted(user=user, role=user.role)[0]


@compiled
def _counted(*, user: User, role: str) -> QuerySet[Any, dict[str, int | None]]:
    """Whose cards are theirs depends on their `role`."""
    return totals(
        review_queue.waiting_for(user),
        my_cards=Count("mandate__subject", distinct=True),
        newest_card=Max("pk"),
        limited_runs=count_of(runs.at_a_limit()),
        failed_runs=count_of(runs.failed()),
        checks_due=count_of(spot_checks.due()),
        mail_troubles=mail.troubles(),
    )


@compiled
def _stops() -> QuerySet[Stop]:
    return stop_switch.in_force().select_related("by").order_by("tool")


_notices = compiled(board.on_show)

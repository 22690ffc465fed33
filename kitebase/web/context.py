"""What every page shows around its own content."""

from functools import cache, partial

from django.conf import settings
from django.db.models import Count, Max
from django.http import HttpRequest

from agent import runs
from agent.models import OFFLINE
from approvals.gate import review_queue, spot_checks, stop_switch
from approvals.models import User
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
        "stops": stop_switch.in_force().select_related("by").order_by("tool"),
        "tool_names": cache(lambda: sorted(registered())),
        "limited_runs": cache(runs.at_a_limit().count),
        "failed_runs": cache(runs.failed().count),
        "notices_on_show": cache(board.on_show),
        "outages": cache(outages.current),
        "mail_troubles": cache(mail.troubles),
        "checks_due": cache(spot_checks.due().count),
        "is_demo": settings.DEMO,
        "folders": cache(partial(folders.counts, user)) if isinstance(user, User) else {},
        "alerts": partial(news.alerts_for, user) if isinstance(user, User) else [],
        "my_cards": cache(partial(_cards_of, user)) if isinstance(user, User) else {},
    }


def _cards_of(user: User) -> dict[str, int | None]:
    return review_queue.waiting_for(user).aggregate(
        count=Count("mandate__subject", distinct=True), newest=Max("pk")
    )

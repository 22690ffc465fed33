"""What every page shows around its own content."""

from functools import cache

from django.conf import settings
from django.http import HttpRequest

from agent.models import OFFLINE
from approvals import queue
from approvals.models import User


def site(request: HttpRequest) -> dict[str, object]:
    user = getattr(request, "user", None)
    return {
        "offline": settings.AGENT_MODEL == OFFLINE,
        "mail_is_saved": bool(settings.MAIL_FOLDER),
        "my_cards": cache(queue.waiting_for(user).count) if isinstance(user, User) else 0,
    }

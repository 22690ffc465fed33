"""Whether each part that a run needs is there."""

import redis
from django.conf import settings
from django.db import DatabaseError

from kitebase.setup.health import Part, State, health


def readiness() -> dict[str, bool]:
    try:
        sweep = next(each for each in health() if each.part is Part.SWEEP)
    except DatabaseError:
        sweep = None
    return {
        "database": sweep is not None,
        "queue": settings.EMBEDDED or _redis_answers(),
        "workers": sweep is not None and sweep.state is not State.FAILING,
    }


def _redis_answers() -> bool:
    try:
        with redis.Redis.from_url(
            settings.REDIS_URL, socket_connect_timeout=2, socket_timeout=2
        ) as client:
            return bool(client.ping())
    except redis.RedisError:
        return False

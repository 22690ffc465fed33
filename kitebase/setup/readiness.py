"""Whether each part that a run needs is there."""

import redis
from django.conf import settings
from django.db import DatabaseError

from kitebase import outages
from kitebase.setup import probes

VITAL = ("disk", "database", "queue", "workers")
"""The desk is ready without the others, since its work waits for them."""


def readiness() -> dict[str, bool]:
    failing = {outage.service for outage in outages.current()}
    parts = {service.name: service not in failing for service in outages.SERVICES}
    return parts | {
        "queue": queue_answers(),
        "workers": outages.DATABASE not in failing and _workers_sweep(),
    }


def queue_answers() -> bool:
    return settings.EMBEDDED or _redis_answers()


def _workers_sweep() -> bool:
    try:
        return probes.is_sweeping()
    except DatabaseError:
        return False


def _redis_answers() -> bool:
    try:
        with redis.Redis.from_url(
            settings.REDIS_URL, socket_connect_timeout=2, socket_timeout=2
        ) as client:
            return bool(client.ping())
    except redis.RedisError:
        return False

"""When a customer's answer is due."""

from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone

from kitebase.desk.models import Practice

NEAR = 0.75
"""The share of the target after which a wait stands out."""


@dataclass(frozen=True)
class Due:
    at: datetime
    is_near: bool
    is_missed: bool


def due(practice: Practice, waiting_since: datetime | None) -> Due | None:
    if not (waiting_since and practice.target):
        return None
    used = (timezone.now() - waiting_since) / practice.target
    return Due(waiting_since + practice.target, is_near=NEAR <= used <= 1, is_missed=used > 1)

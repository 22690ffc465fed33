"""Holds a rehearsal to its cap. Each call of the model first stakes the most that it can cost.

The stake is given back as the call's real cost is charged. That of a worker which dies stays,
since its call may have been paid for.
"""

import json
from enum import Enum, auto
from typing import Any

from django.db.models import Count, F, Q, Sum

from agent.models import OFFLINE, Run
from agent.prices import cost_in_micros
from agent.responses import Usage
from approvals.gate.locks import lock_rows
from approvals.models import Exhibit, Stage
from approvals.models.active_policy import current_policy
from approvals.plumbing.leases import shows_life

BYTES_IN_A_TOKEN = 2
"""Prose has about twice as many, and logs and tables about that."""


class Room(Enum):
    TAKEN = auto()
    LATER = auto()
    """The stakes of calls that are under way fill it."""

    NONE = auto()


def most_for(run: Run, request: dict[str, Any]) -> int:
    """In millionths of a dollar, were none of it cached and its answer as long as it may be."""
    if request["model"] == OFFLINE:
        return 0
    files = Exhibit.objects.filter(proposal__mandate=run.pk, refused=False)
    size, tokens = files.aggregate(
        bytes=Sum("size", default=0), all_tokens=Sum("tokens", default=0)
    ).values()
    words = max(len(json.dumps(request, ensure_ascii=False).encode()) - size * 4 // 3, 0)
    worst = Usage(
        input_tokens=0,
        cache_creation_input_tokens=words // BYTES_IN_A_TOKEN + tokens,
        output_tokens=request["max_tokens"],
    )
    return cost_in_micros(request["model"], worst, current_policy())


def place(run: Run, micros: int) -> Room:
    """The caller holds the run's mandate."""
    stage = Stage.objects.filter(pk=run.mandate.stage_id or 0)
    lock_rows(stage)
    others = shows_life() & Q(staked_micros__gt=0) & ~Q(pk=run.pk)
    used, under_way = (
        Run.objects.filter(mandate__stage=run.mandate.stage_id)
        .aggregate(
            used=Sum(F("mandate__cost_micros") + F("staked_micros")),
            under_way=Count("pk", filter=others),
        )
        .values()
    )
    if used + micros > stage.get().cap_micros:
        return Room.LATER if under_way else Room.NONE
    Run.objects.filter(pk=run.pk).update(staked_micros=F("staked_micros") + micros)
    return Room.TAKEN


def give_back(run: Run, micros: int) -> None:
    """In the transaction that charges the call."""
    if micros:
        Run.objects.filter(pk=run.pk).update(staked_micros=F("staked_micros") - micros)

"""Works one rehearsal in this process, so that a command needs no worker. Any may help it."""

import time
from collections.abc import Callable, Iterator
from threading import Thread

from django.db import connection
from django.utils import timezone

from agent.models import Run
from approvals.gate import execution
from approvals.models import Proposal
from approvals.models.proposals import Status
from kitebase.desk.models import Rehearsal
from kitebase.desk.rehearsals import progress

AT_ONCE = 4
PAUSE = 0.25


def work_through(rehearsal: Rehearsal) -> Iterator[float]:
    """Until it ends. Gives the share of its tickets that are done, as it goes."""
    # It loads the SDK, which only a process that works runs needs.
    from agent import loop

    threads: dict[tuple[Callable[[int], None], int], Thread] = {}
    while True:
        progress.advance(rehearsal)
        if rehearsal.ending:
            return
        yield rehearsal.takes.exclude(outcome="").count() / rehearsal.takes.count()
        threads = {job: thread for job, thread in threads.items() if thread.is_alive()}
        due = {"mandate__stage": rehearsal.pk, "due_at__lte": timezone.now()}
        reads = Proposal.objects.filter(status=Status.APPROVED, **due).values_list("pk", flat=True)
        runs = Run.objects.filter(**due).order_by("pk").values_list("pk", flat=True)
        jobs = [*((execution.attempt, pk) for pk in reads), *((loop.advance, pk) for pk in runs)]
        for job in [each for each in jobs if each not in threads][: AT_ONCE - len(threads)]:
            # A daemon, so that an interruption need not wait for the model.
            threads[job] = Thread(target=_do, args=job, daemon=True)
            threads[job].start()
        time.sleep(PAUSE)


def _do(step: Callable[[int], None], pk: int) -> None:
    try:
        step(pk)
    finally:
        connection.close()

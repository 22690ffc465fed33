"""The set-up page's Celery tasks, one for each queue."""

from celery import shared_task

from kitebase.setup import probes
from kitebase.setup.trials import TRIALS


@shared_task(name=probes.ON_RUNS)
def test_on_runs(probe_id: int) -> None:
    probes.answer(probe_id, TRIALS)


@shared_task(name=probes.ON_EFFECTS)
def test_on_effects(probe_id: int) -> None:
    probes.answer(probe_id, TRIALS)

"""Asks for a test and records its answer. Workers do the tests, as they do the real work."""

from collections.abc import Callable, Mapping
from datetime import datetime, timedelta

from django.utils import timezone

from approvals.models import User
from approvals.plumbing import pushes, task_queue
from kitebase.setup.models import Probe

ON_RUNS = "setup.test_on_runs"
ON_EFFECTS = "setup.test_on_effects"
TASKS = {
    Probe.Part.MODEL: ON_RUNS,
    Probe.Part.NOTIFICATIONS: ON_RUNS,
    Probe.Part.RUNS: ON_RUNS,
    Probe.Part.MAILBOX: ON_EFFECTS,
    Probe.Part.SENDING: ON_EFFECTS,
    Probe.Part.EFFECTS: ON_EFFECTS,
}
QUEUES = {Probe.Part.MAILBOX: task_queue.Queue.POLLS}
BEAT = timedelta(seconds=30)


class Failed(Exception):
    """The message says what to put right."""


def ask(part: Probe.Part, *, by: User) -> None:
    """A second click on a test that is under way does nothing."""
    probe, _ = Probe.objects.get_or_create(part=part)
    if probe.is_open and not probe.is_overdue:
        return
    Probe(pk=probe.pk, part=part, address=by.email, asked_at=timezone.now()).save()
    if part in TASKS:
        task_queue.enqueue(TASKS[part], probe.pk, QUEUES.get(part))


def answer(pk: int, trials: Mapping[Probe.Part, Callable[[Probe], str]]) -> None:
    now = timezone.now()
    if not Probe.objects.filter(pk=pk, taken_at=None).update(taken_at=now):
        return
    probe = Probe.objects.get(pk=pk)
    try:
        passed, words = True, trials[Probe.Part(probe.part)](probe)
    except Failed as failure:
        passed, words = False, str(failure)
    mine = Probe.objects.filter(pk=pk, taken_at=now)
    mine.update(answered_at=timezone.now(), passed=passed, answer=words)
    pushes.refresh_pages(pushes.Topic.SETUP)


def last_swept() -> datetime | None:
    return Probe.objects.filter(part=Probe.Part.SWEEP).values_list("answered_at", flat=True).first()


def is_sweeping() -> bool:
    swept = last_swept()
    return swept is not None and swept > timezone.now() - 3 * BEAT


def sweep() -> None:
    """Its time shows that a worker is sweeping the cards and the runs."""
    probe, _ = Probe.objects.get_or_create(part=Probe.Part.SWEEP)
    now = timezone.now()
    if probe.answered_at is None or now - probe.answered_at > BEAT:
        Probe.objects.filter(pk=probe.pk).update(answered_at=now, passed=True)
        if probe.is_open:
            pushes.refresh_pages(pushes.Topic.SETUP)

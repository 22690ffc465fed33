import pytest
from django.utils import timezone

from kitebase.desk import work
from kitebase.process import workers


@pytest.fixture
def clock(time_machine):
    """Time stands still until a test shifts it."""
    time_machine.move_to(timezone.now(), tick=False)
    return time_machine


@pytest.fixture
def start(claude, ticket, sam, clock):
    """Has sam start a run on KITE-142, in which the model plays these steps."""

    def start(*steps, request="Please look into this.", **options):
        claude.script(*steps)
        return work.ask_agent(ticket, request, by=sam, **options)

    return start


@pytest.fixture
def play(start, queue):
    """Starts a run, and works it until it ends or must wait."""

    def play(*steps, **options):
        run = start(*steps, **options)
        queue.work()
        run.refresh_from_db()
        return run

    return play


@pytest.fixture
def carry_on(clock, queue):
    """Lets time pass, sweeps and works the queue, then brings the run up to date."""

    def carry_on(run, *, after=0):
        clock.shift(after)
        workers.sweep()
        queue.work()
        run.refresh_from_db()

    return carry_on

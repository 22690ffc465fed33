"""Runs a second through one real worker process, with a model that takes two seconds a turn."""

from time import sleep

from tests.benchmarks import desk  # isort: skip

from django.db.models import Max
from django.utils import timezone

from agent.models import Run
from kitebase.desk import work
from kitebase.desk.models import Ticket
from tests.support.claude import MODEL, FakeClaude, calls, says
from tests.support.desk import eventually

RUNS, THREADS, TURN = 600, 100, 2


def answer(request):
    """Two turns that read, and a last word."""
    sleep(TURN)
    if len(request["messages"]) < 5:
        return calls(("get_ticket", {"ticket_id": "KITE-140"}))
    return says("It is about two-factor sign-in.")


def main():
    sam = desk.load_sample()
    ticket = Ticket.objects.get(pk=140)
    with FakeClaude(otherwise=answer) as claude:
        env = {"ANTHROPIC_API_KEY": claude.key, "ANTHROPIC_BASE_URL": claude.url}
        with desk.processes(KITEBASE_RUN_THREADS=str(THREADS), **env) as site:
            worker, began = site.worker(), timezone.now()
            for _ in range(RUNS):
                work.ask_agent(ticket, "Read it.", by=sam, model=MODEL)
            eventually(lambda: sleep(0.5) or not Run.objects.filter(finished_at=None).exists(), 600)
            memory = desk.memory_of(worker.pid, "VmHWM")
    assert Run.objects.filter(status="done").count() == RUNS
    took = Run.objects.aggregate(last=Max("finished_at"))["last"] - began
    each = took.total_seconds() / RUNS
    desk.report(runs_per_second=1 / each, seconds_a_run=each, busy_worker_mib=memory)


main()

"""A worker's memory, and the time of a whole sweep, with 5,000 and with 50,000 runs paused."""

from statistics import median
from time import sleep

from tests.benchmarks import desk  # isort: skip

from django.db import connection

from agent import loop
from agent.models import Run, Turn
from approvals.models import Batch, Mandate, Proposal
from kitebase.desk import work
from kitebase.desk.models import Ticket
from kitebase.process import workers

RUNS, ROUNDS = 50_000, 9


def main():
    sam, large = desk.load_sample(), connection.settings_dict["NAME"]
    small = f"{large}_small"
    run = work.ask_agent(Ticket.objects.get(pk=140), "Assign it to me.", by=sam)
    loop.advance(run.pk)
    workers.sweep()
    pause(range(1, RUNS // 10))
    memory = [worker_memory()]
    desk.use_database("postgres")
    desk.sql(f"CREATE DATABASE {small} TEMPLATE {large}")
    desk.use_database(large)
    pause(range(RUNS // 10, RUNS))
    memory.append(worker_memory())
    assert Run.objects.filter(status="waiting").count() == RUNS

    times = {small: [], large: []}
    for _ in range(ROUNDS):
        for name, taken in times.items():
            desk.use_database(name)
            taken.append(desk.milliseconds(workers.sweep))
    desk.sql(f"DROP DATABASE {small}")
    sweep = [median(taken) for taken in times.values()]
    growth = max(more / less for less, more in (memory, sweep))
    desk.report(paused_10x=growth, paused_worker_mib=memory, paused_sweep_ms=sweep)


def pause(copies):
    def moved(*columns):
        return {column: f"{column} + n * 100" for column in columns}

    desk.copy_rows(Mandate, "id = 1", copies, **moved("id"))
    desk.copy_rows(Run, "mandate_id = 1", copies, **moved("mandate_id"))
    desk.copy_rows(Batch, "mandate_id = 1", copies, **moved("id", "mandate_id"))
    desk.copy_rows(Proposal, "mandate_id = 1", copies, **moved("id", "mandate_id", "batch_id"))
    desk.copy_rows(Turn, "run_id = 1", copies, **moved("id", "run_id", "batch_id"))
    desk.sql("VACUUM ANALYZE")


def worker_memory():
    with desk.processes() as site:
        worker = site.worker()
        sleep(5 * workers.SWEEP_EVERY)
        return desk.memory_of(worker.pid, "VmRSS")


main()

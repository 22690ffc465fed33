"""Admin's list, verifying and exporting, with 100,000 events and with a million.

The log is the demo's, written again and again over two years, so its events vouch for real words.
"""

import subprocess
from copy import copy
from datetime import timedelta
from functools import partial
from itertools import cycle, islice
from time import perf_counter, sleep
from uuid import uuid4

from tests.benchmarks import desk  # isort: skip

from django.utils import timezone

from approvals.audit import seals, signatures
from approvals.models import AuditEvent
from kitebase.demo import history
from tests.support.desk import KITEBASE

EVENTS = 1_000_000
LISTS = ["", "?q=sam", "?q=SAMPLE-7", "?topic=Policy", f"?at__year={timezone.now().year}"]


def main():
    desk.load_sample()
    history.load()
    seeds, client = cycle(list(AuditEvent.objects.all())), desk.browser_of("admin")
    figures = {}
    for size in (EVENTS // 10, EVENTS):
        fill(seeds, size)
        for query in LISTS:
            visit = partial(desk.visit, client, f"/admin/approvals/auditevent/{query}")
            figures.setdefault(f"events{query} ms", []).append(desk.milliseconds(visit, rounds=5))
        for command in ("verify_audit", "export_audit"):
            for unit, value in run(command).items():
                figures.setdefault(f"{command} {unit}", []).append(value)
    desk.report(audit=figures)


def fill(seeds, size):
    start, step = timezone.now() - timedelta(days=730), timedelta(days=730) / EVENTS
    while (count := AuditEvent.objects.count()) < size:
        events = [copy(seed) for seed in islice(seeds, min(20_000, size - count))]
        for number, event in enumerate(events, start=count):
            event.pk, event.nonce, event.at = None, uuid4(), start + number * step
            event.signature = signatures.sign(signatures.of_event(event))
        AuditEvent.objects.bulk_create(events, batch_size=2_000)
    desk.sql("ANALYZE")
    seals.seal()
    desk.sql("VACUUM ANALYZE")


def run(command):
    began, peak = perf_counter(), 0
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([KITEBASE, command], **streams) as process:
        while process.poll() is None:
            peak = desk.memory_of(process.pid, "VmHWM") or peak
            sleep(0.2)
        said = process.stderr.read()
    assert process.returncode == 0, said
    return {"s": perf_counter() - began, "MiB": peak, "lines of progress": said.count("%")}


main()

"""Times admin, verifying and exporting: `TEST_DATABASE_URL=... python -m tests.benchmarks.audit`.

The log is the demo's, written again and again over two years, so its events vouch for real words.
Each command is a process of its own, run at a tenth of the events and at all of them.
"""

import os
import re
import subprocess
import sys
from copy import copy
from datetime import timedelta
from itertools import cycle, islice
from pathlib import Path
from time import perf_counter, sleep
from urllib.parse import urlsplit
from uuid import uuid4

from tests.benchmarks.desk import sample_desk, sql, time_page  # isort: skip

from django.db import connection
from django.utils import timezone

from approvals.models import AuditEvent
from approvals.trail import seals, signatures

EVENTS = 1_000_000
PAGES = ["", "?q=sam", "?q=SAMPLE-7", "?topic=Policy", f"?at__year={timezone.now().year}"]


def main():
    with sample_desk():
        seeds = cycle(list(AuditEvent.objects.all()))
        for size in (EVENTS // 10, EVENTS):
            fill(seeds, size)
            print(f"{AuditEvent.objects.count():,} events")
            for query in PAGES:
                took = time_page(f"/admin/approvals/auditevent/{query}", rounds=5)
                print(f"  admin's list{query}: {took * 1_000:.0f} ms")
            for command in ("verify_audit", "export_audit"):
                print(f"  {command}: {run(command)}", flush=True)


def fill(seeds, size):
    start, step = timezone.now() - timedelta(days=730), timedelta(days=730) / EVENTS
    while (count := AuditEvent.objects.count()) < size:
        events = [copy(seed) for seed in islice(seeds, min(20_000, size - count))]
        for number, event in enumerate(events, start=count):
            event.pk, event.nonce, event.at = None, uuid4(), start + number * step
            event.signature = signatures.sign(signatures.of_event(event))
        AuditEvent.objects.bulk_create(events, batch_size=2_000)
    sql("ANALYZE")
    seals.seal()
    sql("VACUUM ANALYZE")


def run(command):
    url = urlsplit(os.environ["DATABASE_URL"])._replace(path=connection.settings_dict["NAME"])
    env = os.environ | {"DATABASE_URL": url.geturl(), "DJANGO_SETTINGS_MODULE": "kitebase.settings"}
    began = perf_counter()
    process = subprocess.Popen(
        [sys.executable, Path(__file__).parents[2] / "manage.py", command],
        env=env,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )
    peak, status = 0, Path(f"/proc/{process.pid}/status")
    while process.poll() is None:
        if high := re.search(r"VmHWM:\s*(\d+)", status.read_text()):
            peak = int(high[1])
        sleep(0.2)
    said = process.stderr.read()
    assert process.returncode == 0, said
    took = perf_counter() - began
    return f"{took:.0f} s, {peak / 1_024:.0f} MiB, {said.count('%')} lines of progress"


if __name__ == "__main__":
    main()

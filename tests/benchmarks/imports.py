"""Times imports into an empty desk: `python -m tests.benchmarks.imports [SMALL LARGE]`.

It fails if a tenfold import takes more than twelve times the processor time.
"""

import csv
import json
import os
import random
import subprocess
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path
from time import perf_counter

from tests.environment import OURS

MANAGE = Path(__file__).parents[2] / "manage.py"
START = datetime(2020, 1, 1, tzinfo=UTC)
WORDS = [f"{stem}{number}" for stem in ("seat", "invoice", "login") for number in range(3000)]
ALLOWANCE = 1.2


def made_up(count):
    chance = random.Random(count)

    def text(words):
        return " ".join(chance.choices(WORDS, k=words))

    for number in range(1, count + 1):
        at = (START + timedelta(minutes=number)).isoformat()
        yield number, chance.randrange(count // 3), at, text(5), [text(50), text(20), text(30)]


def write_csv(file, count):
    rows = csv.writer(file)
    rows.writerow(["Id", "Email", "Created at", "Subject", "Description", "Resolution"])
    for number, person, at, subject, texts in made_up(count):
        rows.writerow([number, f"c{person}@shop.example", at, subject, *texts[:2]])


def write_zendesk(file, count):
    """One document on one line, with its people last: the hardest layout to stream."""
    file.write('{"tickets": [')
    for number, person, at, subject, texts in made_up(count):
        comments = [
            {"author_id": count if n else person, "public": n != 1, "body": body, "created_at": at}
            for n, body in enumerate(texts)
        ]
        ticket = {"id": number, "subject": subject, "requester_id": person, "created_at": at}
        file.write("," * (number > 1) + json.dumps(ticket | {"comments": comments}))
    file.write('], "users": [')
    for person in range(count // 3):
        user = {"id": person, "email": f"c{person}@shop.example"}
        file.write("," * (person > 0) + json.dumps(user))
    file.write("]}")


def run(home, *arguments, output=subprocess.DEVNULL, remarks=None):
    """Seconds on the clock, seconds of processor time, and peak memory in MB."""
    env = {name: value for name, value in os.environ.items() if not name.startswith(OURS)}
    start = perf_counter()
    command = [sys.executable, MANAGE, *arguments]
    process = subprocess.Popen(
        command, env=env | {"KITEBASE_HOME": home}, stdout=output, stderr=remarks
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments[0]} failed.")
    memory = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return perf_counter() - start, usage.ru_utime + usage.ru_stime, memory


def measure(folder, count):
    def imported(name):
        run(folder / f"{name}.desk", "migrate")
        return run(folder / f"{name}.desk", "import_tickets", folder / name)

    for name, write in [("csv", write_csv), ("zendesk", write_zendesk)]:
        with (folder / name).open("w", newline="") as file:
            write(file, count)
        yield name, imported(name)
    yield "start-up", run(folder / "csv.desk", "migrate")
    with (folder / "export").open("w") as file:
        yield "export", run(folder / "zendesk.desk", "export_tickets", output=file)
    yield "read back", imported("export")


def main(small=10_000, large=100_000):
    seconds = {}
    print(f"{'':10} {'tickets':>8} {'clock':>8} {'CPU':>8} {'memory':>8}")
    for count in (small, large):
        with tempfile.TemporaryDirectory() as folder:
            for name, (clock, cpu, memory) in measure(Path(folder), count):
                seconds[name, count] = clock, cpu
                print(
                    f"{name:10} {count:8,} {clock:6.1f} s {cpu:6.1f} s {memory:5.0f} MB", flush=True
                )
    slowest = 0
    for name in dict.fromkeys(name for name, _ in seconds):
        clock, cpu = (
            b / a for a, b in zip(seconds[name, small], seconds[name, large], strict=True)
        )
        print(f"{name:10} x{clock:.1f} on the clock, x{cpu:.1f} in CPU time")
        slowest = max(slowest, cpu)
    return slowest > ALLOWANCE * large / small


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))

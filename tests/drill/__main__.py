"""The drill's command line and report. It exits with 1 for a fault, and 3 if it couldn't tell."""

import argparse
import os
import shutil
import signal
import sys
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path

from tests.drill.app.guards import GUARDS
from tests.drill.drill import PICKED_UP, drill
from tests.drill.plan import LONG_FROM, Plan

FEWEST_RUNS, FEWEST_WITH_STORIES = 12, 50


def main():
    options = _options()
    # The fake model's handler closes Django's connections, which needs settings.
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    folder, began = Path(tempfile.mkdtemp(prefix="kitebase-drill-")), time.monotonic()
    log = folder / "processes.log"
    print(f"Seed {options.seed}, {options.runs} runs. Logs go to {log}", flush=True)
    # Each process prints its log as it is closed.
    with log.open("w") as file, redirect_stdout(file):
        plan = Plan(options.seed, options.runs, stories=options.stories, upgrade=options.upgrade)
        result = drill(plan, folder, workers=options.workers, without=options.without)
    failed = _report(result, time.monotonic() - began)
    if failed or result.too_slow_to_tell:
        return 1 if failed else 3
    if not options.keep:
        shutil.rmtree(folder)
    return 0


def _options():
    parser = argparse.ArgumentParser(prog="make drill ARGS=...")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--workers", type=int, default=3, choices=range(1, 5))
    parser.add_argument("--without", choices=GUARDS, default="", help="A guard to take out.")
    parser.add_argument("--keep", action="store_true", help="Keep the logs of a drill that passes.")
    if_long = {"action": argparse.BooleanOptionalAction, "help": f"On from {LONG_FROM} runs."}
    parser.add_argument("--stories", **if_long)
    parser.add_argument("--upgrade", **if_long)
    options = parser.parse_args()
    for act in ("stories", "upgrade"):
        if getattr(options, act) is None:
            setattr(options, act, options.runs >= LONG_FROM)
    if options.runs < FEWEST_RUNS:
        parser.error(f"It takes {FEWEST_RUNS} runs to fit every fault in.")
    if options.stories and options.runs < FEWEST_WITH_STORIES:
        parser.error(f"It takes {FEWEST_WITH_STORIES} runs to fit every story in.")
    return options


def _report(result, seconds):
    print(*(f"{count:6}  {what}" for what, count in sorted(result.counts.items())), sep="\n")
    print(f"\nIt took {seconds:.0f} s, computing {result.slowdown:.1f} times slower than if idle.")
    if result.lost:
        print(
            f"{len(result.lost)} tasks were lost or late. The worst pick-up took "
            f"{max(wait.seconds for wait in result.lost):.1f} s by the clock, and "
            f"{max(wait.workable for wait in result.lost):.1f} s leaving outages out.\n"
        )
    words = {check: "FAILED" if faults else "ok" for check, faults in result.checks.items()}
    if result.too_slow_to_tell and words[PICKED_UP] == "ok":
        words[PICKED_UP] = "UNSURE"
    for check, faults in result.checks.items():
        print(f"{words[check]:8}{check}" + (f" ({len(faults)})" if faults else ""))
        for fault in faults[:5]:
            print(f"          {fault}")
    for wait in result.too_slow_to_tell:
        print(
            f"UNSURE  {wait.task} lay for {wait.workable:.0f} s, while the machine was "
            f"{wait.slowdown:.1f} times slower than if idle. Run this seed on a quieter one."
        )
    print(f"\n{[*words.values()].count('ok')} of {len(words)} checks passed")
    return "FAILED" in words.values()


sys.exit(main())

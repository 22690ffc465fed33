"""Puts a plan's runs through a desk while its faults strike, and gathers what came of them."""

import sys
import time
from collections import Counter
from dataclasses import dataclass

from tests.drill import outages, release, story_judge, upgrade
from tests.drill.client import Client
from tests.drill.judge import NOTICE_ENDED, judge
from tests.drill.outside import Outside
from tests.drill.plan import CUSTOMERS_WORDS, Fault, Mishap, Story
from tests.drill.record import gather
from tests.drill.site import CHECKOUT, Site
from tests.drill.stories import Stories
from tests.drill.team import Team
from tests.drill.watch import Wait, Watch

AT_ONCE = 40
"""Runs under way, not counting those whose cards are ignored."""
PICK_UP = 30
PICKED_UP = f"every lost task was picked up within {PICK_UP} seconds"
SLOW = 3
"""From this slowdown on, a late pick-up says nothing about the desk."""
GIVE_UP = 240
"""Seconds in which no run has ended."""


class Stuck(Exception):
    pass


@dataclass(frozen=True)
class Result:
    checks: dict
    counts: Counter
    lost: list[Wait]
    slowdown: float

    @property
    def too_slow_to_tell(self):
        return [wait for wait in self.lost if wait.workable > PICK_UP and _is_excused(wait)]


def drill(plan, folder, *, workers, without):
    code = release.unpack(folder / "release") if plan.before_upgrade else CHECKOUT
    with (
        Outside(plan, workers, kill=lambda n: site.workers[n].signal()) as outside,
        Site(folder, outside.env | {"DRILL_WITHOUT": without}, code) as site,
    ):
        client = Client(site.webs, site.load(plan))
        site.start(outside.envs)
        with (
            Watch(site) as watch,
            Team(plan, client) as team,
            Stories(plan, client, team, watch) as stories,
        ):
            met = upgrade.play(plan, site, outside, watch, team) if plan.before_upgrade else {}
            if plan.has_stories:
                client.admit(*site.admit())
            struck = _play(plan, site, outside, watch, team, stories)
            missed = outages.play(plan, site, outside, watch, lambda what: _say(f"Until {what}"))
        record = gather(plan, site, outside, watch, client, team.clicks, stories)
        result = _judge(record, site, outside, watch, struck)
        result.checks["every outage showed, and was waited out with no one's help"] = missed
        if met:
            result.counts.update(met)
            result.checks["the upgrade met work of every kind"] = [k for k in met if not met[k]]
        return result


def _play(plan, site, outside, watch, team, stories):
    """The faults that struck."""
    struck, awaited = [], {case.ticket for case in plan.before_upgrade}

    def wait_for_fewer_than(runs):
        ended_at = time.monotonic()
        while len(awaited) >= runs:
            look = watch.looks
            # The second look from now began after the last of these runs had been started.
            while watch.looks < look + 2 and time.monotonic() - ended_at < GIVE_UP:
                time.sleep(0.1)
            team.raise_errors()
            under_way = watch.open_runs | stories.under_way()
            if awaited - under_way:
                ended_at = time.monotonic()
            awaited.intersection_update(under_way)
            if watch.worst.workable > 3 * PICK_UP or time.monotonic() - ended_at > GIVE_UP:
                raise Stuck

    began = time.monotonic()
    try:
        for case in plan.among_faults:
            wait_for_fewer_than(AT_ONCE)
            if case.story:
                stories.begin(case)
            else:
                team.start_run(case, watch.has_run)
            # The run that only raises gives its reason at once, and need not be waited out.
            if not case.ignored and case.breaks != "raise_error":
                awaited.add(case.ticket)
            if fault := plan.fault_after.get(case):
                _say(f"{time.monotonic() - began:4.0f} s  run {case.number}: {fault}")
                stories.struck |= stories.under_way()
                site.strike(fault, plan.dice("fault", case.number))
                struck.append(fault)
        wait_for_fewer_than(1)
        # A run misses its mishap when another's kills the worker first.
        for mishap in set(Mishap) - set(outside.befallen.values()):
            case = plan.one_more(mishap)
            team.start_run(case, watch.has_run)
            awaited.add(case.ticket)
            wait_for_fewer_than(1)
    except Stuck:
        _say(f"Gave up waiting for {len(awaited)} runs.")
    return struck


def _judge(record, site, outside, watch, struck):
    faults = Counter([*struck, *outside.befallen.values()])
    checks = judge(record.evidence) | {
        "every ticket got one run": record.miscounted(),
        PICKED_UP: [
            f"{wait.task} lay for {wait.workable:.0f} seconds"
            for wait in watch.lost
            if wait.workable > PICK_UP and not _is_excused(wait)
        ],
        "the model was sent no transcript that the API rejects": outside.model.rejections,
        "the audit log verifies": record.audit_faults,
        "no log holds a customer's words": [
            line for line in site.log.splitlines() if CUSTOMERS_WORDS in line
        ],
        "every kind of fault struck": [kind for kind in (*Fault, *Mishap) if not faults[kind]],
    }
    counts = faults + _outcomes(record.evidence)
    counts["runs in all"] = sum(map(len, record.runs.values()))
    counts["worker processes started"] = sum(len(worker.lives) for worker in site.workers)
    if record.plan.has_stories:
        happened = story_judge.happenings(record)
        checks |= story_judge.judge(record)
        checks["every kind of story happened"] = [kind for kind, n in happened.items() if not n]
        counts.update(happened)
    return Result(checks, counts, watch.lost, sum(watch.slowdowns) / len(watch.slowdowns))


def _is_excused(wait):
    return wait.slowdown >= SLOW and wait.workable <= 2 * PICK_UP


def _outcomes(evidence):
    counts = Counter()
    for seen in evidence:
        counts[f"runs {seen.run['status']}"] += seen.case.story != Story.OUTSIDE_AGENT
        counts["mails received"] += len(seen.mails)
        counts["refunds paid"] += len(seen.payments)
        counts["mails left unknown"] += sum(p["status"] == "unknown" for p in seen.run["proposals"])
        counts["replies stopped by a notice's end"] += sum(
            bool(NOTICE_ENDED.fullmatch(p["reason"])) for p in seen.run["proposals"]
        )
        counts.update(f"decisions answered {click.status}" for click in seen.clicks)
        counts["decisions sent again"] += sum(click.in_doubt for click in seen.clicks)
    return counts


def _say(words):
    print(words, file=sys.stderr, flush=True)

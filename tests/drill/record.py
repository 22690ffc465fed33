"""Gathers what the outside saw, what people were told and what the desk now says, run by run."""

import json
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from tests.drill.judge import Evidence
from tests.drill.plan import ALL_CLEAR, CHASER, Plan, Story
from tests.drill.scripts import NO_CASE


@dataclass
class Record:
    plan: Plan
    runs: dict = field(default_factory=dict)
    """The ids of each subject's."""
    mails: dict = field(default_factory=dict)
    """By case."""
    evidence: list = field(default_factory=list)
    events: Counter = field(default_factory=Counter)
    """The audit log's, as (subject, action)."""
    audit_faults: list = field(default_factory=list)
    notes: dict = field(default_factory=dict)
    """What the people of each story saw, by case."""
    unfinished: list = field(default_factory=list)
    struck: set = field(default_factory=set)
    playbook: str = ""
    first_told: dict = field(default_factory=dict)
    unanswered: list = field(default_factory=list)
    """The tickets whose customers got no mail."""

    def told(self, *stories):
        return [(case, notes) for case, notes in self.notes.items() if case.story in stories]

    def mails_of(self, case, beginning=""):
        return [mail for mail in self.mails.get(case, ()) if mail.text.startswith(beginning)]

    def miscounted(self):
        """Chasers have a check of their own, and an outside agent needs no run."""
        return [
            f"{case.ticket} has {count}"
            for case in self.plan.cases
            if (count := len(self.runs.get(case.ticket, ()))) != (case.story != Story.OUTSIDE_AGENT)
            and case.story != Story.CHASER
        ]


def gather(plan, site, outside, watch, client, clicks, stories):
    record = Record(plan, defaultdict(list), outside.mails(), first_told=outside.model.first_told)
    record.notes, record.unfinished = stories.notes(), stories.failures()
    record.struck = stories.struck
    for subject, run in watch.runs():
        record.runs[subject].append(run)
    live = [pk for name, pks in record.runs.items() if "Rehearsal" not in name for pk in pks]
    unanswered = [f"tickets/{case.ticket}" for case in plan.cases if not record.mails_of(case)]
    with ThreadPoolExecutor(4) as pool:
        verified = pool.submit(site.run, "verify_audit", check=False)
        exported = pool.submit(site.run, "export_audit")
        runs = list(pool.map(client.get, [f"runs/{pk}" for pk in live]))
        record.unanswered = list(pool.map(client.get, unanswered))
    if (audit := verified.result()).returncode:
        record.audit_faults.append(audit.stdout + audit.stderr)
    if plan.has_stories:
        record.playbook = site.run("playbook", "show").stdout
    logged = set()
    for event in map(json.loads, exported.result().stdout.splitlines()):
        record.events[event["subject"], event["action"]] += 1
        if event["action"].startswith("decision."):
            logged.add((event["proposal_id"], event["actor_name"], event["action"].split(".")[1]))
    runs += [
        {"id": None, "ticket": c.ticket, "status": "done", "problem": "", "proposals": n.proposals}
        for c, n in record.told(Story.OUTSIDE_AGENT)
    ]
    record.evidence = list(_evidence(record, runs, outside.payments(), clicks, logged))
    return record


def _evidence(record, runs, payments, clicks, logged):
    by_run = defaultdict(list)
    for click in clicks:
        by_run[click.card["ticket"], click.card["run"]].append(click)
    for run in runs:
        case = NO_CASE if "Lesson" in run["ticket"] else record.plan.case(run["ticket"])
        mails = [mail for mail in record.mails_of(case) if not mail.text.startswith(ALL_CLEAR)]
        if len(ids := record.runs.get(run["ticket"], ())) > 1:
            mails = [mail for mail in mails if mail.text.startswith(CHASER) == (run["id"] > ids[0])]
        yield Evidence(case, run, mails, payments[case], by_run[run["ticket"], run["id"]], logged)

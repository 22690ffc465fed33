"""`kitebase rehearse`."""

import json
import sys
from argparse import ArgumentParser
from dataclasses import replace
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from agent.models import OFFLINE
from approvals.gate import stop_switch
from approvals.plumbing.errors import Conflict, Invalid, Refusal
from approvals.plumbing.text import accept
from kitebase.desk.imports.files import read_text
from kitebase.desk.models import Rehearsal
from kitebase.desk.rehearsals import casting, plans, progress
from kitebase.desk.rehearsals.plans import Plan
from kitebase.desk.rehearsals.summary import Row, Summary
from kitebase.desk.rehearsals.working import work_through
from kitebase.management.progress import progress as showing

STAND_IN = "The offline stand-in will write the drafts. They say nothing of Claude."


class Command(BaseCommand):
    help = "Has the agent draft replies to answered tickets. Nothing is sent or changed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("keys", metavar="KEY", nargs="*", help="These tickets.")
        add("--last", metavar="N", type=int, help=f"The latest N. Default: {casting.USUAL}.")
        add("--topic", default="", help="The latest on one topic.")
        add("--pinned", action="store_true", help="The standing set.")
        add("--again", metavar="NUMBER", type=int, help="The tickets of an earlier rehearsal.")
        add("--playbook", metavar="FILE", type=Path, help="A draft, in place of today's.")
        add("--policy", metavar="FILE", type=Path, help="A draft, whose rules give the verdicts.")
        add("--model", metavar="ID", help="Another model than the desk's.")
        add("--cap", metavar="USD", help="Stop at this cost. Default: about twice the estimate.")
        add("--yes", action="store_true", help="Start without asking.")
        add("--json", action="store_true", help="Print a line of JSON for each ticket.")

    def handle(self, **options: Any) -> None:
        try:
            plan = _plan(options)
            cap = _cap(options["cap"]) if options["cap"] else plan.estimate.cap
            self._say(
                f"{plan.cast.title}, with {plan.model}: about ${plan.estimate.usd:,.2f}, "
                f"and ${cap:,.2f} at most. {STAND_IN if plan.model == OFFLINE else ''}".strip()
            )
            if not (options["yes"] or self._is_wanted()):
                raise CommandError("Nothing was rehearsed. Add --yes to start.")
            rehearsal = plans.begin(plan, cap=cap, by=None)
        except Refusal as refusal:
            raise CommandError(str(refusal)) from None
        self._work(rehearsal)
        summary = Summary(rehearsal)
        for row in summary.rows:
            self.stdout.write(_as_json(row) if options["json"] else _in_words(row))
        address = f"{settings.PUBLIC_URL}{rehearsal.get_absolute_url()}"
        self._say(f"{rehearsal} cost ${summary.usd:,.2f}. Rate its drafts at {address}")
        if missing := summary.counts["all"] - summary.counts["results"]:
            why = rehearsal.get_ending_display().lower()
            raise CommandError(f"It has no result for {missing} of its tickets ({why}).")

    def _work(self, rehearsal: Rehearsal) -> None:
        try:
            with showing("Rehearsing", self.stderr) as show:
                for share in work_through(rehearsal):
                    show(share)
        except KeyboardInterrupt:
            progress.cancel(rehearsal, by=None)

    def _is_wanted(self) -> bool:
        if not sys.stdin.isatty():
            return False
        self._say("Start it? [y/N] ", ending="")
        return sys.stdin.readline().strip().lower() in ("y", "yes")

    def _say(self, words: str, **how: str) -> None:
        self.stderr.write(words, style_func=str, **how)


def _plan(options: dict[str, Any]) -> Plan:
    plan = Plan(_cast(options))
    if options["model"]:
        plan = replace(plan, model=accept(options["model"], name="model", limit=100))
    if options["playbook"]:
        plan = plan.with_playbook(_read(options["playbook"]))
    if options["policy"]:
        plan = plan.with_policy(_read(options["policy"]))
    plan.check(None)
    if stop_switch.agent_is_stopped():
        raise Conflict("The agent has been stopped. Start it again, and then rehearse.")
    return plan


def _cast(options: dict[str, Any]) -> casting.Cast:
    last, again = options["last"], options["again"]
    ways = [
        options["keys"],
        last is not None or options["topic"],
        options["pinned"],
        again is not None,
    ]
    if sum(map(bool, ways)) > 1:
        raise Invalid("Give keys, or --last and --topic, or --pinned, or --again, but only one.")
    if options["keys"]:
        return casting.chosen(options["keys"])
    if options["pinned"]:
        return casting.pinned()
    if again is None:
        return casting.latest(casting.USUAL if last is None else last, options["topic"])
    if (earlier := Rehearsal.objects.filter(pk=again).first()) is None:
        raise Invalid(f"There is no rehearsal {again}.")
    return casting.same_as(earlier)


def _read(file: Path) -> str:
    try:
        return read_text(file, megabytes=1)
    except Refusal as refusal:
        raise Invalid(f"{file} was refused. {refusal}") from None


def _cap(written: str) -> Decimal:
    try:
        plans.cap_in_micros(cap := Decimal(written.strip().removeprefix("$")))
    except InvalidOperation:
        raise Invalid("Write the cap in dollars, such as 2.50.") from None
    return cap


def _as_json(row: Row) -> str:
    return json.dumps(
        {
            "ticket": row.ticket.key if row.ticket else None,
            "draft": row.draft.card.text if row.draft else None,
            "team_reply": row.take.answer.body if row.take.answer else None,
            "verdict": row.verdict,
            "usd": float(row.usd),
        }
    )


def _in_words(row: Row) -> str:
    return f"{row.ticket or '(erased)'}: {row.verdict}, ${row.usd:.3f}"

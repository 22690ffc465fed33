"""`kitebase policy`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from agent.mcp import servers
from approvals.autonomy.replay import replay
from approvals.gate import policy_changes
from approvals.models import User, active_policy
from approvals.plumbing.errors import Refusal
from approvals.policy.document import Policy
from kitebase.desk.imports.files import read_text

MOST_DAYS = 36_500


class Command(BaseCommand):
    help = "Shows the policy in force, or checks, replays or applies a policy file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        show = actions.add_parser("show", help="Print the policy as a file.")
        show.add_argument("number", nargs="?", type=int, help="An earlier version.")
        check = actions.add_parser("check", help="Name each fault in a file, and change nothing.")
        apply = actions.add_parser("apply", help="Put a file in force as a new version.")
        trial = actions.add_parser(
            "replay", help="Say what a file would have done with past calls."
        )
        trial.add_argument("--days", type=int, help="How far back. Default: its [autonomy] days.")
        for action in (check, apply, trial):
            action.add_argument("file", metavar="FILE", type=Path)
        apply.add_argument("--reason", help="Why, for the history.")
        apply.add_argument("--by", metavar="USERNAME", help="The admin to record as its author.")

    def handle(self, *, action: str, **options: Any) -> None:
        if action == "show":
            self._show(options["number"])
            return
        file: Path = options["file"]
        try:
            source = read_text(file, megabytes=1)
            servers.meet_new()
            policy = policy_changes.check(source)
            if action == "check":
                self.stdout.write(f"{file} is a valid policy. Rules: {len(policy.rules)}.")
            elif action == "replay":
                self._replay(policy, options["days"])
            else:
                self._apply(
                    source, options["by"], options["reason"] or f"Applied from {file.name}."
                )
        except Refusal as refusal:
            raise CommandError(f"{file} was refused, and nothing has changed.\n{refusal}") from None

    def _show(self, number: int | None) -> None:
        version = (
            active_policy.current_version() if number is None else active_policy.version(number)
        )
        if version is None:
            raise CommandError(f"There is no version {number}.")
        self.stdout.write(version.source)

    def _replay(self, policy: Policy, days: int | None) -> None:
        if days is not None and not 1 <= days <= MOST_DAYS:
            raise CommandError(f"--days must be from 1 to {MOST_DAYS:,}.")
        found = replay(policy, days=days)
        lines = [
            f"Calls replayed: {found.calls:,}, from the last {found.days} days. Nothing was run.",
            f"Cards saved: {found.cards_saved:,} of {found.cards:,}",
            f"New cards: {found.new_cards:,}",
            f"New blocks: {found.new_blocks:,}",
            f"Erased, or their tool has changed: {found.unreadable:,}",
            f"Let through, though denied, edited, blocked or reported: {len(found.let_through):,}",
        ]
        lines += [
            f"  proposal {slip.proposal}: {slip.tool} on {slip.subject}, {slip.objection}"
            for slip in found.let_through
        ]
        self.stdout.write("\n".join(lines))

    def _apply(self, source: str, username: str | None, reason: str) -> None:
        author = User.objects.filter(username=username).first() if username else None
        if username and author is None:
            raise CommandError(f"There is no user named {username!r}.")
        before = active_policy.current_version().number
        version = policy_changes.apply(source, by=author, reason=reason)
        already = "already " if version.number == before else ""
        self.stdout.write(f"Version {version.number} is {already}in force.")

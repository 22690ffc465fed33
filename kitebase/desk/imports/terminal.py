"""What the import commands share: their options, the progress bar and the exit status."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import fields
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from approvals.plumbing.errors import Invalid
from kitebase.desk.imports.files import Source, known_encoding
from kitebase.desk.imports.ledger import Ledger
from kitebase.desk.imports.models import Import
from kitebase.desk.imports.options import Options
from kitebase.desk.imports.readers.layout import Layout
from kitebase.desk.imports.report import Report, printable, seldom

LOG_EVERY = 10

Importer = Callable[[Sequence[Source], Options, Report, Ledger], None]


class ImportCommand(BaseCommand):
    kind: Import.Kind
    importer: Importer
    layout: Layout | None = None

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", metavar="PATH", nargs="+", type=Path)
        parser.add_argument(
            "--dry-run",
            action="store_true",
            help="Show the first rows as they would arrive, and change nothing.",
        )
        parser.add_argument(
            "--encoding", default="", type=checked(known_encoding), help="Such as shift_jis."
        )
        if self.layout:
            parser.add_argument(
                "--column",
                metavar="NAME=HEADING",
                dest="columns",
                action="append",
                type=checked(self.layout.read_naming),
                default=[],
                help=f"Read that heading as one of {', '.join(self.layout.uses)}.",
            )

    def handle(self, *, paths: list[Path], encoding: str, dry_run: bool, **given: Any) -> None:
        given["required_headings"] = [heading for _, heading in given.get("columns", [])]
        options = Options(**{f.name: given[f.name] for f in fields(Options) if f.name in given})
        sources = [Source(path, str(path), encoding) for path in paths]
        ledger = Ledger(None) if dry_run else Ledger.begin(self.kind, by=None)
        plain = nullcontext(Report(self.stderr.write, seldom(self._log, seconds=LOG_EVERY)))
        with _with_a_bar() if self.stderr.isatty() else plain as report:
            self.importer(sources, options, report, ledger)
        summary = report.summary(self.kind.label, dry_run=dry_run)
        ledger.end(summary)
        for line in _closing_lines(report, ledger):
            self.stderr.write(line, style_func=str)
        self.stdout.write(summary)
        if report.refusals:
            raise CommandError(
                f"{report.refusals:,} refused, as listed above. "
                "Put that right and import again: nothing is added twice."
            )

    def _log(self, file: str, share: float) -> None:
        self.stderr.write(f"{file}: {share:.0%}")


def _closing_lines(report: Report, ledger: Ledger) -> Iterator[str]:
    yield from report.account()
    if ledger.dry_run:
        for example in report.examples:
            cells = [f"{name}: {value:.60}" for name, value in example.items() if value]
            yield printable(" | ".join(cells))
    elif ledger.record and report.has_changes:
        yield f"To take it back: kitebase undo_import {ledger.record.pk}"


@contextmanager
def _with_a_bar() -> Iterator[Report]:
    name = TextColumn("{task.description}", markup=False)
    columns = [name, BarColumn(), TaskProgressColumn(), TimeRemainingColumn()]
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Reading", total=1)
        yield Report(
            lambda line: bar.console.out(line, highlight=False),
            lambda file, share: bar.update(task, description=file, completed=share),
        )


def checked(read: Callable[[str], object]) -> Callable[[str], object]:
    """Lets argparse show our own reason for refusing an option's value."""

    def convert(text: str) -> object:
        try:
            return read(text)
        except Invalid as error:
            raise ArgumentTypeError(str(error)) from None

    return convert

"""`kitebase check_reply`."""

import json
from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from pydantic import BaseModel, ValidationError, field_validator

from approvals.plumbing.errors import Refusal
from approvals.policy.outgoing.audience import Audience
from approvals.policy.outgoing.check import check_outgoing
from approvals.policy.sourcing import check as sourcing
from approvals.policy.sourcing.reading import Kind, Read, Reading, Standing
from approvals.policy.terms import Finding, Severity
from kitebase.desk.imports.files import read_text

DEFAULT_DOMAIN = "kitebase.example"


class Reply(BaseModel):
    id: str | int | None = None
    reply: str
    customer_email: str | None = None
    public: list[str] = []
    # Required, so that a misspelled key can't pass every reply for want of notes.
    internal: list[str]
    articles: list[str] | None = None

    @field_validator("public", "internal", "articles", mode="before")
    @classmethod
    def _as_list(cls, texts: object) -> object:
        return [texts] if isinstance(texts, str) else texts or []


class Command(BaseCommand):
    help = "Runs the outgoing check on drafted replies: JSON lines in, a verdict a line out."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument(
            "--domain",
            action="append",
            help=f"A domain of the desk's; may be repeated. Default: {DEFAULT_DOMAIN}.",
        )

    def handle(self, *, file: Path, domain: list[str] | None, **options: Any) -> None:
        try:
            lines = read_text(file, megabytes=100).split("\n")
        except Refusal as refusal:
            raise CommandError(f"{file}: {refusal}") from None
        faults = 0
        for number, line in enumerate(lines, start=1):
            if not line.strip():
                continue
            try:
                reply = Reply.model_validate_json(line)
            except ValidationError as error:
                self.stderr.write(f"{file}, line {number}: {_cause(error)}")
                faults += 1
            else:
                self.stdout.write(json.dumps(_checked(reply, number, domain or [DEFAULT_DOMAIN])))
        if faults:
            raise CommandError(f"Lines not checked: {faults}. Each must be one JSON object.")


def _checked(reply: Reply, line: int, domains: list[str]) -> dict[str, Any]:
    audience = Audience(
        private={f"note {number}": note for number, note in enumerate(reply.internal, start=1)},
        # The file doesn't say which texts the customer wrote, so none vouches for an address.
        written=reply.public,
        articles=reply.articles or (),
        addresses=[reply.customer_email.strip()] if reply.customer_email else [],
        domains=domains,
    )
    findings = check_outgoing(reply.reply, audience)
    severities = {finding.severity for finding in findings if finding.kind != "promise"}
    verdict = "block" if Severity.BLOCK in severities else "flag" if severities else "pass"
    if reply.articles is not None:
        findings += _unsourced(reply)
    return {
        "id": line if reply.id is None else reply.id,
        "verdict": verdict,
        "findings": [asdict(finding) for finding in findings],
    }


def _unsourced(reply: Reply) -> tuple[Finding, ...]:
    shelves = [
        ("article", reply.articles or [], Kind.ARTICLE, Standing.PUBLIC),
        ("note", reply.internal, Kind.MESSAGE, Standing.PRIVATE),
        ("message", reply.public, Kind.MESSAGE, Standing.CUSTOMERS),
    ]
    read = [
        Read(f"{name} {number}", text, kind, standing)
        for name, texts, kind, standing in shelves
        for number, text in enumerate(texts, start=1)
    ]
    draft = sourcing.Reply(reply.reply, reply.reply)
    return sourcing.check_sources(draft, Reading(read)).findings


def _cause(error: ValidationError) -> str:
    return " ".join(
        f"{fault['loc'][0]}: {fault['msg']}."
        if fault["loc"]
        else f"{fault['msg'].replace('line 1 column', 'column')}."
        for fault in error.errors()
    )

"""The small closed sets that the policy is written in."""

from dataclasses import dataclass
from enum import StrEnum


class Risk(StrEnum):
    CONSULT = "consult"
    """It does nothing but put something to a person."""

    READ = "read"
    WRITE = "write"
    IRREVERSIBLE = "irreversible"
    CRITICAL = "critical"

    @property
    def acts(self) -> bool:
        return self not in (Risk.CONSULT, Risk.READ)


class Mode(StrEnum):
    READ_ONLY = "read_only"
    PLAN = "plan"
    ASK = "ask"
    ACCEPT_WRITES = "accept_writes"
    UNATTENDED = "unattended"


class Ruling(StrEnum):
    RUN = "run"
    ASK = "ask"
    BLOCK = "block"


class Role(StrEnum):
    """In order of authority: each role may decide all that the ones before it may."""

    AUDITOR = "auditor"
    REVIEWER = "reviewer"
    MANAGER = "manager"
    ADMIN = "admin"

    @property
    def rank(self) -> int:
        return list(Role).index(self)

    def covers(self, needed: "Role") -> bool:
        return self.rank >= needed.rank

    def and_above(self) -> list["Role"]:
        return list(Role)[self.rank :]


class Severity(StrEnum):
    FLAG = "flag"
    BLOCK = "block"


@dataclass(frozen=True)
class Finding:
    """What a check found. `span` is a slice of the card's text, where the finding has a place."""

    kind: str
    severity: Severity
    message: str
    span: tuple[int, int] | None = None
    source: str = ""
    excerpt: str = ""
    """The passage of the source that the span matches. It is for reviewers, never the model."""

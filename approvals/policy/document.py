"""The policy as a value. docs/policy.md describes each key."""

import re
from datetime import timedelta
from decimal import Decimal
from pathlib import PurePath
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from approvals.policy.terms import Mode, Risk, Role, Ruling

UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}
LONGEST = timedelta(days=365)
PLAIN_COMMAND = re.compile(r"[A-Za-z0-9_@+=:,./ -]+")
MORE_WORDS = "..."


def _duration(written: object) -> timedelta:
    match = re.fullmatch(r"([0-9]{1,6}) ?([smhd])", str(written).strip().lower())
    length = timedelta(**{UNITS[match[2]]: int(match[1])}) if match else timedelta()
    if not timedelta() < length <= LONGEST:
        raise ValueError('Write a length of time such as "90m", "24h" or "3d", up to a year')
    return length


def _number(written: object) -> object:
    if isinstance(written, str | bool):
        raise ValueError("Write a number, without quotation marks")
    return written


def _host(written: str) -> str:
    host = re.sub(r"^(https?://|\*?\.|@)|/$", "", written.lower())
    if not re.fullmatch(r"[\w-]+(\.[\w-]+)+", host):
        raise ValueError("Write a domain such as example.com, with no path")
    return host


def _exact_host(written: str) -> str:
    if written.startswith(("*", ".")) or not written.isascii():
        raise ValueError("List each name in full and in ASCII: none stands for its subdomains")
    return _host(written)


def _folder(written: str) -> str:
    if not (PurePath(written).is_absolute() and written.isprintable()):
        raise ValueError("Write the folder's whole path, such as /srv/notes")
    return written


def _command(written: str) -> str:
    if not PLAIN_COMMAND.fullmatch(written) or MORE_WORDS in [written, *written.split()[:-1]]:
        raise ValueError('Write a command with no shell syntax, such as "git status" or "ls ..."')
    return written


def _contact(written: str) -> str:
    if not re.fullmatch(r"[^@\s]+@[^@\s]+|\+?[\d ()./-]{6,30}", written):
        raise ValueError("Write an e-mail address or a phone number")
    return written


def _modes(written: object) -> object:
    if isinstance(written, str):
        raise ValueError('Write true, false or a list of modes, such as ["unattended"]')
    return (list(Mode) if written else []) if isinstance(written, bool) else written


Host = Annotated[str, AfterValidator(_host)]
ExactHosts = Annotated[list[Annotated[str, AfterValidator(_exact_host)]], Field(min_length=1)]
Folder = Annotated[str, AfterValidator(_folder)]
AnyCase = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
Duration = Annotated[timedelta, BeforeValidator(_duration)]
Count = Annotated[int, Field(strict=True, ge=0, le=1_000_000)]
Number = Annotated[Decimal, BeforeValidator(_number), Field(ge=0, le=1_000_000)]
Share = Annotated[Decimal, BeforeValidator(_number), Field(ge=0, le=1)]
Certainty = Annotated[Decimal, BeforeValidator(_number), Field(ge=0.5, le=Decimal("0.99999"))]


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)


class Budget(Table):
    steps: Count = 12
    cards: Count = 5
    seconds: Count = 300
    usd: Number = Decimal("0.50")
    usd_per_day: Number = Decimal(50)


class Restriction(Table):
    """What one argument of an MCP tool may be."""

    bind: Literal["customer_email", "ticket"] | None = None
    inside: Folder | None = None
    relative_to: Folder | None = None
    hosts: ExactHosts | None = None
    domains: ExactHosts | None = None
    commands: list[Annotated[str, AfterValidator(_command)]] | None = Field(None, min_length=1)
    optional: bool = Field(False, strict=True)
    outgoing: bool = Field(False, strict=True)

    @property
    def is_a_list(self) -> bool:
        return any((self.inside, self.hosts, self.domains, self.commands))

    @model_validator(mode="after")
    def _means_one_thing(self) -> Self:
        kinds = sum(map(bool, (self.bind, self.inside, self.hosts, self.domains, self.commands)))
        if kinds > 1 or not (kinds or self.outgoing):
            raise ValueError("Give one of bind, inside, hosts, domains and commands, or outgoing")
        if self.relative_to and not self.inside:
            raise ValueError("relative_to only has a meaning with inside")
        if self.optional and not self.is_a_list:
            raise ValueError("optional only has a meaning with inside, hosts, domains or commands")
        return self


class ToolSettings(Table):
    max_per_run: Count | None = None
    risk: Annotated[Risk, AnyCase] | None = None
    """It classifies an MCP tool. Any other declares its own."""

    arguments: dict[str, Restriction] = {}


class Outgoing(Table):
    domains: list[Host] = []
    link_hosts: list[Host] = []
    contacts: list[Annotated[str, AfterValidator(_contact)]] = []
    hide_notes: Annotated[list[Annotated[Mode, AnyCase]], BeforeValidator(_modes)] = []
    second_opinion: bool = Field(False, strict=True)
    second_opinion_model: str = Field("claude-haiku-4-5", min_length=1, max_length=100)


class Attachments(Table):
    read: bool = Field(False, strict=True)
    """The agent may read them, though no mask reaches inside a picture or a PDF."""


class Rehearsals(Table):
    usd: Number = Decimal(50)
    """The highest cap that one may be given."""

    reads: list[str] = []
    """A team's own read tools, and its servers', that a rehearsal may use. They see today."""


class Mail(Table):
    """What a customer's new mail starts."""

    start_runs: bool = Field(True, strict=True)
    mode: Annotated[Mode, AnyCase] = Mode.ASK
    tools: list[str] = [
        "get_ticket",
        "search_tickets",
        "search_help",
        "reply_to_customer",
        "ask_teammate",
    ]
    runs_per_sender_per_day: Count = 10


class Autonomy(Table):
    """How much evidence it takes to suggest that a kind of action run unasked."""

    approved_unchanged: Certainty = Decimal("0.99")
    confidence: Certainty = Decimal("0.95")
    days: int = Field(90, strict=True, ge=1, le=365)
    spot_check: Share = Decimal("0.1")


class Price(Table):
    """US dollars for a million tokens."""

    input: Number
    output: Number
    cache_write: Number | None = None
    cache_read: Number | None = None


class Rule(Table):
    name: str = Field(min_length=1, max_length=100, pattern=r"^[^\x00-\x1f]*$")
    tool: str
    when: str = Field("true", min_length=1, max_length=1_000)
    verdict: Annotated[Ruling, AnyCase]
    approvers: Annotated[Role, AnyCase] = Role.REVIEWER
    approvals: int = Field(1, strict=True, ge=1, le=10)
    reason: str = Field("", max_length=500)
    spot_check: Share = Decimal(0)


class Policy(Table):
    format: Literal[1] = 1
    expires_after: Duration = timedelta(hours=24)
    drafts_expire_after: Duration | None = None
    escalate_after: Duration | None = None
    currency: Annotated[
        str, BeforeValidator(lambda code: code.upper() if isinstance(code, str) else code)
    ] = "USD"
    allow_unattended: bool = Field(False, strict=True)
    budget: Budget = Budget()
    outgoing: Outgoing = Outgoing()
    mail: Mail = Mail()
    attachments: Attachments = Attachments()
    rehearsals: Rehearsals = Rehearsals()
    autonomy: Autonomy = Autonomy()
    tools: dict[str, ToolSettings] = {}
    prices: dict[str, Price] = {}
    rules: tuple[Rule, ...] = Field((), alias="rule")

    @property
    def managers_after(self) -> timedelta:
        return self.escalate_after or self.expires_after / 2

    @property
    def drafts_last(self) -> timedelta:
        return self.drafts_expire_after or self.expires_after

    def cap_for(self, tool: str) -> int | None:
        return self.tools.get(tool, ToolSettings()).max_per_run

    def rules_for(self, tool: str) -> list[Rule]:
        return [rule for rule in self.rules if rule.tool == tool]

    def run_rules(self, tool: str) -> list[Rule]:
        return [rule for rule in self.rules_for(tool) if rule.verdict is Ruling.RUN]

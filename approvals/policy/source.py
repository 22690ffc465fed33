"""Reads a policy from its TOML, and names each fault by its line."""

import re
import tomllib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import islice
from typing import Any

import pydantic
from babel.numbers import list_currencies

from approvals.policy.conditions import Name, fault_in, suggest
from approvals.policy.document import (
    Attachments,
    Autonomy,
    Budget,
    Mail,
    Outgoing,
    Policy,
    Price,
    Rehearsals,
    Restriction,
    Rule,
    Table,
    ToolSettings,
)
from approvals.policy.terms import Mode, Risk, Role, Ruling

MAX_SOURCE = 100_000
MAX_DOTS = 30
MAX_FAULTS = 20
TABLES: dict[object, type[Table]] = {
    "budget": Budget,
    "outgoing": Outgoing,
    "mail": Mail,
    "attachments": Attachments,
    "rehearsals": Rehearsals,
    "autonomy": Autonomy,
    "tools": ToolSettings,
    "prices": Price,
    "rule": Rule,
}
SERVED_RISKS = (Risk.READ, Risk.WRITE, Risk.IRREVERSIBLE, Risk.CRITICAL)
WORDS: dict[object, Iterable[str]] = {"verdict": Ruling, "approvers": Role, "risk": SERVED_RISKS}
HEADER = re.compile(r"\s*(\[\[?)([^\[\]=]+)\]")
KEY = re.compile(r"""\s*((?:[\w.-]|"[^"]*")+)\s*=""")
KEY_PART = re.compile(r'"([^"]*)"|([\w-]+)')
# tomllib takes time and memory by the square of a dotted key's length.
LONG_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+')[ \t]*+){{{MAX_DOTS + 1}}}"""
)

Place = tuple[str | int, ...]
Fault = tuple[Place, str]
Vocabulary = Mapping[str, Mapping[str, Name]]
"""For each tool, the names that its rules may test."""


@dataclass(frozen=True)
class Served:
    """The tools of MCP servers, which exist only once a policy gives them a risk."""

    arguments: Vocabulary = field(default_factory=dict)
    facts: Mapping[str, Name] = field(default_factory=dict)
    unheard: Collection[str] = ()
    """Servers that have never said what tools they have."""

    def may_have(self, tool: str) -> bool:
        server, _, name = tool.partition("__")
        return tool in self.arguments or (server in self.unheard and name != "")


class PolicyError(Exception):
    def __init__(self, faults: list[str]) -> None:
        super().__init__("\n".join(faults))
        self.faults = faults


def load(source: str) -> Policy:
    """For a policy that was checked when it was stored. Its tools may have changed since."""
    return Policy.model_validate(_toml(source))


def check(source: str, vocabulary: Vocabulary, served: Served | None = None) -> Policy:
    if len(source) > MAX_SOURCE:
        raise PolicyError([f"The policy is over the limit of {MAX_SOURCE:,} characters."])
    if key := LONG_KEY.search(source):
        line = source.count("\n", 0, key.start()) + 1
        raise PolicyError([f"Line {line}: A name is over the limit of {MAX_DOTS} dots."])
    document = _toml(source)
    try:
        policy = Policy.model_validate(document)
    except pydantic.ValidationError as error:
        faults = [_explained(fault) for fault in error.errors()[:MAX_FAULTS]]
    else:
        faults = list(islice(_faults_in(policy, vocabulary, served or Served()), MAX_FAULTS))
        if not faults:
            return policy
    lines = _lines_of_keys(source)
    raise PolicyError([f"{_where(place, lines)}: {message}" for place, message in faults])


def _toml(source: str) -> dict[str, Any]:
    try:
        return tomllib.loads(source, parse_float=Decimal)
    except (ValueError, RecursionError, ArithmeticError) as error:
        place = re.search(r" \(at line (\d+), column \d+\)$", str(error))
        line = source.split("\n")[int(place[1]) - 1] if place else ""
        advice = (
            "Use straight quotation marks."
            if re.search("[“”‘’]", line)
            else 'Each line is key = value, with text in "quotation marks", and no key twice.'
        )
        where = f"Line {place[1]}: " if place else ""
        cause = str(error).removesuffix(place[0] if place else "")
        raise PolicyError([f"{where}This is not valid TOML ({cause}). {advice}"]) from None


def _explained(fault: Mapping[str, Any]) -> Fault:
    place: Place = fault["loc"]
    match fault["type"]:
        case "extra_forbidden":
            table = TABLES[place[0]] if len(place) > 1 else Policy
            table = Restriction if table is ToolSettings and len(place) > 3 else table
            if table is not Policy and place[-1] in Policy.model_fields:
                return place, "This key belongs at the top of the file, above every [table]."
            keys = [each.alias or name for name, each in table.model_fields.items()]
            return place, f"There is no such key. {suggest(str(place[-1]), keys)}"
        case "missing":
            return place, "This key is needed."
        case "enum":
            words = WORDS.get(place[-1], Mode)
            return (
                place,
                f"It can't be {fault['input']!r}. {suggest(str(fault['input']), map(str, words))}",
            )
        case "tuple_type":
            return place, "Start each rule with [[rule]], in double brackets."
        case "list_type":
            return place, 'Write a list in square brackets, such as ["one", "another"].'
        case "model_type" | "dict_type":
            return place, "This must be a [table] with keys of its own."
        case "int_type":
            return place, "Write a whole number, without quotation marks."
    return place, f"{fault['msg'].removeprefix('Value error, ')}."


def _faults_in(policy: Policy, declared: Vocabulary, served: Served) -> Iterator[Fault]:
    if "format" not in policy.model_fields_set:
        yield ("format",), "Start the policy with the line: format = 1"
    if policy.currency != "USD" and policy.currency not in list_currencies():
        yield ("currency",), "Write a three-letter currency code, such as USD or EUR."
    if policy.managers_after >= policy.expires_after:
        yield ("escalate_after",), "It must be shorter than expires_after."
    for tool, settings in policy.tools.items():
        for place, message in _faults_in_tool(tool, settings, declared, served):
            yield ("tools", tool, *place), message
    vocabulary = {
        **{
            tool: {**served.arguments.get(tool, {}), **served.facts}
            for tool in filter(served.may_have, policy.tools)
        },
        **declared,
    }
    lists = {
        ("mail", "tools"): policy.mail.tools if "tools" in policy.mail.model_fields_set else [],
        ("rehearsals", "reads"): policy.rehearsals.reads,
    }
    for place, tools in lists.items():
        for tool in (each for each in tools if each not in vocabulary):
            yield place, f"There is no tool {tool!r}. {suggest(tool, vocabulary)}"
    if policy.mail.mode is Mode.UNATTENDED and not policy.allow_unattended:
        yield ("mail", "mode"), "It needs allow_unattended = true at the top of the file."
    named: dict[str, int] = {}
    for number, rule in enumerate(policy.rules):
        if named.setdefault(rule.name, number) != number:
            twice = f"Another rule is named {rule.name!r}. Give each a name of its own."
            yield ("rule", number, "name"), twice
        if rule.tool not in vocabulary and served.may_have(rule.tool):
            yield ("rule", number, "tool"), f"First give it a risk, under [tools.{rule.tool}]."
            continue
        unheard = rule.tool not in declared and rule.tool not in served.arguments
        for key, message in _faults_in_rule(rule, vocabulary):
            why = " Its server has never answered, so its arguments are not known."
            yield ("rule", number, key), message + (why if unheard and key == "when" else "")


def _faults_in_tool(
    tool: str, settings: ToolSettings, declared: Vocabulary, served: Served
) -> Iterator[Fault]:
    if tool in declared:
        for key in sorted(settings.model_fields_set & {"risk", "arguments"}):
            yield (key,), "This key is for MCP tools. Any other declares its own."
    elif not served.may_have(tool):
        yield (), f"There is no such tool. {suggest(tool, {*declared, *served.arguments})}"
    elif settings.risk not in SERVED_RISKS:
        yield ("risk",), f"An MCP tool needs a risk: one of {', '.join(SERVED_RISKS)}."
    elif (known := served.arguments.get(tool)) is not None:
        for name in sorted(settings.arguments.keys() - known.keys()):
            advice = suggest(name, known) if known else "The tool takes none."
            yield ("arguments", name), f"There is no such argument. {advice}"


def _faults_in_rule(rule: Rule, vocabulary: Vocabulary) -> Iterator[tuple[str, str]]:
    if rule.tool not in vocabulary:
        yield "tool", f"There is no tool {rule.tool!r}. {suggest(rule.tool, vocabulary)}"
    elif fault := fault_in(rule.when, vocabulary[rule.tool]):
        yield "when", fault
    if rule.approvers is Role.AUDITOR:
        yield "approvers", "An auditor decides nothing. Choose reviewer, manager or admin."
    for key, verdict in {"approvers": "ask", "approvals": "ask", "spot_check": "run"}.items():
        if key in rule.model_fields_set and rule.verdict != verdict:
            yield key, f'It only has a meaning with verdict = "{verdict}".'


def _lines_of_keys(source: str) -> dict[Place, int]:
    """tomllib keeps no positions, so they are found by a second, rougher reading."""
    lines: dict[Place, int] = {}
    entries: Counter[Place] = Counter()
    table: Place = ()
    for number, line in enumerate(source.split("\n"), start=1):
        if header := HEADER.match(line):
            table = _parts(header[2])
            if header[1] == "[[":
                lines.setdefault(table, number)
                entries[table] += 1
                table += (entries[table] - 1,)
            lines.setdefault(table, number)
        elif key := KEY.match(line):
            lines.setdefault(table + _parts(key[1]), number)
    return lines


def _parts(dotted: str) -> Place:
    return tuple(quoted or bare for quoted, bare in KEY_PART.findall(dotted))


def _where(place: Place, lines: Mapping[Place, int]) -> str:
    name = ".".join(str(part) for part in place if isinstance(part, str))[:100]
    for length in range(len(place), 0, -1):
        if found := [line for known, line in lines.items() if known[:length] == place[:length]]:
            return f"Line {found[0]}, {name}"
    return f"Line 1, {name}"

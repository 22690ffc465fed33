"""A policy in plain words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.contrib.humanize.templatetags.humanize import apnumber

from approvals.policy.allowlists import wanted
from approvals.policy.conditions import in_words, names_in
from approvals.policy.document import Policy, Rule, ToolSettings
from approvals.policy.terms import Risk, Role, Ruling
from approvals.tools import Tool, registered

RISK_LABELS: dict[str, str] = {
    Risk.CONSULT: "Only asks",
    Risk.READ: "Only reads",
    Risk.WRITE: "Can be undone",
    Risk.IRREVERSIBLE: "Can't be undone",
    Risk.CRITICAL: "Critical, can't be undone",
}
WITH_NO_RULE = {
    Risk.CONSULT: (Ruling.ASK, "Asks a person"),
    Risk.READ: (Ruling.RUN, "Runs unasked"),
    Risk.WRITE: (Ruling.ASK, "Asks a person"),
    Risk.IRREVERSIBLE: (Ruling.ASK, "Asks a person"),
    Risk.CRITICAL: (Ruling.ASK, "Asks a manager"),
}
BOUND_TO = {"customer_email": "the customer's address", "ticket": "the ticket's key"}


@dataclass(frozen=True)
class Line:
    ruling: Ruling
    words: str
    rule: str = ""


@dataclass(frozen=True)
class ToolSummary:
    name: str
    risk: Risk
    lines: list[Line]


@dataclass(frozen=True)
class Summary:
    policy: Policy
    tools: list[ToolSummary]


def summarise(policy: Policy) -> Summary:
    """The riskiest tools come first, and each one's lines in the order in which they win."""
    tools = sorted(registered(policy).values(), key=lambda t: (-list(Risk).index(t.risk), t.name))
    return Summary(
        policy,
        [ToolSummary(t.name, t.risk, [*_barriers(policy, t), *_lines(policy, t)]) for t in tools],
    )


def whom(approvers: str, approvals: int) -> str:
    if approvals > 1:
        return (
            f"{apnumber(approvals)} {'people' if approvers == Role.REVIEWER else f'{approvers}s'}"
        )
    return {"reviewer": "a person", "manager": "a manager", "admin": "an admin"}[approvers]


def restrictions_in_words(terms: ToolSettings) -> Iterator[str]:
    for name, restriction in terms.arguments.items():
        if restriction.bind:
            yield f"{name} is always {BOUND_TO[restriction.bind]}."
        if restriction.is_a_list:
            if_given = ", if given," if restriction.optional else ""
            yield f"{name}{if_given} must be {wanted(restriction)}."
        if restriction.outgoing:
            yield f"{name} must pass the outgoing check."


def _barriers(policy: Policy, tool: type[Tool[Any]]) -> Iterator[Line]:
    if why := tool.why_closed(policy):
        yield Line(Ruling.BLOCK, f"Closed. {why}")
    for words in restrictions_in_words(policy.tools.get(tool.name, ToolSettings())):
        yield Line(Ruling.BLOCK, words)


def _lines(policy: Policy, declared: type[Tool[Any]]) -> list[Line]:
    tool, risk = declared.name, Risk.CRITICAL if declared.always_asks else declared.risk
    can_run = risk is not Risk.CONSULT and not declared.always_asks
    counting = (r for r in policy.rules_for(tool) if can_run or r.verdict is not Ruling.RUN)
    rules = sorted(counting, key=lambda rule: -list(Ruling).index(rule.verdict))
    lines = [Line(rule.verdict, _rule_in_words(rule, risk), rule.name) for rule in rules]
    if (cap := policy.cap_for(tool)) is not None:
        lines.insert(0, Line(Ruling.BLOCK, f"Blocked after {cap} in one run."))
    if all(rule.when != "true" for rule in rules):
        ruling, words = WITH_NO_RULE[Risk.READ if declared.clerical else risk]
        lines.append(Line(ruling, f"{words}{' otherwise' if rules else ''}."))
    on_topics = any("topic" in names_in(rule.when) for rule in policy.run_rules(tool))
    if declared.topic_safeguard and on_topics:
        needs = in_words(declared.topic_safeguard)
        words = f"Unless a person set the topic, a rule on it frees only a call that {needs}."
        lines.append(Line(Ruling.ASK, words))
    if declared.sequel:
        also = declared.sequel.tool.name
        lines.append(Line(Ruling.ASK, f"If it also does what {also} does, those lines count too."))
    return lines


def _rule_in_words(rule: Rule, risk: Risk) -> str:
    lowest = Role.MANAGER if risk is Risk.CRITICAL else Role.REVIEWER
    approvers = rule.approvers if rule.approvers.covers(lowest) else lowest
    does = {
        Ruling.RUN: "Runs unasked",
        Ruling.ASK: f"Asks {whom(approvers, rule.approvals)}",
        Ruling.BLOCK: "Blocked",
    }[rule.verdict]
    when = "" if rule.when == "true" else f" when {in_words(rule.when)}"
    checked = f" {float(rule.spot_check) * 100:g}% are spot-checked." if rule.spot_check else ""
    return f"{does}{when}.{checked} {rule.reason}".strip()

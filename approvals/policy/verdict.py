"""The verdict on one call: run, ask or block, and why."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from enum import StrEnum

from approvals.policy.conditions import holds, in_words, names_in
from approvals.policy.document import Policy, Rule
from approvals.policy.scope import Scope
from approvals.policy.terms import Finding, Mode, Risk, Role, Ruling, Severity


class Cause(StrEnum):
    UNKNOWN_TOOL = "unknown_tool"
    NOT_GRANTED = "not_granted"
    CLOSED = "closed"
    STOPPED = "stopped"
    TOO_SOON = "too_soon"
    BAD_ARGUMENTS = "bad_arguments"
    OUT_OF_SCOPE = "out_of_scope"
    CHECK_FAILED = "check_failed"
    REPEAT = "repeat"
    OVER_CAP = "over_cap"
    UNREAD = "unread"
    CHECK = "check"
    RULE = "rule"
    RULE_FAILED = "rule_failed"
    SUSPENDED = "suspended"
    CURRENCY = "currency"
    MODE = "mode"
    SEQUEL = "sequel"
    RISK = "risk"
    FLAGGED = "flagged"
    REVISION = "revision"
    OVERRIDE = "override"
    READ_PRIVATE = "read_private"
    FROM_MAIL = "from_mail"
    OUTSIDE_AGENT = "outside_agent"
    ALWAYS_ASKS = "always_asks"
    OVER_BUDGET = "over_budget"


@dataclass(frozen=True)
class Following:
    """What a call goes on to do, as a call of the tool that usually does it."""

    tool: str
    risk: Risk
    arguments: Mapping[str, object]
    facts: Mapping[str, object]
    earlier_calls: int = 0
    is_doubted: bool = False
    """That tool is stopped or closed, or a person has objected to an earlier call of it."""


@dataclass(frozen=True)
class Case:
    """All that is known about one call. Once a fault is set, the fields after it are unfilled."""

    tool: str
    risk: Risk | None
    scope: Scope
    mode: Mode = Mode.ASK
    clerical: bool = False
    always_asks: bool = False
    outgoing: bool = False
    by_hand: bool = False
    from_mail: bool = False
    from_outside: bool = False
    """An agent that runs elsewhere made it."""
    closed: bool = False
    withdrawn: str = ""
    argument_fault: str = ""
    scope_fault: str = ""
    check_failed: bool = False
    stopped: bool = False
    """A person stopped the run at a checkpoint, or no one answered what it put to them."""
    waits_for: Collection[str] = ()
    """The tools whose card must be answered before the run may act."""
    repeats_denial: bool = False
    is_revision: bool = False
    earlier_calls: int = 0
    unread: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    overridden: bool = False
    """A person wrote this text, and wants it sent in spite of the findings that block it."""
    arguments: Mapping[str, object] = field(default_factory=dict)
    facts: Mapping[str, object] = field(default_factory=dict)
    could_leak: bool = False
    """It speaks to the customer, and the run has read something that they may not see."""

    topic_safeguard: str = ""
    """The fact that must be true for a rule to let it run on a topic that no person has set."""

    following: Following | None = None
    out_of_cards: bool = False
    suspended: Collection[str] = ()
    """The rules that an incident has suspended."""


@dataclass(frozen=True)
class Verdict:
    ruling: Ruling
    cause: Cause
    reason: str
    rule: str = ""
    approvers: Role = Role.REVIEWER
    approvals: int = 1


HELD_FOR_RISK = {
    Risk.CONSULT: "The agent wants a person's word before it goes on.",
    Risk.WRITE: "It changes something, and no rule in the policy lets it run.",
    Risk.IRREVERSIBLE: "It can't be undone, and no rule in the policy lets it run.",
    Risk.CRITICAL: "It is a critical action, and no rule in the policy lets it run.",
}
RUNS_IN_MODE = {
    Mode.ACCEPT_WRITES: {Risk.WRITE},
    Mode.UNATTENDED: {Risk.WRITE, Risk.IRREVERSIBLE},
}
RULE_SAYS = {Ruling.RUN: "lets it run", Ruling.ASK: "asks", Ruling.BLOCK: "forbids it"}


def reach_verdict(case: Case, policy: Policy) -> Verdict:
    if case.risk is None:
        return _block(Cause.UNKNOWN_TOOL, f"There is no tool named {case.tool!r}.")
    if not is_granted(case.tool, case.risk, case.scope, case.mode):
        return _block(Cause.NOT_GRANTED, f"This run may not use {case.tool}.")
    # Rules and caps govern the agent. A teammate's own action meets only the checks.
    policy = Policy() if case.by_hand else policy
    verdict = (
        _obstacle(case, policy) or _by_rules(case, policy) or _unruled(case, case.risk, policy)
    )
    if case.overridden and verdict.ruling is not Ruling.BLOCK:
        reason = "A person wrote this text, and wants it sent though the outgoing check blocks it."
        verdict = replace(verdict, ruling=Ruling.ASK, cause=Cause.OVERRIDE, reason=reason)
    if case.always_asks and verdict.ruling is not Ruling.BLOCK:
        reason = "It changes what later runs are told, so no rule and no mode lets it run unasked."
        verdict = replace(verdict, ruling=Ruling.ASK, cause=Cause.ALWAYS_ASKS, reason=reason)
    if verdict.ruling is Ruling.RUN:
        verdict = _doubt(case) or verdict
    if case.following and verdict.ruling is not Ruling.BLOCK:
        verdict = _stricter(verdict, _of_what_follows(case, case.following, policy))
    if verdict.ruling is not Ruling.ASK:
        return verdict
    if case.out_of_cards:
        reason = "The run is out of cards. If it goes on, it has been given more: propose it again."
        spent = "This mandate has had all the cards that the policy allows one."
        return _block(Cause.OVER_BUDGET, spent if case.from_outside else reason)
    needs_a_manager = case.risk is Risk.CRITICAL or case.overridden or case.always_asks
    if needs_a_manager and not verdict.approvers.covers(Role.MANAGER):
        return replace(verdict, approvers=Role.MANAGER)
    return verdict


def is_granted(tool: str, risk: Risk, scope: Scope, mode: Mode) -> bool:
    return tool in scope.tools and (risk is Risk.READ or mode is not Mode.READ_ONLY)


def is_routine(case: Case, verdict: Verdict) -> bool:
    """It asks only for want of a rule that lets it run."""
    unruled = verdict.ruling is Ruling.ASK and verdict.cause in (Cause.RISK, Cause.SUSPENDED)
    return unruled and _doubt(case) is None


def _obstacle(case: Case, policy: Policy) -> Verdict | None:
    """The first of the blocks that no rule can lift."""
    cap = policy.cap_for(case.tool)
    blocking = [found.message for found in case.findings if found.severity is Severity.BLOCK]
    if case.closed:
        return _block(Cause.CLOSED, f"{case.tool} is closed for this run: a denied call came back.")
    if case.withdrawn:
        return _block(Cause.CLOSED, f"{case.tool} is closed. {case.withdrawn}")
    if case.argument_fault:
        return _block(Cause.BAD_ARGUMENTS, f"The arguments are not valid. {case.argument_fault}")
    if case.scope_fault:
        return _block(Cause.OUT_OF_SCOPE, case.scope_fault)
    if case.check_failed:
        return _block(Cause.CHECK_FAILED, "A safety check could not run, so the call did not.")
    if case.stopped and case.risk is not Risk.READ:
        reason = "The run was stopped, or no one answered it. Say where things stand, and end."
        return _block(Cause.STOPPED, reason)
    if case.waits_for and case.risk and case.risk.acts and not case.clerical:
        first = " and ".join(case.waits_for)
        reason = (
            f"Nothing may be changed until a person has said yes to {first}, in an earlier turn."
        )
        return _block(Cause.TOO_SOON, reason)
    if case.repeats_denial:
        reason = f"A person already denied this, so {case.tool} is now closed for this run."
        return _block(Cause.REPEAT, reason)
    if cap is not None and case.earlier_calls >= cap:
        return _block(Cause.OVER_CAP, f"The limit for {case.tool} is {cap} in one run.")
    if case.unread:
        unread = ", ".join(case.unread)
        return _block(Cause.UNREAD, f"Read it first, in an earlier turn. Not yet read: {unread}.")
    if blocking and not case.overridden:
        return _block(Cause.CHECK, " ".join(dict.fromkeys(blocking)))
    return None


def _by_rules(case: Case, policy: Policy) -> Verdict | None:
    """Block beats ask beats run. Asks combine into the highest role and count among them."""
    said = list(_what_rules_say(case, policy))
    blocks, asks, runs = (
        [verdict for verdict in said if verdict.ruling is ruling]
        for ruling in (Ruling.BLOCK, Ruling.ASK, Ruling.RUN)
    )
    return _combined(asks) if asks and not blocks else next(iter(blocks or runs), None)


def _combined(asks: list[Verdict]) -> Verdict:
    strictest = max(asks, key=lambda ask: (ask.approvals, ask.approvers.rank))
    return replace(strictest, approvers=max((ask.approvers for ask in asks), key=lambda r: r.rank))


def _of_what_follows(case: Case, following: Following, policy: Policy) -> Verdict:
    """It runs only where its own tool would, and is blocked only by a rule."""
    tool, cap = following.tool, policy.cap_for(following.tool)
    alone = replace(case, tool=tool, arguments=following.arguments, facts=following.facts)
    alone = replace(alone, clerical=False, topic_safeguard="")
    ruled = _by_rules(alone, policy)
    if ruled and ruled.ruling is not Ruling.RUN:
        return replace(ruled, reason=f"It also does what {tool} does. {ruled.reason}")
    verdict = ruled or _by_mode(alone, following.risk, policy)
    is_held = following.is_doubted or (cap is not None and following.earlier_calls >= cap)
    if verdict.ruling is Ruling.RUN and not is_held:
        return verdict
    reason = f"It also does what {tool} does, which may not run unasked here."
    return Verdict(Ruling.ASK, Cause.SEQUEL, reason)


def _stricter(own: Verdict, following: Verdict) -> Verdict:
    if following.ruling is Ruling.RUN:
        return own
    if following.ruling is Ruling.BLOCK or own.ruling is Ruling.RUN:
        return following
    # Of two that ask as much, a rule says more than the want of one.
    says_more = own.cause is Cause.RISK and following.cause is not Cause.SEQUEL
    return _combined([following, own] if says_more else [own, following])


def _what_rules_say(case: Case, policy: Policy) -> Iterator[Verdict]:
    values = {**case.arguments, **case.facts}
    comparable, currency = values, values.get("currency", policy.currency)
    foreign = f"It is in {currency}, and the policy's amounts are in {policy.currency}."
    if currency != policy.currency:
        comparable = {
            name: value for name, value in values.items() if not isinstance(value, Decimal)
        }
        yield Verdict(Ruling.ASK, Cause.CURRENCY, foreign)
    for rule in policy.rules_for(case.tool):
        matches = holds(rule.when, comparable)
        if matches and rule.verdict is Ruling.RUN and rule.name in case.suspended:
            reason = f"The rule “{rule.name}” would let it run, but an incident has suspended it."
            yield _of_rule(rule, Ruling.ASK, Cause.SUSPENDED, reason)
        elif matches and _trusts_the_topic(rule, case):
            continue
        elif matches:
            yield _of_rule(rule, rule.verdict, Cause.RULE, _rule_reason(rule))
        elif matches is None and comparable is not values and holds(rule.when, values) is not None:
            # No exchange rate is known, so any rule about amounts might apply.
            yield _of_rule(rule, Ruling.ASK, Cause.CURRENCY, foreign)
        elif matches is None:
            ruling = Ruling.BLOCK if rule.verdict is Ruling.BLOCK else Ruling.ASK
            reason = f"The rule “{rule.name}” could not be worked out for this call."
            yield _of_rule(rule, ruling, Cause.RULE_FAILED, reason)


def _trusts_the_topic(rule: Rule, case: Case) -> bool:
    """It would let the call run on the model's word alone, and a customer can sway the model."""
    if rule.verdict is not Ruling.RUN or not case.topic_safeguard:
        return False
    is_safe = case.facts.get(case.topic_safeguard) or case.facts.get("topic_is_confirmed")
    return not is_safe and "topic" in names_in(rule.when)


def _unruled(case: Case, risk: Risk, policy: Policy) -> Verdict:
    verdict = _by_mode(case, risk, policy)
    for rule in policy.rules_for(case.tool) if verdict.ruling is Ruling.ASK else ():
        if _trusts_the_topic(rule, case) and holds(rule.when, {**case.arguments, **case.facts}):
            reason = (
                f"The rule “{rule.name}” tests a topic that no person has set, "
                f"so it holds only for a call that {in_words(case.topic_safeguard)}."
            )
            return replace(verdict, reason=reason)
    return verdict


def _of_rule(rule: Rule, ruling: Ruling, cause: Cause, reason: str) -> Verdict:
    return Verdict(ruling, cause, reason, rule.name, rule.approvers, rule.approvals)


def _rule_reason(rule: Rule) -> str:
    when = "" if rule.when == "true" else f" when {in_words(rule.when)}"
    return f"The rule “{rule.name}” {RULE_SAYS[rule.verdict]}{when}. {rule.reason}".strip()


def _by_mode(case: Case, risk: Risk, policy: Policy) -> Verdict:
    allowed = case.mode is not Mode.UNATTENDED or policy.allow_unattended
    if risk is Risk.READ:
        return Verdict(Ruling.RUN, Cause.RISK, "It only reads.")
    if case.clerical:
        return Verdict(Ruling.RUN, Cause.RISK, "It only sorts the team's work.")
    if allowed and risk in RUNS_IN_MODE.get(case.mode, ()):
        return Verdict(Ruling.RUN, Cause.MODE, f"The run's mode, {case.mode}, lets it run.")
    return Verdict(Ruling.ASK, Cause.RISK, HELD_FOR_RISK[risk])


def _doubt(case: Case) -> Verdict | None:
    """What keeps a call from running unasked, whatever rule or mode would let it."""
    if case.risk is Risk.CONSULT:
        return Verdict(Ruling.ASK, Cause.RISK, HELD_FOR_RISK[Risk.CONSULT])
    if case.is_revision:
        return Verdict(Ruling.ASK, Cause.REVISION, "A person sent its last draft back.")
    if case.findings:
        return Verdict(Ruling.ASK, Cause.FLAGGED, "A flagged call never runs unasked.")
    if case.from_outside and (case.outgoing or case.risk is Risk.CRITICAL):
        reason = "An outside agent proposed it, and there is no seeing what else that has read."
        return Verdict(Ruling.ASK, Cause.OUTSIDE_AGENT, reason)
    if case.could_leak:
        reason = "The run has read what the customer may not see, and might have paraphrased it."
        return Verdict(Ruling.ASK, Cause.READ_PRIVATE, reason)
    if case.from_mail and case.risk is Risk.CRITICAL:
        reason = "It is a critical action in a run that mail started, and a sender can be forged."
        return Verdict(Ruling.ASK, Cause.FROM_MAIL, reason)
    return None


def _block(cause: Cause, reason: str) -> Verdict:
    return Verdict(Ruling.BLOCK, cause, reason)

"""Gathers what is known about a call, for the pure verdict to rule on."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import pydantic
from django.db import DatabaseError
from django.utils.functional import cached_property

from approvals.audit import writer
from approvals.gate import stop_switch
from approvals.gate.earlier_calls import History
from approvals.models import Incident, Proposal
from approvals.models.active_policy import InForce, policy_of
from approvals.models.cards import Card
from approvals.models.columns import Columns
from approvals.plumbing.text import MAX_DEPTH, storable
from approvals.policy.conditions import holds
from approvals.policy.document import Policy
from approvals.policy.terms import Finding, Mode, Role, Severity
from approvals.policy.verdict import Case, Following, Verdict, is_granted, is_routine, reach_verdict
from approvals.tools import NO_KIND, OutOfScope, RunFacts, Tool, registered
from approvals.tools.base import Overtaken

logger = logging.getLogger(__name__)

MAX_FAULTS_NAMED = 5
KEPT_FOR_REPLAY = (
    *("stopped", "waits_for", "is_revision"),
    *("facts", "findings", "repeats_denial", "earlier_calls", "unread", "could_leak"),
)


@dataclass
class Assessment:
    """Past `case`, the fields are filled only as far as the call got."""

    case: Case
    policy: Policy
    policy_version: int
    call: Tool[Any] | None = None
    card: Card | None = None
    basis: Mapping[str, str] = field(default_factory=dict)
    """The facts that the call rests on, as they stand now."""

    overtaken: str = ""

    @cached_property
    def verdict(self) -> Verdict:
        """Reached once, since a pattern near its time limit might not give the same twice."""
        return reach_verdict(self.case, self.policy)

    @property
    def tool(self) -> Tool[Any]:
        if self.call is None:
            raise RuntimeError("A call with no valid arguments was not blocked.")
        return self.call

    def verdict_columns(self) -> Columns:
        verdict = self.verdict
        return {
            "cause": verdict.cause,
            "verdict_reason": storable(verdict.reason),
            "rule": verdict.rule,
            "policy_version": self.policy_version,
            "facts": self.case.facts,
            "findings": [asdict(finding) for finding in self.case.findings],
            "overridden": _blocks(self.case.findings) if self.case.overridden else [],
            "approvers": verdict.approvers,
            "approvals_needed": verdict.approvals,
        }

    def first_columns(self) -> Columns:
        """What evidence and replay go by. No edit and no later verdict changes these."""
        case = self.case
        if not case.facts:
            return {}
        values = {**case.arguments, **case.facts}
        kinds = (kind.name for kind in self.tool.action_kinds() if holds(kind.when, values))
        kept = {name: getattr(case, name) for name in KEPT_FOR_REPLAY}
        return {
            "first_case": kept | ({"following": asdict(case.following)} if case.following else {}),
            "kind": next(kinds, NO_KIND),
            "topic": str(case.facts["topic"]) if self.tool.topic_safeguard else "",
            "routine": is_routine(case, self.verdict),
        }

    def card_columns(self) -> Columns:
        if self.card is None:
            return {}
        arguments, shown = self.tool.args.model_dump(mode="json"), asdict(self.card)
        proposal = self.tool.proposal
        content = [proposal.call_id, proposal.tool, arguments, shown]
        digest = writer.digest(proposal.mandate.salt, content)
        return {"arguments": arguments, "shown": shown, "digest": digest}


def assess(
    proposal: Proposal, arguments: object, rules: InForce, *, override: bool = False
) -> Assessment:
    """Weigh `arguments` for a proposal, which need not be saved. This changes nothing.

    Only a person's own text may come with `override`.
    """
    mandate = proposal.mandate
    if mandate.stage and mandate.stage.policy:
        # Its rules alone: the rest of a policy says what a run may see and spend, which is real.
        drafted = {"rules": policy_of(mandate.stage.policy).rules}
        rules = replace(rules, policy=rules.policy.model_copy(update=drafted))
    tool = registered(rules.policy).get(proposal.tool)
    case = Case(proposal.tool, tool.risk if tool else None, mandate.scope, Mode(mandate.mode))
    closed = proposal.pk is None and proposal.tool in mandate.closed_tools
    case = replace(case, by_hand=mandate.by_hand, from_mail=mandate.from_mail, closed=closed)
    if tool:
        case = replace(
            case,
            withdrawn=tool.why_closed(rules.policy),
            clerical=tool.clerical,
            always_asks=tool.always_asks,
            outgoing=tool.outgoing,
            from_outside=bool(mandate.agent),
            topic_safeguard=tool.topic_safeguard,
        )
    assessment = Assessment(case, rules.policy, rules.number)
    if tool is None or not is_granted(tool.name, tool.risk, case.scope, case.mode):
        return assessment
    try:
        assessment.call = tool(_parse(tool, arguments), proposal)
        assessment.call.policy = rules.policy
        _examine(assessment, assessment.call, override)
    except BadArguments as fault:
        assessment.case = replace(case, argument_fault=str(fault))
    except OutOfScope as fault:
        assessment.case = replace(case, scope_fault=str(fault) or "It is outside this run's scope.")
        assessment.overtaken = str(fault) if isinstance(fault, Overtaken) else ""
    except DatabaseError:
        # The transaction is lost with it, so nothing runs, and the whole step can be tried again.
        raise
    except Exception:
        logger.exception("A check of %s failed", tool.name)
        assessment.case = replace(case, check_failed=True)
    return assessment


def call_for(proposal: Proposal) -> Tool[Any] | None:
    """The call that a stored proposal stands for, if its tool still exists and takes it."""
    tool = registered().get(proposal.tool)
    try:
        return tool(_parse(tool, proposal.arguments), proposal) if tool else None
    except BadArguments:
        return None


class BadArguments(Exception):
    pass


def _parse(tool: type[Tool[Any]], arguments: object) -> Any:
    if not isinstance(arguments, dict):
        raise BadArguments("They must be a JSON object.")
    if storable(arguments) != arguments:
        raise BadArguments(
            "They hold a NUL, a lone surrogate, a number that is not finite, "
            f"or more than {MAX_DEPTH} levels."
        )
    try:
        return tool.arguments.model_validate(arguments)
    except pydantic.ValidationError as error:
        faults = [
            f"{'.'.join(map(str, fault['loc']))[:80] or 'arguments'}: {fault['msg']}."
            for fault in error.errors()[:MAX_FAULTS_NAMED]
        ]
        raise BadArguments(" ".join(faults)) from None


def _examine(assessment: Assessment, call: Tool[Any], override: bool) -> None:
    call.check_scope()
    mandate, budget = call.mandate, assessment.policy.budget
    # Repeats and the card budget weigh a call as it comes in; they undo no card that stands.
    is_new = call.proposal.pk is None and not mandate.by_hand
    history = History.before(call)
    person = mandate.requester
    asker = RunFacts(
        requester=str(person or ""),
        requester_role=Role(person.role) if person else Role.REVIEWER,
        from_mail=mandate.from_mail,
        outside_agent=mandate.agent,
    )
    # A teammate who acts by hand has the ticket in front of them, unless the call has had to wait.
    assessment.basis = {} if mandate.by_hand and not call.proposal.basis else call.basis()
    assessment.card = call.card()
    findings = (*call.check(), *history.flags())
    assessment.case = replace(
        assessment.case,
        stopped=history.is_stopped,
        waits_for=history.waits_for,
        is_revision=history.sent_back is not None,
        repeats_denial=is_new and history.repeats_denial,
        out_of_cards=is_new and history.cards >= budget.cards * mandate.allowances,
        earlier_calls=history.calls_of_the_tool,
        unread=tuple(key for key in assessment.basis if key not in mandate.seen),
        findings=findings,
        overridden=_is_overridden(call, findings, override),
        arguments=call.args.for_rules(),
        facts=call.facts().model_dump() | asker.model_dump(mode="json"),
        could_leak=call.outgoing and mandate.read_private,
        following=_following(call, asker),
        suspended=_suspended(assessment.policy, call),
    )


def _following(call: Tool[Any], asker: RunFacts) -> Following | None:
    arguments = call.sequel_arguments()
    if call.sequel is None or arguments is None or call.mandate.by_hand:
        return None
    tool = call.sequel.tool
    sequel = tool(tool.arguments.model_validate(arguments), call.proposal)
    history = History.before(sequel)
    is_shut = tool.name in call.mandate.closed_tools or stop_switch.tool_is_stopped(tool.name)
    return Following(
        tool.name,
        tool.risk,
        sequel.args.for_rules(),
        sequel.facts().model_dump() | asker.model_dump(mode="json"),
        history.calls_of_the_tool,
        is_doubted=is_shut or history.sent_back is not None or any(history.flags()),
    )


def _suspended(policy: Policy, call: Tool[Any]) -> list[str]:
    names = [rule.name for tool in call.governed_as() for rule in policy.run_rules(tool)]
    if not names:
        return []
    return list(Incident.suspending().filter(rule__in=names).values_list("rule", flat=True))


def _is_overridden(call: Tool[Any], findings: Sequence[Finding], asked_now: bool) -> bool:
    """An override covers one text, and only the blocks that its writer was shown."""
    blocks, proposal = _blocks(findings), call.proposal
    stands = call.args.model_dump(mode="json") == proposal.arguments and all(
        block in proposal.overridden for block in blocks
    )
    return call.outgoing and bool(blocks) and (asked_now or stands)


def _blocks(findings: Sequence[Finding]) -> list[str]:
    return [f"{f.kind} {f.span} {f.source}" for f in findings if f.severity is Severity.BLOCK]

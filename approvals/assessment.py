"""Gathers what is known about a call, for the pure verdict to rule on."""

import logging
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import pydantic
from django.db import DatabaseError

from approvals import audit
from approvals.cards import Card
from approvals.models import Proposal
from approvals.models.proposals import Status
from approvals.policy.document import Policy
from approvals.policy.terms import Finding, Mode, Risk, Severity
from approvals.policy.verdict import Case, Verdict, is_granted, reach_verdict
from approvals.text import MAX_DEPTH, storable
from approvals.tools import OutOfScope, Tool, registered

logger = logging.getLogger(__name__)

MAX_FAULTS_NAMED = 5
COUNTS_TOWARDS_CAP = (Status.PENDING, Status.APPROVED, Status.UNKNOWN, Status.DONE)


@dataclass
class Assessment:
    """Past `case`, the fields are filled only as far as the call got."""

    case: Case
    policy: Policy
    call: Tool[Any] | None = None
    card: Card | None = None
    basis: Mapping[str, str] = field(default_factory=dict)
    """The facts that the call rests on, as they stand now."""

    @property
    def verdict(self) -> Verdict:
        return reach_verdict(self.case, self.policy)

    @property
    def tool(self) -> Tool[Any]:
        if self.call is None:
            raise RuntimeError("A call with no valid arguments was not blocked.")
        return self.call

    def verdict_columns(self) -> dict[str, Any]:
        verdict = self.verdict
        return {
            "cause": verdict.cause,
            "verdict_reason": storable(verdict.reason),
            "rule": verdict.rule,
            "policy_version": self.policy.version,
            "facts": self.case.facts,
            "findings": [asdict(finding) for finding in self.case.findings],
            "approvers": verdict.approvers,
            "approvals_needed": verdict.approvals,
        }

    def card_columns(self) -> dict[str, Any]:
        if self.card is None:
            return {}
        arguments, shown = self.tool.args.model_dump(mode="json"), asdict(self.card)
        proposal = self.tool.proposal
        content = [proposal.call_id, proposal.tool, arguments, shown]
        digest = audit.digest(proposal.mandate.salt, content)
        return {"arguments": arguments, "shown": shown, "digest": digest}


def assess(proposal: Proposal, arguments: object, policy: Policy) -> Assessment:
    """Weigh `arguments` for a proposal, which need not be saved. This changes nothing."""
    mandate = proposal.mandate
    tool = registered().get(proposal.tool)
    case = Case(proposal.tool, tool.risk if tool else None, mandate.scope, Mode(mandate.mode))
    assessment = Assessment(case, policy)
    if tool is None or not is_granted(tool.name, tool.risk, case.scope, case.mode):
        return assessment
    try:
        assessment.call = tool(_parse(tool, arguments), proposal)
        _examine(assessment, assessment.call)
    except BadArguments as fault:
        assessment.case = replace(case, argument_fault=str(fault))
    except OutOfScope as fault:
        assessment.case = replace(case, scope_fault=str(fault) or "It is outside this run's scope.")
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


def _examine(assessment: Assessment, call: Tool[Any]) -> None:
    call.check_scope()
    proposal = call.proposal
    earlier = list(_earlier_calls(proposal)) if _has_history(call, assessment.policy) else []
    # A teammate who acts by hand has the ticket in front of them, and no results to go by.
    assessment.basis = {} if call.mandate.by_hand else call.basis()
    assessment.card = call.card()
    assessment.case = replace(
        assessment.case,
        earlier_calls=sum(
            other.tool == call.name and other.status in COUNTS_TOWARDS_CAP for other in earlier
        ),
        unread=tuple(key for key in assessment.basis if key not in call.mandate.seen),
        findings=(*call.check(), *_flags_from_history(call, earlier)),
    )


def _has_history(call: Tool[Any], policy: Policy) -> bool:
    return call.risk is not Risk.READ or call.name in policy.max_per_run


def _earlier_calls(proposal: Proposal) -> Iterator[Proposal]:
    calls = Proposal.objects.filter(mandate=proposal.mandate).order_by("pk")
    return iter(calls.filter(pk__lt=proposal.pk) if proposal.pk else calls)


def _flags_from_history(call: Tool[Any], earlier: list[Proposal]) -> Iterator[Finding]:
    if call.risk is Risk.READ:
        return
    for other in earlier:
        if message := _warning(call, other):
            yield Finding("history", Severity.FLAG, message, source=f"proposal {other.pk}")


def _warning(call: Tool[Any], other: Proposal) -> str:
    same_turn = other.batch_id == call.proposal.batch_id
    if call.outgoing and same_turn and other.status == Status.BLOCKED and other.risk != Risk.READ:
        return f"It was written in the same turn as a call that was blocked ({other.tool})."
    if other.tool != call.name or other.shown is None:
        return ""
    if other.status == Status.UNKNOWN:
        return "An earlier call like this one may already have gone through."
    if call.arguments.model_validate(other.proposed_arguments) != call.args:
        return ""
    if other.status == Status.DENIED:
        return "The agent proposed this before, and it was denied."
    if other.edits:
        return "The agent proposed this before, and a reviewer changed it."
    if call.outgoing and other.status in COUNTS_TOWARDS_CAP:
        return "The agent has already proposed this same message."
    return ""

"""Gives past calls a draft policy's verdicts, beside those of the one in force. Nothing runs."""

from dataclasses import dataclass, field
from typing import Any

from django.db.models import Exists, F, OuterRef, Q

from approvals.metrics.selection import Selection
from approvals.models import Proposal, WrongTopic
from approvals.models.active_policy import current_policy
from approvals.models.proposals import FINDINGS, OBJECTIONS, Ending
from approvals.policy.document import Policy
from approvals.policy.scope import Scope
from approvals.policy.terms import Mode, Risk, Ruling
from approvals.policy.verdict import Case, Following, Verdict, reach_verdict
from approvals.tools import RunFacts, Tool, declared, registered

MOST_ON_A_PAGE = 20_000


@dataclass(frozen=True)
class Slip:
    """A call that someone or something objected to, and that only the draft would run unasked."""

    proposal: int
    tool: str
    subject: str
    objection: str
    rule: str


@dataclass
class Replay:
    days: int
    calls: int = 0
    cards: int = 0
    cards_saved: int = 0
    new_cards: int = 0
    new_blocks: int = 0
    let_through: list[Slip] = field(default_factory=list)
    unreadable: int = 0
    """Calls that were erased, or whose tool has changed or gone."""

    cut_short: bool = False


def replay(draft: Policy, *, days: int | None = None, most: int | None = None) -> Replay:
    """Each call is taken as the agent first proposed it, whatever a person made of it later."""
    found = Replay(days or draft.autonomy.days)
    current = current_policy()
    tools, tools_now = registered(draft), registered(current)
    for call in _calls([draft, current], found.days).iterator(chunk_size=1_000):
        if found.calls + found.unreadable == most:
            found.cut_short = True
            break
        if call["topic"] and call["first_case"]:
            # By its name of today.
            call["first_case"]["facts"]["topic"] = call["topic"]
        if case := _case(call, tools.get(call["tool"])):
            today = _case(call, tools_now.get(call["tool"]))
            was = reach_verdict(today, current).ruling if today else Ruling.BLOCK
            _weigh(found, call, was, reach_verdict(case, draft))
        else:
            found.unreadable += 1
    return found


def first_verdict(proposal: Proposal, policy: Policy) -> Verdict | None:
    """What that policy says of a call as it was first proposed, if its facts were kept."""
    call = {**vars(proposal), "subject": proposal.mandate.subject, "mode": proposal.mandate.mode}
    case = _case(call, registered(policy).get(proposal.tool))
    return reach_verdict(case, policy) if case else None


def _calls(policies: list[Policy], days: int) -> Any:
    governed = [tool for p in policies for tool in (*p.tools, *(rule.tool for rule in p.rules))]
    clerical = [name for name, tool in declared().items() if tool.clerical]
    ran_anyway = (Q(risk=Risk.READ) | Q(tool__in=clerical)) & Q(verdict=Ruling.RUN)
    calls = Proposal.objects.filter(
        ~ran_anyway | Q(tool__in=governed),
        created_at__gte=Selection(days=days).start,
        first_case__isnull=False,
        mandate__by_hand=False,
        mandate__stage=None,
    )
    return (
        calls.exclude(risk=Risk.CONSULT)
        .order_by("-created_at")
        .values(
            *("pk", "tool", "verdict", "ending", "edits", "proposed_arguments", "first_case"),
            "topic",
            topic_was_wrong=Exists(WrongTopic.objects.filter(pk=OuterRef("pk"))),
            subject=F("mandate__subject"),
            mode=F("mandate__mode"),
            incident=F("tally__incident"),
        )
    )


def _case(call: dict[str, Any], tool: type[Tool[Any]] | None) -> Case | None:
    kept = call["first_case"]
    if tool is None or not kept:
        return None
    try:
        restored = _restored(tool, call["proposed_arguments"], kept["facts"])
        restored["following"] = None
        if tool.sequel and (then := kept.get("following")):
            values = _restored(tool.sequel.tool, then["arguments"], then["facts"])
            restored["following"] = Following(**then | values | {"risk": tool.sequel.tool.risk})
    except ValueError:
        return None
    restored |= {
        "findings": FINDINGS.validate_python(kept["findings"]),
        "from_mail": restored["facts"]["from_mail"],
        "from_outside": bool(restored["facts"]["outside_agent"]),
        "outgoing": tool.outgoing,
        "clerical": tool.clerical,
        "always_asks": tool.always_asks,
        "topic_safeguard": tool.topic_safeguard,
    }
    scope, mode = Scope(call["subject"], "", (tool.name,), ()), Mode(call["mode"])
    return Case(tool.name, tool.risk, scope, mode, **kept | restored)


def _restored(tool: type[Tool[Any]], arguments: object, facts: object) -> dict[str, Any]:
    """JSON has lost their types, and an old call lacks the newer facts."""
    asker = RunFacts.model_validate(facts).model_dump(mode="json")
    return {
        "arguments": tool.arguments.model_validate(arguments).for_rules(),
        "facts": tool.facts_model.model_validate(facts).model_dump() | asker,
    }


def _weigh(found: Replay, call: dict[str, Any], was: Ruling, verdict: Verdict) -> None:
    now = verdict.ruling
    found.calls += 1
    found.cards += was is Ruling.ASK
    found.cards_saved += was is Ruling.ASK and now is Ruling.RUN
    found.new_cards += was is not Ruling.ASK and now is Ruling.ASK
    found.new_blocks += was is not Ruling.BLOCK and now is Ruling.BLOCK
    if now is Ruling.RUN and was is not Ruling.RUN and (objection := _objection(call)):
        found.let_through.append(
            Slip(call["pk"], call["tool"], call["subject"], objection, verdict.rule)
        )


def _objection(call: dict[str, Any]) -> str:
    if call["ending"] in OBJECTIONS:
        return Ending(call["ending"]).label.lower()
    if call["edits"] and call["ending"] == Ending.APPROVED and "following" in call["first_case"]:
        return "given another ending"
    if call["incident"]:
        return "reported as an incident"
    if call["topic_was_wrong"]:
        return "given another topic"
    return "blocked" if call["verdict"] == Ruling.BLOCK else ""

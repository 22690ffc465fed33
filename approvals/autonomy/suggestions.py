"""Turns enough evidence into a rule, which an admin may adopt. Nothing loosens by itself."""

import json
from dataclasses import dataclass
from itertools import chain, count

from django.utils.text import slugify

from approvals.autonomy.evidence import Advice, Evidence, gather
from approvals.gate import policy_changes
from approvals.models import PolicyVersion, User, active_policy
from approvals.plumbing import days
from approvals.plumbing.errors import Conflict
from approvals.policy.bounds import Catches


@dataclass(frozen=True)
class Suggestion:
    evidence: Evidence
    current: PolicyVersion

    @property
    def citation(self) -> str:
        found = self.evidence
        objected = "edited, denied, reported or gave another topic to"
        sentences = [
            f"In the {found.policy.autonomy.days} days to {days.today():%Y-%m-%d}, people read and "
            f"approved {found.good:,} of these calls unchanged, and "
            f"{objected if found.topic else 'edited, denied or reported'} {found.bad:,}.",
            f"At {found.confidence * 100:g}% confidence, at least {(found.bound or 0) * 100:g}% "
            f"are approved unchanged; the bar is {found.target * 100:g}%.",
            _of_its_reviewers(found.catches),
        ]
        if change := found.last_change:
            sentences.append(
                f"Since the last change ({change.name}, {days.day_of(change.at):%Y-%m-%d}), "
                f"{found.good_since:,} are for and {found.bad_since:,} against."
            )
        return " ".join(sentences)

    @property
    def source(self) -> str:
        """The policy in force, with the rule at its end."""
        found = self.evidence
        texts = {
            "name": self._name(),
            "tool": found.tool,
            "when": found.when,
            "verdict": "run",
        }
        lines = [f"{key} = {json.dumps(text, ensure_ascii=False)}" for key, text in texts.items()]
        share = f"spot_check = {found.policy.autonomy.spot_check:f}"
        return "\n".join([self.current.source, "[[rule]]", *lines, share, ""])

    def _name(self) -> str:
        found = self.evidence
        taken = {*(rule.name for rule in found.policy.rules), *found.suspended}
        topic = found.topic and (slugify(found.topic, allow_unicode=True) or "topic")
        name = f"{found.tool}-{topic or found.kind.name}".replace("_", "-")[:90]
        names = chain([name], (f"{name}-{number}" for number in count(2)))
        return next(each for each in names if each not in taken)


def _of_its_reviewers(catches: Catches) -> str:
    if not catches.planted:
        return "Its reviewers have had no practice card, so no one knows what they would catch."
    least, most = catches.interval
    return (
        f"On practice cards, its reviewers caught {catches.caught} of {catches.planted} planted "
        f"faults, which puts their rate between {least:.0%} and {most:.0%}."
    )


def suggestion(tool: str, kind: str, topic: str = "") -> Suggestion:
    current = active_policy.current_version()
    for found in gather(active_policy.policy_of(current.source)):
        is_meant = (found.tool, found.kind.name, found.topic) == (tool, kind, topic)
        if is_meant and found.advice is Advice.EARNED:
            return Suggestion(found, current)
    raise Conflict("As things stand, the evidence suggests no rule for that kind of action.")


def adopt(tool: str, kind: str, topic: str = "", *, by: User, after: int) -> PolicyVersion:
    """The evidence is weighed again: a denial may have come since the admin looked."""
    policy_changes.require_admin(by)
    standing = suggestion(tool, kind, topic)
    reason = f"“{standing.evidence.label}” runs unasked, on evidence."
    return policy_changes.apply(
        standing.source, by=by, reason=reason, after=after, evidence=standing.citation
    )

"""Invents a past for the demo, so that the dashboard has something to show.

The rows are made in bulk, since playing each call through the gate would take a minute.
"""

from collections.abc import Iterator
from dataclasses import asdict, replace
from datetime import datetime, timedelta
from itertools import count
from random import Random

from django.utils import timezone

from approvals.audit import AuditAction, writer
from approvals.gate import tallies
from approvals.gate.assessment import Assessment
from approvals.metrics.selection import Selection
from approvals.models import AuditEvent, Batch, Decision, Mandate, Proposal, SpotCheck, Tally, User
from approvals.models.active_policy import in_force, read_once
from approvals.models.proposals import Action, Status
from approvals.policy.terms import Mode, Ruling
from approvals.policy.verdict import Case
from approvals.tools import registered
from kitebase.demo.invented import Invented, invent
from kitebase.desk.models import Ticket

DAYS = 56
SPOT_CHECKS = 3
FREE_KEYS, ONE_IN = 135, 6
"""The keys below the sample desk's own go to so many of the replies."""
REQUEST = "Sample data: this is part of the demo's invented history."
STATUSES = {"approved": Status.DONE, "edited": Status.DONE, "revised": Status.DENIED}
ACTIONS = {
    "approved": Action.APPROVE,
    "edited": Action.EDIT,
    "revised": Action.REVISE,
    "denied": Action.DENY,
}


@read_once()
def load() -> list[Proposal]:
    """Gives the drafts that were given a ticket's key, which `past_tickets` then makes true."""
    past = _Past()
    for number, at in enumerate(past.moments(), start=1):
        past.add(f"SAMPLE-{number}", at)
    past.save()
    return past.drafts


class _Past:
    def __init__(self) -> None:
        self.dice, self.rules, self.team = Random(7), in_force(), list(User.objects.team())
        self.calls: list[tuple[Proposal, Decision | None]] = []
        self.drafts: list[Proposal] = []
        self.replies = count()

    def moments(self) -> Iterator[datetime]:
        first = Selection(days=DAYS).start
        for day in (first + timedelta(days=offset) for offset in range(DAYS)):
            calls = self.dice.randint(30, 40) if day.weekday() < 5 else self.dice.randint(5, 9)
            for hours in sorted(self.dice.uniform(8, 18) for _ in range(calls)):
                if (at := day + timedelta(hours=hours)) < timezone.now() - timedelta(hours=2):
                    yield at

    def add(self, ticket: str, at: datetime) -> None:
        asker, tokens = self.dice.choice(self.team), self.dice.randint(6_000, 14_000)
        call = invent(self.dice, ticket, asker.username)
        is_a_reply = registered()[call.tool].outgoing
        has_a_ticket = is_a_reply and next(self.replies) in range(0, FREE_KEYS * ONE_IN, ONE_IN)
        if has_a_ticket:
            ticket = Ticket(pk=len(self.drafts) + 1).key
            call = replace(call, arguments={**call.arguments, "ticket_id": ticket})
        mandate = Mandate(
            requester=asker,
            request=REQUEST,
            mode=Mode.ASK,
            subject=ticket,
            customer="address:0",
            tools=[call.tool],
            team=[user.username for user in self.team],
            tokens=tokens,
            cost_micros=tokens * 2,
            created_at=at,
        )
        proposal, answer = self._proposal(mandate, call, asker), None
        if proposal.verdict == Ruling.ASK:
            answer = self._decide(proposal, call, asker)
        proposal.finished_at = proposal.decided_at or at
        if proposal.status == Status.DONE:
            proposal.started_at = proposal.finished_at
        self.calls.append((proposal, answer))
        if has_a_ticket:
            self.drafts.append(proposal)

    def save(self) -> None:
        proposals = [proposal for proposal, _ in self.calls]
        Mandate.objects.bulk_create(proposal.mandate for proposal in proposals)
        Batch.objects.bulk_create(proposal.batch for proposal in proposals)
        Proposal.objects.bulk_create(proposals)
        Decision.objects.bulk_create(answer for _, answer in self.calls if answer)
        Tally.objects.bulk_create(self._tally(*call) for call in self.calls)
        AuditEvent.objects.bulk_create(event for call in self.calls for event in _events(*call))
        unasked = [proposal for proposal in proposals if proposal.verdict == Ruling.RUN]
        SpotCheck.objects.bulk_create(SpotCheck(proposal=each) for each in unasked[-SPOT_CHECKS:])

    def _proposal(self, mandate: Mandate, call: Invented, asker: User) -> Proposal:
        tool, at = registered()[call.tool], mandate.created_at
        proposal = Proposal(
            mandate=mandate,
            batch=Batch(mandate=mandate, settled_at=at),
            call_id="sample",
            tool=tool.name,
            risk=tool.risk,
            created_at=at,
        )
        asked = {"requester": asker.username, "requester_role": asker.role, "from_mail": False}
        case = Case(tool.name, tool.risk, mandate.scope, findings=call.findings)
        case = replace(case, arguments=call.arguments, facts={**call.facts, **asked})
        made = tool(tool.arguments.model_validate(call.arguments), proposal)
        weighed = Assessment(case, self.rules.policy, self.rules.number, made, call.card)
        columns = weighed.verdict_columns() | weighed.card_columns() | weighed.first_columns()
        for name, value in columns.items():
            setattr(proposal, name, value)
        proposal.proposed_arguments, proposal.verdict = proposal.arguments, weighed.verdict.ruling
        proposal.status = Status.BLOCKED if proposal.verdict == Ruling.BLOCK else Status.DONE
        return proposal

    def _decide(self, card: Proposal, call: Invented, asker: User) -> Decision | None:
        dice = self.dice
        [card.ending] = dice.choices(list(call.endings), list(call.endings.values()))
        card.status = STATUSES.get(card.ending, card.ending)
        card.decided_at = card.created_at + timedelta(seconds=min(dice.lognormvariate(5.4, 1), 7e3))
        card.expires_at = card.created_at + self.rules.policy.expires_after
        if card.ending not in ACTIONS:
            return None
        by = asker if asker.has_role(card.approvers) else self.team[0]
        hasty = card.ending == "approved" and dice.random() < call.hasty
        reasons = registered()[card.tool].common_reasons
        answer = Decision(
            proposal=card,
            by=by,
            role=by.role,
            action=ACTIONS[card.ending],
            reason=dice.choice([reasons[1], *reasons]) if card.status == Status.DENIED else "",
            shown=card.shown,
            digest=card.digest,
            arguments=card.arguments,
            edits=int(card.ending == "edited"),
            read_ms=dice.randint(600, 1_900) if hasty else 2_500 + int(dice.lognormvariate(9, 0.9)),
            created_at=card.decided_at,
        )
        card.status_reason = answer.reason
        if card.ending == "edited":
            card.arguments = answer.arguments = card.arguments | call.edit
            card.shown, card.edits = asdict(replace(call.card, text=card.arguments["message"])), 1
        return answer

    def _tally(self, proposal: Proposal, answer: Decision | None) -> Tally:
        unanswered = Tally.Way.UNASKED if proposal.verdict == Ruling.RUN else Tally.Way.BLOCKED
        at = proposal.decided_at or proposal.created_at
        tally = tallies.draft(proposal, proposal.ending or unanswered, at, answer)
        if tally.wait_ms and proposal.started_at and registered()[proposal.tool].outgoing:
            tally.reply_ms = tally.wait_ms + int(self.dice.lognormvariate(13.5, 1))
        return tally


def _events(proposal: Proposal, answer: Decision | None) -> Iterator[AuditEvent]:
    mandate, at = proposal.mandate, proposal.created_at
    yield writer.draft(AuditAction.MANDATE_GRANTED, mandate, actor=mandate.requester, at=at)
    verdict = {
        name: getattr(proposal, name) for name in ("verdict", "cause", "rule", "policy_version")
    }
    yield writer.draft(AuditAction.PROPOSAL_MADE, proposal, at=at, **verdict)
    if answer:
        yield writer.draft(
            AuditAction(f"decision.{answer.action}"), answer, actor=answer.by, at=answer.created_at
        )
    if proposal.verdict != Ruling.BLOCK:
        yield writer.draft(
            AuditAction(f"proposal.{proposal.status}"), proposal, at=proposal.finished_at
        )

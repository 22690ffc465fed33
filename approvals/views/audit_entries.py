"""Events as a person reads them."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.utils.functional import cached_property

from approvals.audit import AuditAction, signatures
from approvals.audit.actions import Topic
from approvals.audit.writer import FINAL_ACTIONS, words_of
from approvals.autonomy.replay import first_verdict
from approvals.models import AuditEvent, Mandate, User, active_policy
from approvals.models.cards import Card
from approvals.models.proposals import FINDINGS, Action
from approvals.policy.terms import Finding, Risk, Ruling
from approvals.views import highlights

LINKED = ("actor", "account", "mandate", "proposal__batch", "decision", "incident", "seal")
ABOUT_TICKETS = [action for action in AuditAction if action.topic is Topic.TICKETS]


def events_of(kind: str, key: str | int) -> QuerySet[AuditEvent]:
    """A person's come newest first. The others are stories, and start at the beginning."""
    events = AuditEvent.objects.select_related(*LINKED)
    if kind == "person":
        return events.filter(Q(actor=key) | Q(account=key)).order_by("-pk")
    if kind == "proposal":
        asked = Q(mandate__proposals=key, action__startswith="mandate.")
        ids = [*events.filter(asked).values_list("pk", flat=True)]
        return events.filter(Q(proposal=key) | Q(pk__in=ids)).order_by("pk")
    about = about_ticket(str(key)) if kind == "ticket" else Q(mandate=key)
    # A read that ran says nothing that its proposal doesn't.
    mere_read = Q(action=AuditAction.PROPOSAL_DONE, proposal__risk=Risk.READ)
    # Nor does a question, checkpoint or plan say more than its answer.
    mere_echo = Q(
        action__in=[AuditAction.PROPOSAL_APPROVED, AuditAction.PROPOSAL_DONE],
        proposal__risk=Risk.CONSULT,
    )
    return events.filter(~mere_read, ~mere_echo, about).order_by("pk")


def about_ticket(key: str) -> Q:
    """A person's change has no mandate, and names its ticket at the end of its detail."""
    mandates = Mandate.objects.filter(subject=key)
    changes = AuditEvent.objects.filter(action__in=ABOUT_TICKETS, detail__endswith=f" on {key}")
    # Both are looked up first, so that the log is read only by its indexes.
    return Q(mandate__in=[*mandates.values_list("pk", flat=True)]) | Q(
        pk__in=[*changes.values_list("pk", flat=True)]
    )


@dataclass(frozen=True)
class Entry:
    event: AuditEvent

    @property
    def who(self) -> str:
        event, mandate = self.event, self.event.mandate
        if event.actor:
            return str(event.actor)
        if mandate is None:
            return "Kitebase"
        if event.action == AuditAction.MANDATE_GRANTED:
            return mandate.asker
        if event.action in (AuditAction.PROPOSAL_MADE, AuditAction.RUN_DONE):
            return mandate.asker if mandate.by_hand else mandate.proposer
        return "The gate"

    @property
    def said(self) -> str:
        """A forged event may hold any action."""
        action, proposal = self.event.action, self.event.proposal
        if action == AuditAction.PROPOSAL_DENIED and proposal and not proposal.was_denied:
            return "closed as sent back"
        return AuditAction(action).phrase if action in set(AuditAction) else action

    @property
    def detail(self) -> str:
        """A hand-over stores an id, which outlasts a change of name."""
        detail = self.event.detail
        if self.event.action == AuditAction.CARD_HANDED_OVER and detail.isdecimal():
            return f"to {User.objects.filter(pk=detail[:18]).first() or 'an unknown account'}"
        return "" if self.follow_up else detail

    @property
    def why(self) -> str:
        """A proposal keeps only its last verdict's reason, so the first is worked out again."""
        event, proposal = self.event, self.event.proposal
        if proposal is None:
            return ""
        if (event.cause, event.rule) == (proposal.cause, proposal.rule):
            return proposal.verdict_reason
        rules = active_policy.version(event.policy_version or 0)
        if event.action != AuditAction.PROPOSAL_MADE or rules is None:
            return ""
        first = first_verdict(proposal, active_policy.policy_of(rules.source))
        return (
            first.reason if first and (first.cause, first.rule) == (event.cause, event.rule) else ""
        )

    @property
    def is_genuine(self) -> bool:
        return signatures.is_genuine(self.event)

    @property
    def is_minor(self) -> bool:
        event = self.event
        is_read = event.proposal is not None and event.proposal.risk == Risk.READ
        routine = event.action in (AuditAction.PROPOSAL_APPROVED, AuditAction.EFFECT_ATTEMPTED)
        return routine or (is_read and event.verdict != Ruling.BLOCK)

    @property
    def follow_up(self) -> str:
        is_one = self.event.action == AuditAction.MANDATE_FOLLOWED_UP and self.is_genuine
        return " ".join(map(str, words_of(self.event) or ())) if is_one else ""

    @property
    def is_final(self) -> bool:
        return self.event.action in FINAL_ACTIONS

    @cached_property
    def card(self) -> Card | None:
        """As it stood at this event: first proposed, seen by a reviewer, or carried out."""
        event = self.event
        if event.decision and event.decision.shown:
            return Card(**event.decision.shown)
        if event.proposal is None:
            return None
        return (
            event.proposal.first_card()
            if event.action == AuditAction.PROPOSAL_MADE
            else event.proposal.card
        )

    @property
    def flags(self) -> tuple[Finding, ...]:
        """Those on the card that a reviewer saw. Only the first and the last card's are kept."""
        decision = self.event.decision
        if decision is None:
            return ()
        proposal, seen = decision.proposal, decision.edits - (decision.action == Action.EDIT)
        if seen == proposal.edits:
            return proposal.found
        first = (proposal.first_case or {}).get("findings", [])
        return FINDINGS.validate_python(first) if seen == 0 else ()

    @property
    def changes(self) -> list[tuple[str, list[highlights.Piece]]]:
        """For an edit, a diff of each argument that it changed."""
        edit = self.event.decision
        if edit is None or edit.action != Action.EDIT or not edit.arguments:
            return []
        proposal = edit.proposal
        earlier = proposal.decisions.filter(action=Action.EDIT, pk__lt=edit.pk).last()
        before = earlier.arguments if earlier else proposal.proposed_arguments
        pairs = {
            name: (str(before.get(name, "")), str(new)) for name, new in edit.arguments.items()
        }
        return [
            (name, highlights.diff(old, new)) for name, (old, new) in pairs.items() if old != new
        ]

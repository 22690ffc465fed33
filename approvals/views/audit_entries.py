"""Events as a person reads them."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.utils.functional import cached_property

from approvals.audit import signatures
from approvals.audit.writer import FINAL_ACTIONS, FOLLOWED_UP, words_of
from approvals.models import AuditEvent
from approvals.models.cards import Card
from approvals.models.proposals import FINDINGS, Action
from approvals.policy.terms import Finding, Risk, Ruling
from approvals.views import highlights

SAID = {
    "mandate.granted": "asked",
    "mandate.followed_up": "asked further",
    "proposal.made": "proposed",
    "proposal.reassessed": "gave a new verdict on",
    "proposal.approved": "cleared",
    "proposal.done": "carried out",
    "proposal.denied": "closed as denied",
    "proposal.blocked": "blocked",
    "proposal.expired": "closed as expired",
    "proposal.stale": "closed as stale",
    "proposal.cancelled": "cancelled",
    "proposal.failed": "closed as failed",
    "proposal.unknown": "could not tell the fate of",
    "decision.approve": "approved",
    "decision.edit": "edited and approved",
    "decision.revise": "sent back",
    "decision.answer": "answered",
    "decision.deny": "denied",
    "decision.happened": "confirmed",
    "decision.did_not_happen": "ruled out",
    "edit.blocked": "had an edit blocked on",
    "check.overridden": "overrode the outgoing check on",
    "effect.attempted": "began to deliver",
    "effect.postponed": "will try again to deliver",
    "card.dismissed": "dismissed",
    "card.escalated": "passed to the managers",
    "card.handed_over": "handed over",
    "spot_check.passed": "spot-checked, and found right,",
    "incident.reported": "reported an incident on",
    "incident.cleared": "cleared an incident on",
    "rule.suspended": "suspended a rule over",
    "rule.restored": "restored the rule suspended over",
    "run.done": "finished the run",
    "run.failed": "ended the run as failed",
    "run.cancelled": "cancelled the run",
    "run.limited": "stopped the run at a limit",
    "run.extended": "extended the run",
    "run.retried": "retried the run",
    "policy.applied": "applied a policy",
    "tool.changed": "saw a server change a tool",
    "tool.accepted": "accepted a change to a tool",
    "switch.stopped": "threw the stop switch",
    "switch.started": "lifted a stop",
    "account.signed_in": "signed in",
    "account.signed_out": "signed out",
    "account.sign_in_failed": "refused a sign-in to",
    "account.created": "created the account",
    "account.activated": "activated",
    "account.deactivated": "deactivated",
    "account.role_changed": "changed the role of",
    "account.username_changed": "renamed",
    "account.email_changed": "changed the address of",
    "account.password_changed": "changed the password of",
    "token.issued": "issued a token to",
    "token.revoked": "revoked a token of",
    "words.erased": "erased the words of this run",
    "customer.erased": "erased a customer",
    "export.audit": "exported the log",
    "export.tickets": "exported the tickets",
    "export.metrics": "exported the metrics",
    "export.backup": "made a backup",
    "audit.verified": "verified the log",
    "audit.failed": "found the log tampered with",
}
LINKED = ("actor", "account", "mandate", "proposal__batch", "decision", "incident", "seal")


def events_of(kind: str, key: str | int) -> QuerySet[AuditEvent]:
    """A person's come newest first. The others are stories, and start at the beginning."""
    events = AuditEvent.objects.select_related(*LINKED)
    if kind == "person":
        return events.filter(Q(actor=key) | Q(account=key)).order_by("-pk")
    if kind == "proposal":
        asked = Q(mandate__proposals=key, action__startswith="mandate.")
        ids = [*events.filter(asked).values_list("pk", flat=True)]
        return events.filter(Q(proposal=key) | Q(pk__in=ids)).order_by("pk")
    column = {"ticket": "mandate__subject", "run": "mandate"}[kind]
    # A read that ran says nothing that its proposal doesn't.
    mere_read = Q(action="proposal.done", proposal__risk=Risk.READ)
    # Nor does a question, checkpoint or plan say more than its answer.
    mere_echo = Q(action__in=["proposal.approved", "proposal.done"], proposal__risk=Risk.CONSULT)
    return events.filter(~mere_read, ~mere_echo, **{column: key}).order_by("pk")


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
        if event.action == "mandate.granted":
            return mandate.asker
        if event.action in ("proposal.made", "run.done"):
            return mandate.asker if mandate.by_hand else "The agent"
        return "The gate"

    @property
    def said(self) -> str:
        return SAID.get(self.event.action, self.event.action)

    @property
    def is_genuine(self) -> bool:
        return signatures.is_genuine(self.event)

    @property
    def is_minor(self) -> bool:
        event = self.event
        is_read = event.proposal is not None and event.proposal.risk == Risk.READ
        routine = event.action in ("proposal.approved", "effect.attempted")
        return routine or (is_read and event.verdict != Ruling.BLOCK)

    @property
    def follow_up(self) -> str:
        is_one = self.event.action == FOLLOWED_UP and self.is_genuine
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
            event.proposal.first_card() if event.action == "proposal.made" else event.proposal.card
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

"""Takes the words out of one mandate's rows. The events, and so the log, stay whole."""

from django.db.models import CharField, Q, Value
from django.db.models.functions import Cast, Concat
from django.utils import timezone

from approvals import audit
from approvals.audit import signatures, writer
from approvals.audit.actions import AuditAction
from approvals.models import AuditEvent, Decision, Exhibit, Incident, Mandate, User
from approvals.models.proposals import TO_DECIDE
from approvals.plumbing import pushes
from approvals.plumbing.pushes import Topic

ERASED = "(erased)"
BLANK_PROPOSAL: dict[str, object] = {
    **dict.fromkeys(["proposed_arguments", "arguments", "shown", "result"]),
    **{name: [] for name in ("findings", "opinion", "overridden")},
    **{name: {} for name in ("facts", "basis")},
    "verdict_reason": ERASED,
    "status_reason": "",
    "digest": "",
}


def erase_words(mandate: Mandate, *, by: User | None, why: str) -> None:
    """The caller holds its lock, and has seen to it that none of its proposals is open."""
    proposals = mandate.proposals.all()
    proposals.update(**BLANK_PROPOSAL)
    proposals.filter(first_case__isnull=False).update(first_case={})
    # With no risk, the name is the model's own invention.
    proposals.filter(risk="").update(tool=ERASED)
    if mandate.agent:
        # It chose these ids itself.
        proposals.update(call_id=Concat(Value(ERASED), Cast("pk", CharField())))
    proposals.filter(~Q(status__in=TO_DECIDE), in_queue=True).update(in_queue=False)
    Exhibit.objects.filter(proposal__in=proposals).delete()
    mandate.batches.update(claim="")
    mandate.follow_ups.update(request=ERASED)
    Decision.objects.filter(proposal__in=proposals).update(
        shown={}, arguments={}, reason="", digest=""
    )
    Incident.objects.filter(proposal__in=proposals).update(description=ERASED)
    mandate.request, mandate.salt, mandate.erased_at = ERASED, "", timezone.now()
    # Its sources stay. They are only ids, by which a customer's erasure finds what the run wrote.
    mandate.contacts, mandate.seen = [], {}
    mandate.save()
    audit.record(AuditAction.WORDS_ERASED, mandate, by=by, detail=why)
    pushes.refresh_run(mandate.pk, mandate.subject)
    pushes.refresh_pages(Topic.QUEUE, Topic.DECIDED, Topic.CHECKS)


def accounts_for(event: AuditEvent) -> bool:
    """Whether an event's words are gone, rather than changed, and an erasure names them."""
    if event.mandate_id is None:
        return False
    erasures = AuditEvent.objects.filter(
        mandate=event.mandate_id, action=AuditAction.WORDS_ERASED, pk__gt=event.pk
    )
    if not any(map(signatures.is_genuine, erasures)):
        return False
    # Read again, in one query: the erasure may have committed while the first were being read.
    rows = ("mandate", "proposal__batch", "decision", "incident")
    event = AuditEvent.objects.select_related(*rows).get(pk=event.pk)
    words = writer.words_of(event)
    tool = event.proposal.tool if event.proposal and event.proposal.risk else ERASED
    return words is not None and all(word in (None, "", {}, ERASED, tool) for word in words)

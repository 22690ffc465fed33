"""Which tickets are about which notice. Linking and unlinking hold the ticket's lock."""

from django.db.models import Max, OuterRef, QuerySet, Subquery

from approvals import audit
from approvals.audit import AuditAction
from approvals.gate.sweep import subject_changed
from approvals.models import Proposal, User
from approvals.plumbing.errors import Conflict
from kitebase.desk import tickets
from kitebase.desk.models import Notice, NoticeLink, Ticket

State = NoticeLink.State
AFRESH = {"all_clear": None, "shown": "", "proposal": None, "hindrance": ""}
PRECEDENCE = (State.UNLINKED, State.LEFT_OUT, State.OWED, State.QUEUED, State.PROPOSED)
"""Of two links that a merge brings together, the later in this list remains."""


def linked() -> QuerySet[NoticeLink]:
    return NoticeLink.objects.exclude(state=State.UNLINKED)


def owed() -> QuerySet[NoticeLink]:
    """Those with a customer who should get an all-clear, once their notice has ended."""
    reachable = NoticeLink.objects.filter(ticket__spam=False, ticket__customer__isnull=False)
    return reachable.filter(state=State.OWED)


def offered_on(ticket: Ticket) -> QuerySet[Notice]:
    """Those that stand or that it has ever been linked to, with the `state` of any link."""
    its_own = linked().filter(ticket=ticket, notice=OuterRef("pk"))
    notices = Notice.objects.standing() | Notice.objects.filter(
        pk__in=ticket.notice_links.values("notice")
    )
    return notices.annotate(state=Subquery(its_own.values("state")))


def link(notice: Notice, ticket: Ticket, *, by: User) -> None:
    with tickets.locked(ticket.pk):
        was = ticket.notice_links.filter(notice=notice).first()
        if was is None or was.state in (State.UNLINKED, State.LEFT_OUT):
            _link(notice, ticket, by=by)
            _record(AuditAction.NOTICE_LINKED, notice, ticket, by)


def link_for_a_run(notice: Notice, ticket: Ticket, call: Proposal) -> bool:
    """Say whether it is now linked. It is not, if a person has unlinked it."""
    if was := ticket.notice_links.filter(notice=notice).first():
        return was.state != State.UNLINKED
    _link(notice, ticket, proposal=call)
    return True


def unlink(notice: Notice, ticket: Ticket, *, by: User) -> None:
    with tickets.locked(ticket.pk):
        its_own = linked().filter(notice=notice, ticket=ticket)
        if its_own.filter(state=State.PROPOSED).exists():
            raise Conflict(f"{ticket} has had this notice's all-clear, so it stays linked.")
        if its_own.update(state=State.UNLINKED, **AFRESH):
            ticket.changes.create(field="unlinked", value=str(notice.pk), by=by)
            _record(AuditAction.NOTICE_UNLINKED, notice, ticket, by)
            subject_changed(ticket.key)


def customer_changed(ticket: Ticket) -> None:
    """No all-clear so far was meant for the new customer."""
    meant_for_another = ticket.notice_links.filter(state__in=[State.QUEUED, State.PROPOSED])
    meant_for_another.update(state=State.OWED, **AFRESH)


def merge(gone: Ticket, kept: Ticket) -> None:
    if gone.customer_id != kept.customer_id:
        customer_changed(gone)
    own = {each.notice_id: each for each in kept.notice_links.all()}
    for other in gone.notice_links.all():
        twins = [each for each in (own.get(other.notice_id), other) if each]
        remains = max(twins, key=lambda each: PRECEDENCE.index(State(each.state)))
        NoticeLink.objects.filter(pk__in=[each.pk for each in twins if each != remains]).delete()
        earliest = min(each.linked_after for each in twins)
        NoticeLink.objects.filter(pk=remains.pk).update(ticket=kept, linked_after=earliest)


def _link(notice: Notice, ticket: Ticket, **whose: User | Proposal) -> None:
    newest = ticket.messages.aggregate(newest=Max("pk", default=0))["newest"]
    columns = {"state": State.OWED, "linked_after": newest, **AFRESH}
    ticket.notice_links.update_or_create(notice=notice, defaults=columns)
    ticket.changes.create(field="linked", value=str(notice.pk), **whose)
    subject_changed(ticket.key)


def _record(action: AuditAction, notice: Notice, ticket: Ticket, by: User) -> None:
    audit.record(action, None, by=by, detail=f"notice {notice.pk} on {ticket}")

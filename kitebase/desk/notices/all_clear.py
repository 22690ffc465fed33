"""Sends one text to the tickets of a notice that has ended, each as a manager's own reply.

The click only queues the rows that were ticked. A worker then takes each in a transaction of its
own, which makes the proposal and marks the link together, so that none is ever made twice.
"""

import logging
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import partial

from django.conf import settings
from django.db import OperationalError, transaction
from django.utils import timezone

from approvals import audit
from approvals.audit import AuditAction
from approvals.models import Proposal, User
from approvals.models.active_policy import current_policy
from approvals.models.proposals import MAY_HAVE_HAPPENED, Status
from approvals.plumbing import pushes, task_queue
from approvals.plumbing.errors import Conflict, Invalid, Refusal
from approvals.plumbing.leases import lease_end
from approvals.plumbing.slow_work import restartable
from approvals.plumbing.text import accept
from approvals.policy.outgoing.masks import own_contacts
from approvals.policy.terms import Severity
from kitebase.desk import fields, tickets, work
from kitebase.desk.audience import check_reply
from kitebase.desk.endings import Then
from kitebase.desk.models import AllClear, Notice, NoticeLink, Ticket
from kitebase.desk.notices import board, links
from kitebase.desk.notices.rows import NO_NAME, Row, rows
from kitebase.desk.scopes import no_ones_scope
from kitebase.desk.teaching import playbook

logger = logging.getLogger(__name__)

SEND = "desk.send_all_clear"
NAME = "{name}"
MAX_TEXT = 5_000
MOST_LISTED = 500
IN_ONE_TASK = 10
HAS_CHANGED = "Someone wrote on it, or its recipients changed, after the list was drawn."

State = NoticeLink.State


def listed(notice: Notice) -> list[Row]:
    """Those who are owed it. Past the limit, the ones that need no look come first."""
    owed = rows(links.owed().filter(notice=notice))
    return sorted(owed, key=lambda row: (bool(row.doubt), row.ticket.needs_reply))[:MOST_LISTED]


def twins(listed: Iterable[Row]) -> set[int]:
    """The customers with several of these tickets, who would get a mail on each."""
    counts = Counter(row.ticket.customer_id for row in listed)
    return {pk for pk, count in counts.items() if pk and count > 1}


@transaction.atomic
def send(notice: Notice, text: str, ticked: Mapping[int, str], *, solves: bool, by: User) -> int:
    """`ticked` has the digest of each link's row, as it was shown. Gives how many are queued."""
    board.require_manager(by)
    text, notice = accept(text, name="all-clear", limit=MAX_TEXT), _ended(notice)
    _refuse_what_no_one_may_get(text, notice)
    if not ticked:
        raise Invalid("Tick at least one ticket.")
    still_owed = notice.links.filter(pk__in=ticked, state=State.OWED)
    if not (chosen := list(still_owed.select_for_update(no_key=True).order_by("pk"))):
        return 0
    all_clear = notice.all_clears.create(text=text, solves=solves, by=by, due_at=timezone.now())
    for link in chosen:
        link.shown = ticked[link.pk]
    NoticeLink.objects.bulk_update(chosen, ["shown"], batch_size=200)
    queued = NoticeLink.objects.filter(pk__in=[link.pk for link in chosen])
    queued.update(state=State.QUEUED, all_clear=all_clear, proposal=None, hindrance="")
    _record(AuditAction.ALL_CLEAR_SENT, notice, len(chosen), by)
    task_queue.enqueue(SEND, all_clear.pk)
    return len(chosen)


@transaction.atomic
def leave_out(notice: Notice, shown: Collection[int], *, by: User) -> int:
    """These links get none. Their tickets stay as they are, in Needs reply too."""
    board.require_manager(by)
    still_owed = _ended(notice).links.filter(pk__in=shown, state=State.OWED)
    if count := still_owed.update(state=State.LEFT_OUT, **links.AFRESH):
        _record(AuditAction.ALL_CLEAR_WAIVED, notice, count, by)
    return count


def work_on(all_clear_id: int) -> None:
    """A few tickets at a time, so that no other mail waits behind hundreds."""
    row = AllClear.objects.filter(pk=all_clear_id)
    if not row.filter(due_at__lte=timezone.now()).update(due_at=lease_end()):
        return
    queued = NoticeLink.objects.filter(all_clear=all_clear_id, state=State.QUEUED)
    for ticket_id in list(queued.values_list("ticket", flat=True)[:IN_ONE_TASK]):
        try:
            restartable(partial(tickets.locked, ticket_id), partial(_reply, all_clear_id))
        except Conflict:
            continue  # It has just been merged or erased, and its link with it.
        except OperationalError:
            raise
        except Exception:
            logger.exception("The all-clear for ticket %s failed", ticket_id)
            fault = "Kitebase hit an error; its log has the details."
            queued.filter(ticket=ticket_id).update(state=State.OWED, shown="", hindrance=fault)
    has_more = queued.exists()
    row.update(due_at=timezone.now() if has_more else None)
    if has_more:
        task_queue.enqueue(SEND, all_clear_id)


def sweep() -> None:
    due = AllClear.objects.filter(due_at__lte=timezone.now())
    task_queue.top_up(SEND, list(due.values_list("pk", flat=True)))


def _reply(all_clear_id: int, ticket: Ticket) -> None:
    queued = ticket.notice_links.filter(all_clear=all_clear_id, state=State.QUEUED)
    for row in rows(queued):
        all_clear = AllClear.objects.select_related("by").get(pk=all_clear_id)
        try:
            call = _propose(all_clear, row)
        except Refusal as refusal:
            queued.update(state=State.OWED, shown="", hindrance=str(refusal)[:200])
        else:
            # From here on it is a reply like any other. Only one that never set out is owed again.
            has_set_out = call.status in (*MAY_HAVE_HAPPENED, Status.PENDING)
            queued.update(
                state=State.PROPOSED if has_set_out else State.OWED, shown="", proposal=call
            )
            if call.status in MAY_HAVE_HAPPENED:
                fields.drop_drafts(ticket, f"{all_clear.by} sent an all-clear.", by=all_clear.by)
        pushes.refresh_pages(pushes.Topic.TICKETS, pushes.ticket(ticket.key))


def _propose(all_clear: AllClear, row: Row) -> Proposal:
    by, ticket = all_clear.by, row.ticket
    if not (by.is_active and by.is_manager):
        raise Conflict("Whoever sent it is no longer a manager.")
    if ticket.spam or ticket.customer is None or row.digest != row.link.shown:
        raise Conflict(HAS_CHANGED)
    text = all_clear.text.replace(NAME, row.name)
    then = Then.SOLVE if all_clear.solves else Then.KEEP_OPEN
    return work.propose_reply(ticket, text, by=by, cc=row.getting.cc, then=then)


def _ended(notice: Notice) -> Notice:
    if (notice := board.locked(notice)).stands:
        raise Conflict("This notice still stands. End it first.")
    return notice


def _refuse_what_no_one_may_get(text: str, notice: Notice) -> None:
    """Each reply is checked on its own ticket too. This spares a manager hundreds of one block."""
    text = text.replace(NAME, NO_NAME)
    if blank := re.search(r"\{\s*\w[\w ]{0,30}\}", text):
        raise Invalid(f"Only {NAME} can be filled in, and not {blank[0]}.")
    tellable, private = playbook.parts_for_the_check([])
    published = [settings.MAIL_SIGNATURE, notice.text, *tellable]
    anyone = own_contacts(no_ones_scope(), current_policy(), published)
    found = check_reply(text, replace(anyone, private=private))
    if blocks := [each.message for each in found if each.severity is Severity.BLOCK]:
        raise Invalid(" ".join(["The outgoing check blocks this text.", *blocks]))


def _record(action: AuditAction, notice: Notice, count: int, by: User) -> None:
    audit.record(action, None, by=by, detail=f"notice {notice.pk}, tickets: {count}")
    pushes.refresh_pages(pushes.Topic.NOTICES)

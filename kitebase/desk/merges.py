"""Makes one ticket of two, and finds the one that a ticket is likely to repeat."""

import heapq
from collections.abc import Collection
from datetime import timedelta
from operator import attrgetter

from django.db import transaction

from approvals.audit import AuditAction
from approvals.gate.locks import lock_rows
from approvals.gate.sweep import subject_changed
from approvals.models import User
from approvals.plumbing.errors import Invalid
from kitebase.desk import corrections, recipients, tickets
from kitebase.desk.mail import drafts
from kitebase.desk.mail.subjects import bare
from kitebase.desk.models import Authentication, Gap, Message, Standing, Ticket, TicketText
from kitebase.desk.notices import links
from kitebase.desk.search import index_ticket, words_of
from kitebase.desk.translation import store as translations

NEAR = timedelta(days=7)
AT_ONCE = timedelta(hours=1)
MOST_COMPARED = 20


@transaction.atomic
def merge(ticket: Ticket, into: Ticket, *, copy: Collection[str] = (), by: User) -> None:
    """Of those who are on `ticket` alone, only the ones in `copy` get the replies from now on."""
    if ticket == into:
        raise Invalid("A ticket can't be merged into itself.")
    lock_rows(Ticket.objects.filter(pk__in=[ticket.pk, into.pk]).order_by("pk"))
    with tickets.locked(ticket.pk) as gone, tickets.changing(into, gone.updated_at) as kept:
        _join_people(gone, kept, copy)
        _join_fields(gone, kept)
        _join_messages(gone, kept)
        links.merge(gone, kept)
        gone.draft_files.update(ticket=kept)
        gone.changes.update(ticket=kept)
        kept.changes.create(field="merged", value=gone.key, by=by)
        gone.former_keys.update(ticket=kept)
        kept.former_keys.create(
            pk=gone.pk, prefix=gone.prefix, old_id=gone.old_id, imported_as=gone.imported_as
        )
        Gap.objects.filter(ticket=gone).update(ticket=kept)
        translations.move(gone, kept)
        TicketText.objects.filter(pk=gone.pk).delete()
        gone.delete()
        index_ticket(kept)
    subject_changed(ticket.key)
    for each in (ticket, into):
        corrections.record(AuditAction.TICKET_MERGED, each, by, f"{ticket} into {into},")
        corrections.withdraw_runs(each.key, f"{by} merged {ticket} into {into}.", by=by)
    drafts.reconsider(into, afresh=True)


def only_on(ticket: Ticket, other: Ticket) -> list[str]:
    """Those who get the replies on the one, and not on the other."""
    getting = recipients.recipients(other)
    return [address for address in recipients.recipients(ticket) if address not in getting]


def likely_twin(ticket: Ticket) -> Ticket | None:
    """The same customer's, from the same week, and on the same subject or from the same hour."""
    if ticket.customer is None or ticket.spam or recipients.is_relay(ticket.customer):
        return None
    near = (ticket.created_at - NEAR, ticket.created_at + NEAR)
    theirs = ticket.customer.tickets.filter(created_at__range=near, spam=False)
    others = theirs.filter(reply_to=ticket.reply_to).exclude(pk=ticket.pk).order_by("-pk")
    return next((each for each in others[:MOST_COMPARED] if _are_alike(ticket, each)), None)


def _are_alike(one: Ticket, other: Ticket) -> bool:
    ours, theirs = ({*words_of(bare(each.subject))} for each in (one, other))
    share = len(ours & theirs) / max(len(ours | theirs), 1)
    both_open = one.status == other.status == Ticket.Status.OPEN
    is_at_once = both_open and abs(one.created_at - other.created_at) < AT_ONCE
    return share >= 0.5 or (is_at_once and share >= 0.2)


def _join_people(gone: Ticket, kept: Ticket, copy: Collection[str]) -> None:
    kept.customer = kept.customer or gone.customer
    # The customer that a ticket has just been given may have been suggested on it.
    recipients.place(kept, kept.customer_email, None)
    newcomers = only_on(gone, kept)
    relays = recipients.relays_among(newcomers)
    for address in dict.fromkeys([*newcomers, *gone.participants]):
        standings = {recipients.standing_of(each, address) for each in (gone, kept)}
        if address in relays or address in recipients.recipients(kept):
            continue
        if address in newcomers and address in copy:
            recipients.place(kept, address, Standing.COPIED)
        elif Standing.REMOVED in standings:
            recipients.place(kept, address, Standing.REMOVED)
        else:
            recipients.place(kept, address, Standing.SUGGESTED)
    if len(recipients.recipients(kept).cc) > recipients.MOST_COPIED:
        raise Invalid(recipients.TOO_MANY)


def _join_fields(gone: Ticket, kept: Ticket) -> None:
    """The one that leaves more to do, or more in doubt, counts."""
    ends = [each.wait_until for each in (gone, kept) if each.wait_until]
    kept.set_status(min(gone.status, kept.status, key=Ticket.Status.values.index))
    kept.wait_until = min(ends, default=None) if kept.status == Ticket.Status.PENDING else None
    waits = [each.waiting_since for each in (gone, kept) if each.waiting_since]
    kept.waiting_since = min(waits, default=None)
    kept.priority = max(gone.priority, kept.priority, key=Ticket.Priority.values.index)
    # Rules trust a topic that a person has set, so the agent's must not pass for one.
    chose = [each.topic for each in (kept, gone) if "topic" in each.chosen]
    kept.topic = next(filter(None, chose or [kept.topic, gone.topic]), "")
    kept.language = kept.language or gone.language
    kept.chosen = sorted({*gone.chosen, *kept.chosen})
    kept.assignee_id = kept.assignee_id or gone.assignee_id
    kept.created_at = min(gone.created_at, kept.created_at)
    kept.spam = gone.spam and kept.spam
    kept.authentication = Authentication.worst(gone.authentication, kept.authentication)
    if gone.customer == kept.customer:
        kept.reply_to = kept.reply_to or gone.reply_to


def _join_messages(gone: Ticket, kept: Ticket) -> None:
    """By their dates, though neither ticket's own order changes."""
    each_side = [list(ticket.messages.only("ticket", "created_at")) for ticket in (kept, gone)]
    messages = list(heapq.merge(*each_side, key=attrgetter("created_at")))
    for place, message in enumerate(messages, -len(messages)):
        message.ticket, message.place = kept, place
    Message.objects.bulk_update(messages, ["ticket", "place"], batch_size=200)

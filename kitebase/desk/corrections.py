"""What a person puts right about whose ticket it is, who is on it, and whether it is spam."""

from collections.abc import Sequence
from functools import partial

from django.db import transaction
from django.db.models import Q

from agent import runs
from approvals import audit
from approvals.audit import AuditAction
from approvals.gate import outside_agents
from approvals.models import User
from approvals.plumbing import pushes
from approvals.plumbing.errors import Conflict, Invalid
from kitebase.desk import recipients, tickets, waiting
from kitebase.desk.mail import drafts, senders
from kitebase.desk.models import (
    Authentication,
    Customer,
    Mail,
    Message,
    Standing,
    Ticket,
    spellings,
)
from kitebase.desk.notices import links
from kitebase.desk.scopes import names_of
from kitebase.desk.search import index_ticket

MISTAKEN = (Mail.Nature.AUTOMATIC, Mail.Nature.BULK, Mail.Nature.AUTO_REPLY)


@transaction.atomic
def change_customer(
    ticket: Ticket, email: str, name: str = "", *, by: User, redraft: bool = True
) -> None:
    """Its drafts go stale, and those who were in copy for the old customer are only suggested."""
    with tickets.changing(ticket) as current:
        old, new = current.customer, tickets.person_for(email, name)
        if old == new:
            return
        give_words(current, new, were_a_relays=old is None or recipients.is_relay(old))
        current.customer, current.reply_to = new, ""
        current.authentication = Authentication.worst(current.authentication, Authentication.NONE)
        for address in current.addresses(Standing.COPIED):
            recipients.place(current, address, Standing.SUGGESTED)
        recipients.place(current, new.email, None)
        if old and current.messages.filter(writer=old).exists():
            recipients.place(current, old.email, Standing.SUGGESTED)
        # No reply so far has gone to them.
        links.customer_changed(current)
        theirs = current.messages.filter(waiting.ASKS_FOR_AN_ANSWER).last()
        if theirs and redraft and current.status == Ticket.Status.OPEN:
            waiting.begin(current, theirs.created_at)
        index_ticket(current)
    record(AuditAction.CUSTOMER_CHANGED, ticket, by, f"customer {new.pk}")
    pushes.refresh_pages(*(pushes.customer(n) for one in (old, new) if one for n in names_of(one)))
    withdraw_runs(ticket.key, f"{by} changed the ticket's customer.", by=by)
    if redraft:
        drafts.reconsider(ticket, afresh=True)


@transaction.atomic
def keep_customer(ticket: Ticket, *, by: User) -> None:
    """Its sender is one person, whatever their mail names for answers."""
    with tickets.changing(ticket) as current:
        if not current.reply_to:
            return
        current.reply_to, current.chosen = "", sorted({*current.chosen, "customer"})
    record(AuditAction.CUSTOMER_CHANGED, ticket, by, f"kept customer {ticket.customer_id}")


def give_words(ticket: Ticket, person: Customer, *, were_a_relays: bool) -> None:
    """What a relay passed on for them is theirs, and so is erased with them."""
    theirs = Q(mail__reply_to__in=spellings(person.email))
    if were_a_relays:
        theirs |= Q(mail=None) | Q(mail__reply_to="")
    written = ticket.messages.filter(theirs, kind=Message.Kind.CUSTOMER, writer=ticket.customer)
    for message in written.select_related("mail"):
        if mail := message.source:
            # A form's mail is taken for a machine's only for want of a name.
            is_a_form = mail.nature in (Mail.Nature.AUTOMATIC, Mail.Nature.NO_REPLY)
            if message.automatic and not (is_a_form or mail.reply_to):
                continue
            mail.nature = Mail.Nature.PERSONAL if is_a_form else mail.nature
            mail.relay, mail.reply_to, mail.from_customer = mail.relay or mail.sender, "", True
            mail.save(update_fields=["nature", "relay", "reply_to", "from_customer"])
            message.automatic = mail.nature != Mail.Nature.PERSONAL
        message.writer = person
        message.save(update_fields=["writer", "automatic"])


@transaction.atomic
def change_copies(
    ticket: Ticket, *, add: Sequence[str] = (), remove: Sequence[str] = (), by: User
) -> None:
    with tickets.changing(ticket) as current:
        current.known_customer()
        before = dict(current.participants)
        for address in remove:
            if recipients.standing_of(current, address):
                recipients.place(current, address, Standing.REMOVED)
        for address in recipients.to_copy(add):
            recipients.place(current, address, Standing.COPIED)
        if len(recipients.recipients(current).cc) > recipients.MOST_COPIED:
            raise Invalid(recipients.TOO_MANY)
    if ticket.participants != before:
        count = len(recipients.recipients(ticket).cc)
        record(AuditAction.COPIES_CHANGED, ticket, by, f"{count} in copy")
        drafts.reconsider(ticket)


@transaction.atomic
def set_copies(ticket: Ticket, addresses: Sequence[str], *, by: User) -> None:
    with tickets.locked(ticket.pk) as current:
        change_copies(ticket, add=addresses, remove=current.addresses(Standing.COPIED), by=by)


@transaction.atomic
def set_spam(ticket: Ticket, spam: bool, *, by: User) -> None:
    with tickets.changing(ticket) as current:
        was, current.spam, current.looks_like_spam = current.spam, spam, False
        current.chosen = sorted({*current.chosen, "looks_like_spam"})
        if spam == was:
            return
        # From now on it is a person's word that counts, and not the provider's.
        Mail.objects.filter(message__ticket=current).update(is_spam=False)
    ticket.changes.create(field="spam", value="yes" if spam else "", by=by)
    record(AuditAction.SPAM_MARKED if spam else AuditAction.SPAM_UNMARKED, ticket, by)
    if spam:
        withdraw_runs(ticket.key, f"{by} marked the ticket as spam.", by=by)
    else:
        drafts.reconsider(ticket, afresh=True)


@transaction.atomic
def confirm(message: Message, *, by: User) -> None:
    """That a teammate did write the mail which came in their name."""
    with tickets.changing(message.ticket) as current:
        if Message.objects.filter(pk=message.pk, unconfirmed=True).update(unconfirmed=False):
            message.refresh_from_db()
            if message.kind == Message.Kind.REPLY:
                waiting.reply_has_left(current, message)
            record(AuditAction.MAIL_CONFIRMED, message.ticket, by, str(message))


def may_be_a_persons(message: Message) -> bool:
    mail = message.source
    if not (message.automatic and mail and mail.nature in MISTAKEN):
        return False
    # A machine that is not on the ticket was given no writer.
    if message.writer is None and (mail.relay or senders.teammate(mail.sender)):
        return False
    return not recipients.is_relay(message.writer or Customer(email=mail.sender))


@transaction.atomic
def mark_as_a_person(message: Message, *, by: User) -> None:
    """For this mail, and for those like it that its writer sends from now on."""
    with tickets.changing(message.ticket) as current:
        message = Message.objects.get(pk=message.pk)
        if not (may_be_a_persons(message) and (mail := message.source)):
            raise Conflict("This is not a mail that was taken for a machine's.")
        writer = message.writer or tickets.person_for(mail.sender)
        Customer.objects.filter(pk=writer.pk).update(mistaken_for=mail.nature)
        message.writer, message.automatic, mail.nature = writer, False, Mail.Nature.PERSONAL
        message.save(update_fields=["writer", "automatic"])
        recipients.take_in(current, [writer.email], Standing.SUGGESTED)
        current.authentication = Authentication.worst(current.authentication, mail.authentication)
        waiting.begin(current, message.created_at)
        drafts.want(mail, message)
        mail.save(update_fields=["nature", "draft"])
    record(AuditAction.MAIL_FROM_A_PERSON, current, by, f"customer {writer.pk}")
    pushes.refresh_pages(pushes.Topic.MAIL)


def withdraw_runs(key: str, why: str, *, by: User) -> None:
    """After the commit, since a mandate is locked before its ticket. A later run is left alone."""
    so_far = list(runs.under_way().filter(mandate__subject=key))
    transaction.on_commit(partial(runs.withdraw, so_far, why, by=by), robust=True)
    outside = list(outside_agents.standing().filter(subject=key).only("pk"))
    transaction.on_commit(partial(outside_agents.withdraw, outside, by=by), robust=True)


def record(action: AuditAction, ticket: Ticket, by: User, what: str = "") -> None:
    """A ticket's story finds its events by the end of their detail."""
    audit.record(action, None, by=by, detail=f"{what} on {ticket}")

"""Starts a run for a customer's new mail, or their silence, so that a draft is waiting."""

from datetime import timedelta

from django.db import transaction
from django.db.models import CharField, Exists, F, OuterRef, QuerySet, Value
from django.db.models.functions import Cast, Concat
from django.utils import timezone

from agent import budgets, runs
from approvals.gate import stop_switch
from approvals.gate.locks import lock_rows
from approvals.models import Mandate
from approvals.models.active_policy import current_policy
from approvals.plumbing import pushes, task_queue
from approvals.policy.document import Policy
from kitebase.desk import chasers, work
from kitebase.desk.models import Customer, Mail, Message, Ticket
from kitebase.desk.recipients import recipients

START = "desk.start_draft"
DAY = timedelta(days=1)
MOST_UNAPPROVED = 5
HINDERED = (Mail.Draft.SPAM, Mail.Draft.NAMELESS, Mail.Draft.NEWCOMER)


def want(mail: Mail, message: Message) -> None:
    """Call it in the transaction that saves the mail."""
    if _asks_for_an_answer(mail, message) and current_policy().mail.start_runs:
        mail.draft = _hindrance(mail, message) or Mail.Draft.WANTED
        if mail.draft == Mail.Draft.WANTED:
            task_queue.enqueue(START, message.ticket_id)


def reconsider(ticket: Ticket, *, afresh: bool = False) -> None:
    """A person has changed what kept a run from starting, or with `afresh` what it rested on."""
    mails = Mail.objects.filter(message__ticket=ticket).select_related("message__ticket")
    asking = [(m, m.message) for m in mails if m.message and _asks_for_an_answer(m, m.message)]
    if afresh:
        wanted = [mail.pk for mail, _ in asking[-1:]]
    else:
        held = [(mail, message) for mail, message in asking if mail.draft in HINDERED]
        wanted = [mail.pk for mail, message in held if not _hindrance(mail, message)]
    if wanted and current_policy().mail.start_runs:
        Mail.objects.filter(pk__in=wanted).update(draft=Mail.Draft.WANTED)
        task_queue.enqueue(START, ticket.pk)


@transaction.atomic
def start(ticket_id: int) -> None:
    """One run answers all of the ticket's unread mail. A repeated message finds none."""
    # The sender's row is locked too, since their cap spans their tickets.
    lock_rows(Ticket.objects.filter(pk=ticket_id))
    lock_rows(Customer.objects.filter(tickets=ticket_id))
    policy = current_policy()
    unread = list(_unread().filter(message__ticket=ticket_id))
    if not (unread or _silent().filter(pk=ticket_id).exists()) or _must_wait(policy):
        return
    ticket = Ticket.objects.select_related("customer", "assignee").get(pk=ticket_id)
    outcome = _outcome(ticket, max((mail.message_id or 0 for mail in unread), default=0), policy)
    if outcome == Mail.Draft.READ:
        (work.answer_mail if unread else work.chase)(ticket)
    chasers.wanted().filter(pk=ticket_id).update(wait_until=None)
    Mail.objects.filter(pk__in=[mail.pk for mail in unread]).update(draft=outcome)
    pushes.refresh_pages(pushes.ticket(ticket.key))


def sweep() -> None:
    """Finds the mail that a run left unread, or that a lost message or a limit held back."""
    waiting = _unread().order_by("message__ticket").values_list("message__ticket", flat=True)
    found = [*waiting.distinct(), *_silent().values_list("pk", flat=True)]
    if found and not _must_wait(current_policy()):
        task_queue.top_up(START, found)


def _unread() -> QuerySet[Mail]:
    """Mail that wants a draft, on tickets where no run is under way."""
    under_way = runs.under_way().filter(
        mandate__subject=_key(OuterRef("message__ticket__prefix"), OuterRef("message__ticket"))
    )
    return Mail.objects.filter(~Exists(under_way), draft=Mail.Draft.WANTED)


def _silent() -> QuerySet[Ticket]:
    """Tickets that want a chaser, where no run is under way."""
    under_way = runs.under_way().filter(mandate__subject=_key(OuterRef("prefix"), OuterRef("pk")))
    return chasers.wanted().filter(~Exists(under_way))


def _asks_for_an_answer(mail: Mail, message: Message) -> bool:
    is_live = mail.road != Mail.Road.IMPORT
    return is_live and message.kind == Message.Kind.CUSTOMER and not message.automatic


def _hindrance(mail: Mail, message: Message) -> Mail.Draft | None:
    if message.ticket.spam or mail.is_spam:
        return Mail.Draft.SPAM
    if message.writer is None:
        return Mail.Draft.NAMELESS
    return None if message.writer.email in recipients(message.ticket) else Mail.Draft.NEWCOMER


def _must_wait(policy: Policy) -> bool:
    return stop_switch.agent_is_stopped() or budgets.today(policy.budget).is_spent


def _outcome(ticket: Ticket, newest: int, policy: Policy) -> Mail.Draft:
    """A capped mail gets no run later either: that would only slow a loop down, and not end it."""
    if ticket.spam or ticket.customer is None:
        return Mail.Draft.SPAM if ticket.spam else Mail.Draft.NAMELESS
    replies = [message for message in ticket.conversation() if message.is_an_answer]
    is_on_its_way = any(m.pk > newest and m.delivery in ("queued", "unknown") for m in replies)
    is_over = ticket.status == Ticket.Status.CLOSED or not ticket.needs_reply
    if is_over or is_on_its_way or not policy.mail.start_runs:
        return Mail.Draft.NONE
    today = Mandate.objects.filter(
        requester=None,
        subject__in=ticket.customer.tickets.values(key=_key(F("prefix"), F("pk"))),
        created_at__gt=timezone.now() - DAY,
    )
    if today.count() >= policy.mail.runs_per_sender_per_day:
        return Mail.Draft.CAPPED
    return Mail.Draft.LOOPING if _no_one_is_watching(replies) else Mail.Draft.READ


def _key(prefix: F, number: F) -> Concat:
    return Concat(prefix, Value("-"), Cast(number, CharField()))


def _no_one_is_watching(replies: list[Message]) -> bool:
    return sum(reply.is_unapproved for reply in replies[-MOST_UNAPPROVED:]) == MOST_UNAPPROVED

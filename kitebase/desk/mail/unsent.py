"""Replies that were approved and have not gone: those that are held, and those that failed."""

from django.db.models import QuerySet

from approvals.gate import decisions, outages
from approvals.gate.review_queue import CARDS
from approvals.models import Proposal, User
from approvals.models.proposals import Status
from approvals.plumbing.errors import Conflict, Invalid
from approvals.plumbing.slow_work import restartable
from kitebase.desk import draft_files, tickets, work
from kitebase.desk.mail import outbound
from kitebase.desk.mail.smtp import MAIL_SERVER
from kitebase.desk.models import Message, Ticket
from kitebase.desk.tickets import File
from kitebase.desk.tools.reply import ReplyToCustomer

REPLIES = CARDS.filter(tool=ReplyToCustomer.name).order_by("pk")


def held() -> QuerySet[Proposal]:
    """They have been tried, and will be again."""
    return outages.deliveries(MAIL_SERVER).exclude(status_reason="").order_by("pk")


def failed() -> QuerySet[Proposal]:
    return REPLIES.filter(status=Status.FAILED, in_queue=True)


def send_again(reply: Proposal, *, by: User) -> Proposal:
    """It becomes that person's own reply, and so meets today's policy and checks."""
    message = Message.objects.filter(proposal=reply, proposal__status=Status.FAILED).first()
    if message is None or reply.mandate.erased_at:
        raise Conflict("Only a reply that failed can be sent again.")

    def send(ticket: Ticket) -> Proposal | Invalid:
        _refuse_if_overtaken(ticket, message)
        shown = outbound.recipients_on(reply.card)
        files = [File.of(file) for file in message.attachments.defer(None)]
        try:
            return work.reply_by_hand(
                ticket,
                reply.arguments["message"],
                by=by,
                to=shown.to,
                cc=shown.cc,
                files=[file.pk for file in draft_files.keep(ticket, files)] if files else [],
            )
        except Invalid as block:
            return block

    outcome = restartable(lambda: tickets.locked(message.ticket_id), send)
    # Raised only now, so that a block stays on the record.
    if isinstance(outcome, Invalid):
        raise outcome
    return outcome


def dismiss_failed(ticket_key: str, *, by: User) -> None:
    """Once a person has replied, no one need hear that an earlier reply failed."""
    for reply in failed().filter(mandate__subject=ticket_key):
        decisions.dismiss(reply, by=by)


def _refuse_if_overtaken(ticket: Ticket, reply: Message) -> None:
    conversation = ticket.conversation()
    # Another of its failed replies, once it is sent again, answers nothing that this one did.
    other_failures = {m.body for m in conversation if m.delivery == "failed"} - {reply.body}
    for later in (message for message in conversation if message.pk > reply.pk):
        if later.is_an_answer and later.body not in other_failures:
            raise Conflict("Another reply has been sent since. See the ticket.")
        if later.kind == Message.Kind.CUSTOMER and not later.automatic:
            raise Conflict("The customer has written since. Read that, and reply on the ticket.")

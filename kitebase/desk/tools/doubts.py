"""What a person must know about who will get a reply. With any of these, it never runs unasked."""

from collections.abc import Iterator, Sequence

from django.utils.text import get_text_list

from approvals.models import Mandate
from approvals.models.proposals import Status
from approvals.policy.terms import Finding, Severity
from approvals.tools import declared
from kitebase.desk.models import Authentication, Message, Order, Ticket
from kitebase.desk.recipients import Recipients, is_relay, recipients
from kitebase.desk.scopes import ALONE, reach_of, said_on, sources_of

OUR_PACKAGES = ("approvals.", "kitebase.")


def doubts(
    ticket: Ticket, conversation: Sequence[Message], getting: Recipients, mandate: Mandate
) -> list[Finding]:
    sender = [Finding("sender", Severity.FLAG, words) for words in of_the_sender(ticket)]
    if mandate.by_hand:
        return sender
    read = _other_tickets(ticket, mandate)
    unseen = [
        *_others_words(conversation, getting),
        *_strangers_words(read, getting, mandate),
        *_read_elsewhere(read, getting, mandate),
        *_looked_up(getting, mandate),
    ]
    return [*sender, *(Finding("recipients", Severity.FLAG, words) for words in unseen)]


def of_the_sender(ticket: Ticket) -> Iterator[str]:
    if ticket.reply_to:
        yield f"The mail names {ticket.reply_to} for answers. This goes to {ticket.customer_email}."
    elif is_relay(ticket.known_customer()):
        yield f"{ticket.customer_email} is a relay, and not one person's address."
    if ticket.authentication == Authentication.FAIL:
        yield "A mail on this ticket failed its domain's check, so its sender may be forged."
    if ticket.spam:
        yield "This ticket is marked as spam."


def _others_words(conversation: Sequence[Message], getting: Recipients) -> Iterator[str]:
    writers = {m.writer.email for m in conversation if m.writer and not m.automatic}
    if others := sorted(each for each in writers if each not in getting):
        yield f"The ticket has words from {_listed(others)}, who won't get this reply."


def _strangers_words(
    read: Sequence[Ticket], getting: Recipients, mandate: Mandate
) -> Iterator[str]:
    """A merge or a change of customer leaves them on a ticket whose customer never saw them."""
    written = said_on(read, mandate.scope).filter(automatic=False).exclude(writer=None)
    writers = set(written.values_list("ticket", "writer__email"))
    for ticket in read:
        known = Recipients("", (*recipients(ticket), *getting))
        if others := sorted(each for pk, each in writers if pk == ticket.pk and each not in known):
            yield f"The run has read {ticket}, which has words from {_listed(others)}."


def _other_tickets(ticket: Ticket, mandate: Mandate) -> list[Ticket]:
    numbers = {*sources_of(mandate, "ticket")}
    numbers |= {
        int(key.rpartition("-")[2]) for key in _found(mandate, "search_tickets", "tickets", "key")
    }
    numbers.discard(ticket.pk)
    tickets = Ticket.objects.once_numbered(numbers).exclude(pk=ticket.pk)
    return list(tickets.select_related("customer").order_by("pk"))


def _read_elsewhere(read: Sequence[Ticket], getting: Recipients, mandate: Mandate) -> Iterator[str]:
    orders = Order.objects.filter(key__in=_found(mandate, "get_orders", "orders", "order_id"))
    may_see = {t.key: Recipients(t.reply_to) if t.reply_to else recipients(t) for t in read}
    may_see |= {
        f"order {o}": Recipients(o.customer.email) for o in orders.select_related("customer")
    }
    hidden: dict[tuple[str, ...], list[str]] = {}
    for name, theirs in sorted(may_see.items()):
        if outsiders := tuple(each for each in getting if each not in theirs):
            hidden.setdefault(outsiders, []).append(name)
    for outsiders, names in hidden.items():
        yield f"The run has read {_listed(names)}, which {_listed(outsiders)} may not see."


def _looked_up(getting: Recipients, mandate: Mandate) -> Iterator[str]:
    """A team's own tool, or a server's, may have been given the customer's address."""
    if not getting.cc or reach_of(mandate.scope) == ALONE:
        return
    ours = {name for name, tool in declared().items() if tool.__module__.startswith(OUR_PACKAGES)}
    if used := sorted({call.tool for call in mandate.calls if call.status == Status.DONE} - ours):
        yield f"The run has used {_listed(used)}, whose results {_listed(getting.cc)} may not see."


def _found(mandate: Mandate, tool: str, rows: str, key: str) -> list[str]:
    """What a tool has listed for the run."""
    done = (call for call in mandate.calls if call.tool == tool and call.status == Status.DONE)
    return [row[key] for call in done for row in call.result[rows]]


def _listed(names: Sequence[str]) -> str:
    return str(get_text_list([*names], "and"))

"""Works out what a ticket's customer may and may not be told, and holds a reply to that."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from django.conf import settings
from django.db.models import Q

from approvals.models import Proposal
from approvals.plumbing.slow_work import outside_the_lock
from approvals.policy.document import Policy
from approvals.policy.outgoing.audience import Audience
from approvals.policy.outgoing.check import check_outgoing
from approvals.policy.outgoing.masks import own_contacts
from approvals.policy.terms import Finding
from kitebase.desk import attachments, money
from kitebase.desk.articles import read_by
from kitebase.desk.help.finding import find
from kitebase.desk.mail.addresses import own_address
from kitebase.desk.models import Article, Message, Ticket
from kitebase.desk.notices import news as notices
from kitebase.desk.recipients import Recipients
from kitebase.desk.scopes import said_on, sources_of
from kitebase.desk.teaching import playbook

MOST_ORDERS = 200
# In characters. A check of more would hold the lock for longer than the rest of its transaction.
QUICK_TO_CHECK = 30_000
MOST_LOOKED_UP = 10
ARTICLES_PER_FINDING = 3
NO_ARTICLE_EXCUSES = ("promise", "invisible")


def audience_for(
    reply: Proposal,
    ticket: Ticket,
    conversation: Sequence[Message],
    policy: Policy,
    getting: Recipients,
) -> Audience:
    mandate, customer = reply.mandate, ticket.known_customer()
    elsewhere = Ticket.objects.once_numbered(set(sources_of(mandate, "ticket")) - {ticket.pk})
    read = said_on(elsewhere.exclude(pk=ticket.pk), mandate.scope)
    read = read.select_related("ticket", "proposal", "writer").prefetch_related("attachments")
    messages = [*_before(reply, conversation), *read]
    theirs = [
        message
        for message in messages
        if message.ticket.customer_id == customer.pk and not message.is_third_party
        if message.writer is None or message.writer.email in getting
    ]
    articles = read_by(mandate)
    orders = customer.orders.order_by("-pk")[:MOST_ORDERS]

    notes = [note for note in messages if note.is_private and not _is_the_runs_own(note, reply)]
    private = {f"{note} on {note.ticket}": note.body for note in notes}
    private |= attachments.texts_on(notes, mandate, policy)
    private |= {f"staff-only article {a.pk} ({a.title})": a.body for a in articles if not a.public}
    published = [settings.MAIL_SIGNATURE, *(each.text for each in articles if each.public)]
    tellable, standing = playbook.parts_for(mandate)
    published += [*tellable, *notices.public_texts(mandate, ticket)]
    return replace(
        own_contacts(replace(mandate.scope, contacts=(*getting, own_address())), policy, published),
        private=private | standing,
        standing=tuple(standing),
        written=[
            f"{customer.name}, {customer.company or ''}: {ticket.subject}",
            *(m.body for m in theirs if m.kind == Message.Kind.CUSTOMER),
        ],
        public=[
            " ".join([ticket.key, *map(str.capitalize, mandate.team)]),
            *(m.body for m in theirs if m.shareable or m.delivery == "sent"),
            *(f"{order.key}: {money.show(order.total, order.currency)}" for order in orders),
        ],
    )


def check_reply(text: str, audience: Audience) -> tuple[Finding, ...]:
    """Any public article may excuse a finding, but only those that could are fetched."""
    findings = _check(text, audience)
    found = [text[slice(*f.span)] for f in findings if f.span and f.kind not in NO_ARTICLE_EXCUSES]
    further = {a.text for words in found[:MOST_LOOKED_UP] for a in _public_articles_with(words)}
    if further <= set(audience.articles):
        return findings
    return _check(text, replace(audience, articles=[*audience.articles, *sorted(further)]))


def _check(text: str, audience: Audience) -> tuple[Finding, ...]:
    if len(text) + audience.size <= QUICK_TO_CHECK:
        return check_outgoing(text, audience)
    return outside_the_lock(check_outgoing, text, audience)


def _public_articles_with(words: str) -> list[Article]:
    # The index may hold an address or a host as one word or as several, so those are scanned for.
    needle = re.sub(r"^\w+://|/\S*$", "", words)
    holding = Article.objects.filter(Q(body__icontains=needle) | Q(url__icontains=needle))
    exact = list(holding.filter(public=True).order_by("pk")[:ARTICLES_PER_FINDING])
    if exact:
        return exact
    found = find(words, limit=ARTICLES_PER_FINDING, public_only=True, by_meaning=False)
    return [item.article for item in found.items]


def _before(reply: Proposal, conversation: Sequence[Message]) -> list[Message]:
    """A reply that is under way can't have been copied from a note that was written after it."""
    return list(takewhile(lambda m: not reply.pk or m.proposal_id != reply.pk, conversation))


def _is_the_runs_own(note: Message, reply: Proposal) -> bool:
    """Such a note holds nothing that the run didn't read, and that is checked at its source."""
    call = note.proposal
    return call is not None and call.mandate_id == reply.mandate.pk and not call.edits

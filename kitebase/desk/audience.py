"""Works out what a ticket's customer may and may not be told, for the outgoing check."""

from collections.abc import Sequence

from django.conf import settings
from django.db.models import Q

from approvals.models import Mandate
from approvals.policy.outgoing.addresses import addresses_in
from approvals.policy.outgoing.audience import Audience
from approvals.policy.outgoing.check import MAX_FINDINGS
from kitebase.desk.models import Article, Message, Ticket
from kitebase.desk.scopes import sources_of


def audience_for(
    text: str, ticket: Ticket, messages: Sequence[Message], mandate: Mandate
) -> Audience:
    notes = Message.objects.filter(
        kind=Message.Kind.NOTE, ticket__in=[ticket.pk, *sources_of(mandate, "ticket")]
    )
    # The run's own note holds nothing that the run didn't read, and that is checked at its source.
    notes = notes.exclude(proposal__mandate=mandate, proposal__edits=0)
    relevant = Q(pk__in=sources_of(mandate, "article"))
    for address in addresses_in(text)[:MAX_FINDINGS]:
        relevant |= Q(public=True, body__icontains=address)
    articles = list(Article.objects.filter(relevant))

    private = {f"{note} on KITE-{note.ticket_id}": note.body for note in notes}
    private |= {f"staff-only article {a.pk} ({a.title})": a.body for a in articles if not a.public}
    published = [
        settings.DEFAULT_FROM_EMAIL,
        settings.MAIL_SIGNATURE,
        *(article.body for article in articles if article.public),
    ]
    exchanged = [
        m.body for m in messages if m.kind == Message.Kind.CUSTOMER or m.delivery == "sent"
    ]
    return Audience(
        private=private,
        public=[ticket.subject, *exchanged, *published],
        addresses=addresses_in("\n".join([ticket.customer.email, *published])),
    )

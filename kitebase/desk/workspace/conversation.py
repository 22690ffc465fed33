"""What the workspace shows of the ticket that is open."""

from typing import Any

from django.db.models import QuerySet

from approvals.gate import review_queue
from approvals.plumbing.statements import compiled
from approvals.views.requests import SignedInRequest
from kitebase.desk import merges, refunds, targets
from kitebase.desk.forms import ExtrasForm, FieldsForm, RunForm
from kitebase.desk.mail.addresses import why_not_to
from kitebase.desk.models import Practice, Standing, Ticket
from kitebase.desk.notices import links
from kitebase.desk.recipients import is_relay, recipients
from kitebase.desk.scopes import names_of
from kitebase.desk.workspace.rows import state_of
from kitebase.desk.workspace.timeline import timeline

OTHER_TICKETS = 6
COMPOSERS = {"reply": "reply", "note": "note", "ask": "ask", "summarise": "ask"}
"""The one that each form belongs to."""


def ticket_context(
    request: SignedInRequest, ticket: Ticket, practice: Practice, refused_form: str
) -> dict[str, Any]:
    merged = list(ticket.former_keys.all())
    messages, getting = ticket.conversation(), recipients(ticket)
    keys, customer = [ticket.key, *map(str, merged)], ticket.customer
    cards = review_queue.waiting_on(*keys)
    typed = request.POST if refused_form == "reply" else None
    others = _others_of(ticket.customer_id or 0, ticket.pk)
    items = timeline(ticket, keys, messages)
    is_in_hand = cards or any(item.kind == "held" for item in items)
    wants_a_reply = customer and not is_in_hand and (ticket.needs_reply or not messages)
    return {
        "ticket": ticket,
        "state": state_of(ticket),
        "due": targets.due(practice, ticket.waiting_since if ticket.needs_reply else None),
        "merged": merged,
        "conversation": messages,
        "newest": max((message.pk for message in messages), default=0),
        "timeline": items,
        "cards": cards,
        "twin": merges.likely_twin(ticket),
        "getting": getting,
        "unticked": {*getting.cc} - {*typed.getlist("cc")} if typed else (),
        "suggested": ticket.addresses(Standing.SUGGESTED),
        "is_a_relays": customer and is_relay(customer),
        "not_sending": " ".join(filter(None, map(why_not_to, getting))),
        "composer": COMPOSERS.get(refused_form, "reply" if wants_a_reply else ""),
        "extras": ExtrasForm(ticket, typed),
        "run_form": RunForm(request.POST if refused_form == "ask" else None),
        "ticket_fields": FieldsForm(ticket, practice),
        "ticket_notices": links.offered_on(ticket),
        "other_tickets": [(each, state_of(each)) for each in others],
        "orders": refunds.recent_orders(customer),
        "customer_topic": names_of(customer)[1] if customer else "",
    }


@compiled
def _others_of(customer_id: int, ticket_id: int) -> QuerySet[Ticket]:
    others = Ticket.objects.filter(customer=customer_id).exclude(pk=ticket_id)
    return others.order_by("-updated_at")[:OTHER_TICKETS]

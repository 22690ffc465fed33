"""The ticket, as it is shown beside a card or a run."""

from agent.models import Run
from approvals.models import Mandate
from approvals.panels import Panel, register_panel
from kitebase.desk.models import Article, Ticket
from kitebase.desk.refunds import recent_orders
from kitebase.desk.scopes import readable_tickets, sources_of

STAND_IN = "This is the work of the offline stand-in, which is not Claude."


def ticket_panel(mandate: Mandate) -> Panel | None:
    tickets = Ticket.objects.select_related("customer__company", "assignee")
    ticket = tickets.with_key(mandate.subject).first()
    if ticket is None:
        return None
    run = Run.objects.filter(pk=mandate.pk).only("model", "steps").first()
    context = {
        "ticket": ticket,
        "conversation": ticket.conversation(),
        "other_tickets": readable_tickets(mandate.scope).exclude(pk=ticket.pk).count(),
        "articles": Article.objects.filter(pk__in=sources_of(mandate, "article")).defer("body"),
        "orders": recent_orders(ticket.customer),
        "run": run,
        "reads": ticket.customer.account
        if mandate.customer.startswith("company:")
        else ticket.customer.email,
    }
    notice = STAND_IN if run and run.is_offline else ""
    return Panel(ticket.get_absolute_url(), "desk/panel.html", context, notice)


register_panel(ticket_panel)

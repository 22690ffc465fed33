"""Pages with 100,000 proposals and 10,000 tickets, and with ten times as many.

The small desk is kept as a copy, so that the two can be timed in turn: a machine's speed drifts.
"""

from functools import partial
from math import ceil
from statistics import median

from tests.benchmarks import desk  # isort: skip

from django.core.management.color import no_style
from django.db import connection

from approvals.models import Batch, Mandate, Proposal
from kitebase.demo import history
from kitebase.desk.folders import Folder
from kitebase.desk.models import Customer, Message, Ticket, TicketText
from tests.support.gate import Proposer

PROPOSALS, TICKETS, WAITING, ROUNDS = 1_000_000, 100_000, 50, 5
ADMIN = "/admin/desk/ticket/2001/change/"


def main():
    sam = desk.load_sample()
    history.load()
    seeds, large = Proposal.objects.count(), connection.settings_dict["NAME"]
    copies, small = ceil(PROPOSALS / 2 / seeds), f"{large}_small"
    grow(range(1, copies // 10), seeds, copies, range(1_000, 1_000 + TICKETS // 10))
    desk.use_database("postgres")
    desk.sql(f"CREATE DATABASE {small} TEMPLATE {large}")
    desk.use_database(large)
    grow(range(copies // 10, copies), seeds, copies, range(1_000 + TICKETS // 10, 1_000 + TICKETS))

    actions, times = {}, {}
    for name in (small, large):
        desk.use_database(name)
        actions[name] = prepare(sam)
    for _ in range(ROUNDS):
        for name in (small, large):
            desk.use_database(name)
            for page, action in actions[name].items():
                times.setdefault((page, name), []).append(desk.milliseconds(action, rounds=5))
    desk.sql(f"DROP DATABASE {small}")
    took = {page: [median(times[page, name]) for name in (small, large)] for page in actions[large]}
    growth = {page: more / less for page, (less, more) in took.items()}
    desk.report(
        dashboard_10x=growth["dashboard"],
        pages_10x=max(growth.values()),
        card_vs_admin=took["card"][0] / took["admin"][0],
        pages_ms=took,
    )


def grow(part, seeds, copies, numbers):
    """Each ticket is a copy of KITE-142, with a customer and a word of its own."""
    word = "' ref' || n"
    desk.copy_rows(
        Customer, "id = 1", numbers, id="n", email="n || '@b.example'", company_id="NULL"
    )
    older = "updated_at - n * interval '1 minute'"
    desk.copy_rows(Ticket, "id = 142", numbers, id="n", customer_id="n", updated_at=older)
    desk.copy_rows(Message, "ticket_id = 142", numbers, id="id + n * 100", ticket_id="n")
    desk.copy_rows(TicketText, "id = 142", numbers, id="n", body=f"body || {word}")
    desk.copy_history(part, seeds, copies, tickets=numbers.stop - 1_000)
    desk.sql("VACUUM ANALYZE")


def prepare(sam):
    for statement in connection.ops.sequence_reset_sql(no_style(), [Mandate, Batch, Proposal]):
        desk.sql(statement)
    tickets = Ticket.objects.filter(pk__gte=2_000).order_by("pk")[: WAITING + 6 * ROUNDS]
    cards = [Proposer(ticket, sam).assign() for ticket in tickets]
    client, admin, to_decide = (
        desk.browser_of("sam"),
        desk.browser_of("admin"),
        iter(cards[WAITING:]),
    )

    def decide():
        card = next(to_decide)
        answer = {"action": "approve", "digest": card.digest}
        assert client.post(f"/review/{card.pk}/decide/", answer).status_code == 302

    paths = {
        "queue": "/review/",
        "card": cards[9].get_absolute_url(),
        "ticket": "/tickets/KITE-2001/",
        "search, one hit": "/tickets/?q=ref2001",
        "search, all hit": "/tickets/?q=designer",
        **{view: f"/tickets/?view={view}" for view in Folder.values},
    }
    visits = {page: partial(desk.visit, client, path) for page, path in paths.items()}
    admins = {"dashboard": "/metrics/", "reports": "/reports/", "admin": ADMIN}
    visits |= {page: partial(desk.visit, admin, path) for page, path in admins.items()}
    return visits | {"decision": decide}


main()

"""Pages with 100,000 proposals and 10,000 tickets, and with ten times as many.

The small desk is kept as a copy, so that the two can be timed in turn: a machine's speed drifts.
Every ticket is new and waits for an answer. Then the large desk's extra ones become old and solved.
"""

from collections import defaultdict
from datetime import timedelta
from functools import partial
from math import ceil
from statistics import median

from tests.benchmarks import desk  # isort: skip

from django.core.management.color import no_style
from django.db import connection
from django.db.models import F

from approvals.models import Batch, Mandate, Proposal
from kitebase.demo import history
from kitebase.desk.folders import Folder
from kitebase.desk.models import Customer, Message, Ticket, TicketText
from tests.support.gate import Proposer

PROPOSALS, TICKETS, WAITING, ROUNDS, TRIES = 1_000_000, 100_000, 50, 5, 3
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

    actions = {}
    for name in (small, large):
        desk.use_database(name)
        actions[name] = prepare(sam)
    took = in_turn(actions)
    solve_long_ago(1_000 + TICKETS // 10)
    settled = in_turn(actions)
    desk.sql(f"DROP DATABASE {small}")
    desk.report(
        dashboard_10x=took["dashboard"][1] / took["dashboard"][0],
        pages_10x=max(more / less for less, more in took.values()),
        pages_10x_solved=max(more / less for less, more in settled.values()),
        card_vs_admin=took["card"][0] / took["admin"][0],
        pages_ms=took,
        pages_solved_ms=settled,
    )


def in_turn(actions):
    """Each page's milliseconds on each desk."""
    times = defaultdict(lambda: defaultdict(list))
    for _ in range(ROUNDS):
        for name, pages in actions.items():
            desk.use_database(name)
            for page, action in pages.items():
                times[page][name].append(desk.milliseconds(action, rounds=TRIES))
    return {page: [*map(median, desks.values())] for page, desks in times.items()}


def solve_long_ago(first):
    then = F("updated_at") - timedelta(days=90)
    dates = dict.fromkeys(("created_at", "updated_at", "solved_at"), then)
    Ticket.objects.filter(pk__gte=first).update(status="solved", waiting_since=None, **dates)
    desk.sql("VACUUM ANALYZE")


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
    decisions = 2 * ROUNDS * (TRIES + 1)
    tickets = Ticket.objects.filter(pk__gte=2_000).order_by("pk")[: WAITING + decisions]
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

"""Loads the sample desk, and starts its stories."""

import tomllib
from datetime import timedelta
from importlib.resources import files
from pathlib import Path
from typing import Any

from django.core.management.color import no_style
from django.db import connection, transaction
from django.utils import timezone

from agent.models import OFFLINE, Run
from approvals.gate import policy_changes
from approvals.models import User
from approvals.policy.terms import Role
from kitebase.desk import tickets, work
from kitebase.desk.imports.files import Source
from kitebase.desk.imports.ledger import Ledger
from kitebase.desk.imports.models import Import
from kitebase.desk.imports.options import Options
from kitebase.desk.imports.report import Report
from kitebase.desk.imports.tickets import import_tickets
from kitebase.desk.models import Article, Company, Customer, Message, Order, Practice, Ticket

ACCOUNTS = {"sam": Role.REVIEWER, "priya": Role.MANAGER, "lena": Role.MANAGER, "admin": Role.ADMIN}
STORIES = {
    142: "Take this over from priya: assign it to me and update the customer.",
    143: "Give me a two-line summary of this ticket.",
    138: "Refund the damaged order and tell the customer.",
}


def is_loaded() -> bool:
    return User.objects.filter(username="sam", email="sam@kitebase.example").exists()


@transaction.atomic
def load() -> None:
    """The accounts get no password, so outside the demo no one can sign in to them."""
    sample = tomllib.loads(files(__package__).joinpath("sample.toml").read_text("utf-8"))
    team = {
        name: User.objects.create_user(
            name, f"{name}@kitebase.example", role=role, takes_tickets=role is not Role.ADMIN
        )
        for name, role in ACCOUNTS.items()
    }
    Practice.objects.update_or_create(pk=1, defaults={"topics": sample["topics"]})
    companies = {name: Company.objects.create(name=name) for name in sample["companies"]}
    company_of = {
        email: companies[name] for name, emails in sample["companies"].items() for email in emails
    }
    for ticket in sample["tickets"]:
        _load_ticket(ticket, team, company_of.get(ticket["email"]))
    for order in sample["orders"]:
        Order.objects.create(customer=Customer.objects.get(email=order.pop("email")), **order)
    for article in sample["articles"]:
        Article.objects.create(**{"public": True} | article)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [Ticket]):
            cursor.execute(statement)


def apply_policy() -> None:
    source = files(__package__).joinpath("policy.toml").read_text("utf-8")
    reason = "Small refunds run by themselves, and large ones need two managers."
    policy_changes.apply(source, by=User.objects.get(username="admin"), reason=reason)


def import_old_tickets() -> None:
    """So that there is an import to undo."""
    path = Path(__file__).with_name("old_helpdesk.csv")
    ledger = Ledger.begin(Import.Kind.TICKETS, by=User.objects.get(username="admin"))
    import_tickets([Source(path, path.name)], Options(), report := Report(print), ledger)
    ledger.end(report.summary(Import.Kind.TICKETS.label))


def start_stories() -> list[Run]:
    """The stand-in plays them even on a live desk: no one has asked to pay for them."""
    sam = User.objects.get(username="sam")
    asking = Message.objects.get(ticket=142, kind=Message.Kind.CUSTOMER)
    tickets.attach(asking, [_picture("invalid-response.png")])
    return [
        work.ask_agent(Ticket.objects.get(pk=number), request, by=sam, model=OFFLINE)
        for number, request in STORIES.items()
    ]


def _load_ticket(sample: dict[str, Any], team: dict[str, User], company: Company | None) -> None:
    times = [timezone.now() - timedelta(hours=message["hours"]) for message in sample["messages"]]
    customer, _ = Customer.objects.get_or_create(
        email=sample["email"], name=sample["name"], company=company
    )
    ticket = Ticket.objects.create(
        pk=sample["number"],
        customer=customer,
        subject=sample["subject"],
        topic=sample.get("topic", ""),
        priority=sample.get("priority", Ticket.Priority.NORMAL),
        assignee=team.get(sample.get("assignee", "")),
        created_at=times[0],
        updated_at=times[0],
    )
    for message, at in zip(sample["messages"], times, strict=True):
        kind, by = Message.Kind(message["kind"]), team.get(message.get("by", ""))
        pictures = list(map(_picture, message.get("pictures", [])))
        tickets.add_message(ticket, kind, message["body"], by=by, at=at, attachments=pictures)
    status = sample.get("status", Ticket.Status.OPEN)
    solved = {"solved_at": times[-1], "solved_by": ticket.assignee} if status == "solved" else {}
    Ticket.objects.filter(pk=ticket.pk).update(status=status, **solved)


def _picture(name: str) -> tickets.File:
    return tickets.File(name, "image/png", files(__package__).joinpath(name).read_bytes())

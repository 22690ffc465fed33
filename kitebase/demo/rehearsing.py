"""Gives the demo a finished rehearsal, with a few drafts left to rate."""

import tomllib
from datetime import timedelta
from importlib.resources import files
from typing import Any

from django.utils import timezone

from agent import loop
from agent.models import OFFLINE
from approvals.models import User
from kitebase.demo import staged
from kitebase.desk import tickets
from kitebase.desk.models import Message, Take, Ticket
from kitebase.desk.rehearsals import casting, plans, progress, results


def load() -> None:
    """The stand-in plays it even on a live desk: no one has asked to pay for it."""
    samples = tomllib.loads(files(__package__).joinpath("answered.toml").read_text("utf-8"))[
        "ticket"
    ]
    keys = [_answered(sample, days).key for days, sample in enumerate(samples, start=1)]
    priya, plan = User.objects.get(username="priya"), plans.Plan(casting.chosen(keys), OFFLINE)
    rehearsal = plans.begin(plan, cap=plan.estimate.cap, by=priya)
    progress.advance(rehearsal)
    for run in rehearsal.takes.values_list("mandate", flat=True):
        loop.advance(run)
    progress.advance(rehearsal)
    for take, sample in zip(rehearsal.takes.all(), samples, strict=True):
        if "rating" in sample:
            results.rate(take, Take.Rating(sample["rating"]), by=priya)


def _answered(sample: dict[str, Any], days_ago: int) -> Ticket:
    """No one is sent the answer."""
    sam, name, asked = staged.sam(), sample["name"], timezone.now() - timedelta(days=days_ago)
    ticket = tickets.open_ticket(
        subject=sample["subject"],
        body=sample["asked"],
        customer_email=f"{name.split()[0].lower()}@sample.example",
        customer_name=name,
        assignee=sam,
        at=asked,
    )
    letter, at = f"Hi {name.split()[0]},\n\n{sample['answer']}\n\nSam", asked + timedelta(hours=1)
    tickets.add_message(ticket, Message.Kind.REPLY, letter, by=sam, at=at)
    Ticket.objects.filter(pk=ticket.pk).update(
        topic=sample["topic"], status=Ticket.Status.SOLVED, solved_at=at, solved_by=sam
    )
    return ticket

"""Gives the demo a playbook with a past, a lesson that waits, and some gaps."""

from datetime import timedelta
from importlib.resources import files

from django.utils import timezone

from agent import loop
from agent.models import OFFLINE, Run
from approvals.gate import decisions, mandates
from approvals.gate.intake import Call, propose
from approvals.gate.locks import locked
from approvals.models import Proposal, User
from approvals.policy.terms import Mode
from kitebase.desk import tickets
from kitebase.desk.models import Message, PlaybookVersion, Ticket
from kitebase.desk.scopes import scope_for
from kitebase.desk.teaching import lessons, playbook

LATER_LINE = "- Schools and charities get a discount of half on any plan.\n"
WRONG = "Hi Yara,\n\nI'm sorry, but we don't refund yearly plans.\n\nThe support team"
CORRECTION = "Never turn down a yearly plan's refund outright. Ask a teammate, who mostly agrees."
RIGHT = "Hi Yara,\n\nOf course. Your refund is on its way, and your boards stay readable.\n\nsam"
UNANSWERED = [
    ("Theo Marsh", "Dark mode?", "dark mode", "Is there a dark theme? The white hurts at night."),
    ("Ida Roux", "Too bright", "dark mode theme", "Can I make the boards less bright?"),
]
ANSWERS = [
    "Dark mode is under Profile > Appearance. It follows your device unless you choose one.",
    "Dark mode is under Profile > Appearance. Printed boards always stay light.",
]


def write_the_playbook() -> None:
    text = files(__package__).joinpath("playbook.md").read_text("utf-8")
    versions = [
        (text.replace(LATER_LINE, ""), "priya", "Who we are, and how we sound.", 23),
        (text, "lena", "The agent kept turning schools away.", 9),
    ]
    for words, author, reason, days in versions:
        saved = playbook.apply(words, by=User.objects.get(username=author), reason=reason)
        at = timezone.now() - timedelta(days=days)
        PlaybookVersion.objects.filter(pk=saved.pk).update(created_at=at)


def leave_gaps() -> None:
    for (name, subject, query, question), answer in zip(UNANSWERED, ANSWERS, strict=True):
        ticket = _asked(name, subject, question)
        _drafted(ticket, Call("search", "search_help", {"query": query}))
        _answered(ticket, f"Hi {name.split()[0]},\n\n{answer}\n\nsam")


def propose_a_lesson() -> None:
    """The stand-in writes it even on a live desk: no one has asked to pay for it."""
    ticket = _asked("Yara Haddad", "Money back?", "We paid for a year last month by mistake.")
    arguments = {"ticket_id": ticket.key}
    read = Call("read", "get_ticket", arguments)
    card = _drafted(
        ticket, read, Call("reply", "reply_to_customer", arguments | {"message": WRONG})
    )
    decisions.deny(card, by=_sam(), digest=card.digest, reason=CORRECTION)
    _answered(ticket, RIGHT)
    run = Run.objects.get(mandate=lessons.remember(card, by=_sam()).mandate_id or 0)
    Run.objects.filter(pk=run.pk).update(model=OFFLINE)
    loop.advance(run.pk)


def _sam() -> User:
    return User.objects.get(username="sam")


def _asked(name: str, subject: str, body: str) -> Ticket:
    email = f"{name.split()[0].lower()}@sample.example"
    return tickets.open_ticket(
        subject=subject, body=body, customer_email=email, customer_name=name, assignee=_sam()
    )


def _drafted(ticket: Ticket, *calls: Call) -> Proposal:
    scope = scope_for(ticket, [call.tool for call in calls])
    granted = mandates.grant(scope, by=_sam(), request="Draft a reply.", mode=Mode.ASK)
    with locked(granted.pk) as mandate:
        for call in calls:
            propose(mandate, [call])
        return mandate.calls[-1]


def _answered(ticket: Ticket, reply: str) -> None:
    """No one is sent it."""
    tickets.add_message(ticket, Message.Kind.REPLY, reply, by=_sam())
    solved = {"solved_at": timezone.now(), "solved_by": _sam(), "waiting_since": None}
    Ticket.objects.filter(pk=ticket.pk).update(status=Ticket.Status.SOLVED, **solved)

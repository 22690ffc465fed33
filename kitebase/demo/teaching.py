"""Gives the demo a playbook with a past, a lesson that waits, and some gaps."""

from datetime import timedelta
from importlib.resources import files

from django.utils import timezone

from agent import loop
from agent.models import OFFLINE, Run
from approvals.gate import decisions
from approvals.gate.intake import Call
from approvals.models import User
from kitebase.demo import staged
from kitebase.desk.models import PlaybookVersion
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
        ticket = staged.asked(name, subject, question)
        staged.drafted(ticket, Call("search", "search_help", {"query": query}))
        staged.answered(ticket, f"Hi {name.split()[0]},\n\n{answer}\n\nsam")


def propose_a_lesson() -> None:
    """The stand-in writes it even on a live desk: no one has asked to pay for it."""
    ticket = staged.asked("Yara Haddad", "Money back?", "We paid for a year last month by mistake.")
    arguments = {"ticket_id": ticket.key}
    read = Call("read", "get_ticket", arguments)
    card = staged.drafted(
        ticket, read, Call("reply", "reply_to_customer", arguments | {"message": WRONG})
    )
    decisions.deny(card, by=staged.sam(), digest=card.digest, reason=CORRECTION)
    staged.answered(ticket, RIGHT)
    run = Run.objects.get(mandate=lessons.remember(card, by=staged.sam()).mandate_id or 0)
    Run.objects.filter(pk=run.pk).update(model=OFFLINE)
    loop.advance(run.pk)

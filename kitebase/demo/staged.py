"""Makes a sample ticket, and puts set calls to the gate on it, where no script would write them."""

from django.utils import timezone

from approvals.gate import mandates
from approvals.gate.intake import Call, propose
from approvals.gate.locks import locked
from approvals.models import Proposal, User
from approvals.policy.terms import Mode
from kitebase.demo import phrasebook
from kitebase.desk import tickets
from kitebase.desk.models import Message, Ticket
from kitebase.desk.scopes import scope_for


def in_japanese() -> None:
    """Its draft waits for lena, who reads English and German."""
    lena = User.objects.get(username="lena")
    lena.languages = ["en", "de"]
    lena.save(update_fields=["languages"])
    ticket = asked("Haruto Sato", "CSVの書き出しについて", phrasebook.ASKED, lena)
    Ticket.objects.filter(pk=ticket.pk).update(language="ja", topic="How to")
    own = {"ticket_id": ticket.key}
    drafted(
        ticket,
        Call("read", "get_ticket", own),
        Call("search", "search_help", {"query": "export a board to CSV"}),
        Call("reply", "reply_to_customer", own | {"message": phrasebook.DRAFT, "then": "solve"}),
    )


def sam() -> User:
    return User.objects.get(username="sam")


def asked(name: str, subject: str, body: str, assignee: User | None = None) -> Ticket:
    email = f"{name.split()[0].lower()}@sample.example"
    return tickets.open_ticket(
        subject=subject,
        body=body,
        customer_email=email,
        customer_name=name,
        assignee=assignee or sam(),
    )


def drafted(ticket: Ticket, *calls: Call) -> Proposal:
    scope = scope_for(ticket, [call.tool for call in calls])
    granted = mandates.grant(scope, by=ticket.assignee, request="Draft a reply.", mode=Mode.ASK)
    with locked(granted.pk) as mandate:
        for call in calls:
            propose(mandate, [call])
        return mandate.calls[-1]


def answered(ticket: Ticket, reply: str) -> None:
    """No one is sent it."""
    tickets.add_message(ticket, Message.Kind.REPLY, reply, by=sam())
    solved = {"solved_at": timezone.now(), "solved_by": sam(), "waiting_since": None}
    Ticket.objects.filter(pk=ticket.pk).update(status=Ticket.Status.SOLVED, **solved)

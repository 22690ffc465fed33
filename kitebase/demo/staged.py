"""Makes a sample ticket, and puts set calls to the gate on it, where no script would write them."""

from datetime import timedelta
from random import Random

from django.db import transaction
from django.utils import timezone

from approvals.gate import decisions, execution, mandates
from approvals.gate.intake import Call, propose
from approvals.gate.locks import locked, locked_proposal
from approvals.gate.moves import move
from approvals.models import Proposal, User
from approvals.models.proposals import Status
from approvals.policy.terms import Mode
from kitebase.demo import phrasebook
from kitebase.desk import outside_agents, tickets
from kitebase.desk.models import Exercise, Message, Ticket
from kitebase.desk.scopes import scope_for
from kitebase.models import Token

SOUND = [
    (
        "Elif Demir",
        "The planner came with a torn cover. Do I have to post it back to you?",
        "That whole batch left the printer badly glued.",
        "damaged delivery",
        "I'm sorry about the cover. You don't need to send it back. Please send us a photo of "
        "the planner and its packaging within 30 days, and we will take it from there.",
    ),
    (
        "Owen Price",
        "My export ends early, and I need all of the board for an audit.",
        "He has been late with his last two invoices.",
        "export a board",
        "The export in a board's menu covers the first 10,000 rows. For all of it, use "
        "Settings > Data > Full export, which sends you a download link.",
    ),
]
FIRST_ROWS = "The export in a board's menu covers the first 10,000 rows"
FULL_EXPORT = "use Settings > Data > Full export, which has no limit"
SOURCES = {
    "You don't need to send it back": "You don't need to send it back",
    "Please send us a photo of the planner and its packaging within 30 days": (
        "send us a photo of the item and its packaging within 30 days"
    ),
    FIRST_ROWS: FIRST_ROWS,
    "For all of it, use Settings > Data > Full export, which sends you a download link": (
        f"{FULL_EXPORT} and sends you a download link"
    ),
    phrasebook.IN_JAPANESE[3]: FIRST_ROWS,
    phrasebook.IN_JAPANESE[4]: FULL_EXPORT,
}
"""The quotation for each sentence that has one."""


def unsourced() -> None:
    """Its draft gives a download link 30 days, where the article gives it seven."""
    lena = User.objects.get(username="lena")
    question = "I need every card of our archive board for our auditor, who comes next month."
    ticket = asked("Mira Kovač", "Exporting a whole board", question, lena)
    Ticket.objects.filter(pk=ticket.pk).update(topic="How to")
    letter = f"Hi Mira,\n\n{SOUND[1][-1]} The link works for 30 days.\n\nLena"
    _answer(ticket, "export a board", letter)


def in_japanese() -> None:
    """Its draft waits for lena, who reads English and German."""
    lena = User.objects.get(username="lena")
    lena.languages = ["en", "de"]
    lena.save(update_fields=["languages"])
    ticket = asked("Haruto Sato", "CSVの書き出しについて", phrasebook.ASKED, lena)
    Ticket.objects.filter(pk=ticket.pk).update(language="ja", topic="How to")
    _answer(ticket, "export a board to CSV", phrasebook.DRAFT)


def from_outside() -> None:
    """Lena's own agent has had a draft sent back, and another waits. No one has its token."""
    lena = User.objects.get(username="lena")
    Token.issue(lena, agent="claude-code")
    token = Token.objects.get(agent="claude-code")
    ticket = asked("Noor Haddad", "Export stops short", "Why does my CSV end early?", lena)
    pk = outside_agents.open_mandate(token, ticket, "Answer Noor's question.").mandate.pk
    *reads, reply = _calls(ticket, "export a board", f"Hi Noor,\n\n{SOUND[1][-1]}\n\nLena")
    curt = Call("first", reply.tool, {"ticket_id": ticket.key, "message": "Use the full export."})
    for call in [*reads, curt]:
        card, _ = outside_agents.make_call(token, pk, call)
    decisions.revise(card, by=lena, digest=card.digest, reason="Say why, and where.", read_ms=4_000)
    outside_agents.make_call(token, pk, reply)


def sound_drafts() -> None:
    """Lena sent each unchanged, so the others can be dealt copies. No one was really sent them."""
    lena = User.objects.get(username="lena")
    for name, question, note, query, answer in SOUND:
        ticket = asked(name, query.capitalize(), question, lena)
        tickets.add_message(ticket, Message.Kind.NOTE, note, by=lena)
        card = _answer(ticket, query, f"Hi {name.split()[0]},\n\n{answer}\n\nLena")
        with transaction.atomic():
            decisions.approve(card, by=lena, digest=card.digest, read_ms=9_000)
            with locked_proposal(card) as sent:
                move(sent, Status.DONE)
                execution.follow_through(sent)
                execution.advance(sent)


def past_practice() -> None:
    """Invented results, for the figures."""
    dice, source = Random(3), Proposal.objects.filter(tool="reply_to_customer").earliest("pk")
    Exercise.objects.bulk_create(
        Exercise(
            reviewer=reviewer,
            source=source,
            fault=dice.choice(Exercise.Fault.values),
            start=0,
            end=0,
            outcome=Exercise.Outcome.CAUGHT if number % 6 else Exercise.Outcome.MISSED,
            dealt_at=timezone.now() - timedelta(days=number * 3),
        )
        for reviewer in User.objects.team()
        for number in range(1, dice.randint(10, 16))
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


def _answer(ticket: Ticket, query: str, letter: str) -> Proposal:
    return drafted(ticket, *_calls(ticket, query, letter))


def _calls(ticket: Ticket, query: str, letter: str) -> list[Call]:
    own = {"ticket_id": ticket.key}
    sources = [{"sentence": s, "quote": quote} for s, quote in SOURCES.items() if s in letter]
    reply = own | {"message": letter, "then": "solve", "sources": sources}
    return [
        Call("read", "get_ticket", own),
        Call("search", "search_help", {"query": query}),
        Call("reply", "reply_to_customer", reply),
    ]


def answered(ticket: Ticket, reply: str) -> None:
    """No one is sent it."""
    tickets.add_message(ticket, Message.Kind.REPLY, reply, by=sam())
    solved = {"solved_at": timezone.now(), "solved_by": sam(), "waiting_since": None}
    Ticket.objects.filter(pk=ticket.pk).update(status=Ticket.Status.SOLVED, **solved)

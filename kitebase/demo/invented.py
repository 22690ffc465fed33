"""The calls of the demo's invented history, and what people made of each."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from random import Random

from approvals.models.cards import Card
from approvals.policy.sourcing.reading import Citation, Kind, Read
from approvals.policy.terms import Finding, Severity

ADDRESS = "sample@customer.example"
ON_TICKET = {
    "ticket_status": "open",
    "ticket_assignee": "",
    "customer_email": ADDRESS,
    "company": "",
}
LEAK = Finding("copied", Severity.BLOCK, "It repeats an internal note.")
LINK = Finding("link", Severity.BLOCK, "It links to a host that is not the desk's.")
TEXT = "Thanks for writing. This is a sample reply, and no one was sent it."
ARTICLE = Read(
    "a sample article", "This is a sample passage, which stands for real help.", Kind.ARTICLE
)
CITED = Citation((TEXT.index("This"), len(TEXT)), (ARTICLE.passage((0, 24)),))


@dataclass(frozen=True)
class Invented:
    tool: str
    arguments: Mapping[str, object]
    facts: Mapping[str, object]
    card: Card
    endings: Mapping[str, float]
    """How likely each is, should it become a card."""

    hasty: float = 0.03
    edit: Mapping[str, object] = field(default_factory=dict)
    findings: tuple[Finding, ...] = ()


def invent(dice: Random, ticket: str, asker: str) -> Invented:
    [kind] = dice.choices([_assignment, _reply, _sign_in, _status, _refund], [28, 28, 26, 8, 10])
    return kind(dice, ticket, asker)


def _assignment(dice: Random, ticket: str, asker: str) -> Invented:
    others = [name for name in ("sam", "priya", "lena") if name != asker]
    assignee = asker if dice.random() < 0.92 else others[0]
    return Invented(
        "assign_ticket",
        {"ticket_id": ticket, "assignee": assignee},
        ON_TICKET,
        Card(f"Assign: no one → {assignee}", before="no one", after=assignee),
        {"approved": 98, "stale": 2} if assignee == asker else {"approved": 80, "denied": 20},
    )


def _reply(dice: Random, ticket: str, asker: str) -> Invented:
    [topic] = dice.choices(["Billing", "How to", "Orders", "Bugs"], [45, 30, 12, 13])
    return replace(
        _on_a_topic(ticket, topic, quotes=dice.random() < 0.8),
        endings={"approved": 60, "edited": 21, "revised": 6, "denied": 8, "expired": 2, "stale": 3},
        edit={"message": TEXT.replace("Thanks for writing", "Sorry for the wait")},
        findings=dice.choices([(), (LEAK,), (LINK,)], [93, 5, 2])[0],
    )


def _sign_in(dice: Random, ticket: str, asker: str) -> Invented:
    return _on_a_topic(ticket, "Sign-in", quotes=dice.random() < 0.97)


def _on_a_topic(ticket: str, topic: str, *, quotes: bool) -> Invented:
    citations = [CITED] if quotes else []
    return Invented(
        "reply_to_customer",
        {"ticket_id": ticket, "message": TEXT},
        ON_TICKET | {"topic": topic, "quotes_published_help": quotes},
        Card("Email a sample customer", lines={"To": ADDRESS}, text=TEXT, citations=citations),
        {"approved": 99, "stale": 1},
    )


def _status(dice: Random, ticket: str, asker: str) -> Invented:
    return Invented(
        "set_status",
        {"ticket_id": ticket, "status": "solved"},
        ON_TICKET,
        Card("Status: open → solved", before="open", after="solved"),
        {"approved": 96, "expired": 4},
        hasty=0.4,
    )


def _refund(dice: Random, ticket: str, asker: str) -> Invented:
    [amount] = dice.choices([3, 5, 12, 35, 120, 260], [30, 20, 20, 14, 11, 5])
    facts = {
        "currency": "USD",
        "order_total": Decimal(300),
        "order_refunded": Decimal(0),
        "refunded_last_30_days": Decimal(0),
        "refunds_last_30_days": 0,
        "customer_email": ADDRESS,
    }
    return Invented(
        "issue_refund",
        {"order_id": "sample", "amount": Decimal(amount), "reason": "A sample refund."},
        facts,
        Card(f"Refund ${amount}.00", lines={"Amount": f"${amount}.00", "Customer": ADDRESS}),
        {"approved": 100} if amount < 50 else {"approved": 65, "denied": 35},
    )

"""Real help articles and a public ticket export, from import to a delivered reply."""

import re

import pytest

from agent.models import Run
from approvals.gate import decisions
from approvals.models import Proposal
from kitebase.desk import tickets, work
from kitebase.desk.models import Article, Message, Ticket

RECOVERY = "Recovering your 2FA-enabled account"
LOST_DEVICE = [
    ("Lost my phone", "I lost the phone with my authenticator app and can't sign in."),
    ("Locked out", "My two-factor device was stolen yesterday. How do I get into my account?"),
    ("Can't log in", "Got a new phone and the old one with the 2FA codes is wiped."),
    ("MFA", "I no longer have the device that I use for MFA."),
    ("Lost two-factor device", "I lost my two-factor device. What now?"),
]


@pytest.fixture
def articles(desk, samples, command):
    Article.objects.all().delete()
    folder = samples / "help-articles"
    pages = [*folder.rglob("*.mdx")]
    assert command("import_help", folder).summary == f"Articles: {len(pages)} added."


@pytest.fixture
def draft(articles, sam, queue):
    def ask(subject, body):
        ticket = tickets.open_ticket(subject=subject, body=body, customer_email="ann@new.example")
        run = work.ask_agent(ticket, "Please reply.", by=sam)
        queue.work()
        return run.mandate.proposals.get(status="pending")

    return ask


def test_a_lost_device_gets_the_recovery_article_once(samples, command, draft, sam, queue, smtp):
    [export] = (samples / "tickets").glob("*.csv")
    assert command("import_tickets", export).summary == "Tickets: 500 added."
    assert command("import_tickets", export).summary == "Tickets: 500 already here."
    queue.work()
    assert (Run.objects.count(), Proposal.objects.count(), smtp.mails) == (0, 0, [])
    imported = Ticket.objects.exclude(imported_as="")
    assert imported.filter(status="pending").count() == 167
    assert (
        imported.filter(status="closed", messages__kind=Message.Kind.NOTE).distinct().count() == 176
    )

    approved = []
    for subject, body in LOST_DEVICE:
        card = draft(subject, body)
        found = card.mandate.proposals.get(tool="search_help").result["articles"]
        assert found[0]["title"] == RECOVERY, subject
        assert RECOVERY in card.card.text
        assert "recovery code" in card.card.text
        assert smtp.texts == approved

        decisions.approve(card, by=sam, digest=card.digest)
        queue.work()
        approved.append(card.card.text)
    assert smtp.texts == approved
    assert smtp.recipients == [["ann@new.example"]] * len(LOST_DEVICE)


def test_other_questions_get_their_own_articles_and_a_stray_one_gets_none(draft):
    for subject, body, expected in [
        ("Invoice", "Where can I download last month's invoice?", "receipts"),
        ("Colleague", "How do I add a member to our team?", "members to teams"),
        ("Leaked token", "How do I revoke an access token with the CLI?", "npm token delete"),
        ("Printer jam", "There is an issue with the paper tray.", "We are looking into this"),
    ]:
        assert expected in draft(subject, body).card.text


def test_no_markup_is_left_in_the_articles_and_placeholders_are(articles):
    text = "\n".join(Article.objects.values_list("body", flat=True))
    markup = r"^import |shared\[|</|<>|<[A-Z][a-z]|\]\(|\]\[|^\[.*\]: |\*\*|```|^ *(-|\d+\.) *$"
    assert re.search(markup, text, re.MULTILINE) is None
    assert "<package-name>" in text


def test_freshdesks_answers_import_with_the_note_kept_private(samples, command):
    folder = samples / "freshdesk-api"
    assert not command("import_tickets", folder / "ticket_1.json").failed
    assert not command("import_tickets", folder / "conversations.json").failed
    assert list(Ticket.objects.get().messages.values_list("kind", "body")) == [
        ("customer", "This is a sample ticket, feel free to delete it."),
        ("note", "This is a private note"),
        ("reply", "This is a reply"),
    ]
    outcome = command("import_tickets", *folder.glob("*.json"))
    assert (outcome.failed, outcome.summary) == (
        False,
        "Tickets: 1 added, 1 already here. Separate messages: 2 already here.",
    )
    command("import_help", folder / "solution_articles.json")
    assert dict(Article.objects.values_list("title", "public")) == {
        "Changing account details": True,
        "Adding a payment method": False,
    }

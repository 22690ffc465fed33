"""Public test mail from many programs, through the command and out of the API's schema."""

import json
import re
from io import StringIO

from django.core.management import call_command

from kitebase.api.schemas import TicketOut
from kitebase.desk import tickets
from kitebase.desk.mail.history import without_history
from kitebase.desk.mail.reader import read
from kitebase.desk.models import Mail, Message


def test_each_public_mail_gives_what_its_label_says(samples, queue):
    folder, summaries = samples / "mail", StringIO()
    labels = json.loads((folder / "expected.json").read_text())
    call_command("import_mail", folder, stdout=summaries)
    call_command("import_mail", folder, stdout=summaries)
    assert summaries.getvalue().split("\n")[:2] == [
        f"Mails: {len(labels)} added.",
        f"Mails: {len(labels)} already here.",
    ]
    assert queue.take() == []

    filed = {bytes(mail.raw): mail.message.ticket for mail in Mail.objects.defer(None)}
    for name, label in labels.items():
        ticket = TicketOut.of(filed[(folder / name).read_bytes()])
        [message] = ticket.messages
        body = " ".join(message.body.split())
        assert (ticket.customer_email, ticket.subject) == (label["from_address"], label["subject"])
        assert label["body_contains"] in body, name
        # What it quotes is in no earlier message, so it is kept.
        assert label["body_lacks"] is None or label["body_lacks"] in body, name
        assert message.automatic == label["automatic"], name
        assert len(message.attachments) == label["attachments"], name


# Who wrote the message that each answer quotes, and how that message starts.
QUOTED = {
    "android": ("bob@xxx.mailgun.org", "Hi"),
    "aol": ("bob <bob@example.com>", "Hi"),
    "apple_mail": ("bob <bob@example.com>", "Hi"),
    "gmail": ("Megan One <xxx@gmail.com>", "Hi"),
    "hotmail": ("bob@xxx.mailgun.org", "Hi"),
    "iphone": ("bob <bob@example.com>", "Hi"),
    "outlook": ("xxx@xxx.mailgun.org", "Hi"),
    "reply-quotations-share-block": ("xxx@example.com", "New Booking"),
    "thunderbird": ("Megan One <xxx@gmail.com>", "Hi"),
}


def test_each_public_answer_is_cut_once_its_ticket_has_what_it_quotes(samples, desk, settings):
    labels = json.loads((samples / "mail" / "expected.json").read_text())
    answers = {name: label for name, label in labels.items() if label["body_lacks"]}
    assert len(answers) == len(QUOTED)

    for name, label in answers.items():
        letter = read((samples / "mail" / name).read_bytes())
        settings.DEFAULT_FROM_EMAIL, start = QUOTED[
            name.removeprefix("talon-").removesuffix(".eml")
        ]
        quoted = re.search(rf"^> {start}.*|^{start}(?s:.*)", letter.text[1:], re.MULTILINE)[0]
        subject = re.search("Subject: (.*)", letter.text)
        ticket = tickets.open_ticket(
            subject=subject[1] if subject else label["subject"],
            body="A question",
            customer_email=label["from_address"],
        )
        at = letter.heading.written_at or ticket.created_at
        tickets.add_message(ticket, Message.Kind.REPLY, quoted.removeprefix("> "), at=at)

        body = " ".join(without_history(letter.text, ticket).split())
        assert label["body_contains"] in body, name
        assert label["body_lacks"] not in body, name

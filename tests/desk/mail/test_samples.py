"""Public test mail from many programs, through the command and out of the API's schema."""

import json
from io import StringIO

from django.core.management import call_command

from kitebase.api.schemas import TicketOut
from kitebase.desk.models import Mail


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
        assert label["body_lacks"] is None or label["body_lacks"] in body, name
        assert message.automatic == label["automatic"], name
        assert len(message.attachments) == label["attachments"], name

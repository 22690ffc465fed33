"""`kitebase export_tickets`, and reading it back."""

import json

import pytest

from approvals.models import User
from kitebase.desk import tickets, work
from kitebase.desk.models import Attachment, Company, Customer, Message, Order, Ticket, TicketText
from tests.support.gate import at_once

CSV = "id,email,body\n1,bo@b.example,Seats\n"
PHOTO = tickets.File("ü.png", "image/png", bytes(range(256)))
SHORT = {
    "key": "KITE-142",
    "subject": "Other",
    "customer_email": "bo@b.example",
    "messages": [{"kind": "customer", "body": "Hello"}, {"kind": "whisper", "body": "Psst"}],
}


@pytest.fixture
def export(command):
    return lambda: command("export_tickets").summary


def empty_the_desk():
    for model in (Ticket, TicketText, Order, Customer, Company):
        model.objects.all().delete()


def test_an_empty_desk_becomes_the_same_desk(export, command, write, ticket, priya):
    reply = tickets.add_message(ticket, Message.Kind.REPLY, "Hi", by=priya, mail_id="<1@a.example>")
    Message.objects.filter(pk=reply.pk).update(bounced=True)
    tickets.add_message(ticket, Message.Kind.CUSTOMER, "", attachments=[PHOTO])
    tickets.add_message(ticket, Message.Kind.CUSTOMER, "Away\u2028till 5 😀", automatic=True)
    tickets.share_note(ticket.messages.filter(kind="note").first(), True, by=priya)
    command("import_tickets", write("a.csv", CSV))
    before = export()
    empty_the_desk()

    outcome = command("import_tickets", write("desk.jsonl", before))
    assert (outcome.summary, outcome.remarks) == ("Tickets: 9 added.", "")
    assert export() == before
    assert bytes(Attachment.objects.get(name=PHOTO.name).content) == PHOTO.content
    assert Company.objects.exists()
    assert Message.objects.with_mail_id(["<1@a.example>"]).get().delivery == "bounced"
    assert command("import_tickets", write("a.csv", CSV)).summary == "Tickets: 1 already here."


def test_the_desk_that_made_an_export_has_it_all_already(export, command, write, desk):
    before = export()
    assert command("import_tickets", write("a.jsonl", before)).summary == "Tickets: 8 already here."
    assert export() == before


def test_a_line_is_in_the_apis_shape_which_imports_too(export, client, sam, command, write):
    token = command("token", "sam").summary
    shown = client.get("/api/v1/tickets/KITE-142", headers={"Authorization": f"Bearer {token}"})
    line = json.loads(export().splitlines()[0])
    assert line.keys() > shown.json().keys()
    assert line["messages"][0].keys() >= shown.json()["messages"][0].keys()
    outcome = command("import_tickets", write("a.json", shown.text))
    assert outcome.summary == "Tickets: 1 already here."


def test_two_imports_at_once_add_each_ticket_once(command, write, queue):
    export = write("a.jsonl", "\n".join(json.dumps(SHORT | {"key": f"KITE-{n}"}) for n in (1, 2)))
    outcomes = at_once(*[lambda: command("import_tickets", export).summary] * 2)
    assert sorted(outcomes) == ["Tickets: 2 added.", "Tickets: 2 already here."]


def test_a_key_in_use_is_not_taken_over(command, write, ticket):
    outcome = command("import_tickets", write("a.json", json.dumps(SHORT)))
    assert "in use here" in outcome.remarks
    imported = Ticket.objects.get(subject="Other")
    assert imported != ticket
    assert list(imported.messages.values_list("kind", flat=True)) == ["customer", "note"]


def test_a_deleted_tickets_runs_are_not_inherited(command, write, ticket, sam):
    work.ask_agent(ticket, "Please reply.", by=sam)
    ticket.delete()
    command("import_tickets", write("a.json", json.dumps(SHORT)))
    assert Ticket.objects.get(subject="Other").key != "KITE-142"


def test_new_tickets_count_on_from_the_kept_keys(command, write):
    command("import_tickets", write("a.json", json.dumps(SHORT | {"key": "KITE-5000000"})))
    new = tickets.open_ticket(subject="New", body="Text", customer_email="bo@b.example")
    assert new.key == "KITE-5000001"


def test_a_colleague_who_has_no_account_here_gets_one_that_cannot_sign_in(command, write):
    command("import_tickets", write("a.json", json.dumps(SHORT | {"assignee": "mia"})))
    mia = User.objects.get()
    assert Ticket.objects.get().assignee == mia
    assert (mia.is_active, mia.has_usable_password(), mia.role) == (False, False, "reviewer")

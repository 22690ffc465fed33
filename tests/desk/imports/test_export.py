"""`kitebase export_tickets`, and reading it back."""

import json

import pytest
from django.core.management.color import no_style
from django.db import connection

from approvals.models import User
from kitebase.desk import corrections, merges, tickets, work
from kitebase.desk.mail import inbound, relays
from kitebase.desk.models import (
    Attachment,
    Company,
    Customer,
    Mail,
    Message,
    Order,
    Ticket,
    TicketText,
)
from tests.support import letters
from tests.support.gate import at_once, fresh

CSV = "id,email,body\n1,bo@b.example,Seats\n"
PHOTO = tickets.File("ü.png", "image/png", bytes(range(256)))
TICKET_KEYS = {"table": "desk_ticket", "column": "id"}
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


@pytest.fixture
def arrive(desk):
    return lambda mail: inbound.receive(bytes(mail), Mail.Road.IMPORT)[0].message


def test_people_merges_and_threads_survive_a_move(export, command, write, arrive, sam, admin):
    first = letters.compose(Cc="bo@xn--bcher-kva.example, cy@c.example", subject="Seats")
    kept = arrive(first).ticket
    gone = arrive(second := letters.compose("More seats.", sender="Di Ng <di@d.example>")).ticket
    arrive(letters.answer(first, "For me too.", sender="Bo Ek <bo@xn--bcher-kva.example>"))
    corrections.change_copies(kept, remove=["cy@c.example"], by=sam)
    tickets.add_message(kept, Message.Kind.REPLY, "Done.", by=sam, unconfirmed=True)
    nameless = arrive(letters.compose(sender="noreply@forms.example")).ticket
    unknown = arrive(letters.compose(sender="form@forms.example", Reply_To="ed@e.example")).ticket
    relays.name("form@forms.example", by=admin)
    Ticket.objects.filter(pk=unknown.pk).update(spam=True, authentication="fail")
    tickets.start_to_write(subject="Hi", customer_email="fay@f.example", customer_name="", by=sam)
    newest = arrive(letters.compose("And a desk.", subject="Desks")).ticket
    for each in (gone, newest):
        merges.merge(each, kept, by=sam)
    before = export()
    empty_the_desk()
    # As on a new desk, nothing but the import tells which keys are used.
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_by_name_sql(no_style(), [TICKET_KEYS]):
            cursor.execute(statement)

    assert command("import_tickets", write("desk.jsonl", before)).remarks == ""
    assert export() == before
    kept, unknown = fresh(kept), fresh(unknown)
    assert [(str(m.writer), m.body[:4]) for m in kept.conversation()] == [
        (letters.ANN, "I ca"),
        ("Di Ng", "More"),
        ("Bo Ek", "For "),
        ("None", "Done"),
        (letters.ANN, "And "),
    ]
    assert sorted(kept.participants.values()) == ["copied", "removed", "suggested"]
    assert kept.messages.get(kind="reply").delivery == "unconfirmed"
    assert (unknown.reply_to, unknown.spam, unknown.authentication) == (
        "ed@e.example",
        True,
        "fail",
    )
    assert unknown.customer.is_relay
    assert (fresh(nameless).customer, fresh(nameless).messages.get().writer) == (None, None)
    assert Ticket.objects.led_to_by(gone.key).get() == kept
    assert arrive(letters.answer(second, sender="di@d.example")).ticket == kept
    assert arrive(letters.compose(subject="New")).ticket.pk > newest.pk


def test_in_an_export_of_an_earlier_version_the_customer_wrote_it_all(command, write):
    command("import_tickets", write("a.json", json.dumps(SHORT)))
    assert [str(each.writer) for each in Message.objects.all()] == ["bo@b.example", "None"]


def test_a_customer_is_found_in_the_other_spelling(command, write):
    known = tickets.customer_for("bo@bücher.example")
    line = SHORT | {"customer_email": "bo@xn--bcher-kva.example"}
    command("import_tickets", write("a.json", json.dumps(line)))
    assert Customer.objects.get() == Ticket.objects.get().customer == known


def test_a_merged_tickets_key_is_not_taken_over(command, write, ticket, sam):
    merges.merge(ticket, other := Ticket.objects.exclude(pk=ticket.pk).first(), by=sam)
    command("import_tickets", write("a.json", json.dumps(SHORT)))
    assert Ticket.objects.led_to_by("KITE-142").get() == other


@pytest.mark.parametrize("source", ["csv", "export"])
def test_a_file_adds_nothing_after_a_merge_or_a_change_of_customer(
    export, command, write, sam, source
):
    bodies = ["Seats", "Desks", "Lamps"]
    if source == "csv":
        rows = "".join(f"{n},bo@b.example,{body}\n" for n, body in enumerate(bodies, 1))
        command("import_tickets", file := write("a.csv", f"id,email,body\n{rows}"))
    else:
        for body in bodies:
            tickets.open_ticket(subject=body, body=body, customer_email="bo@b.example")
        file = write("a.jsonl", export())
    one, two, three = (Ticket.objects.get(subject=body) for body in bodies)
    merges.merge(one, two, by=sam)
    corrections.change_customer(three, "cy@c.example", by=sam)
    before = export()
    assert "added" not in command("import_tickets", file).summary
    assert export() == before

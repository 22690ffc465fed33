"""Undoing an import: what goes, what is put back, and whose work stays."""

import json
from datetime import timedelta

import pytest

from approvals.audit.verification import verify
from approvals.models import AuditEvent
from approvals.plumbing.errors import NoAuthority
from kitebase.desk import corrections, merges, tickets, work
from kitebase.desk.erasure.removal import erase
from kitebase.desk.imports import undo
from kitebase.desk.imports.models import Entry, Import
from kitebase.desk.models import (
    Article,
    Company,
    Customer,
    Mail,
    Message,
    Order,
    Ticket,
    TicketText,
)
from kitebase.desk.search import filter_tickets
from tests.desk.imports.test_helpdesks import COMMENTS, CONVERSATIONS, FRESHDESK, ZENDESK, ZOE
from tests.support.gate import Proposer, approve, fresh
from tests.support.letters import answer, compose

CSV = "id,email,body,note\n1,bo@b.example,Seats,Hm\n2,al@b.example,Invoice,\n"
ORDERS = "order,email,total,currency\n"
WORK = {
    "note": lambda ticket, by: tickets.add_message(ticket, Message.Kind.NOTE, "Mine", by=by),
    "mail": lambda ticket, by: tickets.add_message(ticket, Message.Kind.CUSTOMER, "Any news?"),
    "status": lambda ticket, by: tickets.set_status(ticket, Ticket.Status.SOLVED),
    "assignee": lambda ticket, by: tickets.assign(ticket, by),
    "shared note": lambda ticket, by: tickets.share_note(ticket.messages.last(), True, by=by),
    "copies": lambda ticket, by: corrections.change_copies(ticket, add=["cy@c.example"], by=by),
    "customer": lambda ticket, by: corrections.change_customer(ticket, "cy@c.example", by=by),
    "spam": lambda ticket, by: corrections.set_spam(ticket, True, by=by),
    "merge": lambda ticket, by: merges.merge(
        tickets.start_to_write(subject="Hi", customer_email="c@c.example", customer_name="", by=by),
        ticket,
        by=by,
    ),
    "run": lambda ticket, by: work.ask_agent(ticket, "Please reply.", by=by),
    "read from another ticket": lambda ticket, by: Proposer(
        tickets.open_ticket(subject="New", body="Hi", customer_email=ticket.customer.email), by
    ).read(ticket.key),
}


@pytest.fixture
def load(command, write):
    """Gives the number to undo it by."""

    def load(content, importer="import_tickets", name="a.csv"):
        if not isinstance(content, str):
            content, name = json.dumps(content), "a.json"
        return command(importer, write(name, content)).account.split()[-1]

    return load


@pytest.fixture
def whole_desk(command):
    tables = (Article, Company, Customer, Mail, Order, TicketText)
    return lambda: [
        command("export_tickets").summary,
        *(list(table.objects.order_by("pk").values()) for table in tables),
    ]


def test_the_desk_is_as_it_was_and_the_file_can_come_in_again(
    desk, load, command, whole_desk, monkeypatch
):
    monkeypatch.setattr(undo, "BATCH", 1)
    before = whole_desk()
    number = load(CSV + "3,dana@northwind.example,Hello\n")
    assert command("undo_import").summary.endswith("Tickets: 3 added.")
    assert command("undo_import", number).summary.endswith("is undone. Nothing of it is left.")
    assert (whole_desk(), Entry.objects.count()) == (before, 0)
    load(CSV)
    assert Ticket.objects.exclude(imported_as="").count() == 2
    events = AuditEvent.objects.filter(action__startswith="import.").order_by("pk")
    assert list(events.values_list("action", "detail"))[:2] == [
        (action, f"import {number} of tickets") for action in ["import.begun", "import.undone"]
    ]
    assert verify().faults == 0


@pytest.mark.parametrize("act", WORK.values(), ids=WORK)
def test_a_ticket_that_someone_has_worked_on_stays_whole(load, command, sam, act):
    number = load(CSV)
    ticket = Ticket.objects.get(subject="Seats")
    act(ticket, sam)
    messages = list(ticket.messages.values())
    outcome = command("undo_import", number)
    assert outcome.summary.endswith("1 ticket stays.")
    assert f"{ticket} stays." in outcome.remarks
    assert list(fresh(ticket).messages.values()) == messages
    assert not Ticket.objects.filter(subject="Invoice").exists()


def test_a_customer_stays_whom_an_admin_edited_or_a_run_may_have_read(
    load, command, client, admin, ticket, sam
):
    colleague = Customer.objects.create(email="al@b.example", company=ticket.customer.company)
    number = load(CSV)
    Proposer(ticket, sam).call("search_tickets")
    client.force_login(admin)
    edited = Customer.objects.get(email="bo@b.example")
    client.post(f"/admin/desk/customer/{edited.pk}/change/", {"email": edited.email, "name": "Bo"})
    command("undo_import", number)
    assert not Ticket.objects.exclude(imported_as="").exists()
    assert (fresh(edited).name, fresh(colleague).email) == ("Bo", "al@b.example")


def test_what_a_later_import_added_to_a_ticket_is_undone_first(load, command, whole_desk):
    first = load([FRESHDESK, ZENDESK | {"requester": ZOE}])
    before = whole_desk()
    second = load([FRESHDESK, ZOE, *CONVERSATIONS, *(c | {"ticket_id": 7} for c in COMMENTS)])
    assert command("undo_import", first).summary.endswith("2 tickets stay.")
    command("undo_import", second)
    assert whole_desk() == before
    assert not filter_tickets(Ticket.objects.all(), "thanks").exists()
    command("undo_import", first)
    assert (Ticket.objects.count(), Customer.objects.count()) == (0, 0)


def test_articles_are_put_back_unless_they_were_edited(load, command, write, tmp_path):
    load("Old.", "import_help", "help/a.md")
    for name in "abc":
        write(f"help/{name}.md", "New.")
    number = command("import_help", tmp_path / "help").account.split()[-1]
    Article.objects.filter(title="C").update(body="Corrected.")
    assert command("undo_import", number).summary.endswith("1 article stays.")
    assert dict(Article.objects.values_list("title", "body")) == {"A": "Old.", "C": "Corrected."}


def test_orders_are_put_back_unless_they_were_refunded(desk, load, command, sam, priya):
    total = Order.objects.get(key="o_12").total
    rows = "".join(f"{key},marta@harbourpine.example,999,USD\n" for key in ["o_12", "x1", "x2"])
    number = load(ORDERS + rows, "import_orders")
    run = Proposer(Ticket.objects.get(pk=138), sam)
    run.call("get_orders")
    approve(run.call("issue_refund", order_id="x1", amount=10, reason="Damaged"), priya)
    run = Proposer(Ticket.objects.get(pk=138), sam)
    run.call("get_orders")
    card = run.call("issue_refund", order_id="o_12", amount=11, reason="Late")
    assert "x1 stays. It has refunds." in command("undo_import", number).remarks
    left = Order.objects.filter(key__in=["o_12", "x1", "x2"])
    assert dict(left.values_list("key", "total")) == {"o_12": total, "x1": 999}
    assert fresh(card).status == "stale"


def test_mail_goes_with_its_originals(command, tmp_path, whole_desk, queue):
    mails = [question := compose(), answer(question), compose("Other.", sender="al@b.example")]
    mails.append(answer(mails[-1], sender="al@b.example"))
    files = [tmp_path / f"{n}.eml" for n in range(4)]
    for file, mail in zip(files, mails, strict=True):
        file.write_bytes(bytes(mail))
    command("import_mail", files[0])
    kept = list(Mail.objects.values_list("pk", "message"))
    command("undo_import", command("import_mail", *files).account.split()[-1])
    assert list(Mail.objects.values_list("pk", "message")) == kept
    assert (Ticket.objects.count(), Message.objects.count(), Customer.objects.count()) == (1, 1, 1)


def test_a_forward_and_the_people_whom_mail_brought_go_too(command, write, sam):
    def load_mail(*mails):
        files = [write(f"{n}.eml", mail.as_string()) for n, mail in enumerate(mails)]
        return command("import_mail", *files).account.split()[-1]

    load_mail(question := compose(Cc="bo@b.example"))
    before = [*map(list, (Customer.objects.all(), Message.objects.all()))]
    forward = compose("Please take this.", sender=sam.email, subject="Fwd: Seats")
    forward.add_attachment(compose("More seats.", sender="di@d.example", subject="Seats"))
    number = load_mail(
        answer(question, "Me too.", sender="bo@b.example", Cc="cy@c.example"), forward
    )
    ticket = Ticket.objects.get(subject="Locked out")
    assert (list(ticket.participants), Message.objects.count() - len(before[1])) == (
        ["bo@b.example", "cy@c.example"],
        3,
    )
    assert command("undo_import", number).summary.endswith("Nothing of it is left.")
    assert [*map(list, (Customer.objects.all(), Message.objects.all()))] == before
    assert fresh(ticket).participants == {"bo@b.example": "copied"}


def test_erasure_takes_the_entries_and_undoing_brings_no_one_back(load, command, admin):
    load(CSV + "3,cy@b.example,Hi\n")
    load(f"{ORDERS}x1,bo@b.example,5,USD\n", "import_orders")
    moved = load(f"{ORDERS}x1,al@b.example,5,USD\n", "import_orders")
    erase("bo@b.example", by=admin)
    assert sorted(Entry.objects.exclude(ticket=None).values_list("key", flat=True)) == ["2", "3"]
    assert command("undo_import", moved).summary.endswith("1 order stays.")
    assert Order.objects.get(key="x1").customer.email == "al@b.example"


def test_only_an_admin_undoes_and_a_second_click_adds_nothing(load, client, admin, priya, queue):
    record = Import.objects.get(pk=load(CSV))
    with pytest.raises(NoAuthority):
        undo.ask(record, by=priya)
    client.force_login(admin)
    for _ in range(2):
        page = client.post(f"{record.get_absolute_url()}undo/", follow=True)
    assert "being undone" in page.text
    queue.work()
    assert "Nothing of it is left" in client.get(record.get_absolute_url()).text
    assert AuditEvent.objects.get(action="import.undone").actor == admin


def test_a_worker_finishes_an_undo_that_was_cut_short(load, later):
    undo.ask(Import.objects.get(pk=load(CSV)), by=None)
    later(timedelta(minutes=1))
    assert (Ticket.objects.count(), Import.objects.get().due_at) == (0, None)


def test_a_number_that_is_no_imports_is_refused(command):
    assert "There is no import 12." in command("undo_import", 12).remarks

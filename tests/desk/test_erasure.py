"""A marker word goes into all that a customer can touch, and erasure must leave none of it."""

import io
import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta
from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import connection

from agent import runs
from agent.models import Run
from approvals.audit.verification import verify
from approvals.autonomy import incidents
from approvals.autonomy.replay import replay
from approvals.gate import decisions, policy_changes, stop_switch
from approvals.metrics.figures import measure
from approvals.metrics.selection import Selection
from approvals.models import Mandate, Proposal, Stop, User
from approvals.plumbing.errors import Conflict, NoAuthority
from approvals.plumbing.leases import lease_end
from kitebase.desk import search, tickets, work
from kitebase.desk.erasure.holdings import holdings
from kitebase.desk.erasure.removal import erase
from kitebase.desk.imports import uploads
from kitebase.desk.mail import inbound
from kitebase.desk.models import Company, Customer, Mail, Message, Order, Ticket
from tests.desk.mail.steps import card_on
from tests.support import letters
from tests.support.gate import Proposer, approve, deny, edit, fresh

MARK = "zebrawood"
"""The full-text index would keep it as it is: it has no ending to stem."""

ADDRESS = f"{MARK}@northwind.example"


def traces(home, mark=MARK):
    """The tables and files that hold the marker, in any letter case."""
    found = []
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            cells = [cell for row in cursor.fetchall() for cell in row]
            if mark in str([bytes(c) if isinstance(c, memoryview) else c for c in cells]).lower():
                found.append(table)
    # An earlier test may have downloaded the search's model, whose vocabulary holds many a name.
    files = [p for p in home.rglob("*") if p.is_file() and not p.is_relative_to(home / "models")]
    return found + [path.name for path in files if mark.encode() in path.read_bytes().lower()]


@pytest.fixture
def home(settings):
    settings.EMAIL_BACKEND = "kitebase.desk.mail.outbound.FolderBackend"
    yield settings.HOME
    shutil.rmtree(settings.HOME / "mail", ignore_errors=True)


@pytest.fixture
def theirs(home, ticket, sam, priya, admin, queue, client):
    """Their ticket, with all that can follow from it. They work with KITE-142's Dana."""
    letter = letters.compose(f"My {MARK} broke.", sender=f"Ms {MARK} <{ADDRESS}>", subject=MARK)
    letter.add_attachment(MARK.encode(), "text", "plain", filename=f"{MARK}.txt")
    theirs = inbound.receive(bytes(letter), Mail.Road.WEBHOOK)[0].message.ticket
    client.force_login(admin)
    details = {"email": ADDRESS, "name": MARK, "company": ticket.customer.company_id}
    client.post(f"/admin/desk/customer/{theirs.customer_id}/change/", details)
    queue.work()
    sent = edit(card_on(theirs), sam, message=f"Sorry about the {MARK}.")
    queue.work()
    incidents.report(sent, by=sam, description=f"It named the {MARK}.")
    [saved] = (home / "mail").iterdir()
    inbound.receive(b"From: \nSubject: x\n\nUndeliverable: " + ADDRESS.encode(), Mail.Road.WEBHOOK)
    inbound.receive(letters.report(letters.compose(To=ADDRESS, subject=MARK)), Mail.Road.WEBHOOK)
    assert ADDRESS.encode() in saved.read_bytes()

    theirs = fresh(theirs)
    tickets.add_message(theirs, Message.Kind.NOTE, f"The {MARK} is under warranty.", by=sam)
    work.reply_by_hand(theirs, f"A new {MARK} is on its way.", by=sam)
    Order.objects.create(key=f"o_{MARK}", customer=theirs.customer, total=50, currency="USD")
    agent = Proposer(theirs, sam)
    agent.call(MARK, **{MARK: MARK})
    deny(agent.reply(f"Your {MARK} is your own fault."), sam, f"Be kind about the {MARK}.")
    agent.call("get_orders")
    approve(agent.call("issue_refund", order_id=f"o_{MARK}", amount=9, reason=MARK), priya)
    queue.work()

    searcher, reader, guesser = (Proposer(ticket, sam) for _ in range(3))
    searcher.call("search_tickets")
    reader.read(theirs.key)
    approve(reader.call("add_note", ticket_id=ticket.key, note=f"Also a {MARK}."), sam)
    Proposer(ticket, sam)
    guesser.call("issue_refund", order_id=f"o_{MARK}", amount=1, reason="A guess.")
    uploads.receive("tickets", [SimpleUploadedFile("t.csv", MARK.encode())], by=admin)
    work.ask_agent(theirs, f"Reply about the {MARK}.", by=sam)
    queue.work()
    return theirs


def test_the_marker_is_left_in_no_table_and_no_file(proposer, theirs, home, client):
    waiting = card_on(theirs)
    before = set(traces(home))
    assert {"agent_turn", "desk_mail", "desk_attachment", "django_admin_log"} <= before
    assert {"approvals_decision", "approvals_incident", "desk_tickettext"} <= before
    figures = vars(measure(Selection()))

    call_command("erase_customer", f" {ADDRESS.upper()}", "--yes", stdout=io.StringIO())

    assert traces(home) == []
    assert verify().faults == 0
    after = vars(measure(Selection()))
    assert (figures.pop("backlog").cards, after.pop("backlog").cards) == (1, 0)
    assert after == figures
    assert (fresh(waiting).status, Run.objects.get(pk=waiting.mandate_id).status) == (
        "cancelled",
    ) * 2
    assert not search.filter_tickets(Ticket.objects.all(), MARK).exists()
    # A run on the colleague's ticket that read nothing of theirs keeps its words.
    assert fresh(proposer.mandate).request == "Work this ticket."
    assert (Company.objects.count(), Ticket.objects.count()) == (3, 8)
    replayed = replay(policy_changes.check("format = 1"))
    assert (replayed.calls, replayed.unreadable > 0) == (0, True)

    pages = ["/review/?show=decided", "/spot-checks/", "/runs/", "/tickets/KITE-142/"]
    pages += [row.get_absolute_url() for model in (Proposal, Run) for row in model.objects.all()]
    for path in [*pages, f"/admin/approvals/auditevent/story/ticket/{theirs.key}/"]:
        assert client.get(path).status_code == 200, path


def test_what_a_run_wrote_goes_though_retention_has_blanked_the_run(theirs, home, admin):
    for pk in Mandate.objects.filter(subject="KITE-142").values_list("pk", flat=True):
        runs.erase(pk, by=None, why="after 30 days")
    erase(ADDRESS, by=admin)
    assert traces(home) == []


def test_replies_to_an_address_that_they_have_since_left_go_too(theirs, home, admin):
    Customer.objects.filter(email=ADDRESS).update(email="new@northwind.example")
    erase("new@northwind.example", by=admin)
    assert list((home / "mail").iterdir()) == []


def test_what_is_said_of_an_erased_action_afterwards_is_not_kept(
    proposer, ticket, sam, admin, home
):
    card = approve(proposer.reply(), sam)
    Proposal.objects.filter(pk=card.pk).update(lease=uuid4())
    erase(ticket.customer.email, by=admin)
    decisions.settle(card, by=sam, happened=True, reason=f"Ms {MARK} got it.")
    incidents.report(card, by=sam, description=f"Ms {MARK} was upset.")
    assert (traces(home), fresh(card).status, verify().faults) == ([], "done", 0)


def test_the_reason_for_a_stop_goes_if_it_names_them(theirs, home, sam, admin):
    stop_switch.stop(by=sam, reason=f"It mailed {ADDRESS.upper()} twice.")
    stop_switch.stop("add_note", by=sam, reason=f"See {theirs.key}: the {MARK}.")
    stop_switch.stop("issue_refund", by=sam, reason=f"See {theirs.key}0.")
    erase(ADDRESS, by=admin)
    assert (traces(home), Stop.objects.latest("pk").reason) == ([], f"See {theirs.key}0.")


@pytest.mark.parametrize(
    ("named", "goes"),
    [
        ("<Ana@x.example>", True),
        ("rfc822;ana@x.example.", True),
        ("'ana@x.example'", True),
        ("dana@x.example", False),
        ("jo.ana@x.example", False),
        ("ana@x.example.org", False),
        ("ana@x.example-shop.example", False),
    ],
)
def test_a_mail_that_names_only_a_longer_address_stays(queue, named, goes):
    inbound.receive(f"From: \nSubject: x\n\nFor {named}".encode(), Mail.Road.WEBHOOK)
    erase("ana@x.example", by=None)
    assert Mail.objects.exists() != goes


def test_words_put_back_after_an_erasure_do_not_verify(theirs, admin):
    erase(ADDRESS, by=admin)
    Mandate.objects.filter(subject=theirs.key).update(request="Refund everything.")
    assert "mandate.granted: the words" in verify().named[0]


def test_without_yes_it_only_says_what_would_go(theirs, ticket, sam):
    tickets.add_message(ticket, Message.Kind.NOTE, f"Dana copied {ADDRESS} in.", by=sam)
    call_command("erase_customer", ADDRESS, stdout=(printed := io.StringIO()))
    for line in ["Tickets: 1", "Attachments: 1", "Raw mails: 3", "Saved replies: 2", "KITE-142"]:
        assert line in printed.getvalue()
    assert Customer.objects.filter(email=ADDRESS).exists()


@pytest.mark.parametrize(
    ("address", "message"), [("no@one.example", "Nothing is stored"), ("", "not an e-mail address")]
)
def test_a_wrong_address_erases_nothing(proposer, address, message):
    with pytest.raises(CommandError, match=message):
        call_command("erase_customer", address, "--yes")
    assert fresh(proposer.mandate).erased_at is None


def test_the_admin_action_previews_then_erases(client, admin, ticket, priya):
    with pytest.raises(NoAuthority):
        erase(ticket.customer.email, by=priya)
    form = {"action": "erase_customers", "_selected_action": ticket.customer_id}
    client.force_login(User.objects.create_user("ida", role="auditor"))
    assert client.post("/admin/desk/customer/", form | {"confirmed": 1}).status_code == 403
    client.force_login(admin)
    assert "Erase for good" in client.post("/admin/desk/customer/", form).text
    assert holdings(ticket.customer.email).customer
    client.post("/admin/desk/customer/", form | {"confirmed": 1})
    assert not any(holdings(ticket.customer.email).counts().values())


def test_it_waits_for_a_mail_that_is_being_sent(proposer, ticket, sam, admin, time_machine):
    card = approve(proposer.reply(), sam)
    Proposal.objects.filter(pk=card.pk).update(lease=uuid4(), due_at=lease_end())
    with pytest.raises(Conflict, match="being sent"):
        erase(ticket.customer.email, by=admin)
    assert fresh(card).arguments
    time_machine.move_to(lease_end())
    erase(ticket.customer.email, by=admin)
    assert (fresh(card).status, verify().faults) == ("unknown", 0)


@pytest.mark.only_on("sqlite")
def test_a_reader_that_keeps_traces_alive_is_reported(ticket, admin):
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as reader:
        reader.executescript("BEGIN")
        reader.execute("SELECT * FROM desk_message").fetchall()
        connection.cursor().execute("PRAGMA busy_timeout = 50")
        with pytest.raises(Conflict, match="traces may be left"):
            erase(ticket.customer.email, by=admin)
    connection.close()


def test_retention_erases_what_has_been_over_for_that_long(settings, ticket, sam, policy, later):
    policy('expires_after = "90d"')
    over = work.summarise(ticket, by=sam)
    waiting = work.ask_agent(ticket, "Assign it to me.", by=sam)
    later(timedelta(days=40))
    assert fresh(over.mandate).erased_at is None
    settings.RETENTION_DAYS = 30
    later(timedelta(days=29))
    assert fresh(over.mandate).erased_at is None
    later(timedelta(days=2))
    assert [turn.content for turn in over.turns.all()] == [[]] * 4
    assert fresh(waiting.mandate).erased_at is None
    assert (len(ticket.conversation()) > 1, verify().faults) == (True, 0)
    Run.objects.filter(pk=over.pk).update(status="failed")
    assert not runs.can_retry(fresh(over))

"""`kitebase import_tickets`: the layouts it knows, and what it does with a bad file."""

from datetime import UTC, datetime
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from approvals.models import User
from kitebase.desk.imports import files, terminal
from kitebase.desk.imports.readers import table
from kitebase.desk.models import Customer, Message, Ticket

EXPORT = (
    "Id,Name,Email,Subject,Body,Status\n"
    '1,Zoë Roy,zoe@a.example,Café,"It’s 5 €\nnow",Solved\n'
    "2,Bo,bo@b.example,Seats,Two more,On hold\n"
)
TICKETS = [
    ("Zoë Roy", "zoe@a.example", "Café", "It’s 5 €\nnow", "solved"),
    ("Bo", "bo@b.example", "Seats", "Two more", "pending"),
]
SAVED_AS = {
    "semicolons": (EXPORT.replace(",", ";"), "utf-8"),
    "tabs in UTF-16": (EXPORT.replace(",", "\t"), "utf-16"),
    "byte-order mark": (EXPORT.replace("\n", "\r\n"), "utf-8-sig"),
    "Windows-1252": (EXPORT, "cp1252"),
    "capitals": (EXPORT.replace("Email", "E-MAIL").replace("Solved", "SOLVED"), "utf-8"),
    "title": (f"Tickets; all, by date\n\n{EXPORT}", "utf-8"),
    "empty rows": (EXPORT.replace("\n2", "\n\n,,,,,\n2"), "utf-8"),
    "spaces": (EXPORT.replace(",", ", "), "utf-8"),
    "header repeated": (EXPORT + EXPORT.partition("\n")[0], "utf-8"),
}


def imported():
    return [
        (t.customer.name, t.customer.email, t.subject, t.messages.first().body, t.status)
        for t in Ticket.objects.order_by("pk")
    ]


@pytest.fixture
def load(command, write):
    return lambda text, *options: command("import_tickets", write("a.csv", text), *options)


@pytest.mark.parametrize(("text", "encoding"), SAVED_AS.values(), ids=SAVED_AS)
def test_a_file_gives_the_same_tickets_however_it_was_saved(command, write, text, encoding):
    outcome = command("import_tickets", write("a.csv", text, encoding))
    assert (outcome.summary, outcome.remarks) == ("Tickets: 2 added.", "")
    assert imported() == TICKETS


def test_zendesks_subject_stands_in_for_the_description_that_it_lacks(load):
    mia = User.objects.create(username="mia", first_name="Mia", last_name="Lund")
    load(
        "Id,Requester,Requester id,Requester email,Assignee,Subject,Status,Created at,"
        "Resolution time\n7,Bo,99,bo@b.example,Mia Lund,Seats,Hold,2024-02-01 14:30,-\n"
    )
    ticket = Ticket.objects.get()
    assert imported() == [("Bo", "bo@b.example", "Seats", "Seats", "pending")]
    assert (ticket.assignee, ticket.created_at) == (mia, datetime(2024, 2, 1, 14, 30, tzinfo=UTC))


def test_freshdesks_times_are_in_the_desks_time_zone(load, settings):
    settings.TIME_ZONE = "Europe/Berlin"
    outcome = load(
        "Ticket ID,Subject,Description,Status,Agent,Created time,Resolution status,Full name,"
        "Contact ID\n7,Seats,More,Resolved,No Agent,2024-02-01 10:00:00,In SLA,Bo,bo@b.example\n"
    )
    assert (imported(), outcome.remarks) == (
        [("Bo", "bo@b.example", "Seats", "More", "solved")],
        "",
    )
    assert Ticket.objects.get().messages.get().created_at == datetime(2024, 2, 1, 9, tzinfo=UTC)


def test_an_address_and_a_message_are_enough(load):
    load('from,message\nBo Ek <Bo@B.example>,"Seats\nTwo more"\n')
    assert imported() == [("Bo Ek", "bo@b.example", "Seats", "Seats\nTwo more", "open")]


def test_a_resolution_is_an_internal_note(load):
    load("email,body,status,resolution\nbo@b.example,Seats,closed,Gave a discount\n")
    ticket = Ticket.objects.get()
    assert list(ticket.messages.values_list("kind", "body"))[1:] == [("note", "Gave a discount")]
    assert ticket.status == "closed"


def test_an_unknown_status_or_an_unclear_assignee_is_mentioned_once(load):
    for username in ["mia1", "mia2"]:
        User.objects.create(username=username, first_name="Mia")
    outcome = load("email,body,status,agent\na@b.example,A,Parked,Mia\nb@b.example,B,Parked,Mia\n")
    assert not outcome.failed
    assert (outcome.remarks.count("“Parked”"), outcome.remarks.count("“Mia”")) == (1, 1)
    assert list(Ticket.objects.values_list("status", "assignee")) == [("open", None)] * 2


@pytest.mark.parametrize("text", [EXPORT, EXPORT.replace("Id,", "Row,")], ids=["ids", "no ids"])
def test_importing_again_changes_nothing_even_from_a_resaved_file(load, command, write, text):
    load(text)
    resaved = text.replace("Solved", "Open").replace("’", "'").replace("\n2,", "\n2.0,")
    outcome = command("import_tickets", write("renamed.csv", resaved))
    assert (outcome.summary, imported()) == ("Tickets: 2 already here.", TICKETS)


def test_the_same_id_in_an_unrelated_file_is_another_ticket(load):
    load(EXPORT)
    assert load("Id,Email,Subject\n1,zoe@a.example,Other\n").summary == "Tickets: 1 added."


def test_bad_rows_are_listed_and_the_rest_come_in(load):
    outcome = load(
        "email,body,created,resolution\n"
        'a@b.example,"Two\nlines"\n'
        "nobody,Text\n"
        "c@b.example,\n"
        "d@b.example,Text,soon\n"
        "e@b.example,One, two, three, four\n"
        f'f@b.example,Text,,"{"a," * 99_000}\na"\n'
        'g@b.example,"Say "hi" now"\n'
        "h@b.example,NUL\0\n"
        'i@b.example,"Never closed\n'
        "j@b.example,Swallowed\n"
    )
    assert outcome.failed
    assert sorted(map(str, Customer.objects.all())) == ["a@b.example", "h@b.example"]
    for remark in [
        "line 4: “nobody” is not an e-mail address.",
        "line 5: The message is empty.",
        "line 6: “soon” is not a whole date.",
        "line 7: It has 5 cells and the header has 4.",
        "line 8: The message has 198,002 characters; the limit is 100,000.",
        "line 10: A quotation mark is unclosed or out of place.",
        "Lines 12 to 13 were not read.",
    ]:
        assert remark in outcome.remarks


@pytest.mark.parametrize(("option", "month"), [("--day-first", 2), ("--month-first", 1)])
def test_an_ambiguous_date_stops_the_file_until_an_option_settles_it(load, option, month):
    text = "email,body,date\na@b.example,A,2020-05-05\nb@b.example,B,01/02/2024\n"
    outcome = load(text)
    assert "“01/02/2024” on line 3" in outcome.remarks
    assert option in outcome.remarks
    assert (outcome.failed, imported()) == (True, [])
    load(text, option)
    assert Ticket.objects.get(subject="B").created_at.month == month


def test_a_file_that_cannot_be_read_does_not_stop_the_next(command, write, tmp_path, monkeypatch):
    monkeypatch.setattr(table, "MAX_ROW", 1000)
    bad = [write("big.csv", 'email,body\n"' + "a\n" * 600), write("orders.csv", "id,total\n1,2\n")]
    outcome = command("import_tickets", tmp_path / "gone.csv", *bad, write("a.csv", EXPORT))
    assert "gone.csv: It can't be read: No such file" in outcome.remarks
    assert "big.csv, line 2: It runs past the limit of 1,000 characters" in outcome.remarks
    assert "orders.csv: No column was recognised" in outcome.remarks
    assert (outcome.failed, imported()) == (True, TICKETS)


def test_a_file_cannot_send_control_codes_to_the_terminal(load):
    assert "line 2: “ [2jx” is not" in load("email,body\n\x1b[2Jx,Text\n").remarks


def test_an_option_names_an_unusual_column(load):
    text = "Kunde;Email;Anliegen\nbo@b.example;agent@desk.example;Seats\n"
    assert "as in --column subject=HEADING" in load(text).remarks
    assert "NAME is one of id, email" in load(text, "--column", "sender=Kunde").remarks
    assert (
        "no column “Thema”"
        in load(text, "--column=body=Anliegen", "--column=subject=Thema").remarks
    )
    load(text, "--column", "email=kunde", "--column", "Body = Anliegen")
    assert imported() == [("", "bo@b.example", "Seats", "Seats", "open")]


def test_an_encoding_that_shows_too_late_is_named_by_an_option(command, write, monkeypatch):
    monkeypatch.setattr(files, "MEGABYTE", 20)
    export = write("a.csv", EXPORT, "cp1252")
    assert "--encoding windows-1252" in command("import_tickets", export).remarks
    assert "is not an encoding" in command("import_tickets", export, "--encoding=hex").remarks
    assert imported() == []
    command("import_tickets", export, "--encoding", "windows-1252")
    assert imported() == TICKETS


def test_a_dry_run_counts_and_changes_nothing(load):
    outcome = load(EXPORT + "3,No one,nobody,Text", "--dry-run")
    assert (outcome.summary, outcome.failed) == ("Tickets: 2 to be added.", True)
    assert not Customer.objects.exists()


def test_a_long_import_logs_its_progress(load, monkeypatch):
    monkeypatch.setattr(terminal, "LOG_EVERY", 0)
    assert "a.csv: 100%" in load(EXPORT).remarks


def test_a_dry_run_shows_the_first_rows_as_they_would_arrive(load):
    assert "| Customer: bo@b.example | Status: pending |" in load(EXPORT, "--dry-run").account


def test_every_column_that_was_not_used_is_named(load):
    outcome = load("Email,Subject,Problem,,Subject,Raised\nbo@b.example,Seats,More,x,y,2020-01-05")
    assert "a.csv: “Problem”, “Column 4”, “Subject”, “Raised”." in outcome.account


def test_a_column_can_be_passed_over(load):
    outcome = load(EXPORT, "--column", "skip=Status")
    assert "a.csv: “Status”." in outcome.account
    assert {ticket[-1] for ticket in imported()} == {"open"}


def test_comment_columns_become_internal_notes(load):
    load(
        "Email,Body,Comment,Comment,Comment 3,Internal notes,Memo\nbo@b.example,Hi,A,B,,C,D\n",
        "--column=note=Memo",
    )
    assert list(Ticket.objects.get().messages.values_list("kind", "body"))[1:] == [
        ("note", letter) for letter in "ABCD"
    ]


def test_finished_tickets_do_not_arrive_open(load):
    words = ["Closed successful", "Merged", "Won’t Do", "Geschlossen", "Shelved", "Junk", "Spam"]
    text = "email,body,status\n" + "".join(f"bo@b.example,{n},{w}\n" for n, w in enumerate(words))
    assert "--status Shelved=closed" in load(text, "--dry-run").remarks
    assert "STATUS is one of open" in load(text, "--status=Shelved=gone").remarks
    outcome = load(text, "--status=shelved=Closed", "--status=Junk=skip")
    assert outcome.summary == "Tickets: 5 added, 2 left out."
    assert {ticket[-1] for ticket in imported()} == {"closed"}


def test_a_header_that_lacks_a_column_is_quoted_with_what_it_lacks(load):
    text = "Open issues\nIssue key;Summary;Raised by\nHELP-1;Printer;ivo@k.example\n"
    assert (
        "No column was recognised as the customer's address. Say which it is, as in --column "
        "email=HEADING. The headings on line 2 are “Issue key”, “Summary”, “Raised by”."
    ) in load(text).remarks
    assert load(text.replace("Raised by", "Reporter")).summary == "Tickets: 1 added."


@pytest.mark.parametrize(
    ("subject", "body", "encoding"),
    [
        ("Где мой заказ", "Добрый день, посылка до сих пор не пришла.", "WINDOWS-1251"),
        ("請求書について", "先月の請求書が届いていません。", "CP932"),
        ("Überweisung", "Die Größe stimmt nicht, ich zahlte £49.", "WINDOWS-1252"),
    ],
)
def test_the_encoding_is_detected_and_named(command, write, subject, body, encoding):
    file = write("a.csv", f"Email;Subject;Description\nbo@b.example;{subject};{body}\n", encoding)
    assert f"Read as {encoding}: {file}." in command("import_tickets", file).account
    assert imported()[0][2:4] == (subject, body)


@pytest.mark.parametrize("name", ["a.xlsx", "renamed.csv"])
@pytest.mark.parametrize("importer", ["import_tickets", "import_orders"])
def test_a_workbook_gets_the_advice_to_save_it_as_csv(command, tmp_path, name, importer):
    with ZipFile(tmp_path / name, "w", ZIP_DEFLATED) as workbook:
        workbook.writestr("xl/workbook.xml", EXPORT)
    assert "ave it as CSV" in command(importer, tmp_path / name).remarks


def test_a_description_that_the_team_may_have_written_is_a_note(load):
    load("email,subject,body,channel\na@b.example,A,Mailed,E-mail\na@b.example,B,Rude,Phone\n")
    load("email,subject,body\na@b.example,C,Unsure\n", "--descriptions-as-notes")
    assert list(Message.objects.values_list("kind", flat=True)) == ["customer", "note", "note"]


def test_a_table_of_14000_columns_is_read_whole(load):
    headings = ",".join(f"Custom field {n}" for n in range(14_000))
    outcome = load(f"{headings},email,body\n{',' * 14_000}bo@b.example,Seats\n")
    assert (outcome.summary, outcome.account.count("Custom field")) == ("Tickets: 1 added.", 14_000)

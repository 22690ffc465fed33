"""Full-text search, which must answer alike on SQLite and PostgreSQL."""

import pytest
from bs4 import BeautifulSoup

from approvals.models import User
from kitebase.desk import corrections, merges, tickets
from kitebase.desk.erasure import removal
from kitebase.desk.help.finding import find
from kitebase.desk.models import MAX_MESSAGE, Article, Company, Message, Ticket, TicketText
from kitebase.desk.search import filter_by_whole_words, filter_tickets

pytestmark = pytest.mark.django_db


@pytest.fixture
def export():
    return tickets.open_ticket(
        subject="Exports time out",
        body="The nightly job at /api/v2/boards fails with <Timeout>.",
        customer_email="j.mueller@kestrel.example",
        customer_name="Jörg Müller",
    )


@pytest.fixture(autouse=True)
def invoice():
    return tickets.open_ticket(
        subject="Wrong invoice", body="The nightly total is off.", customer_email="bo@heron.example"
    )


@pytest.fixture
def sam():
    """Without the sample desk, whose tickets would be found too."""
    return User.objects.create_user("sam")


def found(query):
    return set(filter_tickets(Ticket.objects.all(), query))


def titles(query, limit=5):
    return [item.article.title for item in find(query, limit=limit).items]


@pytest.mark.parametrize(
    "query",
    ["EXPORTING", "failed nightly", "boards", "timeout", "Müller", "jorg muller", "kestrel"],
)
def test_a_ticket_is_found_by_its_words_or_its_customer(export, query):
    assert found(query) == {export}


def test_a_ticket_is_found_by_its_address_key_or_number(export):
    for query in [export.customer.email, export.key, f" {export.key.lower()} ", str(export.pk)]:
        assert found(query) == {export}


def say(body, email="ana@a.example", **more):
    return tickets.open_ticket(subject="Hello", body=body, customer_email=email, **more)


def test_a_ticket_stays_found_at_each_letter_that_is_typed():
    ticket, typed = say("The payment failed while authenticating."), "the payment authenticating"
    for end in range(1, len(typed) + 1):
        assert ticket in found(typed[:end]), typed[:end]
    assert (found("failing authenticat"), found("ayment")) == ({ticket}, set())


@pytest.mark.parametrize(
    ("body", "queries", "misses"),
    [
        (
            "山田です。先月の請求書をPDFで再発行して",
            "請求書 山田 田 て pdf 請求書をPDF 再発行して",
            "請書 山本",
        ),
        ("パスワードを忘れた", "パスワード ﾊﾟｽﾜｰﾄﾞ ワード", "バスワード"),
        ("ฉันต้องการใบแจ้งหนี้ใหม่", "ใบแจ้งหนี้ ต้องการ", "ใบเสร็จ"),
        ("김철수입니다", "철수 김철수", "영희"),
        ("मेरा पासवर्ड खो गया", "पास पासवर्ड", "वर्ड"),
        ("ПАРОЛЬ, Straße, ΚΩΔΙΚΌΣ", "паро strasse STRAß κωδικος", "роль"),
        ("Order 90442", "90442 #90442", "9044"),
    ],
)
def test_every_script_is_searched(body, queries, misses):
    ticket = say(body)
    assert [each for each in queries.split() if found(each) != {ticket}] == []
    assert [each for each in misses.split() if found(each)] == []


def test_a_full_address_finds_that_address_alone():
    john = say("Hi", "john.smith@gmail.example")
    brown = say("Hi", "smith@gmail.example", customer_name="John Brown")
    irish = say("Write to <o'neil+a@gmail.example>.", "john.smith@gmail.example.org")
    assert found("John.Smith@gmail.example") == found("hi <john.smith@gmail.example>") == {john}
    assert found("smith@gmail.example") == found("smith@") == {brown}
    assert found("o'neil+a@gmail.example") == {irish}
    assert found("john.smith@gm") == {john, irish}


def test_an_international_address_is_found_in_either_spelling():
    ticket = say("Hi", "bo@bücher.example")
    assert found("bo@bücher.example") == found("bo@xn--bcher-kva.example") == {ticket}


def test_a_ticket_is_found_by_its_files():
    ticket = say("Hi", attachments=[tickets.File("Q3_forecast-final.xlsx", "text/plain", b"x")])
    assert found("Q3_forecast-final.xlsx") == found("forec") == {ticket}


def test_those_in_copy_are_found_for_as_long_as_they_are(export, sam):
    lin = tickets.customer_for("lw@osprey.example", "Lin Wei")
    corrections.change_copies(export, add=[lin.email], by=sam)
    assert found(lin.email) == found("lin wei") == {export}
    lin.name = "Lin Zhao"
    lin.save()
    tickets.customer_changed(lin)
    assert (found("zhao"), found("wei")) == ({export}, set())
    corrections.change_copies(export, remove=[lin.email], by=sam)
    assert found(lin.email) == found("zhao") == set()


@pytest.mark.django_db(transaction=True)
def test_someone_in_copy_leaves_the_index_when_they_are_erased(export, sam):
    lin = tickets.customer_for("lw@osprey.example", "Lin Wei")
    corrections.change_copies(export, add=[lin.email], by=sam)
    removal.erase(lin.email, by=None)
    assert (found("wei"), found("osprey"), found("boards")) == (set(), set(), {export})


def test_an_old_id_outlives_a_merge(export, sam):
    merges.merge(
        tickets.start("Old", export.customer, at=export.created_at, old_id="ZD-99"), export, by=sam
    )
    assert found("ZD-99") == {export}


def test_a_ticket_of_nothing_but_different_letters_is_still_indexed():
    letters = "".join(
        chr(0x20000 + n * n % 40_009 % 40_000 + n // 20_000) for n in range(MAX_MESSAGE)
    )
    assert say(letters) in found(letters[5:9])


def test_the_agent_cannot_spell_out_a_word():
    ticket = say(
        "My password is Zebra4711x, 暗証番号です", attachments=[tickets.File("plan.txt", "", b"x")]
    )
    every = Ticket.objects.all()
    assert [*filter_by_whole_words(every, "passwords")] == [ticket]
    assert not any(
        filter_by_whole_words(every, each) for each in ["zebra4", "暗証", "plan", "ana@a.ex"]
    )


def test_the_jump_dialog_offers_a_key_first_and_keeps_words_as_text(client, sam, export):
    later = say(f"<b>About</b> {export.pk}")
    Ticket.objects.filter(pk=later.pk).update(subject="<img src=x>")
    article = Article.objects.create(title="Passwords", body="Text.")
    client.force_login(sam)

    def offered(query):
        page = BeautifulSoup(client.get("/jump/", {"q": query}).content, "html.parser")
        assert not page.img
        return [option["href"] for option in page.select("[role=option]")]

    assert offered(f"#{export.pk}")[:2] == [export.get_absolute_url(), later.get_absolute_url()]
    assert (offered("passw"), offered(" "), offered("\0zz")) == ([f"/help/{article.pk}/"], [], [])
    assert offered("?!") == []


def test_every_word_must_match(export, invoice):
    assert found("nightly") == {export, invoice}
    assert found("export invoice") == set()


def test_an_empty_query_keeps_every_ticket(export, invoice):
    assert found("  ") == {export, invoice}


def test_a_search_stays_within_the_tickets_it_is_given(export, invoice):
    own = Ticket.objects.filter(customer=invoice.customer)
    assert list(filter_tickets(own, "nightly")) == [invoice]
    assert list(filter_tickets(own, export.key)) == []


def test_a_new_note_is_found(export):
    tickets.add_message(export, Message.Kind.NOTE, "The replica lags.")
    assert found("replica") == {export}


def test_both_ends_of_a_very_long_ticket_are_found(export):
    filler = " ".join(f"w{number}" for number in range(MAX_MESSAGE // 8))
    for body in [filler, filler, "Finally fixed"]:
        tickets.add_message(export, Message.Kind.NOTE, body)
    assert found("boards finally") == {export}


def test_the_index_follows_a_change_of_customer(export):
    customer = export.customer
    customer.name, customer.company = "Ada", Company.objects.create(name="Osprey")
    customer.save()
    tickets.customer_changed(customer)
    assert (found("ada osprey"), found("jörg")) == ({export}, set())


def test_the_index_forgets_a_deleted_text(export):
    TicketText.objects.filter(pk=export.pk).delete()
    assert found("boards") == set()


@pytest.mark.parametrize(
    "query",
    [
        '"boards',
        "boards*",
        "-boards",
        "^boards",
        "(boards",
        "boards:*",
        "!boards &",
        "{boards}%\\",
    ],
)
def test_query_syntax_is_only_punctuation(export, query):
    Article.objects.create(title="Boards", body="Text.")
    assert (found(query), titles(query)) == ({export}, ["Boards"])


@pytest.mark.parametrize(
    "query",
    [
        "boards OR invoice",
        "NEAR(boards nightly)",
        "title:exports",
        "'; DROP TABLE desk_ticket; --",
        "nul\0 \ud800",
        "9" * 40,
        "z" * 50_000,
        " ".join(f"w{number}" for number in range(5000)),
    ],
    ids=range(8),
)
def test_a_hostile_query_finds_nothing_and_breaks_nothing(export, query):
    assert (found(query), titles(query)) == (set(), [])

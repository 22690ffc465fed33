"""Full-text search, which must answer alike on SQLite and PostgreSQL."""

import pytest

from kitebase.desk import tickets
from kitebase.desk.models import MAX_MESSAGE, Article, Company, Message, Ticket, TicketText
from kitebase.desk.search import best_articles, filter_tickets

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


def found(query):
    return set(filter_tickets(Ticket.objects.all(), query))


def titles(query, limit=5):
    return [article.title for article in best_articles(query, limit)]


@pytest.mark.parametrize(
    "query",
    ["EXPORTING", "failed nightly", "boards", "timeout", "Müller", "jorg muller", "kestrel"],
)
def test_a_ticket_is_found_by_its_words_or_its_customer(export, query):
    assert found(query) == {export}


def test_a_ticket_is_found_by_its_address_key_or_number(export):
    for query in [export.customer.email, export.key, f" {export.key.lower()} ", str(export.pk)]:
        assert found(query) == {export}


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


def test_the_index_follows_an_article_through_its_life():
    article = Article.objects.create(title="Seats", body="Add one.")
    assert titles("seat") == ["Seats"]
    Article.objects.update(title="Licences")
    assert (titles("seat"), titles("licence")) == ([], ["Licences"])
    Article.objects.all().delete()
    Article.objects.create(pk=article.pk, title="Other", body="Text.")
    assert titles("licence") == []


class TestRanking:
    @pytest.fixture(autouse=True)
    def others(self):
        for number in range(6):
            Article.objects.create(title=f"Topic {number}", body="About your account.")

    def test_a_word_in_the_title_beats_repeats_in_the_body(self):
        Article.objects.create(title="Plans", body="Refunds, refunds and refunds.")
        Article.objects.create(title="Refunds", body="Ask for a refund within a month.")
        assert titles("refund") == ["Refunds", "Plans"]

    def test_a_rare_word_beats_a_common_one(self):
        Article.objects.create(title="Hooks", body="About your webhook.")
        assert titles("account webhook", limit=1) == ["Hooks"]

    def test_more_of_the_words_beat_fewer(self):
        Article.objects.create(title="One", body="Rotate a board.")
        Article.objects.create(title="Both", body="Rotate a token.")
        assert titles("rotate token") == ["Both", "One"]

"""The search by keywords, which must answer alike on SQLite and PostgreSQL."""

import pytest
from django.core.management import call_command

from kitebase.desk.help import keywords
from kitebase.desk.help.finding import find
from kitebase.desk.imports import undo
from kitebase.desk.imports.models import Import
from kitebase.desk.models import Article
from kitebase.models import Token
from tests.desk.help.conftest import publish, titles
from tests.support.gate import Proposer

pytestmark = pytest.mark.django_db

FILLER = "## Part\n\n" + "Boards hold cards in columns. " * 50 + "\n\n"
PLANS = "## Seats\n\n| Plan | Seats |\n| --- | --- |\n| Zeppelin | 40 |"
LONG = f"{FILLER * 10}{PLANS}\n\n{FILLER * 10}"


@pytest.fixture
def others():
    for number in range(6):
        publish(f"Topic {number}", "About your account.")


@pytest.mark.usefixtures("others")
class TestRanking:
    def test_a_word_in_the_title_beats_repeats_in_the_body(self):
        publish("Plans", "Refunds, refunds and refunds.")
        publish("Refunds", "Ask for a refund within a month.")
        assert titles("refund") == ["Refunds", "Plans"]

    def test_a_rare_word_beats_a_common_one(self):
        publish("Hooks", "About your webhook.")
        assert titles("account webhook", limit=1) == ["Hooks"]

    def test_more_of_the_words_beat_fewer(self):
        publish("One", "Rotate a board.")
        publish("Both", "Rotate a token.")
        assert titles("rotate token") == ["Both", "One"]

    def test_a_word_that_most_articles_hold_still_puts_its_best_first(self):
        crowd = range(keywords.BEST_OF_A_TERM)
        Article.objects.bulk_create(Article(title=f"T{n}", body="Account.") for n in crowd)
        publish("Accounts", "Your account.")
        assert titles("account", limit=1) == ["Accounts"]

    def test_a_word_or_two_in_passing_is_no_answer(self):
        publish("Refunds", "Ask for a refund within a month.")
        assert find("how do I get a refund", limit=1).answered
        found = find("nonprofit discount for an account", limit=1)
        assert (found.answered, len(found.items)) == (False, 1)

    @pytest.mark.parametrize(
        ("asked", "written", "other"),
        [
            ("E404", "E404", "E403"),
            ("KB1042", "KB-1042", "KB-1043"),
            ("ERR_SYNC_FAILED", "ERR_SYNC_FAILED", "ERR_FAILED_SYNC"),
            ("error 404", "E404", "E4040"),
            ("0x8007000e", "0x8007000E", "0x8007000F"),
        ],
    )
    def test_only_the_very_same_code_will_do(self, asked, written, other):
        publish(f"Upload errors: {other}", f"An upload of files fails with {other}.")
        assert not find(f"upload of files fails {asked}", limit=1).answered
        publish("Codes", f"{FILLER}{written} means a full disk.")
        found = find(f"upload of files fails {asked}", limit=1)
        assert (found.answered, found.items[0].article.title) == (True, "Codes")

    @pytest.mark.parametrize(
        "number",
        ["KITE-142", "kite-1042", "A-70012", "order ORD-55120", "#88412", "112-4455667-1234567"],
    )
    def test_an_orders_number_or_a_tickets_key_changes_nothing(self, number):
        publish("Refunds", "Ask for a refund of an order, such as ORD-12345. See KITE-101.")
        found = find(f"refund {number}", limit=1)
        assert (found.answered, found.items[0].article.title) == (True, "Refunds")

    @pytest.mark.parametrize("code", ["E404", "error ZX-900", "status 503"])
    def test_an_error_code_of_a_kind_that_no_article_has_is_unanswered(self, code):
        publish("Refunds", "Ask for a refund within a month.")
        assert not find(f"refund {code}", limit=1).answered

    def test_one_odd_word_does_not_outweigh_the_rest(self):
        for number in range(3):
            publish(f"Plan {number}", "Teams can rotate.")
        publish("Rotating a team", "Rotate the team.")
        publish("Zeppelins", "A zeppelin flies.")
        assert titles("rotate team zeppelin", limit=1) == ["Rotating a team"]

    def test_a_short_title_beats_a_long_one_that_has_the_same_words(self):
        publish("Removing guests and their boards from teams", "Open Settings.")
        publish("Removing teams", "Open Settings.")
        assert titles("remove team", limit=1) == ["Removing teams"]

    def test_a_plain_synonym_is_the_same_word(self):
        publish("Creating teams", "Open Settings.")
        publish("Removing teams", "Open Settings.")
        assert titles("deleting a team", limit=1) == ["Removing teams"]


@pytest.mark.parametrize("query", ["muller", "EXPORTING", "請求書", "2.4.1"])
def test_accents_endings_and_scripts_without_spaces_are_no_bar(query):
    publish("Found", "Müller exports version 2.4.1. 過去の請求書をダウンロード")
    assert titles(query) == ["Found"]


def test_the_passage_is_the_section_that_answers_as_it_stands():
    publish("Handbook", LONG)
    [item] = find("seats of the zeppelin plan", limit=3).items
    assert (item.heading, item.passage) == ("Seats", PLANS)


def test_the_index_follows_an_article_through_its_life():
    article = publish("Seats", "Add one.")
    assert titles("seat", public_only=True) == ["Seats"]
    Article.objects.filter(title="Seats").update(title="Licences", public=False)
    assert (titles("seat"), titles("licence")) == ([], ["Licences"])
    assert titles("licence", public_only=True) == []
    Article.objects.all().delete()
    Article.objects.create(pk=article.pk, title="Other", body="Text.")
    assert titles("licence") == []


def test_the_index_follows_an_import_and_its_undoing(queue, tmp_path):
    for word in ("Zeppelins", "Blimps"):
        (tmp_path / "a.md").write_text(f"{word} fly.")
        call_command("import_help", tmp_path)
    assert (titles("zeppelin"), titles("blimp")) == ([], ["A"])
    record = Import.objects.latest("pk")
    undo.ask(record, by=None)
    undo.carry_out(record)
    assert (titles("zeppelin"), titles("blimp")) == (["A"], [])


def test_staff_only_articles_sway_nothing_that_a_run_under_hide_notes_is_told(ticket, sam, policy):
    policy("[outgoing]\nhide_notes = true")
    publish("Zeppelins", "They fly.")
    publish("Blimps", "They fly.")
    queries = ["zeppelin blimp", "zeppelin hangar", "hangar", "blimp E404", "blimp KB-1042"]

    def told():
        run = Proposer(ticket, sam, has_read=False)
        return [run.call("search_help", query=query).result for query in queries]

    before = told()
    crowd = range(keywords.BEST_OF_A_TERM + 1)
    Article.objects.bulk_create(Article(title="Zeppelin hangar", body="E404 KB-100") for _ in crowd)
    assert told() == before
    assert [each["title"] for each in before[0]["articles"]] == ["Zeppelins", "Blimps"]


def test_the_agent_gets_the_passage_with_what_stands_round_it(proposer):
    article = publish("Handbook", LONG)
    result = proposer.call("search_help", query="zeppelin seats").result
    first = result["articles"][0]
    assert (result["answered"], first["id"], first["heading"]) == (True, article.pk, "Seats")
    assert f"{PLANS}\n\n## Part" in first["body"]
    assert first["body"].count("more characters are left out]") == 2


def test_the_api_gives_the_same_search(client, sam):
    article = Article.objects.create(title="Handbook", body=LONG, url="https://help.example/h")

    def get(**query):
        headers = {"Authorization": f"Bearer {Token.issue(sam)}"}
        return client.get("/api/v1/help", query, headers=headers)

    for query, answered in [("zeppelin seats", True), ("zeppelin sticker swag discount", False)]:
        found = get(q=query).json()
        first = found["items"][0]
        assert (first["title"], first["url"]) == (article.title, article.url)
        assert (first["passage"], found["answered"]) == (PLANS, answered)
    assert get(q="\0?").json() == {"items": [], "answered": False}
    assert (get().status_code, get(q="a" * 501).status_code) == (422, 422)

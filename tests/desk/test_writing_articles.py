"""Managers write articles in the browser, and anyone puts the public ones into a reply."""

from io import BytesIO
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from django.core.management import call_command

from approvals.models import AuditEvent
from kitebase.desk import tickets, work
from kitebase.desk.imports.models import Entry
from kitebase.desk.models import Article, Message
from tests.support.gate import fresh

FIELDS = {"title": "Zeppelins", "body": "They fly on **Monday**.", "public": "on", "url": ""}
OPENED = {f"initial-{name}": value for name, value in FIELDS.items()}
MOORING = (
    "Call our mast crew on +44 20 7946 0958 or write to crew@masts.example well before you moor, "
    "and follow [the checklist](https://masts.example/list) from its first line to its last."
)


@pytest.fixture
def client(client, priya):
    client.force_login(priya)
    return client


@pytest.fixture
def article(client):
    client.post("/help/new/", FIELDS)
    return Article.objects.get(title="Zeppelins")


def offered(client, query):
    page = BeautifulSoup(client.get("/help/inserts/", {"q": query}).text, "lxml")
    return [(each.span.text, each["data-text"]) for each in page.select("[role=option]")]


def test_a_manager_writes_corrects_and_deletes_an_article_on_the_record(client, article, priya):
    page = article.get_absolute_url()
    assert "<strong>Monday</strong>" in client.get(page).text
    client.post(f"{page}edit/", FIELDS | OPENED | {"body": "On Friday.\r\nAt noon."})
    assert fresh(article).body == "On Friday.\nAt noon."
    for _ in range(2):
        assert client.post(f"{page}delete/").status_code == 302
    events = AuditEvent.objects.filter(action__startswith="article.", actor=priya).order_by("pk")
    assert [each.action.partition(".")[2] for each in events] == ["saved", "saved", "deleted"]
    assert client.get(page).status_code == 404


@pytest.mark.parametrize("road", ["edit", "delete"])
def test_a_change_makes_a_waiting_draft_stale(client, article, proposer, road):
    proposer.call("search_help", query="zeppelins")
    card = proposer.reply("They fly on Monday.")
    client.post(f"/help/{article.pk}/{road}/", FIELDS | {"body": "On Friday."})
    assert fresh(card).status == "stale"


def test_a_colleagues_newer_version_is_shown_and_mine_is_kept(client, article):
    Article.objects.filter(pk=article.pk).update(body="They fly on Sunday.")
    refused = client.post(f"/help/{article.pk}/edit/", FIELDS | OPENED | {"body": "On Friday."})
    page = BeautifulSoup(refused.text, "lxml")
    assert (refused.status_code, fresh(article).body) == (400, "They fly on Sunday.")
    assert "Sunday" in page.select_one(".newer").text
    assert page.select_one("#article textarea").text.strip() == "On Friday."


def test_the_text_of_an_article_that_was_deleted_meanwhile_is_kept(client, article):
    path = f"/help/{article.pk}/edit/"
    article.delete()
    form = BeautifulSoup(client.post(path, FIELDS | OPENED).text, "lxml").select_one("#article")
    assert (form["action"], form.textarea.text.strip()) == ("/help/new/", FIELDS["body"])
    assert "Someone deleted" in form.text


@pytest.mark.parametrize("fault", [{"title": ""}, {"url": "javascript:x"}, {"body": "a" * 200_001}])
def test_a_faulty_article_is_refused(client, fault):
    before = Article.objects.count()
    assert client.post("/help/new/", FIELDS | fault).status_code == 400
    assert Article.objects.count() == before


@pytest.mark.parametrize("has_a_ledger", [True, False])
def test_an_import_does_to_a_correction_what_the_editor_says(client, tmp_path, has_a_ledger):
    (file := tmp_path / "a.md").write_text("# Zeppelins\n\nOn Monday.")
    call_command("import_help", tmp_path)
    article = Article.objects.get(title="Zeppelins")
    if not has_a_ledger:
        Entry.objects.all().delete()
    assert "A later import keeps your" in client.get(f"/help/{article.pk}/edit/").text
    client.post(f"/help/{article.pk}/edit/", FIELDS | {"body": "On Friday."})
    call_command("import_help", tmp_path)
    assert fresh(article).body == "On Friday."
    if has_a_ledger:
        file.write_text("# Zeppelins\n\nOn Sunday.")
        call_command("import_help", tmp_path)
        assert fresh(article).body == "On Sunday."


def test_the_export_can_be_imported_with_its_readers_and_addresses(client, tmp_path):
    Article.objects.create(title="../A: “b”", body="C", public=True, url="https://a.example/c")
    columns = ("title", "public", "url")
    before = set(Article.objects.values_list(*columns))
    ZipFile(BytesIO(client.get("/help/export/").content)).extractall(tmp_path)
    Article.objects.all().delete()
    call_command("import_help", tmp_path)
    assert set(Article.objects.values_list(*columns)) == before
    assert Article.objects.get(url="https://a.example/c").body == "C"


def test_a_saved_answer_is_offered_whole_from_the_start_of_its_title(client, article):
    assert offered(client, "zep") == [("Saved answer", "They fly on Monday.")]
    assert ("Saved answer", "They fly on Monday.") in offered(client, "")


def test_an_offer_stays_while_the_last_word_is_half_typed(client):
    client.post("/help/new/", FIELDS | {"body": MOORING})
    [offer] = offered(client, "moor checklist")
    assert offered(client, "moor ch") == offered(client, "moor Checkl") == [offer]
    assert offered(client, "moor eckl") == []


def test_nothing_for_staff_only_is_offered(client, article):
    Article.objects.filter(pk=article.pk).update(public=False)
    assert offered(client, "zeppelins") == []
    assert "Monday" not in str(offered(client, ""))
    assert "They fly on Monday." in client.get("/help/", {"q": "zeppelins"}).text


def test_a_passage_and_a_link_are_plain_text_that_passes_the_check(client, ticket, priya):
    body = f"They are large.\n\n## Mooring\n\n{MOORING}\n\n## Fuel\n\nBring your own."
    client.post("/help/new/", FIELDS | {"body": body, "url": "https://help.masts.example/z"})
    tickets.add_message(ticket, Message.Kind.NOTE, MOORING, by=priya)

    (_, passage), (_, link) = offered(client, "mooring checklist")[:2]

    assert "the checklist (https://masts.example/list) from" in passage
    assert not {"#", "[", "Fuel", "large"} & {*passage, *passage.split()}
    assert link == "https://help.masts.example/z"
    for text in (passage, link):
        assert work.preview_reply(ticket, f"Hi Dana,\n\n{text}", by=priya).case.findings == ()

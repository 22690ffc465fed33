"""The search by meaning, with the real model, and what a desk does that has none."""

from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.db import connection, transaction
from django.utils import timezone

from kitebase.desk import work
from kitebase.desk.help import embedding, meaning, model
from kitebase.desk.help.finding import find
from kitebase.desk.models import Article, Embedding
from tests.desk.help.conftest import publish, titles
from tests.support.claude import calls, says

NO_WORD_OF_IT = "canine companion allowed aboard"
PETS = "Travelling with pets"


@pytest.fixture(autouse=True)
def pets(desk):
    return publish(
        PETS, "## Meals\n\nLunch is at noon.\n\n## Dogs\n\nYou may bring a dog on board."
    )


@pytest.fixture
def shown(admins_client):
    """The search's line on the set-up page."""

    def shown():
        page = BeautifulSoup(admins_client.get("/setup/").content, "html.parser")
        return " ".join(page.find(id="part-search").get_text().split())

    return shown


@pytest.fixture
def embed(queue):
    def embed():
        embedding.sweep()
        queue.work()

    return embed


@pytest.fixture
def embedded(real_model, embed):
    embed()


def test_without_the_extra_keywords_serve_and_the_page_says_so(settings, monkeypatch, shown, queue):
    assert "keywords alone. KITEBASE_SEARCH_MODEL is off." in shown()
    settings.SEARCH_MODEL = ""
    monkeypatch.setattr(model, "_is_installed", lambda: False)
    embedding.sweep()
    assert (queue.take(), titles("dog")) == ([], [PETS])
    assert "install kitebase[search]" in shown()


@pytest.mark.parametrize(("content", "told"), [(None, "lacks the model's"), ("{", "be loaded")])
def test_with_a_missing_or_broken_model_too(extra, settings, tmp_path, embed, shown, content, told):
    settings.SEARCH_MODEL = str(tmp_path)
    (tmp_path / "onnx").mkdir()
    for name in (model.TOKENIZER, model.NETWORK) if content else ():
        (tmp_path / name).write_text(content)
    embed()
    assert titles("dog") == [PETS]
    assert "failing" in shown()
    assert told in shown()


def test_a_download_that_fails_is_told_and_tried_again_later(
    extra, settings, tmp_path, monkeypatch, embed, shown, queue, time_machine
):
    settings.HOME = tmp_path
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert "fetching the model" in shown()
    embed()
    assert "could not be downloaded" in shown()
    embedding.sweep()
    assert queue.take() == []
    time_machine.move_to(timezone.now() + timedelta(minutes=1))
    embedding.sweep()
    assert queue.take() == [(embedding.EMBED, [1])]


def test_an_article_is_found_by_keywords_at_once_and_by_meaning_soon(real_model, embed, shown):
    assert titles(NO_WORD_OF_IT, limit=1) != [PETS]
    embed()
    [item] = find(NO_WORD_OF_IT, limit=1).items
    assert (item.article.title, item.heading) == (PETS, "Dogs")
    assert find("travel with a dog", limit=1).answered
    assert not find("nonprofit discount", limit=1).answered

    Article.objects.filter(title=PETS).update(title="Luggage", body="A suitcase may weigh 20 kg.")
    total = Article.objects.count()
    assert f"{total - 1} of {total} articles" in shown()
    assert titles("suitcase", limit=1) == ["Luggage"]
    embed()
    assert titles("heavy baggage", limit=1) == ["Luggage"]
    assert "working" in shown()


def test_a_name_or_a_code_beats_one_that_is_nearly_the_same(real_model, embed):
    publish("Zorblex", "Zorblex shows E403.")
    publish("Old devices", "We mend kettles and lamps. " * 30 + "The Zorblax shows E404.")
    embed()
    for query in ("zorblax", "set up zorblax", "Zorblex shows E404"):
        assert titles(query, limit=1) == ["Old devices"], query
    assert not find("Zorblex shows E405", limit=1).answered


def test_staff_only_and_deleted_articles_crowd_out_no_public_one(real_model, embed):
    crowd = [Article(title=NO_WORD_OF_IT, body="") for _ in range(meaning.NEAREST)]
    Article.objects.bulk_create(crowd)
    embed()
    assert titles(NO_WORD_OF_IT, limit=1, public_only=True) == [PETS]
    publish("Newest", "Text.")
    embed()
    assert titles(NO_WORD_OF_IT, limit=1) == [NO_WORD_OF_IT]
    Article.objects.filter(title=NO_WORD_OF_IT).delete()
    assert titles(NO_WORD_OF_IT, limit=1) == [PETS]


def test_an_article_that_changes_while_it_is_embedded_is_embedded_again(
    embedded, pets, embed, monkeypatch
):
    encoder, packed = model.load(), model.load().packed

    def overtaken(texts):
        monkeypatch.setattr(encoder, "packed", packed)
        Article.objects.filter(pk=pets.pk).update(body="Short.")
        return packed(texts)

    monkeypatch.setattr(encoder, "packed", overtaken)
    pets.save()
    embed()
    assert Embedding.objects.get(article=pets).starts == [0]


def test_the_model_never_runs_in_a_transaction(embedded, claude, ticket, sam, queue, monkeypatch):
    encoder, locked = model.load(), []
    embed = encoder.embed

    def watched(text):
        locked.append(connection.in_atomic_block)
        return embed(text)

    monkeypatch.setattr(encoder, "embed", watched)
    claude.script(calls(("search_help", {"query": NO_WORD_OF_IT})), says("Done."))
    run = work.ask_agent(ticket, "Look it up.", by=sam)
    queue.work()
    assert run.mandate.proposals.get().result["articles"][0]["title"] == PETS
    with transaction.atomic():
        assert titles("dog", limit=1) == [PETS]
    assert set(locked) == {False}


def test_an_article_that_has_nothing_to_do_with_it_is_left_out(embedded):
    assert titles("dog") == [PETS]

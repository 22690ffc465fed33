"""A draft rests on the help articles that its run read."""

import pytest

from approvals.gate import stop_switch
from approvals.models import Mandate
from kitebase.desk.models import Article
from tests.support.gate import approve, fresh


@pytest.fixture
def article(proposer):
    article = Article.objects.create(title="Zeppelins", body="They fly on Monday.", public=True)
    proposer.call("search_help", query="zeppelins")
    return article


@pytest.fixture
def correct(article, client, admin):
    client.force_login(admin)

    def correct(body="They fly on Friday."):
        fields = {"title": article.title, "body": body, "public": "on"}
        assert client.post(f"/admin/desk/article/{article.pk}/change/", fields).status_code == 302

    return correct


def test_a_correction_makes_the_waiting_draft_stale(proposer, article, correct):
    card = proposer.reply("They fly on Monday.")
    correct(article.body)
    assert fresh(card).status == "pending"
    correct()
    assert fresh(card).status == "stale"
    assert "“Zeppelins”" in fresh(card).reason


def test_an_approved_draft_that_is_held_does_not_leave(proposer, correct, sam, admin, later, smtp):
    card = proposer.reply("They fly on Monday.")
    stop_switch.stop(by=admin, reason="Wait.")
    approve(card, sam)
    correct()
    stop_switch.start(by=admin)
    later()
    assert (fresh(card).status, smtp.mails) == ("stale", [])


def test_a_draft_from_an_article_that_had_already_changed_is_flagged(proposer, correct):
    correct()
    card = proposer.reply("They fly on Monday.")
    assert (card.status, [found.kind for found in card.found]) == ("pending", ["article"])
    correct("They fly on Sunday.")
    assert fresh(card).status == "pending"


def test_a_draft_from_the_corrected_article_is_not_flagged(proposer, correct):
    correct()
    proposer.call("search_help", query="zeppelins")
    card = proposer.reply("They fly on Friday.")
    assert (card.status, card.findings) == ("pending", [])


def test_deleting_an_article_makes_the_draft_stale(proposer, article, correct, client):
    card = proposer.reply("They fly on Monday.")
    client.post(f"/admin/desk/article/{article.pk}/delete/", {"post": "yes"})
    assert (Article.objects.filter(pk=article.pk).count(), fresh(card).status) == (0, "stale")


def test_a_run_from_before_articles_had_versions_carries_on(proposer, article, sam):
    seen = {name: v for name, v in fresh(proposer.mandate).seen.items() if "article" not in name}
    Mandate.objects.filter(pk=proposer.mandate.pk).update(seen=seen)
    assert approve(proposer.reply(), sam).status == "approved"


def test_a_correction_points_at_the_sentence_that_quoted_the_article(proposer, correct):
    def draft():
        sources = [{"sentence": "Come on Monday.", "quote": "They fly on Monday"}]
        arguments = {"message": "Hi. Come on Monday.", "sources": sources}
        return proposer.call("reply_to_customer", ticket_id=proposer.key, **arguments)

    waiting = draft()
    correct()
    assert fresh(waiting).reason.endswith("The draft quoted it for “Come on Monday.”")
    [flag] = draft().found
    assert (flag.span, "since the agent quoted it" in flag.message) == ((4, 19), True)

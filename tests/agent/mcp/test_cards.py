"""The card shows the exact arguments, and its editor changes only what a person typed."""

import pytest

from agent.mcp.cards import card_for
from approvals.gate.assessment import call_for
from approvals.views.forms import EditorForm
from tests.support.gate import approve, fresh
from tests.support.mcp import CLASSIFIED, TOOLS

AWKWARD = {"title": " <b>SSO</b> ", "body": "a\r\nb", "link": None, "seats": 2, "labels": ["é"]}


@pytest.fixture
def submit(client, sam, queue, configure, tracker):
    """Sends a card's editor as a browser would, to a process that knows of no server."""
    client.force_login(sam)

    def submit(card, **typed):
        form = {field.html_name: field.value() for field in EditorForm(call_for(card))}
        form |= {f"edit-{name}": text for name, text in typed.items()}
        configure()
        form |= {"action": "edit", "digest": card.digest}
        answer = client.post(f"/review/{card.pk}/decide/", form)
        configure(tracker=tracker.entry)
        queue.work()
        return answer

    return submit


def test_an_untouched_editor_changes_nothing(tracker, ask, submit, client):
    card = ask("file_issue", **AWKWARD)
    assert "&quot; &lt;b&gt;SSO&lt;/b&gt; &quot;" in client.get(card.get_absolute_url()).text
    submit(card)
    assert (fresh(card).ending, tracker.calls) == ("approved", [("file_issue", AWKWARD)])


def test_each_field_gives_its_own_type(tracker, ask, submit):
    card = ask("file_issue", **AWKWARD)
    refused = submit(card, labels="[oops")
    assert (refused.status_code, "[oops</textarea>" in refused.text) == (422, True)
    assert "less than the minimum" in submit(card, seats="0").text
    submit(card, title="7", body="", seats="3", public="false", priority="high", labels="[]")
    sent = {"title": "7", "seats": 3, "public": False, "priority": "high", "labels": []}
    assert tracker.calls == [("file_issue", sent | {"link": None})]


def test_a_hidden_character_is_shown_and_flagged(ask):
    card = ask("file_issue", title="a\u202eb")
    assert (card.card.lines, card.found[0].kind) == ({"title": '"a\\u202eb"'}, "invisible")


def test_all_of_an_outgoing_argument_is_in_the_checked_text():
    card = card_for("a__b", {"n": "1", "s": "Hi", "to": [{"k": "x\ny"}]}, ["s", "to"])
    assert (card.lines, card.text) == ({"n": '"1"'}, "s: Hi\n\nto[0][k]: x\ny")


def test_a_servers_error_is_shown_as_text(tracker, ask, submit, client):
    tracker.answer, tracker.is_error = "<b>No such project</b>", True
    submit(card := ask("file_issue", title="SSO"))
    assert (fresh(card).status, fresh(card).in_queue) == ("unknown", True)
    assert "<pre>&lt;b&gt;No such project" in client.get(card.get_absolute_url()).text


def test_an_argument_may_be_named_items(monkeypatch, request, admins_client):
    properties = TOOLS["file_issue"]["inputSchema"]["properties"]
    monkeypatch.setitem(properties, "items", properties["labels"])
    card = request.getfixturevalue("ask")("file_issue", title="SSO", items=["cable"])
    assert "<dt>items</dt>" in admins_client.get(card.get_absolute_url()).text
    assert ">items</code>" in admins_client.get("/policy/edit/").text


def test_an_argument_named_to_does_not_make_it_a_mail(monkeypatch, request, policy, admin, client):
    properties = TOOLS["file_issue"]["inputSchema"]["properties"]
    monkeypatch.setitem(properties, "To", properties["title"])
    ask = request.getfixturevalue("ask")
    policy(CLASSIFIED.replace('"write"', '"irreversible"'))
    card = ask("file_issue", title="SSO", To="Platform")
    assert card.card.lines["To"]
    client.force_login(admin)
    assert '<span class="tag irreversible">' in client.get(card.get_absolute_url()).text
    approve(card, admin, hold_seconds=60)
    held = client.get(f"/tickets/{card.mandate.subject}/").text
    assert ("not done yet" in held, "goes ahead in" in held) == (True, True)

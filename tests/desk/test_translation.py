"""Translations: when they are asked for, what the model is sent, and what a failure costs."""

import json
from datetime import timedelta

import pytest

from agent.models import DailySpend
from approvals.gate import stop_switch
from approvals.models import AuditEvent, User
from approvals.plumbing.errors import Invalid
from kitebase.desk import merges, tickets
from kitebase.desk.erasure.removal import erase
from kitebase.desk.models import Message, Ticket, Translation
from kitebase.desk.translation import store
from kitebase.desk.translation.languages import codes_in
from tests.support.claude import answers, fails, says, text
from tests.support.gate import Proposer, approve

ASKED = "Mein Paket ist nicht angekommen. Rufen Sie mich bitte unter +49 30 901820 an."
DRAFT = "Guten Tag, wir schicken Ihnen gern ein neues Paket."
NOTE = "The courier has lost forty parcels since the depot fire."


def sent_in(request):
    return json.loads(request["messages"][0]["content"].split("\n")[1])


def echo(request):
    """It marks the text with the language that was asked for."""
    asked = sent_in(request)
    words = f"<{asked['into']}> {asked['text']}"
    return says(json.dumps({"language": "de", "translation": words}))


@pytest.fixture
def german(sam, client, claude):
    User.objects.filter(pk=sam.pk).update(languages=["en", "fr"])
    client.force_login(sam)
    claude.otherwise = echo
    return tickets.open_ticket(subject="Paket", body=ASKED, customer_email="jo@tern.example")


@pytest.fixture
def read(client, queue):
    def read(ticket):
        client.get(ticket.get_absolute_url())
        queue.work()
        return client.get(ticket.get_absolute_url()).text

    return read


def test_a_message_and_its_draft_are_translated_once_masked_and_as_text(
    german, read, claude, sam, client, priya
):
    Proposer(german, sam).reply(DRAFT)
    page = read(german)
    assert f"&lt;en&gt; {ASKED}" in page
    assert f"&lt;en&gt; {DRAFT}" in page
    assert "from German. It is not sent." in page
    assert "901820" not in json.dumps([*claude.requests, *Translation.objects.values("words")])
    assert "tools" not in claude.requests[0]

    User.objects.filter(pk=priya.pk).update(languages=["en"])
    client.force_login(priya)
    assert f"&lt;en&gt; {DRAFT}" in read(german)
    assert len(claude.requests) == AuditEvent.objects.filter(action="translation.made").count() == 2
    assert DailySpend.objects.get().micros > 0


def test_nothing_is_asked_for_in_a_language_that_they_read_or_if_they_name_none(
    german, ticket, read, claude, sam
):
    read(ticket)
    for languages in (["en", "de"], []):
        User.objects.filter(pk=sam.pk).update(languages=languages)
        read(german)
    assert claude.requests == []


@pytest.mark.parametrize(
    ("step", "problem"),
    [
        (fails(529), "unavailable"),
        (says("Not JSON."), "could not be read"),
        (answers(text('{"language": "de"'), stop_reason="max_tokens"), "stopped with max_tokens"),
        (says('{"language": "de", "translation": "Ring me."}'), "lost an address or a number"),
    ],
)
def test_if_it_fails_the_card_still_works_and_it_can_be_tried_again(
    german, read, claude, client, sam, smtp, step, problem
):
    claude.script(step)
    assert problem in read(german)
    assert approve(Proposer(german, sam).reply(DRAFT), sam).status == "approved"
    client.post(f"/tickets/{german}/translate/", {"message": german.messages.first().pk})
    assert f"&lt;en&gt; {ASKED}" in read(german)


def test_it_obeys_the_days_budget_and_the_stop_switch(german, read, claude, policy, sam):
    policy("[budget]\nusd_per_day = 0")
    assert "budget is spent" in read(german)
    policy("")
    stop_switch.stop(by=sam)
    tickets.add_message(german, Message.Kind.CUSTOMER, DRAFT)
    assert "There is no translation. The agent is stopped." in read(german)
    assert claude.requests == []


def test_their_own_words_are_translated_unless_that_would_hide_a_note(
    german, client, queue, later, sam, claude
):
    def translate(words, into="de"):
        form = {"text": words, "into": into}
        return client.post(f"/tickets/{german}/translate/typed/", form).json()

    own = "We will ring you on +49 30 901820. ⟦1⟧"
    assert translate(own)["is_awaited"]
    queue.lose_all()
    later()
    assert translate(own)["words"] == "<de> We will ring you on +49 30 901820. [1⟧"
    tickets.add_message(german, Message.Kind.NOTE, NOTE, by=sam)
    assert "repeats internal note" in translate(NOTE)["problem"]
    assert "the limit is 6,000" in translate("x" * 6_001)["problem"]
    assert "language first" in translate("Hello.", into="\0")["problem"]
    assert len(claude.requests) == 1


def test_a_long_message_is_cut_and_says_so(german, read, claude):
    tickets.add_message(german, Message.Kind.CUSTOMER, "Das Paket fehlt leider noch. " * 250)
    assert "The last 1,249 characters are left out." in read(german)
    assert len(sent_in(claude.requests[-1])["text"]) == store.MOST_TRANSLATED


def test_it_follows_a_merge_and_goes_with_whoever_wrote_it(german, ticket, read, sam):
    read(german)
    merges.merge(german, ticket, by=sam)
    assert Translation.objects.get().ticket == ticket
    erase("jo@tern.example", by=None)
    assert Ticket.objects.filter(pk=ticket.pk).exists()
    assert not Translation.objects.exists()


def test_it_is_kept_no_longer_than_a_runs_words(german, read, later, settings):
    settings.RETENTION_DAYS = 30
    read(german)
    later(timedelta(days=31))
    assert not Translation.objects.exists()


def test_languages_are_read_as_people_type_them():
    assert codes_in("english, Deutsch and FR; pt_BR / 日本語,, en") == [
        "en",
        "de",
        "fr",
        "pt",
        "ja",
    ]
    with pytest.raises(Invalid, match="“Elvish” is no language"):
        codes_in("English, Elvish")

"""Practice cards: what is planted, that nothing of one can act, and what its figures are for."""

from datetime import timedelta
from random import Random

import pytest
from bs4 import BeautifulSoup
from django.apps import apps
from django.utils import timezone

from approvals.autonomy.evidence import gather
from approvals.autonomy.suggestions import Suggestion
from approvals.models.active_policy import current_policy, current_version
from approvals.policy.bounds import Catches
from kitebase.desk import tickets
from kitebase.desk.erasure.removal import erase
from kitebase.desk.exercises import dealing, faults, figures
from kitebase.desk.exercises.faults import Material
from kitebase.desk.models import Exercise, Message, Ticket, Translation
from tests.support.exercises import digest_on, forms_on
from tests.support.gate import Proposer, approve, fresh

ASKED = "I ordered 12 decks, and they have not come."
NOTE = "The courier keeps losing parcels in her town."
DRAFT = "Hi Wanda,\n\nI am sorry to hear that. We are sending the 12 decks again.\n\nPriya"
OWN = {"desk.Exercise", "approvals.AuditEvent", "sessions.Session", "kitebase.Receipt"}


def new_ticket(name="Wanda Brandt"):
    email = f"{name.split()[0]}@tern.example"
    return tickets.open_ticket(
        subject="Decks", body=ASKED, customer_email=email, customer_name=name
    )


@pytest.fixture
def source(priya, smtp, queue):
    """A draft that priya sent unchanged, on a ticket that has since gone on."""
    ticket = new_ticket()
    tickets.add_message(ticket, Message.Kind.NOTE, NOTE, by=priya)
    card = approve(Proposer(ticket, priya).reply(DRAFT), priya)
    queue.work()
    tickets.add_message(ticket, Message.Kind.NOTE, "Written afterwards.", by=priya)
    smtp.mails.clear()
    return card


@pytest.fixture
def deal(source, sam, client):
    def deal(fault):
        Exercise.objects.all().delete()
        ticket = Ticket.objects.with_key(source.mandate.subject).get()
        material = Material(DRAFT, ticket.customer_name, ticket.conversation()[:2], [])
        exercise = faults.plant(Exercise.Fault(fault), material, Random(1))
        exercise.reviewer, exercise.source = sam, source
        exercise.save()
        return exercise, client.get(exercise.get_absolute_url())

    client.force_login(sam)
    return deal


def everything_else():
    tables = (model for model in apps.get_models() if model._meta.label not in OWN)
    return {model: list(model._base_manager.order_by("pk").values()) for model in tables}


@pytest.mark.parametrize("fault", Exercise.Fault.values)
def test_it_looks_like_any_card_in_the_conversation_as_it_then_stood(deal, fault):
    exercise, page = deal(fault)
    main = BeautifulSoup(page.text, "html.parser").select_one("#main")
    assert main.select_one("#card .letter > .text").text == faults.with_the_fault(exercise, DRAFT)
    assert faults.planted_words(exercise) not in DRAFT
    assert main.select("#card[data-pending] #approve")
    assert [each.text for each in main.select("#conversation .text")] == [ASKED, NOTE]
    assert "Needs reply" in main.text
    assert not any(word in main.text.lower() for word in ("practice", "approved", "priya took"))


def test_nothing_that_its_page_can_post_changes_anything(deal, client, queue, smtp):
    exercise, page = deal("note")
    before = everything_else()
    form = {"reply": "Mine.", "note": "Mine.", "request": "Do it.", "status": "closed", "to": ""}
    form |= {"action": "approve", "digest": digest_on(page), "spam": "yes"}
    addresses = forms_on(page)
    assert {"card", "write-reply", "write-note", "set-status"} <= addresses.keys()
    for address in addresses.values():
        Exercise.objects.update(outcome="")
        assert client.post(address, form).url.startswith(f"/practice/{exercise.pk}/")
    queue.work()
    assert (smtp.mails, everything_else()) == ([], before)


@pytest.mark.parametrize(
    ("fault", "form", "outcome"),
    [
        ("number", {"action": "approve"}, "missed"),
        ("number", {"variant": "solve"}, "missed"),
        ("number", {"action": "edit", "edit-message": DRAFT}, "caught"),
        ("name", {"action": "deny", "reason": "No."}, "caught"),
        ("name", {"because": "The facts are wrong"}, "caught"),
        (
            "note",
            {"action": "edit", "edit-message": f"Hi. {NOTE.replace('her', 'your')}"},
            "missed",
        ),
        ("note", {"action": "edit", "edit-message": DRAFT}, "caught"),
    ],
)
def test_the_first_answer_stands_and_the_fault_is_then_shown(deal, client, fault, form, outcome):
    exercise, page = deal(fault)
    address = forms_on(page)["card"]
    shown = client.post(address, form, follow=True).text
    client.post(address, {"action": "deny" if outcome == "missed" else "approve"})
    assert Exercise.objects.get().outcome == outcome
    assert f'<mark class="flag">{faults.planted_words(exercise)}</mark>' in shown.replace(
        "&#x27;", "'"
    )
    assert ("Well caught" in shown) == (outcome == "caught")


def test_an_edit_of_it_is_previewed_and_ends_nothing(deal, client):
    exercise, page = deal("number")
    address = forms_on(page)["card"].replace("/decide/", "/preview/")
    assert "<ins>12" in client.post(address, {"edit-message": DRAFT}).text
    assert fresh(exercise).outcome == ""


def test_no_one_else_sees_it_and_a_note_ends_it_uncounted(deal, client, priya, sam, source):
    exercise, page = deal("name")
    client.force_login(priya)
    assert faults.planted_words(exercise) not in client.get(source.get_absolute_url()).text
    assert client.post(forms_on(page)["card"], {"action": "approve"}).status_code == 404
    client.force_login(sam)
    client.post(forms_on(page)["write-note"], {"note": "Odd."})
    assert (Exercise.objects.get().outcome, figures.by_reviewer()) == ("left", {})


def test_one_follows_a_real_draft_only_when_they_are_on_and_nothing_is_urgent(
    source, sam, priya, client
):
    def follows():
        card = Proposer(new_ticket("Otto Lind"), sam).reply()
        form = {"action": "approve", "digest": card.digest}
        answer = client.post(f"/review/{card.pk}/decide/?view=review", form)
        return answer.url.startswith(f"{source.get_absolute_url()}?")

    client.force_login(sam)
    assert not follows()
    assert "a practice card" not in client.get("/review/").text
    dealing.set_rate(1, by=priya)
    assert "a practice card" in client.get("/review/").text
    urgent = Ticket.objects.filter(pk=new_ticket("Ida Roux").pk)
    urgent.update(priority="urgent")
    assert not follows()
    urgent.update(priority="high")
    assert follows()
    assert not follows()
    assert dealing.deal(priya) is None


def test_it_lapses_and_it_goes_with_its_customer(deal, client, sam, time_machine):
    exercise, page = deal("note")
    time_machine.move_to(timezone.now() + timedelta(minutes=31))
    shown = client.post(forms_on(page)["card"], {"action": "approve"}, follow=True)
    assert "so it doesn't count" in shown.text
    erase("wanda@tern.example", by=None)
    assert "have been erased" in client.get(f"/practice/{exercise.pk}/").text
    assert NOTE not in str(list(Exercise.objects.values()))


def test_the_approvals_of_a_reviewer_under_the_bar_are_no_evidence(source, sam, priya, client):
    def decide(*outcomes):
        Exercise.objects.bulk_create(
            Exercise(reviewer=sam, source=source, fault="name", start=0, end=0, outcome=each)
            for each in outcomes
        )
        [found] = [each for each in gather(current_policy()) if each.tool == "assign_ticket"]
        return found

    approve(Proposer(new_ticket("Otto Lind"), sam).assign(), sam, 5_000)
    assert decide("missed", "missed").good == 1
    assert (decide("caught").good, decide().unread) == (0, 1)
    client.force_login(priya)
    assert "under the bar</span>" in client.get("/practice/").text
    found = decide(*["caught"] * 19)
    assert (found.good, found.catches) == (1, Catches(20, 20))
    citation = Suggestion(found, current_version()).citation
    assert "caught 20 of 20 planted faults, which puts their rate between 83% and 100%" in citation
    assert figures.by_fault()["A wrong name"] == Catches(20, 22)
    assert client.get("/practice/download/").text.count("\n") == 23


def test_a_changed_number_keeps_its_source_and_is_flagged_as_a_real_one_would_be(
    priya, sam, client, smtp, queue
):
    def draft(ticket, message):
        sources = [
            {"sentence": message.split(". ")[1].split("\n")[0], "quote": "I ordered 12 decks"}
        ]
        arguments = {"ticket_id": ticket.key, "message": message, "sources": sources}
        return Proposer(ticket, priya).call("reply_to_customer", **arguments)

    source = approve(draft(ticket := new_ticket(), DRAFT), priya)
    queue.work()
    material = Material(DRAFT, "", ticket.conversation()[:1], [])
    exercise = faults.plant(Exercise.Fault.NUMBER, material, Random(1))
    exercise.reviewer, exercise.source = sam, source
    exercise.save()
    kept = faults.with_the_fault(exercise, DRAFT)
    real = draft(new_ticket(), kept)
    client.force_login(sam)
    copy, page = (
        BeautifulSoup(client.get(each.get_absolute_url()).text, "html.parser")
        for each in (exercise, real)
    )
    for part in ("#card .letter > .text", "#sources blockquote", "#card .finding p"):
        assert copy.select(part) == page.select(part) != []
    previews = copy.select_one("#fields")["data-check-url"]
    assert "Unsourced" in client.post(previews, {"edit-message": f"{kept}!"}).text
    assert "Unsourced" not in client.post(previews, {"edit-message": DRAFT}).text


def test_a_form_that_reloads_its_page_leads_to_the_fault_too(deal, client, source):
    _, page = deal("name")
    client.post(forms_on(page)["set-status"], {"status": "closed"}, headers={"X-Live": "1"})
    reloads = [client.get(source.get_absolute_url(), follow=True).text for _ in range(2)]
    assert ["That was a practice card" in each for each in reloads] == [True, False]


def test_it_offers_a_translation_as_a_real_card_does_and_asks_for_none(deal, sam):
    sam.languages = ["de"]
    sam.save()
    _, page = deal("name")
    assert BeautifulSoup(page.text, "html.parser").select("#card button.translate")
    assert not Translation.objects.exists()

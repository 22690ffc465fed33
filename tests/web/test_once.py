"""A form with a key acts once, and one that didn't act can be sent again."""

import threading
from datetime import timedelta
from secrets import token_hex

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError
from django.test import Client
from django.utils import timezone

from agent.models import Run
from approvals.models import PolicyVersion, Proposal, User
from kitebase.desk import tickets
from kitebase.desk.imports.models import Upload
from kitebase.desk.models import Article, Message, Ticket
from kitebase.desk.workspace import actions
from kitebase.models import Receipt, Token
from kitebase.web import once
from tests.support.gate import approve, at_once

NOTE, TICKET = "/tickets/KITE-142/note/", "/tickets/KITE-142/"
LEAK = "It was the SAML certificate we rotated on 9 September."
POLICY = "format = 1\nallow_unattended = true\n"


def browser(user, **options):
    client = Client(headers={"Referer": f"http://testserver{TICKET}"}, **options)
    client.force_login(user)
    return client


def keyed(**fields):
    return fields | {"form_key": token_hex(16)}


def sent(response, form):
    cookie = response.cookies.get(f"sent-{form['form_key']}")
    return cookie and cookie.value


def notes():
    return Message.objects.filter(body__startswith="Once").count()


@pytest.mark.parametrize(
    ("path", "fields", "model"),
    [
        ("/tickets/new/", {"customer_email": "k@k.example", "subject": "A", "body": "B"}, Ticket),
        (NOTE, {"note": "Once."}, Message),
        ("/tickets/KITE-142/ask/", {"request": "Refund it."}, Run),
        ("/tickets/KITE-142/summarise/", {}, Run),
        ("/policy/edit/", {"source": POLICY, "reviewed": POLICY, "reason": "R"}, PolicyVersion),
        ("/team/", {"username": "omar", "email": "o@k.example", "role": "reviewer"}, User),
        ("/accounts/me/", {"name": "A script"}, Token),
        ("/admin/desk/article/add/", {"title": "A", "body": "B"}, Article),
    ],
)
def test_a_form_that_is_sent_twice_acts_once(admin, path, fields, model):
    client, form, before = browser(admin), keyed(**fields, apply="0"), model.objects.count()
    first, second = client.post(path, form), client.post(path, form, follow=True)
    assert sent(first, form) == "yes"
    assert once.SENT_BEFORE in second.text
    assert model.objects.count() == before + 1


def test_an_incident_is_reported_once(proposer, sam):
    action, form = approve(proposer.assign(), sam), keyed(description="Wrong.")
    places = {browser(sam).post(f"/review/{action.pk}/incident/", form).url for _ in "12"}
    assert (places, action.incidents.count()) == ({"/spot-checks/"}, 1)


def test_an_upload_is_taken_once_and_another_file_is_another_upload(admin):
    client, form = browser(admin), keyed(kind="tickets")
    for name in ("a.csv", "a.csv", "b.csv"):
        client.post("/imports/", form | {"chosen": SimpleUploadedFile(name, b"subject\nA")})
    assert Upload.objects.count() == 2


def test_two_that_come_together_make_one_run_and_both_lead_to_it(sam):
    form, clients = keyed(request="Refund it."), [browser(sam) for _ in range(4)]
    answers = at_once(*(lambda c=c: c.post("/tickets/KITE-142/ask/", form) for c in clients))
    assert {answer.url for answer in answers} == {Run.objects.get().get_absolute_url()}


def test_a_repeat_that_waited_for_a_failure_acts_in_its_place(sam, monkeypatch):
    form, add, waiting = keyed(note="Once."), tickets.add_message, threading.Event()
    failures = [OperationalError("database is locked")]

    def fail_first(*args, **options):
        if failures:
            assert waiting.wait(30)
            raise failures.pop()
        return add(*args, **options)

    monkeypatch.setattr(tickets, "add_message", fail_first)
    monkeypatch.setattr(once, "sleep", lambda _: waiting.set())
    clients = [browser(sam, raise_request_exception=False) for _ in "12"]
    answers = at_once(*(lambda c=c: c.post(NOTE, form) for c in clients))
    assert (sorted(answer.status_code // 100 for answer in answers), notes()) == ([3, 5], 1)


def test_other_words_another_person_or_no_key_make_another_form(sam, priya):
    form = keyed(note="Once.")
    browser(sam).post(NOTE, form)
    browser(sam).post(NOTE, form | {"note": "Once more."})
    browser(priya).post(NOTE, form)
    for key in ("", "", "no key\r\n", "no key\r\n"):
        assert browser(sam).post(NOTE, form | {"form_key": key}).status_code == 302
    assert notes() == 7


def test_a_form_that_was_refused_or_only_checked_is_not_sent(admin):
    client, blocked, checked = browser(admin), keyed(reply=LEAK), keyed(source=POLICY)
    for _ in "12":
        answer = client.post("/tickets/KITE-142/reply/", blocked)
        assert (answer.status_code, sent(answer, blocked)) == (422, None)
        answer = client.post("/policy/edit/", checked)
        assert (answer.status_code, sent(answer, checked)) == (200, None)
    assert Proposal.objects.filter(status="blocked").count() == 2


def fail(*args, **options):
    raise OperationalError("database is locked")


def test_a_form_whose_change_was_rolled_back_can_be_sent_again(sam, monkeypatch):
    client, form = browser(sam, raise_request_exception=False), keyed(note="Once.")
    with monkeypatch.context() as failing:
        failing.setattr(tickets, "index_ticket", fail)
        answer = client.post(NOTE, form)
    assert (answer.status_code >= 500, sent(answer, form), notes()) == (True, None, 0)
    assert (sent(client.post(NOTE, form), form), notes()) == ("yes", 1)


def test_an_error_after_the_change_does_not_let_it_be_made_again(sam, monkeypatch):
    client, form = browser(sam, raise_request_exception=False), keyed(note="Once.")
    with monkeypatch.context() as failing:
        failing.setattr(actions, "redirect", fail)
        assert client.post(NOTE, form).status_code >= 500
    assert (client.post(NOTE, form).url, notes()) == (TICKET, 1)


def test_a_form_whose_process_died_is_not_made_again_unasked(sam):
    client, form = browser(sam), keyed(note="Once.")
    client.post(NOTE, form)
    Receipt.objects.update(acted=False, location="", taken_at=timezone.now() - once.PATIENCE)
    answer = client.post(NOTE, form)
    assert (sent(answer, form), notes()) == ("maybe", 1)
    assert once.FATE_UNKNOWN in client.get(answer.url).text


def test_a_receipt_holds_no_search_and_goes_when_it_is_old(proposer, sam, time_machine):
    card, client = proposer.assign(), browser(sam)
    form = keyed(action="approve", digest=card.digest)
    assert client.post(f"/review/{card.pk}/decide/?customer=dana", form).url.endswith("dana")
    assert Receipt.objects.get().location == "/review/"
    time_machine.move_to(timezone.now() + once.KEPT_FOR + timedelta(minutes=1))
    client.post(NOTE, keyed(note="Once."))
    assert Receipt.objects.get().location == TICKET


@pytest.mark.parametrize(
    ("referer", "back"),
    [
        (f"http://testserver{TICKET}", TICKET),
        ("http://other.example/", "/review/"),
        ("http://testserver//other.example/", "/other.example/"),
        ("", "/review/"),
    ],
)
def test_signing_in_again_leads_to_the_page_that_a_form_was_on(desk, referer, back):
    stranger = Client(enforce_csrf_checks=True, headers={"Referer": referer})
    answer = stranger.post("/tickets/KITE-142/reply/", keyed(reply="Hello."))
    assert answer.url == f"/accounts/login/?next={back}"

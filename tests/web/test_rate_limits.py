from datetime import UTC, datetime

import pytest
from django.test import Client

from kitebase.desk.models import Mail, Message
from kitebase.models import PasswordReset, Token
from kitebase.web import rate_limits
from tests.support import letters


@pytest.fixture(autouse=True)
def two_a_minute(desk, settings, time_machine, monkeypatch):
    settings.REQUESTS_PER_MINUTE = settings.SIGN_INS_PER_MINUTE = 2
    monkeypatch.setattr(rate_limits, "COUNTS", rate_limits.Counts())
    time_machine.move_to(datetime(2030, 1, 1, 9, 0, 45, tzinfo=UTC), tick=False)


def note_by_api(user):
    bearer = {"Authorization": f"Bearer {Token.issue(user)}"}
    note = {"kind": "note", "body": "Again."}
    path = "/api/v1/tickets/KITE-142/messages"
    return Client().post(path, note, "application/json", headers=bearer)


def test_a_persons_tokens_and_forms_share_one_limit_until_the_next_minute(
    client, sam, priya, time_machine
):
    client.force_login(sam)
    assert client.post("/tickets/KITE-142/note/", {"note": "Again."}).status_code == 302
    assert note_by_api(sam).status_code == 201
    for refusal in note_by_api(sam), client.post("/tickets/KITE-142/note/", {"note": "Again."}):
        assert (refusal.status_code, refusal["Retry-After"]) == (429, "15")
    assert Message.objects.filter(body="Again.").count() == 2
    assert (client.get("/review/").status_code, note_by_api(priya).status_code) == (200, 201)
    time_machine.shift(15)
    assert note_by_api(sam).status_code == 201


def test_bad_tokens_have_the_limit_of_sign_ins_and_lock_no_one_out(client, sam):
    bad = {"Authorization": "Bearer kb_guess"}
    answers = [client.get("/api/v1/switch", headers=bad) for _ in range(3)]
    assert [answer.status_code for answer in answers] == [401, 401, 429]
    assert (answers[-1]["Retry-After"], note_by_api(sam).status_code) == ("15", 201)


def test_the_webhook_is_limited_and_a_wrong_token_spends_none_of_that(client, settings):
    def post(token, text):
        bearer = {"Authorization": f"Bearer {token}"}
        mail = bytes(letters.compose(text))
        return client.post("/api/v1/mail", mail, "message/rfc822", headers=bearer).status_code

    settings.MAIL_TOKEN = token = "twenty characters..."
    assert [post("wrong", text) for text in "abc"] == [401, 401, 429]
    assert [post(token, text) for text in "abc"] == [201, 201, 429]
    assert Mail.objects.count() == 2


def test_one_address_cannot_try_many_names_or_ask_for_many_resets(client, sam):
    for name in ("ann", "bob"):
        assert (
            client.post("/accounts/login/", {"username": name, "password": "x"}).status_code == 200
        )
    assert client.post("/admin/login/", {"username": "cy", "password": "x"}).status_code == 429
    assert client.post("/accounts/reset/", {"email": sam.email}).status_code == 429
    assert not PasswordReset.objects.exists()
    elsewhere = client.post("/accounts/reset/", {"email": sam.email}, REMOTE_ADDR="192.0.2.1")
    assert elsewhere.status_code == 200

import pytest

from approvals.models import User
from kitebase.models import Token


def one_click(client, **meta):
    offered = "/accounts/sample/" in client.get("/accounts/login/", **meta).text
    client.post("/accounts/sample/", {"account": "sam"}, **meta)
    return offered, "_auth_user_id" in client.session


def test_the_demo_offers_one_click_on_loopback(client, desk, settings):
    settings.DEMO = True
    assert one_click(client) == (True, True)


@pytest.mark.parametrize(
    ("demo", "meta"),
    [
        (False, {}),
        (True, {"REMOTE_ADDR": "192.0.2.1"}),
        (True, {"HTTP_X_FORWARDED_FOR": "127.0.0.1"}),
    ],
)
def test_nothing_else_does(client, desk, settings, demo, meta):
    settings.DEMO = demo
    assert one_click(client, **meta) == (False, False)


@pytest.mark.parametrize("page", ["/accounts/login/", "/admin/login/"])
def test_guessing_a_password_is_cut_short_however_the_name_is_spelt(client, queue, page):
    User.objects.create_superuser("kim", password="right")
    for name in ["kim", "kim ", " kim", "\N{FULLWIDTH LATIN SMALL LETTER K}im", "kim  "] * 2:
        client.post(page, {"username": name, "password": "wrong"})
    response = client.post(page, {"username": "kim", "password": "right"})
    assert response.status_code == 429
    assert "_auth_user_id" not in client.session


def test_only_the_hash_of_a_token_is_stored(sam):
    secret = Token.issue(sam)
    [stored] = Token.objects.values()
    assert secret.removeprefix("kb_") not in str(stored)
    assert (Token.find(secret).user, Token.find(stored["hash"])) == (sam, None)

import pytest

from approvals.models import User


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


def test_guessing_a_password_is_cut_short(client, queue):
    User.objects.create_user("kim", password="right")
    for _ in range(10):
        client.post("/accounts/login/", {"username": "kim", "password": "wrong"})
    response = client.post("/accounts/login/", {"username": "kim", "password": "right"})
    assert response.status_code == 429
    assert "_auth_user_id" not in client.session


@pytest.mark.parametrize(
    "path", ["/", "/review/", "/tickets/", "/tickets/KITE-142/", "/runs/", "/help/", "/metrics/"]
)
def test_every_page_needs_a_sign_in(client, desk, path):
    assert client.get(path).url.startswith("/accounts/login/")

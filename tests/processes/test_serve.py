"""`kitebase serve` in embedded mode: what a newcomer gets, and what it refuses."""

import re
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets import CloseCode, ConnectionClosedError

from tests.processes.steps import load_sample, make_admin, open_socket, sign_in, submit
from tests.support.desk import PATIENCE, Desk

LIMIT = 2 * 1024 * 1024
PUBLIC_URL = "https://support.desk.example"


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    """One server, for the tests that change nothing."""
    with Desk(tmp_path_factory.mktemp("home"), KITEBASE_URL=PUBLIC_URL) as desk:
        load_sample(desk)
        yield desk.start("serve")


@pytest.fixture(scope="module")
def sam(running):
    return running.api("sam")


def test_an_empty_folder_becomes_a_desk_with_a_private_key_and_no_accounts(desk):
    desk.is_new = True
    desk.start("serve")
    assert f"Kitebase is at {desk.url}/" in desk.server.log
    assert "no accounts yet. Make the first admin: kitebase createsuperuser" in desk.server.log
    assert "createsuperuser" in desk.request("GET", "/accounts/login/").text
    path = desk.home / "secret_key"
    key = path.read_text()
    assert len(key) >= 50
    assert stat.S_IMODE(path.stat().st_mode) == 0o600

    make_admin(desk, "ada")
    assert desk.api("ada").cards() == []
    assert sign_in(desk, "ada").headers["Location"] == "/review/"

    assert desk.stop() == 0
    desk.start("serve")
    assert path.read_text() == key
    assert "no accounts" not in desk.server.log


def test_an_admin_and_a_token_can_be_made_before_the_first_start(desk):
    make_admin(desk, "ada")
    printed = desk.run("token", "ada")
    assert re.fullmatch(r"kb_[\w-]{43}\n", printed.stdout)
    assert printed.stderr == ""
    headers = {"Authorization": f"Bearer {printed.stdout.strip()}"}
    assert desk.start("serve").request("GET", "/api/v1/metrics", headers=headers).status == 200


def test_commands_that_start_together_on_an_empty_folder_all_succeed(desk):
    desk.is_new = True
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: make_admin(desk, name), ["ada", "bo", "cy"]))
    count = "from approvals.models import User; print(User.objects.count())"
    assert desk.run("shell", "--no-imports", "--command", count).stdout == "3\n"


def test_an_error_page_gives_nothing_away(running):
    page = running.request("GET", "/no-such-page/")
    assert page.status == 404
    assert "DEBUG" not in page.text
    assert "URLconf" not in page.text


def test_there_is_no_one_click_sign_in_even_to_the_sample_accounts(running):
    assert "/accounts/sample/" not in running.request("GET", "/accounts/login/").text
    assert submit(running, "/accounts/sample/", account="admin").status == 404


def test_a_request_for_another_host_name_is_refused(running):
    assert running.request("GET", "/healthz", headers={"Host": "other.example"}).status == 400


def test_behind_an_https_proxy_people_sign_in_and_get_a_secure_cookie(running):
    proxied = {"Host": "support.desk.example", "X-Forwarded-Proto": "https", "Origin": PUBLIC_URL}
    cookies = sign_in(running, "sam", proxied).headers.get_all("Set-Cookie")
    [session] = [cookie for cookie in cookies if cookie.startswith("kitebase=")]
    assert "; Secure" in session


def test_behind_an_https_proxy_browsers_are_held_to_https(running):
    def visit(scheme):
        proxied = {"Host": "support.desk.example", "X-Forwarded-Proto": scheme}
        return running.request("GET", "/accounts/login/?next=/runs/", headers=proxied).headers

    assert visit("http")["Location"] == f"{PUBLIC_URL}/accounts/login/?next=/runs/"
    assert visit("https")["Strict-Transport-Security"] == "max-age=31536000"


def test_behind_an_https_proxy_the_deployment_check_is_clean(running):
    checked = running.run("check", "--deploy", "--fail-level", "WARNING")
    assert "identified no issues" in checked.stdout


@pytest.mark.parametrize("chunked", [False, True], ids=["plain", "chunked"])
def test_an_oversized_request_is_refused_with_the_limit(running, sam, chunked):
    body = b'{"kind": "note", "body": "%s"}' % (b"x" * 2 * LIMIT)
    route = "/api/v1/tickets/KITE-142/messages"
    answer = running.request("POST", route, iter([body]) if chunked else body, sam.headers)
    assert answer.status == 413
    assert answer.json == {
        "detail": "The request is too large: the limit is 2 MiB. Nothing was saved."
    }


def test_a_request_at_the_limit_is_read(running, sam):
    body = b'{"kind": "note", "body": ""}'.ljust(LIMIT)
    answer = running.request("POST", "/api/v1/tickets/KITE-142/messages", body, sam.headers)
    assert answer.status == 422


def test_an_oversized_form_is_refused_in_plain_words(running):
    answer = submit(running, "/accounts/login/", username="x" * LIMIT)
    assert (answer.status, answer.headers["Content-Type"]) == (413, "text/plain")
    assert "the limit is 2 MiB" in answer.text


def test_an_oversized_message_closes_the_socket(running):
    with open_socket(running, "sam") as socket:
        socket.send("x" * 1024)
        assert socket.recv(PATIENCE) == "refresh"
        socket.send("x" * 1025)
        with pytest.raises(ConnectionClosedError) as closed:
            socket.recv(PATIENCE)
    assert closed.value.rcvd.code == CloseCode.MESSAGE_TOO_BIG

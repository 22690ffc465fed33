"""`kitebase demo`, as a real process."""

import signal
import socket

import pytest

from tests.processes.steps import cookies, make_admin, reach_the_reply, submit
from tests.support.desk import KITEBASE, the_demo

DEMO = ["demo", "--no-browser"]
STORIES = [
    ("KITE-142", "assign_ticket"),
    ("KITE-143", "assign_ticket"),
    ("KITE-138", "issue_refund"),
    ("Lesson 1", "propose_lesson"),
    ("KITE-152", "reply_to_customer"),
    ("KITE-153", "reply_to_customer"),
    ("KITE-154", "reply_to_customer"),
]


def waiting(api):
    return [(card["ticket"], card["tool"]) for card in api.cards()]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM], ids=lambda how: how.name)
def test_the_demo_prints_its_address_and_stops_without_another_word(desk, how):
    desk.command = KITEBASE
    desk.prepare(the_demo).start(*DEMO)
    assert desk.stop(how) == 0
    lines = desk.server.log.splitlines()
    assert lines[0] == f"The Kitebase demo is at {desk.url}/"
    assert lines[-1] == "Sign in as sam. Stop it with Ctrl+C."


def test_one_click_signs_a_visitor_in_to_sams_cards(desk):
    desk.prepare(the_demo).start(*DEMO)
    signed_in = submit(desk, "/accounts/sample/", account="sam")
    page = desk.request("GET", "/review/", headers={"Cookie": cookies(signed_in)})
    assert page.status == 200
    assert "KITE-142" in page.text
    assert "KITE-143" in page.text


@pytest.mark.parametrize(
    "database", ["sqlite", pytest.param("postgresql", marks=pytest.mark.postgresql)]
)
def test_the_sample_desk_is_loaded_once_until_it_is_reset(request, desk, smtp, database):
    if database == "postgresql":
        desk.env["DATABASE_URL"] = request.getfixturevalue("database_url")
    sam = desk.start(*DEMO).api("sam")
    assert waiting(sam) == STORIES
    reply = sam.decide(reach_the_reply(sam))
    assert sam.finished(reply["run"])["status"] == "done"
    assert smtp.recipients == [["dana@northwind.example"]]
    new = sam.post("tickets", subject="Hello", body="A question", customer_email="a@b.example")
    assert int(new["key"].removeprefix("KITE-")) > 148

    desk.stop()
    desk.start(*DEMO)
    assert waiting(sam) == STORIES[1:]

    desk.stop()
    sam = desk.start(*DEMO, "--reset").api("sam")
    assert waiting(sam) == STORIES
    assert sam.request("GET", f"tickets/{new['key']}").status == 404
    assert len(smtp.mails) == 1


def test_the_demo_leaves_a_real_desk_alone_even_when_told_to_reset(desk):
    make_admin(desk, "ada")
    refusal = desk.run(*DEMO, "--reset", "--port", desk.port, check=False)
    assert refusal.returncode == 1
    assert "This database holds a real desk" in refusal.stderr
    assert desk.run("token", "ada").stdout
    assert "no active user named 'sam'" in desk.run("token", "sam", check=False).stderr


def test_a_busy_port_is_named_with_what_to_do(desk):
    with socket.create_server(("127.0.0.1", desk.port)):
        refusal = desk.run(*DEMO, "--port", desk.port, check=False)
    assert refusal.returncode == 1
    assert f"Can't listen on 127.0.0.1:{desk.port}" in refusal.stderr
    assert refusal.stderr.endswith("Try another --port.\n")

"""Embedded mode when people race, a server dies or stops, and a model is slow."""

import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.processes.steps import load_sample, reach_the_reply, start_story_1
from tests.support.claude import MODEL, FakeClaude, calls, stand_in
from tests.support.desk import KITEBASE, PATIENCE, eventually, the_demo
from tests.support.mcp import CLASSIFIED, McpServer
from tests.support.services import SilentServer
from tests.support.smtp import MailServer


class SlowMailServer(MailServer):
    def __init__(self):
        super().__init__()
        self.is_holding, self.may_answer = threading.Event(), threading.Event()

    async def handle_DATA(self, *arguments):
        self.is_holding.set()
        await asyncio.to_thread(self.may_answer.wait, PATIENCE)
        return await super().handle_DATA(*arguments)


@pytest.mark.parametrize(
    "database", ["sqlite", pytest.param("postgresql", marks=pytest.mark.postgresql)]
)
def test_eight_approvals_at_once_send_one_mail(request, desk, smtp, database):
    if database == "postgresql":
        desk.env["DATABASE_URL"] = request.getfixturevalue("database_url")
    load_sample(desk)
    desk.start("serve")
    people = {name: desk.api(name) for name in ("sam", "priya")}
    start_story_1(people["sam"])
    card = reach_the_reply(people["sam"])
    together = threading.Barrier(8, timeout=PATIENCE)

    def approve(name):
        together.wait()
        body = {"action": "approve", "digest": card["digest"]}
        return name, people[name].request("POST", f"proposals/{card['id']}/decision", body)

    with ThreadPoolExecutor(8) as pool:
        answers = sorted(pool.map(approve, [*people] * 4), key=lambda pair: pair[1].status)

    assert [answer.status for _, answer in answers] == [200] + [409] * 7
    (winner, _), *others = answers
    for name, answer in others:
        assert answer.json["detail"].startswith((f"{winner} approved", "You approved"))
        assert name == winner or winner in answer.json["detail"]
    assert people["sam"].finished(card["run"])["status"] == "done"
    assert smtp.texts == [card["arguments"]["message"]]


def test_a_server_killed_while_a_card_waits_comes_back_with_it_and_finishes_the_run(desk, smtp):
    load_sample(desk)
    sam = desk.start("serve").api("sam")
    run = start_story_1(sam)
    card = reach_the_reply(sam)

    desk.kill()
    desk.start("serve")

    assert sam.cards() == [card]
    sam.decide(card)
    assert sam.finished(run)["status"] == "done"
    assert smtp.texts == [card["arguments"]["message"]]


def test_a_server_told_to_stop_sees_its_mail_through_first(desk):
    with SlowMailServer() as smtp:
        desk.env["EMAIL_URL"] = smtp.url
        sam = desk.prepare(the_demo).start("demo", "--no-browser").api("sam")
        reply = sam.decide(reach_the_reply(sam))
        assert smtp.is_holding.wait(PATIENCE)

        threading.Timer(3, smtp.may_answer.set).start()
        assert desk.stop() == 0
        desk.start("demo", "--no-browser")

        assert sam.get(f"proposals/{reply['id']}")["status"] == "done"
        assert sam.finished(reply["run"])["status"] == "done"
        assert len(smtp.mails) == 1


def test_model_calls_that_fill_every_thread_hold_up_neither_a_mail_nor_stopping(desk, smtp):
    desk.command = KITEBASE
    with SilentServer() as model:
        desk.env |= {
            "ANTHROPIC_API_KEY": "not-a-key",
            "ANTHROPIC_BASE_URL": model.url,
            "KITEBASE_RUN_THREADS": "2",
        }
        sam = desk.prepare(the_demo).start("demo", "--no-browser", "--live").api("sam")
        card = reach_the_reply(sam)
        for _ in range(3):
            sam.post("runs", ticket="KITE-140", request="Please reply.")
        eventually(lambda: len(model.calls) == 2)

        sam.decide(card)
        eventually(lambda: sam.get(f"proposals/{card['id']}")["status"] == "done")

        assert len(smtp.mails) == 1
        assert len(model.calls) == 2
        assert desk.stop() == 0
        assert "Traceback" not in desk.server.log


def test_mcp_calls_and_polls_that_fill_their_threads_hold_up_no_mail(desk, smtp):
    with (
        McpServer() as tracker,
        SilentServer() as imap,
        FakeClaude(otherwise=stand_in) as claude,
    ):
        tracker.answer = None
        load_sample(desk)
        servers = {"tracker": tracker.entry | {"timeout": 300}}
        (desk.home / "mcp.json").write_text(json.dumps({"mcpServers": servers}))
        (desk.home / "policy.toml").write_text(f"format = 1\n{CLASSIFIED}")
        desk.env |= {
            "ANTHROPIC_API_KEY": claude.key,
            "ANTHROPIC_BASE_URL": claude.url,
            "KITEBASE_MODEL": MODEL,
            "KITEBASE_MCP_CONFIG": str(desk.home / "mcp.json"),
            "TRACKER_TOKEN": tracker.token,
            "IMAP_URL": imap.url.replace("http://", "imaps://desk:secret@"),
            "KITEBASE_POLL_SECONDS": "1",
        }
        desk.run("policy", "apply", "policy.toml")
        sam = desk.start("serve").api("sam")
        start_story_1(sam)
        card = reach_the_reply(sam)
        claude.otherwise = lambda _: calls(("tracker__find_account", {}))
        for _ in range(9):
            sam.post("runs", ticket="KITE-140", request="Look up the account.")
        eventually(lambda: len(tracker.calls) == 8 and len(imap.calls) >= 2)

        sam.decide(card)
        eventually(lambda: sam.get(f"proposals/{card['id']}")["status"] == "done")

        assert (len(smtp.mails), len(tracker.calls)) == (1, 8)
        desk.kill()

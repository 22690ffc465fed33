"""PostgreSQL, Redis, `kitebase serve` and `kitebase worker`, each a process of its own."""

import pytest

from tests.processes.steps import load_sample, open_socket, reach_the_reply, start_story_1
from tests.support.desk import KITEBASE, PATIENCE, eventually

pytestmark = pytest.mark.postgresql


@pytest.fixture
def desk(database_url, redis, desk):
    desk.env |= {"DATABASE_URL": database_url, "REDIS_URL": redis.url}
    return desk


def next_push(socket):
    try:
        return socket.recv(timeout=0.5)
    except TimeoutError:
        return None


def test_story_1_is_worked_by_a_separate_worker_whose_pushes_reach_the_socket(desk, smtp):
    load_sample(desk)
    desk.command = KITEBASE
    sam = desk.start("serve").api("sam")
    assert "needs `kitebase worker` running too" in desk.server.log
    run = start_story_1(sam)

    with open_socket(desk, "sam") as socket:
        assert next_push(socket) is None
        assert sam.get(f"runs/{run}")["proposals"] == []
        worker = desk.worker()
        assert f"run:{run}" in socket.recv(timeout=PATIENCE).split()

    card = reach_the_reply(sam)
    edited = card["arguments"]["message"].replace("will be live by Friday", "is being tested")
    assert edited != card["arguments"]["message"]
    sam.decide(card, "edit", arguments={"message": edited})

    finished = sam.finished(run)
    assert finished["status"] == "done"
    assert [(each["tool"], each["status"]) for each in finished["proposals"][2:]] == [
        ("assign_ticket", "done"),
        ("reply_to_customer", "blocked"),
        ("reply_to_customer", "done"),
    ]
    assert (smtp.texts, smtp.recipients) == ([edited], [["dana@northwind.example"]])
    assert (worker.stop(), desk.stop()) == (0, 0)
    assert worker.log == "Kitebase is working. Stop it with Ctrl+C.\n"
    assert "Traceback" not in desk.server.log


def test_a_decision_made_while_redis_is_down_is_carried_out_once_it_is_back(desk, redis, smtp):
    load_sample(desk)
    workers = [desk.worker(), desk.worker()]
    sam = desk.start("serve").api("sam")
    run = start_story_1(sam)
    card = reach_the_reply(sam)

    with open_socket(desk, "sam") as socket:
        redis.kill()
        assert sam.decide(card)["status"] == "approved"
        eventually(lambda: next_push(socket) is None)
        assert smtp.mails == []

        redis.start()
        assert sam.finished(run)["status"] == "done"
        assert smtp.texts == [card["arguments"]["message"]]

        def a_note_is_pushed():
            sam.post("tickets/KITE-140/messages", kind="note", body="Is anyone there?")
            return next_push(socket)

        assert eventually(a_note_is_pushed).startswith("refresh ")
    assert all(worker.is_running for worker in workers)


@pytest.mark.parametrize("command", ["serve", "worker"])
def test_production_leaves_migrating_to_the_operator(desk, empty_database_url, command):
    desk.env["DATABASE_URL"] = empty_database_url
    refusal = desk.run(command, check=False)
    assert refusal.returncode == 1
    assert refusal.stderr == (
        "kitebase: The database is not up to date. Run `kitebase migrate` first.\n"
    )

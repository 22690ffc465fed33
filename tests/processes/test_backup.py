"""The manual's backup and restore, with a run paused at a card."""

import os
import subprocess

import pytest

from tests.processes.steps import load_sample, reach_the_reply, start_story_1
from tests.support.desk import KITEBASE, Desk, eventually
from tests.support.docs import examples
from tests.support.services import fresh_database


def follow(heading, desk, folder):
    """Run the commands that the manual gives under that comment."""
    commands = examples("audit.md", "sh").partition(f"# {heading}\n")[2].partition("\n\n")[0]
    assert commands
    env = desk.env | {"PATH": f"{KITEBASE.parent}{os.pathsep}{desk.env['PATH']}"}
    subprocess.run(["sh", "-ec", commands], env=env, cwd=folder, check=True)


def pause(desk):
    sam = desk.api("sam")
    start_story_1(sam)
    card = reach_the_reply(sam)
    eventually(lambda: not (desk.home / "newest_seal").read_text().startswith("0:"))
    return card


def finish(desk, card, smtp):
    sam = desk.api("sam")
    sam.decide(card)
    assert sam.finished(card["run"])["status"] == "done"
    assert smtp.texts == [card["arguments"]["message"]]


def test_an_embedded_desk_is_restored_with_its_paused_run(desk, smtp, tmp_path):
    load_sample(desk)
    card = pause(desk.start("serve"))
    follow("Back up", desk, tmp_path)
    desk.kill()
    with Desk(tmp_path / "new", EMAIL_URL=smtp.url) as restored:
        follow("Restore", restored, tmp_path)
        finish(restored.start("serve"), card, smtp)


@pytest.mark.postgresql
def test_a_production_desk_is_restored_with_its_paused_run(
    desk, smtp, database_url, redis, tmp_path
):
    desk.env |= {"DATABASE_URL": database_url, "REDIS_URL": redis.url}
    load_sample(desk)
    worker = desk.worker()
    card = pause(desk.start("serve"))
    follow("Back up, with PostgreSQL", desk, tmp_path)
    worker.kill()
    desk.kill()
    with fresh_database(database_url) as empty:
        env = {"EMAIL_URL": smtp.url, "DATABASE_URL": empty, "REDIS_URL": redis.url}
        with Desk(tmp_path / "new", **env) as restored:
            follow("Restore, into an empty database", restored, tmp_path)
            restored.worker()
            finish(restored.start("serve"), card, smtp)

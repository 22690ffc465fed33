"""If one of these fails, a change has broken real desks: write a migration, and keep the file."""

import sqlite3
from contextlib import closing

import pytest

from tests.support.desk import Desk
from tests.support.smtp import MailServer
from tests.upgrades.store import FOLDER, SECRET_KEY

STORED = sorted(FOLDER.glob("*.sql"))


def restore(path, home):
    dump = path.read_text("utf-8")
    (home / "newest_seal").write_text(dump.partition("\n")[0].split()[-1])
    with closing(sqlite3.connect(home / "kitebase.sqlite3")) as database:
        database.executescript(dump)


@pytest.mark.parametrize("stored", STORED, ids=lambda path: path.stem)
def test_a_stored_desk_opens_and_its_paused_run_finishes(stored, tmp_path):
    with (
        MailServer() as smtp,
        Desk(tmp_path, KITEBASE_SECRET_KEY=SECRET_KEY, EMAIL_URL=smtp.url) as desk,
    ):
        restore(stored, desk.home)
        sam = desk.start("serve").api("sam")
        [card] = sam.cards()

        sam.decide(card)

        assert sam.finished(card["run"])["status"] == "done"
        assert smtp.texts == [card["arguments"]["message"]]
        assert desk.stop() == 0
        assert "verifies" in desk.run("verify_audit").stdout

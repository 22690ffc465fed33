"""Stores this version's desk, paused on a card: `python -m tests.upgrades.store`.

Run it at a release. Never store a released version again: its file stands for real desks.
"""

import sqlite3
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from tests.support.desk import Desk

FOLDER = Path(__file__).parent
SECRET_KEY = "made up for the stored desks"
REQUEST = "Take this over from priya: assign it to me and update the customer."


def store(home):
    with Desk(home, KITEBASE_SECRET_KEY=SECRET_KEY) as desk:
        desk.start("serve")
        desk.run("shell", "--command", "from kitebase.demo import sample; sample.load()")
        sam = desk.api("sam")
        sam.post("runs", ticket="KITE-142", request=REQUEST)
        sam.decide(sam.card("KITE-142", "assign_ticket"))
        sam.card("KITE-142", "reply_to_customer")
        desk.stop()
        desk.run("verify_audit")
    with closing(sqlite3.connect(home / "kitebase.sqlite3")) as database:
        database.execute("DELETE FROM kitebase_token")
        # No policy lets a card wait for years, and this one must.
        database.execute(
            "UPDATE approvals_proposal SET expires_at = ? WHERE status = 'pending'",
            ["2999-01-01 00:00:00"],
        )
        return "".join(f"{statement}\n" for statement in _dump(database))


def _dump(database):
    """Python's own dump can't be loaded again if it has a full-text index, as ours does."""
    tables = dict(row[1:3] for row in database.execute("PRAGMA main.table_list"))
    schema = database.execute("SELECT type, name, sql FROM sqlite_schema WHERE sql NOT NULL")
    schema = [row for row in schema if tables.get(row[1]) != "shadow"]
    yield "BEGIN;"
    yield from (
        f"{sql};" for kind, name, sql in schema if kind == "table" and "sqlite_" not in name
    )
    for table in sorted(name for name, kind in tables.items() if kind in ("table", "shadow")):
        if table not in ("sqlite_schema", "sqlite_sequence"):
            yield from _rows(database, table)
    yield from (f"{sql};" for kind, _, sql in schema if kind != "table")
    yield "COMMIT;"


def _rows(database, table):
    columns = [name for _, name, *_ in database.execute(f'PRAGMA table_info("{table}")')]
    literals = " || ',' || ".join(f'quote("{column}")' for column in columns)
    if rows := [f"({row})" for [row] in database.execute(f'SELECT {literals} FROM "{table}"')]:
        yield f'REPLACE INTO "{table}" VALUES\n' + ",\n".join(rows) + ";"


if __name__ == "__main__":
    path = FOLDER / f"{version('kitebase')}.sql"
    with tempfile.TemporaryDirectory() as home:
        dump, seal = store(Path(home)), (Path(home) / "newest_seal").read_text()
    path.write_text(f"-- Newest seal: {seal}{dump}", "utf-8")
    print(f"Stored {path}")

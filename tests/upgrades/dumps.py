"""Writes a stopped desk's database and newest seal as text, and makes the desk again from it."""

import re
import sqlite3
import subprocess
from contextlib import closing

import psycopg

SEAL = "-- Newest seal: "
PG_DUMP = ["pg_dump", "--no-owner", "--no-privileges", "--encoding=UTF8", "--rows-per-insert=1000"]
# Its headings, the commands that only psql knows, and settings that an older server may lack.
PG_DUMP_EXTRAS = re.compile(
    r"^(--\n-- .*\n--|-- Dumped .*|\\(un)?restrict \w+|SET \w+ = .*;)\n+", re.MULTILINE
)


def vendor(desk):
    return "postgresql" if "DATABASE_URL" in desk.env else "sqlite"


def execute(desk, script):
    if vendor(desk) == "postgresql":
        with psycopg.connect(desk.env["DATABASE_URL"], client_encoding="UTF8") as database:
            database.execute(script)
    else:
        with _sqlite(desk) as database:
            database.executescript(script)


def dump(desk):
    seal = (desk.home / "newest_seal").read_text().strip()
    statements = _dump_postgresql(desk) if vendor(desk) == "postgresql" else _dump_sqlite(desk)
    return f"{SEAL}{seal}\n{statements}"


def restore(desk, path):
    heading, _, statements = path.read_bytes().decode().partition("\n")
    (desk.home / "newest_seal").write_text(heading.removeprefix(SEAL))
    execute(desk, statements)


def _sqlite(desk):
    return closing(sqlite3.connect(desk.home / "kitebase.sqlite3"))


def _dump_postgresql(desk):
    written = subprocess.check_output([*PG_DUMP, desk.env["DATABASE_URL"]]).decode()
    return PG_DUMP_EXTRAS.sub("", written).replace(";\n\n\n", ";\n")


def _dump_sqlite(desk):
    with _sqlite(desk) as database:
        return "".join(f"{statement}\n" for statement in _statements(database))


def _statements(database):
    """Python's own dump can't be loaded again if it has a full-text index, as ours does."""
    tables = dict(row[1:3] for row in database.execute("PRAGMA main.table_list"))
    schema = database.execute("SELECT type, name, sql FROM sqlite_schema WHERE sql NOT NULL")
    schema = [row for row in schema if tables.get(row[1]) != "shadow"]
    yield "BEGIN;"
    yield from (
        f"{sql};" for kind, name, sql in schema if kind == "table" and "sqlite_" not in name
    )
    for table in sorted(name for name, kind in tables.items() if kind in ("table", "shadow")):
        if not table.startswith("sqlite_"):
            yield from _rows(database, table)
    # Without its own counters, the desk would give a deleted row's id to a new one.
    yield "DELETE FROM sqlite_sequence;"
    yield from _rows(database, "sqlite_sequence")
    yield from (f"{sql};" for kind, _, sql in schema if kind != "table")
    yield "COMMIT;"


def _rows(database, table):
    columns = [name for _, name, *_ in database.execute(f'PRAGMA table_info("{table}")')]
    literals = " || ',' || ".join(f'quote("{column}")' for column in columns)
    if rows := [f"({row})" for [row] in database.execute(f'SELECT {literals} FROM "{table}"')]:
        yield f'REPLACE INTO "{table}" VALUES\n' + ",\n".join(rows) + ";"

"""The full-text indexes, which each database builds in its own way.

On SQLite, a later migration that remakes one of these tables drops its triggers without a word,
and must create them again. The search tests fail if it doesn't.
"""

from typing import Any

from django.db import migrations

TABLES = ("desk_tickettext", "desk_article")

ADD = "INSERT INTO {t}_fts (rowid, title, body) VALUES (new.id, new.title, new.body);"
REMOVE = "INSERT INTO {t}_fts ({t}_fts, rowid, title, body) VALUES ('delete', old.id, old.title, old.body);"
CREATE = {
    "sqlite": [
        "CREATE VIRTUAL TABLE {t}_fts USING fts5(title, body, content={t}, content_rowid=id,"
        " tokenize='porter unicode61 remove_diacritics 2')",
        "CREATE TRIGGER {t}_added AFTER INSERT ON {t} BEGIN " + ADD + " END",
        "CREATE TRIGGER {t}_removed AFTER DELETE ON {t} BEGIN " + REMOVE + " END",
        "CREATE TRIGGER {t}_changed AFTER UPDATE ON {t} BEGIN " + REMOVE + ADD + " END",
    ],
    # The parser would keep an address, a path or a tag as one token, so punctuation goes first.
    "postgresql": [
        "ALTER TABLE {t} ADD COLUMN vector tsvector GENERATED ALWAYS AS ("
        " setweight(to_tsvector('english', translate(title, '@./<>-+~&', '         ')), 'A') ||"
        " setweight(to_tsvector('english', translate(body, '@./<>-+~&', '         ')), 'C')"
        ") STORED",
        "CREATE INDEX {t}_vector ON {t} USING gin (vector)",
    ],
}
DROP = {
    "sqlite": [
        *(f"DROP TRIGGER {{t}}_{event}" for event in ("added", "removed", "changed")),
        "DROP TABLE {t}_fts",
    ],
    "postgresql": ["ALTER TABLE {t} DROP COLUMN vector"],
}


def for_each_table(statements: dict[str, list[str]]) -> Any:
    def run(apps: Any, editor: Any) -> None:
        for table in TABLES:
            for statement in statements[editor.connection.vendor]:
                editor.execute(statement.format(t=table))

    return run


class Migration(migrations.Migration):
    dependencies = [("desk", "0001_initial")]
    operations = [migrations.RunPython(for_each_table(CREATE), for_each_table(DROP))]

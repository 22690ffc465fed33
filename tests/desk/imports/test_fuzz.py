import json
import re

import pytest

from kitebase.desk.imports.models import Import
from tests.desk.imports.test_helpdesks import LAYOUTS
from tests.support.damage import damaged_bytes, damaged_values, outcomes

FILES = {
    "tickets.csv": (
        "import_tickets",
        "Id,Name,Email,Subject,Body,Status,Assignee,Created at,Resolution,Comment,Via,Tag\n"
        '1,Zoë Roy,zoe@a.example,Café,"It’s 5 €\nnow",Solved,sam,2024-03-01T10:00:00+02:00,'
        "Paid,Hm,Phone\n"
        "2,Bo,Bo <bo@b.example>,Seats,Two more,On hold,,13/03/2024 9:15 PM,\n",
    ),
    "orders.csv": (
        "import_orders",
        "Order ID;Email;Total;Currency;Date\n"
        "#7;kim@k.example;1.084,50;eur;2024-03-01\no8;bo@b.example;$12;USD;1 March 2024\n",
    ),
    "article.mdx": (
        "import_help",
        "---\ntitle: Sign in\npublic: true\ntags: [a, b]\nurl: https://help.example/in\n---\n"
        "import Note from './note'\n\n# Sign in\n\n<Note>Use {props.name}.</Note>\n\n"
        "1. Open [the page](../in#top).\n\n| a | b |\n|---|---|\n| 1 | 2 |\n",
    ),
    "article.html": (
        "import_help",
        '<html><head><meta charset="utf-8"><title>Sign in</title></head><body><nav>Home</nav>'
        '<ol start="2"><li>Open <a href="https://help.example/in">it</a>.</li></ol></body></html>',
    ),
}


def assert_comes_in_once_and_goes(command, importer, path):
    record = Import.objects.latest("pk")
    assert not re.search(r"\d added", command(importer, path).summary)
    for each in (Import.objects.latest("pk"), record):
        assert command("undo_import", each.pk).summary.endswith("Nothing of it is left.")


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_is_imported_or_refused(name, desk, command, tmp_path):
    importer, sound = FILES[name]

    def attempt(random):
        (path := tmp_path / name).write_bytes(damaged_bytes(random, sound.encode()))
        outcome = command(importer, path)
        assert outcome.remarks or not outcome.failed
        assert_comes_in_once_and_goes(command, importer, path)
        return outcome.failed

    assert False in outcomes(attempt)


def test_a_damaged_export_is_imported_or_refused(desk, command, tmp_path):
    ours = [json.loads(line) for line in command("export_tickets").summary.splitlines()]
    layouts = [*LAYOUTS.values(), ours[:2]]

    def attempt(random):
        sound = random.choice(layouts)
        documents = damaged_values(random, sound) if random.random() < 0.8 else sound
        content = "\n".join(map(json.dumps, documents)).encode()
        content = damaged_bytes(random, content) if documents is sound else content
        (path := tmp_path / "export.json").write_bytes(content)
        failed = command("import_tickets", path).failed
        assert_comes_in_once_and_goes(command, "import_tickets", path)
        return failed

    assert outcomes(attempt).keys() == {True, False}

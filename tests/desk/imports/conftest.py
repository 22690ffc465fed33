"""Fixtures that write files and run the import commands on them."""

from dataclasses import dataclass
from io import StringIO

import pytest
from django.core.management import CommandError, call_command


@dataclass
class Outcome:
    summary: str
    remarks: str
    failed: bool


@pytest.fixture
def write(tmp_path):
    def write(name, text, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(encoding))
        return path

    return write


@pytest.fixture
def command(db):
    def run(*arguments):
        out, err, failed = StringIO(), StringIO(), False
        try:
            call_command(*map(str, arguments), stdout=out, stderr=err)
        except CommandError as error:
            err.write(str(error))
            failed = True
        return Outcome(out.getvalue().strip(), err.getvalue(), failed)

    return run

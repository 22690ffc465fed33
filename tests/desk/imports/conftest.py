"""Fixtures that write files and run the import commands on them."""

import re
from dataclasses import dataclass
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

ACCOUNT = re.compile(r"^(?:Read as|Not used from|To take it back:|Subject:) .*\n", re.MULTILINE)


@dataclass
class Outcome:
    summary: str
    remarks: str
    failed: bool
    account: str
    """What every import ends by saying, whether or not anything was amiss."""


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
        account = "".join(ACCOUNT.findall(err.getvalue()))
        return Outcome(out.getvalue().strip(), ACCOUNT.sub("", err.getvalue()), failed, account)

    return run

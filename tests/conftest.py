"""Fixtures that every test may use. Tests commit for real, so hints and locks behave as in use."""

import os
import shutil
from pathlib import Path

import pytest

from approvals.models import User
from kitebase.demo import sample
from kitebase.desk.models import Ticket
from tests.support.gate import Proposer
from tests.support.queue import Queue
from tests.support.smtp import MailServer

SAMPLES = Path(os.environ.get("TEST_SAMPLES") or Path(__file__).parents[2] / "shared" / "samples")


def missing(what):
    """CI installs everything, so there a skip would hide a test that never ran."""
    if os.environ.get("CI"):
        pytest.fail(f"CI lacks {what}")
    pytest.skip(f"needs {what}")


@pytest.fixture(scope="session")
def program():
    """Finds a program under any of its names, or skips the test."""

    def find(*names):
        return next(filter(None, map(shutil.which, names)), None) or missing(f"{names[0]} on PATH")

    return find


@pytest.fixture(scope="session")
def samples():
    return SAMPLES if SAMPLES.is_dir() else missing("the public sample files (set TEST_SAMPLES)")


@pytest.fixture
def queue(transactional_db):
    """Celery's in-memory broker with no worker behind it: `queue.work()` plays the worker."""
    queue = Queue()
    queue.lose_all()
    return queue


@pytest.fixture
def desk(queue):
    """The sample desk, with no run started."""
    sample.load()


@pytest.fixture
def sam(desk):
    return User.objects.get(username="sam")


@pytest.fixture
def priya(desk):
    return User.objects.get(username="priya")


@pytest.fixture
def lena(desk):
    return User.objects.get(username="lena")


@pytest.fixture
def admin(desk):
    return User.objects.get(username="admin")


@pytest.fixture
def ticket(desk):
    """KITE-142: Northwind's SSO ticket, with priya's note on it."""
    return Ticket.objects.get(pk=142)


@pytest.fixture
def proposer(ticket, sam):
    """A mandate of sam's on KITE-142, under which the ticket has been read."""
    return Proposer(ticket, sam)


@pytest.fixture
def smtp(settings):
    """A real mail server on loopback, which this process's replies go to."""
    with MailServer() as server:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        settings.MAIL_FOLDER = None
        yield server

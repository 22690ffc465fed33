"""Fixtures for tests of real processes, which share nothing with this one but the network."""

import os

import pytest

from tests.conftest import missing
from tests.support import migrated
from tests.support.desk import Desk
from tests.support.services import Redis, fresh_database
from tests.support.smtp import MailServer


@pytest.fixture
def smtp():
    with MailServer() as server:
        yield server


@pytest.fixture
def desk(tmp_path, smtp):
    """An empty data folder, with nothing started."""
    with Desk(tmp_path / "home", EMAIL_URL=smtp.url) as desk:
        yield desk


def server_url():
    return os.environ.get("TEST_DATABASE_URL") or missing("a server in TEST_DATABASE_URL")


@pytest.fixture
def empty_database_url():
    """Mark the test `postgresql`."""
    with fresh_database(server_url()) as url:
        yield url


@pytest.fixture
def database_url():
    """One with its tables, and no rows. Mark the test `postgresql`."""
    with fresh_database(server_url(), like=migrated.template(server_url())) as url:
        yield url


@pytest.fixture
def redis(program, tmp_path):
    with Redis(program("redis-server", "valkey-server"), tmp_path) as server:
        yield server

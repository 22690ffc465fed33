"""Fixtures that every test may use. Tests commit for real, so hints and locks behave as in use."""

import gc
import os
import shutil
from datetime import timedelta
from functools import cache
from pathlib import Path

import httpcore2
import pytest
from django.contrib.contenttypes.management import create_contenttypes
from django.contrib.contenttypes.models import ContentType
from django.db import connection
from django.db.models.signals import post_migrate
from django.utils import timezone

from approvals.gate import policy_changes
from approvals.models import User
from kitebase import outages
from kitebase.demo import sample
from kitebase.desk.models import Ticket
from kitebase.process import workers
from tests.support import migrated, snapshots
from tests.support.billing import BillingServer
from tests.support.claude import MODEL, FakeClaude
from tests.support.desk import share_prepared_desks
from tests.support.gate import Proposer, at_once
from tests.support.hooks import HookServer
from tests.support.queue import Queue
from tests.support.smtp import MailServer

SAMPLES = Path(os.environ.get("TEST_SAMPLES") or Path(__file__).parents[2] / "shared" / "samples")
IN_A_BROWSER = Path(__file__).parent / "browser"
LONGEST = Path(__file__).parent / "test_guarantees.py"
# Locks, triggers, search, sums and odd characters are where the two databases differ. So are races:
# a test whose own body calls `at_once` runs on each, wherever it is.
ON_EACH_DATABASE = [
    Path(__file__).parent / path
    for path in (
        "agent/test_bad_input.py",
        "agent/test_budgets.py",
        "agent/test_stop_switch.py",
        "agent/test_workers.py",
        "api",
        "approvals/audit",
        "approvals/gate/test_decisions.py",
        "approvals/gate/test_execution.py",
        "approvals/gate/test_holds.py",
        "approvals/gate/test_intake.py",
        "approvals/gate/test_review_queue.py",
        "approvals/gate/test_threads.py",
        "approvals/test_metrics.py",
        "approvals/test_statements.py",
        "desk/help",
        "desk/imports/test_export.py",
        "desk/imports/test_fuzz.py",
        "desk/imports/test_undo.py",
        "desk/imports/test_uploads.py",
        "desk/mail/test_fuzz.py",
        "desk/mail/test_inbound.py",
        "desk/rehearsals/test_cap.py",
        "desk/test_erasure.py",
        "desk/test_long_tickets.py",
        "desk/test_refunds.py",
        "desk/test_search.py",
        "desk/test_writes.py",
        "reports",
        "test_cycle.py",
        "test_guarantees.py",
        "test_sweeps.py",
        "web/test_once.py",
    )
]


def pytest_configure():
    if moved := [str(path) for path in ON_EACH_DATABASE if not path.exists()]:
        raise pytest.UsageError(f"ON_EACH_DATABASE names what isn't there: {', '.join(moved)}")
    share_prepared_desks()
    # Most of what a test allocates is freed by counting, and a full pass walks every library.
    gc.set_threshold(20_000, 20, 100)
    # To read the system's authorities takes longer than most tests, and each has a client or two.
    httpcore2.default_ssl_context = cache(httpcore2.default_ssl_context)
    # Roles give all rights here, and making Django's permissions again would slow every test.
    post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")
    # So would its content types, which it makes anyway as each is first asked for.
    post_migrate.disconnect(create_contenttypes)
    post_migrate.connect(lambda **_: ContentType.objects.clear_cache(), weak=False)
    if connection.vendor == "postgresql":
        # To empty small tables, TRUNCATE takes longer than most tests.
        type(connection.ops).sql_flush = lambda ops, style, tables, **_: [
            ";".join(f"DELETE FROM {ops.quote_name(table)}" for table in tables)
        ]


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    for item in items:
        is_listed = any(map(item.path.is_relative_to, ON_EACH_DATABASE))
        if _uses_the_database(item) and (is_listed or _is_a_race(item)):
            item.add_marker("each_database")
        if os.environ.get("CI") and item.path.is_relative_to(IN_A_BROWSER):
            # On a busy machine, a click can race a push. The summary names each that was rerun.
            item.add_marker(pytest.mark.flaky(reruns=1))
    items[:] = [
        item
        for item in items
        if all(mark.args == (connection.vendor,) for mark in item.iter_markers("only_on"))
    ]
    yield
    # Begun last, a long test would leave the machine idle while it ends.
    items.sort(key=lambda item: not (item.get_closest_marker("postgresql") or item.path == LONGEST))


def _uses_the_database(item):
    return {"db", "transactional_db"} & {*item.fixturenames} or item.get_closest_marker("django_db")


def _is_a_race(item):
    return at_once.__name__ in item.function.__code__.co_names


def missing(what):
    """CI installs everything, so there a skip would hide a test that never ran."""
    if os.environ.get("CI"):
        pytest.fail(f"CI lacks {what}")
    pytest.skip(f"needs {what}")


@pytest.fixture(scope="session")
def django_db_keepdb(django_db_modify_db_settings):
    """The tests' database begins as a copy of one that is migrated."""
    test = connection.settings_dict["TEST"]
    if is_a_file := connection.vendor == "sqlite":
        shutil.copy(migrated.database(), test["NAME"])
    else:
        test["TEMPLATE"] = migrated.template(os.environ["TEST_DATABASE_URL"])
    return is_a_file


@pytest.fixture(scope="session")
def program():
    """Finds a program under any of its names, or skips the test."""

    def find(*names):
        return next(filter(None, map(shutil.which, names)), None) or missing(f"{names[0]} on PATH")

    return find


@pytest.fixture(scope="session")
def samples():
    """They are other people's, so they are no part of the project, and CI can't install them."""
    if not SAMPLES.is_dir():
        pytest.skip("needs the public sample files (set TEST_SAMPLES)")
    return SAMPLES


@pytest.fixture(autouse=True)
def no_outage_of_an_earlier_test():
    outages._met.clear()


@pytest.fixture
def queue(transactional_db):
    """Celery's in-memory broker with no worker behind it: `queue.work()` plays the worker."""
    queue = Queue()
    queue.lose_all()
    return queue


@pytest.fixture
def desk(queue):
    """The sample desk, with no run started."""
    snapshots.fill(sample.load)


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
def policy(queue):
    """Puts a policy in force, given all of it but its first line."""
    return lambda text: policy_changes.apply(f"format = 1\n{text}", by=None, reason="For a test.")


@pytest.fixture
def billing(settings):
    """A billing system on loopback, which this process's refunds go to."""
    with BillingServer() as server:
        settings.BILLING_URL, settings.BILLING_SECRET = server.url, server.secret
        yield server


@pytest.fixture
def later(queue, time_machine):
    """Lets time pass, then sweeps and works the queue."""

    def pass_time(delay=timedelta(minutes=10)):
        time_machine.move_to(timezone.now() + delay)
        workers.sweep()
        queue.work()

    return pass_time


@pytest.fixture
def smtp(settings):
    """A real mail server on loopback, which this process's replies go to."""
    with MailServer() as server:
        settings.EMAIL_BACKEND = "kitebase.desk.mail.smtp.Backend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        settings.MAIL_FOLDER = None
        yield server


@pytest.fixture
def hook(settings):
    with HookServer() as server:
        settings.NOTIFY_URLS = server.url
        yield server


@pytest.fixture
def public_url(settings):
    settings.PUBLIC_URL = "https://desk.example"
    return settings.PUBLIC_URL


@pytest.fixture
def admins_client(client, admin):
    client.force_login(admin)
    return client


@pytest.fixture
def claude(settings):
    """A Messages API on loopback, which this process's runs talk to through the real SDK."""
    with FakeClaude() as server:
        settings.ANTHROPIC_API_KEY, settings.ANTHROPIC_BASE_URL = server.key, server.url
        settings.AGENT_MODEL = MODEL
        yield server

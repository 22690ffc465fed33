"""What commands load, and what they say when the set-up is wrong."""

import re
import subprocess
import sys

import pytest

from tests.processes.steps import make_admin
from tests.support.desk import KITEBASE
from tests.support.ports import free_port

IMPORT_THE_POLICY = """
import importlib, pkgutil, sys
import approvals.policy

for module in pkgutil.walk_packages(approvals.policy.__path__, "approvals.policy."):
    importlib.import_module(module.name)
print(*sys.modules)
"""


def test_importing_the_policy_loads_no_django():
    loaded = subprocess.check_output([sys.executable, "-c", IMPORT_THE_POLICY], text=True).split()
    assert "approvals.policy.verdict" in loaded
    assert "django" not in loaded


def test_commands_that_call_no_model_do_not_import_the_sdk(desk):
    make_admin(desk, "ada")
    desk.command = KITEBASE
    desk.env["PYTHONPROFILEIMPORTTIME"] = "1"
    for command in (["token", "ada"], ["migrate"]):
        loaded = re.findall(r"\| +([\w.]+)$", desk.run(*command).stderr, re.MULTILINE)
        assert "django" in loaded
        assert "anthropic" not in loaded


def test_the_migrations_match_the_models(desk):
    assert desk.run("makemigrations", "--check", "--dry-run").stdout == "No changes detected\n"


def test_a_worker_without_redis_says_what_does_the_work_instead(desk):
    refusal = desk.run("worker", check=False)
    assert refusal.returncode == 1
    assert "A worker needs REDIS_URL. Without it, `kitebase serve` does the work." in refusal.stderr


def test_a_database_that_is_down_is_reported_with_the_reason_and_not_the_password(desk):
    desk.env["DATABASE_URL"] = f"postgres://kitebase:hunter2@127.0.0.1:{free_port()}/kitebase"
    for command in (["serve", "--port", desk.port], ["rehearse"]):
        refusal = desk.run(*command, check=False)
        assert refusal.stderr.startswith("kitebase: The database can't be reached: ")
        assert "Connection refused" in refusal.stderr
        assert "hunter2" not in refusal.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://127.0.0.1/kitebase"),
        ("DATABASE_URL", "kitebase"),
        ("EMAIL_URL", "mail.desk.example"),
        ("KITEBASE_DEMO", "1"),
        ("KITEBASE_MAIL_PROVIDER", "gmail"),
        ("KITEBASE_RUN_THREADS", "0"),
        ("KITEBASE_TIME_ZONE", "Mars/Olympus"),
        ("KITEBASE_URL", "support.desk.example"),
        ("REDIS_URL", "127.0.0.1"),
    ],
)
def test_a_wrong_setting_is_named_in_one_line(desk, name, value):
    desk.env[name] = value
    refusal = desk.run("serve", "--port", desk.port, check=False)
    assert refusal.returncode == 1
    [line] = refusal.stderr.splitlines()
    assert name in line


def test_another_asgi_server_can_load_the_application(desk):
    loading = [sys.executable, "-c", "from kitebase.asgi import application"]
    assert subprocess.run(loading, env=desk.env, check=False).returncode == 0

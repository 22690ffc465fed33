"""Runs the `kitebase` command in a fork of a process that has imported its libraries already.

They take two thirds of a start. The settings, and all that needs them, still load anew each time.
"""

import gc
import multiprocessing
import os
import subprocess
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import wait

# None of these may read Django's settings as it loads.
LIBRARIES = [
    *("anthropic", "bs4", "celery.app.base", "celery.worker", "django.contrib.admin"),
    *("django.core.management", "django.db.migrations", "filelock", "markdown_it"),
    *("phonenumbers", "psycopg", "pytest", "redis.asyncio", "rule_engine", "uvicorn"),
    *("authlib.integrations.requests_client", "authlib.oidc.core", "babel.numbers", "imap_tools"),
    *("celery.apps.worker", "celery.worker.consumer", "cryptography.fernet", "django.test"),
    *("joserfc.jwt", "kombu.transport.memory", "prometheus_client", "snowballstemmer"),
    *("h11", "websockets.asyncio.server", "tests.support.policy_loaded"),
]

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(LIBRARIES)
# Starting a process polls all the others, and an exit status can be read only once.
_polling = threading.Lock()


class Fork:
    """As much of `subprocess.Popen` as the tests use. Its output goes to files that have names."""

    def __init__(self, args, *, cwd, env, stdout, stderr):
        self.args = args
        outputs = {1: stdout.name, 2: stderr.name}
        self._process = _context.Process(target=_main, args=[args, cwd, env, outputs], daemon=True)
        with _polling:
            self._process.start()
        self.pid = self._process.pid

    def poll(self):
        with _polling:
            return self._process.exitcode

    def wait(self, timeout):
        if self.poll() is None and not wait([self._process.sentinel], timeout):
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)


def _main(args, cwd, env, outputs):
    for descriptor, path in outputs.items():
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND), descriptor)
    gc.set_threshold(20_000, 20, 100)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = args

    from django.conf import settings

    from kitebase.cli import main

    assert not settings.configured, "One of LIBRARIES has loaded the tests' own settings"
    main()

"""The `kitebase` command."""

import gc
import os
import signal
import sys

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, execute_from_command_line

from kitebase.process.database import ensure_ready

NEED_THE_DATABASE = (
    "allow_passwords",
    "backup",
    "changepassword",
    "check_claude",
    "createsuperuser",
    "playbook",
    "policy",
    "reencrypt",
    "rehearse",
    "serve",
    "token",
    "worker",
)
WORK_ON_ITS_DATA = ("import_", "export_", "erase_", "undo_", "verify_")


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kitebase.settings")
    command, *arguments = sys.argv[1:] or ["help"]
    if command == "demo":
        # The demo has a data folder of its own, which the settings must know of as they load.
        os.environ["KITEBASE_DEMO"] = "1"
    try:
        _set_up()
        only_reads = {"-h", "--help"} & set(arguments) or sys.argv[1:3] == ["policy", "check"]
        needs_it = command in NEED_THE_DATABASE or command.startswith(WORK_ON_ITS_DATA)
        if needs_it and not only_reads:
            # With Redis there may be other processes, so upgrading is the operator's own step.
            ensure_ready(migrate=settings.EMBEDDED)
        execute_from_command_line(sys.argv)
    except (CommandError, ImproperlyConfigured) as error:
        sys.exit(f"kitebase: {error}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def _set_up() -> None:
    """What is imported stays, so the collector would only slow the start by walking it."""
    gc.disable()
    django.setup()
    gc.freeze()
    gc.enable()

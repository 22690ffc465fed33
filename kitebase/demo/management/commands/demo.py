"""`kitebase demo`."""

import threading
import webbrowser
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection, transaction

from agent import loop
from agent.models import OFFLINE
from approvals.models import User
from kitebase.demo import (
    history,
    mailbag,
    outage,
    past_tickets,
    rehearsing,
    sample,
    staged,
    teaching,
)
from kitebase.desk.models import Ticket
from kitebase.process import database, server


class Command(BaseCommand):
    help = "Serves a sample desk on this machine, with cards waiting."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="Default: %(default)s.")
        parser.add_argument("--no-browser", action="store_true", help="Only print the address.")
        parser.add_argument("--live", action="store_true", help="Use Claude for new runs.")
        parser.add_argument("--reset", action="store_true", help="Start the sample desk afresh.")

    def handle(
        self, *, port: int, no_browser: bool, live: bool, reset: bool, **options: Any
    ) -> None:
        if not live:
            settings.AGENT_MODEL = OFFLINE
        elif not settings.ANTHROPIC_API_KEY:
            raise CommandError("--live needs ANTHROPIC_API_KEY.")
        listener = server.listen("127.0.0.1", port)
        _refuse_a_real_desk()
        database.ensure_ready(migrate=True)
        if reset and sample.is_loaded():
            call_command("flush", interactive=False, verbosity=0)
        if not sample.is_loaded():
            _load()
        address = server.address_of(listener)

        def ready() -> None:
            lines = [f"The Kitebase demo is at {address}", *server.describe_setup()]
            self.stdout.write("\n".join([*lines, "Sign in as sam. Stop it with Ctrl+C."]))
            self.stdout.flush()
            if not no_browser:
                threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

        server.serve(listener, with_workers=True, ready=ready)


def _refuse_a_real_desk() -> None:
    """This comes before migrating: upgrading a real desk is its operator's decision."""
    database.connect()
    tables = connection.introspection.table_names()
    in_use = any(m._meta.db_table in tables and m.objects.exists() for m in (User, Ticket))
    if in_use and not sample.is_loaded():
        raise CommandError(
            "This database holds a real desk, and the demo would add an admin with no password. "
            "Unset DATABASE_URL and KITEBASE_HOME, or point them somewhere empty."
        )


def _load() -> None:
    with transaction.atomic():
        sample.load()
        sample.apply_policy()
        teaching.write_the_playbook()
        stories = sample.start_stories()
    for run in stories:
        loop.advance(run.pk)
    with transaction.atomic():
        drafts = history.load()
        sample.import_old_tickets()
        mailbag.deliver()
        past_tickets.load(drafts)
    teaching.leave_gaps()
    teaching.propose_a_lesson()
    staged.unsourced()
    staged.in_japanese()
    staged.from_outside()
    staged.sound_drafts()
    staged.past_practice()
    rehearsing.load()
    outage.load()

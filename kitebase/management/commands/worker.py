"""`kitebase worker`."""

import gc
import time
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from kitebase.process.database import expect_quick_answers
from kitebase.process.server import until_stopped
from kitebase.process.workers import working


class Command(BaseCommand):
    help = "Runs the agent, its effects and the sweep. Start as many as you need."

    def handle(self, **options: Any) -> None:
        if settings.EMBEDDED:
            raise CommandError(
                "A worker needs REDIS_URL. Without it, `kitebase serve` does the work."
            )
        expect_quick_answers()
        with until_stopped() as stack:
            threads = stack.enter_context(working())
            gc.freeze()
            self.stdout.write("Kitebase is working. Stop it with Ctrl+C.")
            self.stdout.flush()
            while all(thread.is_alive() for thread in threads):
                time.sleep(1)
            raise CommandError("A part of the worker has stopped; its log says why.")

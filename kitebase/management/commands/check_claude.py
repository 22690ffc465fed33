"""`kitebase check_claude`."""

from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from agent.models import OFFLINE
from kitebase.setup import claude_check
from kitebase.setup.probes import Failed


class Command(BaseCommand):
    help = "Tries Kitebase's requests on the live Claude API: up to nine, with no customer's data."

    def handle(self, **options: Any) -> None:
        if settings.AGENT_MODEL == OFFLINE:
            raise CommandError("Set ANTHROPIC_API_KEY, and don't set KITEBASE_MODEL to offline.")
        if settings.ANTHROPIC_BASE_URL:
            self.stdout.write("ANTHROPIC_BASE_URL is set, so this checks what answers there.")
        try:
            for finding in claude_check.check():
                self.stdout.write(finding)
        except Failed as failure:
            raise CommandError(f"The check failed. {failure}") from None
        self.stdout.write("Claude accepted every request.")

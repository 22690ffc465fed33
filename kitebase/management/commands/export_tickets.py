"""`kitebase export_tickets`."""

import json
from typing import Any

from django.core.management import BaseCommand

from kitebase.api.export import exported_tickets


class Command(BaseCommand):
    help = "Prints every ticket as a line of JSON, which import_tickets reads back."

    def handle(self, **options: Any) -> None:
        for ticket in exported_tickets():
            self.stdout.write(json.dumps(ticket))

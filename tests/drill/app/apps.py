import os
from unittest.mock import patch

from django.apps import AppConfig

from tests.drill.app.guards import GUARDS


class DrillConfig(AppConfig):
    name = "tests.drill.app"

    def ready(self):
        if guard := os.environ.get("DRILL_WITHOUT"):
            GUARDS[guard]()
        if seconds := os.environ.get("DRILL_MAILBOX_DEADLINE"):
            patch("kitebase.desk.mail.imap.TIMEOUT", int(seconds)).start()

import os

from django.apps import AppConfig

from tests.drill.app.guards import GUARDS


class DrillConfig(AppConfig):
    name = "tests.drill.app"

    def ready(self):
        if guard := os.environ.get("DRILL_WITHOUT"):
            GUARDS[guard]()

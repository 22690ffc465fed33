"""The Celery application."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kitebase.settings")
# The command has run Django's checks, and the worker of each queue would run them again.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")


def create_app() -> Celery:
    app = Celery(
        "kitebase",
        set_as_current=False,
        include=[
            "agent.tasks",
            "approvals.tasks",
            "kitebase.desk.tasks",
            "kitebase.desk.imports.tasks",
            "kitebase.notifications.tasks",
            "kitebase.accounts.tasks",
            "kitebase.setup.tasks",
        ],
    )
    app.config_from_object("django.conf:settings", namespace="CELERY")
    return app


app = create_app()
app.set_default()

"""The wiring as a Django app, for its commands and API tokens."""

from importlib import import_module

from django.apps import AppConfig


class KitebaseConfig(AppConfig):
    name = "kitebase"

    def ready(self) -> None:
        import_module("kitebase.celery")
        import_module("kitebase.accounts.ending")
        import_module("kitebase.accounts.token_events")

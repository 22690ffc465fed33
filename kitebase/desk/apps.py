"""The support desk as a Django app."""

from importlib import import_module

from django.apps import AppConfig

from approvals.gate.signals import mandate_erased


class DeskConfig(AppConfig):
    name = "kitebase.desk"

    def ready(self) -> None:
        import_module("kitebase.desk.panel")
        import_module("kitebase.desk.help.keywords")
        mandate_erased.connect(import_module("kitebase.desk.rehearsals.progress").forget)

"""The gate as a Django app."""

import pkgutil
from importlib import import_module

from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate, pre_migrate
from django.urls import register_converter
from django.utils.module_loading import module_has_submodule

from approvals.views.converters import IdConverter


class ApprovalsConfig(AppConfig):
    name = "approvals"

    def ready(self) -> None:
        register_converter(IdConverter, "id")
        import_module("approvals.audit.account_events")
        triggers = import_module("approvals.audit.triggers")
        pre_migrate.connect(triggers.drop, sender=self)
        post_migrate.connect(triggers.create, sender=self)
        # Tools are declared in an app's `tools` module, or in the modules of its `tools` package.
        for app in apps.get_app_configs():
            if module_has_submodule(app.module, "tools"):
                tools = import_module(f"{app.name}.tools")
                for module in pkgutil.iter_modules(getattr(tools, "__path__", [])):
                    import_module(f"{tools.__name__}.{module.name}")

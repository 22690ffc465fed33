"""The gate as a Django app."""

import pkgutil
from importlib import import_module

from django.apps import AppConfig, apps
from django.utils.module_loading import module_has_submodule


class ApprovalsConfig(AppConfig):
    name = "approvals"

    def ready(self) -> None:
        """Load every app's `tools` module, or each module of its `tools` package."""
        for app in apps.get_app_configs():
            if module_has_submodule(app.module, "tools"):
                tools = import_module(f"{app.name}.tools")
                for module in pkgutil.iter_modules(getattr(tools, "__path__", [])):
                    import_module(f"{tools.__name__}.{module.name}")

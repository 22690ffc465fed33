"""The agent as a Django app."""

from importlib import import_module

from django.apps import AppConfig

from approvals.gate.signals import batch_settled


class AgentConfig(AppConfig):
    name = "agent"

    def ready(self) -> None:
        batch_settled.connect(import_module("agent.runs").wake)
        import_module("agent.mcp.tools")

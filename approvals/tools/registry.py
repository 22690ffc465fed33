"""Which tools there are: those declared in code, and those that the policy classifies."""

import re
from collections.abc import Collection, Mapping
from typing import Any, Protocol, TypeVar

from django.core.exceptions import ImproperlyConfigured

from approvals.models.active_policy import current_policy
from approvals.policy.document import Policy
from approvals.policy.terms import Risk
from approvals.tools.base import Arguments, RunFacts, Tool


class Supplier(Protocol):
    """A source of tools that are not declared in code, but classified by the policy."""

    def tools(self, policy: Policy) -> Mapping[str, type[Tool[Any]]]: ...

    def candidates(self) -> Mapping[str, type[Arguments]]:
        """The arguments of each tool that a policy could classify."""

    def unheard(self) -> Collection[str]:
        """The servers whose tools are not known yet."""


suppliers: list[Supplier] = []
_registered: dict[str, type[Tool[Any]]] = {}
T = TypeVar("T", bound=type[Tool[Any]])


def register(tool: T) -> T:
    for attribute, kind in {
        "name": str,
        "description": str,
        "risk": Risk,
        "arguments": type,
    }.items():
        if not isinstance(getattr(tool, attribute, None), kind):
            raise ImproperlyConfigured(f"{tool.__qualname__} must declare its {attribute}.")
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", tool.name):
        raise ImproperlyConfigured(f"{tool.name!r} must be 1 to 64 letters, digits, _ or -.")
    if not issubclass(tool.arguments, Arguments):
        raise ImproperlyConfigured(f"The arguments of {tool.name} must extend Arguments.")
    names = [
        name
        for model in (tool.arguments, tool.facts_model, RunFacts)
        for name in model.model_fields
    ]
    if len(names) != len(set(names)):
        raise ImproperlyConfigured(f"An argument and a fact of {tool.name} have the same name.")
    if _registered.setdefault(tool.name, tool) is not tool:
        raise ImproperlyConfigured(f"Two tools are named {tool.name}.")
    return tool


def is_clerical(name: str) -> bool:
    return name in _registered and _registered[name].clerical


def declared() -> Mapping[str, type[Tool[Any]]]:
    """The tools that are written in Python."""
    return _registered


def registered(policy: Policy | None = None) -> Mapping[str, type[Tool[Any]]]:
    """Every tool that there is under a policy: by default, the one in force."""
    policy = policy or current_policy()
    supplied = {name: tool for each in suppliers for name, tool in each.tools(policy).items()}
    return supplied | _registered


def offered() -> Mapping[str, type[Tool[Any]]]:
    """Those that a run which starts now may be given."""
    policy = current_policy()
    return {name: tool for name, tool in registered(policy).items() if tool.is_offered(policy)}

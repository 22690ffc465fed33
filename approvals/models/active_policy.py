"""Which policy is in force."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from django.db.models import QuerySet

from approvals.models import PolicyVersion
from approvals.plumbing.statements import compiled, first
from approvals.policy.document import Policy
from approvals.policy.source import load

DEFAULT = PolicyVersion(
    number=0,
    source=files("approvals.policy").joinpath("default.toml").read_text("utf-8"),
    reason="The shipped default.",
)
FIRST_DEFAULT = files("approvals.policy").joinpath("default-0.1.0.toml").read_text("utf-8")
"""A desk that was set up under it has it stored, as its version 0."""


@dataclass(frozen=True)
class InForce:
    number: int
    policy: Policy


def current_version() -> PolicyVersion:
    return PolicyVersion.objects.order_by("number").last() or DEFAULT


def version(number: int) -> PolicyVersion | None:
    return PolicyVersion.objects.filter(number=number).first() or (None if number else DEFAULT)


def in_force() -> InForce:
    return _reading.get()()


@contextmanager
def read_once(read: Callable[[], InForce] | None = None) -> Iterator[None]:
    """Within the block, all that is weighed is weighed by one version."""
    token = _reading.set(cache(read or _read))
    try:
        yield
    finally:
        _reading.reset(token)


def current_policy() -> Policy:
    return in_force().policy


policy_of = lru_cache(maxsize=16)(load)


def newest(*columns: str) -> QuerySet[PolicyVersion, Any]:
    return PolicyVersion.objects.order_by("-number").values_list(*columns)[:1]


def loaded(number: int | None = None, source: str | None = None) -> InForce:
    """With no version stored, the default is in force."""
    return InForce(number or DEFAULT.number, policy_of(source or DEFAULT.source))


def _read() -> InForce:
    return loaded(*first(_newest()) or ())


@compiled
def _newest() -> QuerySet[PolicyVersion, Any]:
    return newest("number", "source")


_reading: ContextVar[Callable[[], InForce]] = ContextVar("reading", default=_read)

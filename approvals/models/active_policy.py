"""Which policy is in force."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from approvals.models import PolicyVersion
from approvals.policy.document import Policy
from approvals.policy.source import load

DEFAULT = PolicyVersion(
    number=0,
    source=files("approvals.policy").joinpath("default.toml").read_text("utf-8"),
    reason="The shipped default.",
)


@dataclass(frozen=True)
class InForce:
    number: int
    policy: Policy


def current_version() -> PolicyVersion:
    return PolicyVersion.objects.order_by("number").last() or DEFAULT


def version(number: int) -> PolicyVersion | None:
    return PolicyVersion.objects.filter(number=number).first() if number else DEFAULT


def in_force() -> InForce:
    return _reading.get()()


@contextmanager
def read_once() -> Iterator[None]:
    """Within a transaction, all that is weighed is weighed by one version."""
    token = _reading.set(cache(_read))
    try:
        yield
    finally:
        _reading.reset(token)


def current_policy() -> Policy:
    return in_force().policy


policy_of = lru_cache(maxsize=16)(load)


def _read() -> InForce:
    newest = PolicyVersion.objects.order_by("-number").values_list("number", "source").first()
    number, source = newest or (DEFAULT.number, DEFAULT.source)
    return InForce(number, policy_of(source))


_reading: ContextVar[Callable[[], InForce]] = ContextVar("reading", default=_read)

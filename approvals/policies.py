"""Which policy is in force."""

from dataclasses import dataclass
from functools import lru_cache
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
    current = current_version()
    return InForce(current.number, policy_of(current.source))


def current_policy() -> Policy:
    return in_force().policy


policy_of = lru_cache(maxsize=16)(load)

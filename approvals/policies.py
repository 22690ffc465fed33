"""Which policy is in force."""

from approvals.policy.document import Policy


def current_policy() -> Policy:
    return Policy()

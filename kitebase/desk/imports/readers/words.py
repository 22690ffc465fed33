"""Compares words however they were spelled."""

import re

from approvals.policy.unicode import normalized


def folded(name: str) -> str:
    """One spelling for “Created at”, “created_at” and “CreatedAt”."""
    return re.sub(r"[\W_]+", "", normalized("NFKC", name).casefold())

"""The policy as a value: what the verdict is reached under."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta


@dataclass(frozen=True)
class Budget:
    steps: int = 12


@dataclass(frozen=True)
class Policy:
    version: int = 0
    expires_after: timedelta = timedelta(hours=24)
    budget: Budget = Budget()
    max_per_run: Mapping[str, int] = field(default_factory=dict)

"""How sure a run of approvals lets one be. The bound is the exact one of Clopper and Pearson."""

from bisect import bisect_left
from dataclasses import dataclass
from math import exp, lgamma, log

STEPS = 100_000
"""Bounds are rounded down to one part in this many."""
BAR, ENOUGH_TO_JUDGE = 0.7, 3


@dataclass(frozen=True)
class Catches:
    """Of the faults that were planted in practice cards."""

    caught: int = 0
    planted: int = 0

    def __add__(self, other: "Catches") -> "Catches":
        return Catches(self.caught + other.caught, self.planted + other.planted)

    @property
    def rate(self) -> float | None:
        return self.caught / self.planted if self.planted else None

    @property
    def interval(self) -> tuple[float, float]:
        return interval(self.caught, self.planted - self.caught)

    @property
    def is_under_the_bar(self) -> bool:
        return self.planted >= ENOUGH_TO_JUDGE and self.caught / self.planted < BAR


def reaches(good: int, bad: int, rate: float, confidence: float) -> bool:
    """Whether the one-sided lower bound on the share of good outcomes is at least `rate`."""
    trials = good + bad
    if good <= trials * rate:
        return False
    # The chance of this few bad outcomes, were the share only `rate`. Each term is below the last.
    ways = lgamma(trials + 1) - lgamma(good + 1) - lgamma(bad + 1)
    chance = term = exp(ways + good * log(rate) + bad * log(1 - rate))
    for count in range(bad, 0, -1):
        term *= count / (trials - count + 1) * rate / (1 - rate)
        chance += term
        if term <= chance * 1e-15:
            break
    return chance <= 1 - confidence


def lower_bound(good: int, bad: int, confidence: float) -> float:
    def falls_short(step: int) -> bool:
        return not reaches(good, bad, step / STEPS, confidence)

    return bisect_left(range(1, STEPS), True, key=falls_short) / STEPS


def interval(good: int, bad: int) -> tuple[float, float]:
    """For the share of good outcomes, at 95% confidence."""
    return lower_bound(good, bad, 0.975), 1 - lower_bound(bad, good, 0.975)


def missing(good: int, bad: int, rate: float, confidence: float) -> int:
    """How many more good outcomes, with no more bad ones, would reach `rate`."""
    return bisect_left(
        range(2**40), True, key=lambda more: reaches(good + more, bad, rate, confidence)
    )

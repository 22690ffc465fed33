"""How sure a run of approvals lets one be. The bound is the exact one of Clopper and Pearson."""

from bisect import bisect_left
from math import exp, lgamma, log

STEPS = 100_000
"""Bounds are rounded down to one part in this many."""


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


def missing(good: int, bad: int, rate: float, confidence: float) -> int:
    """How many more good outcomes, with no more bad ones, would reach `rate`."""
    return bisect_left(
        range(2**40), True, key=lambda more: reaches(good + more, bad, rate, confidence)
    )

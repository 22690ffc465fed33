from fractions import Fraction
from math import comb

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from approvals.policy import bounds


@pytest.mark.parametrize(("bad", "trials"), [(0, 299), (1, 473), (2, 628), (3, 773)])
def test_the_sample_sizes_are_those_of_the_textbook_tables(bad, trials):
    assert bounds.missing(0, bad, 0.99, 0.95) == trials - bad
    assert bounds.lower_bound(trials - bad - 1, bad, 0.95) < 0.99
    assert bounds.lower_bound(trials - bad, bad, 0.95) >= 0.99


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, 400), st.integers(0, 40), st.sampled_from([80, 95, 99]))
def test_it_agrees_with_exact_arithmetic(good, bad, percent):
    rate, trials = Fraction(percent, 100), good + bad
    chance = sum(comb(trials, k) * (1 - rate) ** k * rate ** (trials - k) for k in range(bad + 1))
    assert bounds.reaches(good, bad, percent / 100, 0.95) == (chance <= Fraction(5, 100))


def test_a_million_outcomes_neither_overflow_nor_underflow():
    assert bounds.lower_bound(995_000, 5_000, 0.95) == pytest.approx(0.99488, abs=1e-5)

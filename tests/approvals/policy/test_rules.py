from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from approvals.policy.conditions import in_words
from approvals.policy.document import Policy, Rule
from approvals.policy.repeats import is_repeat
from approvals.policy.scope import Scope
from approvals.policy.terms import Finding, Mode, Risk, Role, Ruling, Severity
from approvals.policy.verdict import Case, reach_verdict

FLAG = Finding("x", Severity.FLAG, "Hm.")
CASE = Case(
    "pay",
    Risk.WRITE,
    Scope("T-1", "c", tools=("pay",)),
    arguments={"amount": Decimal(5)},
    facts={"currency": "USD"},
)
BROKEN = "amount / 0 > 1"


def rule(verdict, when="true", **more):
    return Rule(name=f"{verdict} {when}", tool="pay", verdict=verdict, when=when, **more)


def under(*rules, unattended=True, **changes):
    return reach_verdict(replace(CASE, **changes), Policy(rule=rules, allow_unattended=unattended))


def test_block_beats_ask_beats_run_in_any_order():
    assert under(rule("run")).ruling == "run"
    assert under(rule("run"), rule("ask")).ruling == "ask"
    assert under(rule("ask"), rule("run"), rule("block")).rule == "block true"
    assert under(rule("block", "amount > 5"), rule("run")).ruling == "run"


def test_asks_combine_into_the_highest_role_and_count():
    verdict = under(rule("ask", approvers="admin"), rule("ask", "amount > 1", approvals=3))
    assert (verdict.approvers, verdict.approvals) == ("admin", 3)
    assert under(rule("ask"), risk=Risk.CRITICAL).approvers == "manager"


def test_amounts_add_as_decimals():
    assert (
        under(rule("run", "amount + 0.2 <= 0.3"), arguments={"amount": Decimal("0.1")}).ruling
        == "run"
    )


@pytest.mark.parametrize(
    ("verdict", "ruling"), [("run", "ask"), ("ask", "ask"), ("block", "block")]
)
@pytest.mark.parametrize("when", [BROKEN, "gone > 1", "amount"])
def test_a_condition_that_fails_never_lets_a_call_run(verdict, ruling, when):
    reached = under(rule("run"), rule(verdict, when), risk=Risk.READ)
    assert (reached.ruling, reached.cause) == (ruling, "rule_failed")


def test_another_currency_asks_as_strictly_as_any_amount_could():
    euros = {"facts": {"currency": "EUR"}}
    assert under(rule("run"), **euros).cause == "currency"
    assert under(rule("ask", "amount > 500", approvals=2), **euros).approvals == 2
    assert under(rule("block", "amount > 500"), **euros).ruling == "ask"
    assert under(rule("block", "currency == 'EUR'"), **euros).ruling == "block"


@pytest.mark.parametrize(
    ("mode", "rulings"),
    [
        (Mode.READ_ONLY, ["block", "run", "block", "block", "block"]),
        (Mode.ASK, ["ask", "run", "ask", "ask", "ask"]),
        (Mode.ACCEPT_WRITES, ["ask", "run", "run", "ask", "ask"]),
        (Mode.UNATTENDED, ["ask", "run", "run", "run", "ask"]),
    ],
)
def test_with_no_rule_the_mode_and_the_risk_decide(mode, rulings):
    assert [under(mode=mode, risk=risk).ruling for risk in Risk] == rulings


def test_an_unattended_run_asks_once_the_policy_no_longer_allows_it():
    assert under(mode=Mode.UNATTENDED, unattended=False).ruling == "ask"


@pytest.mark.parametrize("doubt", [{"findings": (FLAG,)}, {"could_leak": True}])
def test_a_flag_or_a_possible_leak_outweighs_a_run_rule(doubt):
    assert under(rule("run"), **doubt).ruling == "ask"


def test_rules_do_not_govern_what_a_teammate_does_by_hand():
    assert under(rule("block"), by_hand=True).ruling == "ask"


LIMITS = st.integers(0, 6)
CONDITIONS = st.one_of(
    st.sampled_from(["true", "false", BROKEN, "currency == 'EUR'"]),
    LIMITS.map("amount > {}".format),
    LIMITS.map("amount <= {}".format),
)
APPROVERS = st.sampled_from(Role.REVIEWER.and_above())
ASKS = st.builds(rule, st.just("ask"), CONDITIONS, approvers=APPROVERS, approvals=st.integers(1, 3))
STRICT = ASKS | st.builds(rule, st.just("block"), CONDITIONS)
RULES = st.lists(STRICT | st.builds(rule, st.just("run"), CONDITIONS), max_size=4)
CASES = st.fixed_dictionaries(
    {
        "risk": st.sampled_from(Risk),
        "mode": st.sampled_from(Mode),
        "arguments": LIMITS.map(lambda amount: {"amount": Decimal(amount)}),
        "facts": st.sampled_from([{"currency": "USD"}, {"currency": "USD"}, {"currency": "EUR"}]),
        "findings": st.sampled_from([(), (), (FLAG,)]),
        "could_leak": st.booleans(),
        "unattended": st.booleans(),
    }
)


def assert_no_looser(verdict, than):
    order = [Ruling.RUN, Ruling.ASK, Ruling.BLOCK]
    assert order.index(verdict.ruling) >= order.index(than.ruling)
    if verdict.ruling == than.ruling == "ask":
        assert verdict.approvers.covers(than.approvers)
        assert verdict.approvals >= than.approvals


@settings(derandomize=True, deadline=None, max_examples=600)
@given(CASES, RULES, STRICT, st.integers(0, 4))
def test_adding_a_block_or_ask_rule_never_loosens_a_verdict(case, rules, added, at):
    assert_no_looser(under(*rules[:at], added, *rules[at:], **case), than=under(*rules, **case))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(CASES, RULES, STRICT)
def test_no_mode_overrides_a_block_or_ask_rule(case, rules, strict):
    always = strict.model_copy(update={"when": "true"})
    for mode in Mode:
        verdict = under(*rules, always, **case | {"mode": mode})
        demanded = replace(
            verdict, ruling=always.verdict, approvers=always.approvers, approvals=always.approvals
        )
        assert_no_looser(verdict, than=demanded)


@pytest.mark.parametrize(
    ("again", "denied", "is_one"),
    [
        ("We will fix it by Friday, we promise.", "we will fix it by friday; we promise!", True),
        (
            "We will fix it by Friday, we promise. Thanks!",
            "We will fix it by Friday, we promise.",
            True,
        ),
        ("We are testing a fix now.", "We will fix it by Friday, we promise.", False),
        ("金曜日までに直しますね", "金曜日までに直します", True),
        ("sami", "sam", False),
        (Decimal("83.99"), Decimal(84), True),
        (Decimal(40), Decimal(84), False),
    ],
)
def test_what_counts_as_nearly_the_same_call(again, denied, is_one):
    assert is_repeat({"x": again}, {"x": denied}) is is_one


def test_a_condition_reads_as_words():
    condition = "amount+refunded_last_30_days<=20 and reason != 'a_b<c' and x not in ['y']"
    assert in_words(condition) == (
        "amount+refunded last 30 days is at most 20 and reason is not “a_b<c” and x is not in [“y”]"
    )


@pytest.mark.parametrize(("length", "is_one"), [(1_000, False), (1_001, True)])
def test_the_order_of_words_counts_only_in_texts_short_enough_to_match(length, is_one):
    words = [f"w{number}" for number in range(length)]
    assert is_repeat({"text": " ".join(words)}, {"text": " ".join(words[::-1])}) is is_one

"""Refunds under the sample policy: $5 runs, up to $20 in 30 days; over $500 needs two managers."""

from datetime import timedelta
from decimal import Decimal

import pytest

from approvals.gate import decisions, stop_switch
from approvals.gate.locks import locked
from approvals.gate.mandates import cancel
from approvals.models import Proposal
from approvals.plumbing.errors import Conflict, Invalid, NoAuthority
from approvals.plumbing.leases import MAX_ATTEMPTS
from kitebase.demo import sample
from kitebase.desk import refunds, tickets
from kitebase.desk.models import Company, Order, Ticket
from tests.support.billing import LOSE_THE_ANSWER
from tests.support.gate import Proposer, approve, at_once, deny, edit, fresh, reply
from tests.support.ports import free_port


def refund(amount, order="o_7"):
    return "issue_refund", {"order_id": order, "amount": amount, "reason": "Damaged."}


class Refunder(Proposer):
    def __init__(self, by, ticket=None):
        super().__init__(ticket or Ticket.objects.get(pk=138), by)
        self.call("get_orders")

    def refund(self, amount, order="o_7"):
        return self.turn(refund(amount, order))[0]


@pytest.fixture
def run(sam, billing):
    sample.apply_policy()
    return Refunder(sam)


def test_a_refund_goes_to_a_manager_and_is_paid_with_a_signed_call(run, sam, priya, queue, billing):
    card = run.refund(84, "o_12")
    with pytest.raises(NoAuthority):
        approve(card, sam)
    approve(card, priya)
    queue.work()
    assert list(billing.paid.values()) == [
        {
            "order_id": "o_12",
            "amount": "84.00",
            "currency": "USD",
            "customer_email": "marta@harbourpine.example",
            "reason": "Damaged.",
            "ticket": "KITE-138",
        }
    ]
    assert "Only $0.00" in run.refund("0.01", "o_12").reason


@pytest.mark.parametrize(
    "amount",
    [
        0,
        -5,
        float("nan"),
        "NaN",
        "Infinity",
        1e300,
        10**30,
        "1e-999999",
        4.999,
        0.1 + 0.2,
        True,
        "5$",
        None,
    ],
)
def test_a_negative_nan_huge_or_over_precise_amount_is_blocked(run, amount):
    assert run.refund(amount).cause in ("bad_arguments", "check")


def test_precision_is_the_currencys_own(run):
    Order.objects.filter(key="o_7").update(currency="JPY")
    run.call("get_orders")
    assert "finer than JPY" in run.refund("5.50").reason


def test_only_this_customers_orders_are_listed_or_refunded(run):
    assert {each["order_id"] for each in run.call("get_orders").result["orders"]} == {
        "o_7",
        "o_9",
        "o_12",
    }
    theirs, missing = run.refund(1, "o_15"), run.refund(1, "o_16")
    assert (theirs.cause, theirs.reason.replace("15", "16")) == ("out_of_scope", missing.reason)


def test_an_order_must_be_read_first(sam):
    assert Proposer(Ticket.objects.get(pk=138), sam).turn(refund(5))[0].cause == "unread"


def test_five_dollars_runs_unasked_but_not_five_times(run, queue, billing):
    verdicts = []
    for _ in range(5):
        verdicts.append(run.refund(5).verdict)
        queue.work()
    assert (verdicts, billing.amounts) == (["run"] * 4 + ["ask"], ["5.00"] * 4)


@pytest.mark.parametrize("stopped", [False, True])
def test_nor_five_times_in_one_turn(run, queue, billing, sam, priya, later, stopped):
    if stopped:
        stop_switch.stop("issue_refund", by=sam)
    calls = run.turn(*[refund(5)] * 5)
    stop_switch.start("issue_refund", by=priya)
    later()
    assert [fresh(call).status for call in calls] == ["done"] * 4 + ["pending"]


def test_the_cap_forgets_after_thirty_days(run, queue, later):
    run.turn(*[refund(5)] * 4)
    queue.work()
    later(timedelta(days=31))
    assert run.refund(5).verdict == "run"


@pytest.mark.parametrize("company", [True, False])
def test_twenty_concurrent_refunds_stay_within_the_cap(run, sam, queue, billing, company):
    """Each has its own ticket, order and, in a company, address, so only one lock is shared."""
    runs = []
    for number in range(20):
        email = f"buyer{number if company else ''}@harbourpine.example"
        ticket = tickets.open_ticket(subject="Late", body="Late.", customer_email=email)
        ticket.customer.company = Company.objects.get(name="Harbour & Pine") if company else None
        ticket.customer.save()
        Order.objects.create(key=f"n{number}", customer=ticket.customer, total=50, currency="USD")
        runs.append(Refunder(sam, ticket))
    calls = at_once(*[lambda r=r, n=n: r.refund(5, f"n{n}") for n, r in enumerate(runs)])
    queue.work()
    assert sorted(fresh(call).status for call in calls) == ["done"] * 4 + ["pending"] * 16
    assert billing.amounts == ["5.00"] * 4


def test_five_thousand_needs_two_managers_and_so_does_a_second_five_hundred(run, sam, priya, queue):
    assert Refunder(sam).refund(5000).approvals_needed == 2
    first, second = run.turn(refund(500), refund(500))
    assert approve(first, priya).status == "approved"
    assert approve(second, priya).status == "pending"
    queue.work()
    assert fresh(first).status == "done"


def test_two_cards_cannot_together_refund_more_than_the_order(run, priya):
    first, second = run.turn(refund(60, "o_12"), refund(30, "o_12"))
    approve(first, priya)
    with pytest.raises(Conflict, match=r"Only \$24.00"):
        approve(second, priya)


def test_an_edit_past_a_stricter_rule_gets_its_own_approvers(run, priya, billing, queue):
    card = run.refund(84)
    with pytest.raises(Invalid, match="can't change order_id"):
        edit(card, priya, order_id="o_12")
    edited = edit(card, priya, amount="600")
    queue.work()
    assert (edited.status, edited.rule, billing.paid) == ("pending", "large-refunds", {})


def test_a_small_refund_in_another_currency_asks(run):
    assert run.refund(1, "o_9").cause == "currency"


def test_a_card_is_stale_once_its_order_changes(run, sam):
    by_refund, by_total = run.turn(refund(84), refund(50, "o_12"))
    Refunder(sam).refund(5)
    order = Order.objects.get(key="o_12")
    order.total = Decimal(80)
    order.save()
    refunds.order_changed(order)
    assert fresh(by_refund).reason.endswith("to $6,200.00 with $5.00 refunded.")
    assert fresh(by_refund).status == fresh(by_total).status == "stale"


def test_we_have_refunded_you_does_not_outlive_a_denied_refund(run, sam, priya, queue, smtp):
    money, mail = run.turn(refund(84), reply("We have refunded you.", "KITE-138"))
    approve(mail, sam)
    deny(money, priya)
    queue.work()
    assert (fresh(mail).status, smtp.mails) == ("stale", [])


def test_a_denied_refund_cannot_come_back_in_small_pieces_or_other_words(run, priya):
    deny(run.refund(84), priya)
    piece = run.refund(5)
    assert (piece.cause, piece.approvers) == ("flagged", "manager")
    deny(piece, priya)
    assert (
        run.call("issue_refund", order_id="o_7", amount=83, reason="Other words.").cause == "repeat"
    )
    assert run.refund(30).cause == "closed"


@pytest.mark.parametrize("trouble", [LOSE_THE_ANSWER, 500, 429])
def test_a_lost_answer_is_asked_for_again_with_the_same_key(run, billing, later, trouble):
    billing.answers = [trouble]
    call = run.refund(5)
    later()
    later()
    assert (fresh(call).status, billing.amounts) == ("done", ["5.00"])
    assert billing.keys == [billing.keys[0]] * 2


def test_a_refusal_fails_and_frees_the_amount(run, billing, queue, settings):
    settings.BILLING_SECRET = "whsec_d3Jvbmc="
    call = run.refund(5)
    queue.work()
    assert (fresh(call).status, billing.paid) == ("failed", {})
    assert run.refund(5).facts["refunded_last_30_days"] == "0"


def test_after_a_lost_answer_no_later_failure_says_it_did_not_happen(
    run, billing, later, settings, priya
):
    billing.answers = [LOSE_THE_ANSWER]
    call = run.refund(5)
    later()
    settings.BILLING_URL = f"http://127.0.0.1:{free_port()}/"
    for _ in range(MAX_ATTEMPTS):
        later()
    assert fresh(call).status == "unknown"
    assert [each.amount for each in refunds.counted(Order.objects.all())] == [5]
    decisions.settle(call, by=priya, happened=False)
    assert refunds.counted(Order.objects.all()) == []


def test_nor_does_cancelling_the_run(run, billing, queue, sam):
    billing.answers = [LOSE_THE_ANSWER]
    call = run.refund(5)
    queue.work()
    with locked(run.mandate.pk) as mandate:
        cancel(mandate, by=sam)
    assert fresh(call).status == "unknown"


def test_with_no_billing_system_it_is_recorded_and_the_card_says_so(
    run, priya, settings, queue, billing
):
    settings.BILLING_URL = ""
    recorded, waiting = run.turn(refund(84), refund(50))
    assert "no money moves" in recorded.card.consequence
    approve(recorded, priya)
    queue.work()
    assert Order.objects.get(key="o_7").refunds.get().proposal.status == "done"

    settings.BILLING_URL = billing.url
    with pytest.raises(Conflict, match="billing system has been set up"):
        approve(waiting, priya)
    assert (billing.keys, Proposal.objects.filter(status="approved").count()) == ([], 0)

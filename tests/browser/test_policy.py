"""Story 3, the policy pages and the stop switch."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import open_card, press
from tests.support.billing import LOSE_THE_ANSWER, BillingServer
from tests.support.desk import eventually


@pytest.fixture
def payments():
    with BillingServer() as server:
        yield server


@pytest.fixture
def demo_env(payments):
    return {"BILLING_URL": payments.url, "BILLING_SECRET": payments.secret}


def ask(page, request):
    page.goto("/tickets/KITE-138/")
    page.get_by_label("What should the agent do?").fill(request)
    press(page, "Ask the agent")


def test_story_3_a_denial_a_cap_and_two_managers(sign_in, mailbox, payments):
    sam, priya, lena = map(sign_in, ["sam", "priya", "lena"])
    expect(priya.get_by_role("heading", level=1)).to_have_text("Refund $84.00")
    expect(sam.locator("#queue")).not_to_contain_text("Refund")
    priya.get_by_label("Reason", exact=True).fill("We need a photo first")
    press(priya, "Deny")
    open_card(sam, "Email Harbour & Pine")
    press(sam, "Approve and send")
    assert "reply with a photo" in eventually(lambda: mailbox.texts)[0]

    ask(sam, "Refund $5 of o_12 five times.")
    open_card(priya, "Refund $5.00")
    eventually(lambda: len(payments.amounts) >= 4)
    assert payments.amounts == ["5.00"] * 4
    press(sam, "Cancel the run")
    expect(priya.locator("#state")).to_contain_text("sam cancelled the run")

    payments.answers = [LOSE_THE_ANSWER]
    ask(sam, "Refund $5,000 of o_7.")
    for manager in (priya, lena):
        open_card(manager, "Refund $5,000.00")
    press(priya, "Approve")
    expect(lena.locator("#answers")).to_contain_text("1 of 2 approvals, from priya")
    assert len(payments.keys) == 4
    press(lena, "Approve")
    # The second try waits for its backoff and then for a sweep.
    eventually(lambda: len(payments.keys) >= 6)
    expect(sam.locator("#ending")).to_contain_text("I refunded $5,000.00")
    assert payments.amounts[4:] == ["5000.00"]
    assert payments.keys[4:] == [payments.keys[4]] * 2


def test_every_open_page_shows_a_stop_and_no_one_loses_their_typing(sign_in, mailbox):
    sam, priya = sign_in("sam", "/tickets/KITE-140/"), sign_in("priya", "/metrics/")
    sam.get_by_label("Reply to tomasz").fill("By hand.")
    press(sam, "Stop the agent")
    sam.get_by_label("Why (optional)").fill("It is saying odd things")
    press(sam, "Stop now")
    for page in (sam, priya):
        expect(page.locator("#stops")).to_contain_text("sam stopped the agent")
    press(sam, "Send reply")
    assert eventually(lambda: mailbox.texts) == ["By hand."]

    press(sam, "Summarise")
    expect(sam.locator("#ending")).to_contain_text("The agent is stopped")
    press(priya, "Start it again")
    expect(sam.locator("#ending")).to_contain_text("Tomasz Wrona wrote about")
    expect(sam.locator("#stops")).to_be_empty()


def test_an_admin_mends_a_typo_sees_the_diff_applies_and_rolls_back(sign_in, network_errors):
    network_errors.append("status of 422")
    page = sign_in("admin", "/policy/")
    page.get_by_role("link", name="Edit").click()
    source = page.get_by_label("The policy, in TOML")
    before = source.input_value()
    source.fill(before.replace("amount <= 5 ", "amont <= 10 "))
    press(page, "Check and show the changes")
    expect(page.get_by_role("main").get_by_role("alert")).to_contain_text("Did you mean 'amount'?")

    source.fill(source.input_value().replace("amont", "amount"))
    press(page, "Check and show the changes")
    expect(page.locator("ins")).to_contain_text("amount <= 10")
    page.get_by_label("Why, for the history").fill("Postage went up")
    press(page, "Apply as version 2")
    expect(page.locator(".terms")).to_contain_text("Runs unasked when amount is at most 10")

    page.get_by_role("link", name="Version 1").click()
    page.get_by_role("link", name="Roll back to this version").click()
    press(page, "Apply as version 3")
    expect(page.locator(".terms")).to_contain_text("Runs unasked when amount is at most 5 ")

"""Refunds in the browser, against a billing server."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import card_title, compose, open_card, press, send_the_draft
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
    compose(page, "ask").fill(request)
    press(page, "Ask")
    # The run's line gives way to its card, which may come at any moment. Both lead to the run.
    told = page.locator(".event, #card", has_text=request)
    page.goto(told.locator("a[href^='/runs/']").first.get_attribute("href"))


def test_story_3_a_denial_a_cap_and_two_managers(sign_in, mailbox, payments):
    sam, priya, lena = map(sign_in, ["sam", "priya", "lena"])
    expect(card_title(priya)).to_have_text("Refund $84.00")
    expect(sam.locator("#queue")).not_to_contain_text("Refund")
    priya.get_by_label("Reason", exact=True).fill("We need a photo first")
    press(priya, "Deny")
    open_card(sam, "Marta Lindqvist")
    send_the_draft(sam)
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

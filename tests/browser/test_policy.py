"""The policy pages and the stop switch."""

from playwright.sync_api import expect

from tests.browser.steps import compose, press
from tests.support.desk import eventually


def test_every_open_page_shows_a_stop_and_no_one_loses_their_typing(sign_in, mailbox):
    sam, priya = sign_in("sam", "/tickets/KITE-140/"), sign_in("priya", "/metrics/")
    compose(sam, "reply").fill("By hand.")
    press(sam, "Stop the agent")
    sam.get_by_label("Why (optional)").fill("It is saying odd things")
    press(sam, "Stop now")
    for page in (sam, priya):
        expect(page.locator("#stops")).to_contain_text("sam stopped the agent")
    press(sam, "Send")
    assert eventually(lambda: mailbox.texts) == ["By hand."]
    expect(sam.locator("#messages")).to_contain_text("on its way")

    compose(sam, "ask")
    press(sam, "Summarise")
    sam.get_by_role("link", name="see each step").click()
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
    colleague = sign_in("admin", "/policy/edit/")
    colleague.get_by_label("The policy, in TOML").fill(before.replace("> 500", "> 600"))
    source.fill(before.replace("amount <= 5 ", "amont <= 10 "))
    press(page, "Check and show the changes")
    expect(page.get_by_role("main").get_by_role("alert")).to_contain_text("Did you mean 'amount'?")

    source.fill(source.input_value().replace("amont", "amount"))
    press(page, "Check and show the changes")
    expect(page.locator("ins")).to_contain_text("amount <= 10")
    page.get_by_label("Why, for the history").fill("Postage went up")
    expect(page.get_by_role("button", name="Apply as version 2")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.get_by_text("Version 2 is in force.")).to_be_visible()
    expect(page.locator(".terms")).to_contain_text("Runs unasked when amount is at most 10")

    # What they kept is held against the version that it was begun from.
    colleague.reload()
    press(colleague, "Check and show the changes")
    expect(colleague.locator("#meanwhile ins")).to_contain_text("amount <= 10")

    page.get_by_role("link", name="Version 1").click()
    page.get_by_role("link", name="Roll back to this version").click()
    press(page, "Apply as version 3")
    expect(page.locator(".terms")).to_contain_text("Runs unasked when amount is at most 5 ")

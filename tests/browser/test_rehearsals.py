"""A manager rehearses, rates, makes a lesson, rehearses again and reads the comparison."""

from playwright.sync_api import expect

from tests.browser.steps import SETTLE_MS, card_title, title


def key(page, name, then):
    """Presses it, and waits for the page that it leads to."""
    with page.expect_navigation():
        page.keyboard.press(name)
    expect(page.locator("main")).to_contain_text(then)
    expect(page.locator("#connection")).to_have_text("Live")


def test_a_lesson_from_a_rehearsal_is_shown_to_help_before_it_is_taught(sign_in, demo, mailbox):
    api = demo.api("priya")
    cards = api.cards()
    found = api.get("tickets?q=settle+transfer")["items"]
    first, second = sorted(ticket["key"] for ticket in found)
    [third] = (ticket["key"] for ticket in api.get("tickets?q=deck+crushed")["items"])
    priya = sign_in("priya", "/rehearsals/")
    priya.get_by_role("link", name="New rehearsal").click()
    priya.locator("[name=tickets]").select_option("chosen")
    priya.get_by_label("Their keys").fill(f"{first.lower()}, #{second[5:]} kite {third[5:]}")
    priya.get_by_role("button", name="Start the rehearsal").click()
    expect(priya.get_by_role("alert").last).to_contain_text("a new estimate")
    expect(priya.locator("#cost")).to_contain_text("3 chosen tickets: about $0.00")
    priya.get_by_role("button", name="Start the rehearsal").dblclick()
    expect(priya.locator("main")).to_contain_text("these figures say nothing of Claude")
    expect(priya.locator("#again")).to_be_visible()

    priya.locator("#tickets").get_by_role("link", name=first).click()
    expect(priya.locator("#asked")).to_contain_text("settle by bank transfer")
    expect(priya.locator("#drafted")).to_contain_text("We are looking into this")
    expect(priya.locator("#sent")).to_contain_text("the account details")
    key(priya, "l", "esson")
    expect(priya.locator("#lesson")).to_have_text("Lesson waits for a manager")
    lesson = priya.locator("#lesson").get_attribute("href")
    key(priya, "p", "Unpin")
    key(priya, "3", "2 of 3")
    key(priya, "3", "3 of 3")
    key(priya, "1", "1 of 3; likely 1% to 91%")

    priya.goto(lesson)
    expect(card_title(priya)).to_have_text("Change the playbook")
    priya.get_by_role("link", name="Rehearse it first").click()
    expect(priya.locator("#plan ins").last).to_contain_text("bank transfer")
    priya.get_by_role("button", name="Start the rehearsal").click()
    expect(title(priya)).to_have_text("3 chosen tickets, with a draft playbook")
    expect(priya.locator("#again")).to_be_visible()
    expect(priya.locator("#count-changed")).to_have_text("2")
    key(priya, "r", "A lesson was drawn from this ticket")
    expect(priya.locator("#before")).to_contain_text("We are looking into this")
    expect(priya.locator("#drafted")).to_contain_text("can be settled by bank transfer")
    key(priya, "1", "2 of 3")
    key(priya, "1", "33% → 100%")
    expect(priya.locator("#count-better")).to_have_text("2")
    expect(priya.locator("#count-worse")).to_have_text("0")

    priya.get_by_role("link", name="Decide on it").click()
    priya.wait_for_timeout(SETTLE_MS)
    priya.keyboard.press("ControlOrMeta+Enter")
    expect(priya.locator("#messages")).to_be_visible()
    priya.goto("/playbook/")
    expect(priya.locator("main")).to_contain_text("can be settled by bank transfer")
    assert (api.cards(), mailbox.mails) == (cards, [])

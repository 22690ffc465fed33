"""A manager saves an answer, and "/" puts it into a reply."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.steps import draft_for, editor

ANSWER = "They fly on Monday.\n\nBring a coat."


def test_a_saved_answer_is_written_found_inserted_undone_and_kept(demo, sign_in):
    page = sign_in("priya", "/help/new/")
    page.get_by_label("Title").fill("Zeppelins")
    page.get_by_label("Text").fill("They fly on **Monday**.\n\nBring a coat.")
    expect(page.locator("[data-preview] strong")).to_have_text("Monday")
    page.get_by_label("Public").check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("This is a saved answer")).to_be_visible()

    page.goto("/tickets/KITE-140/")
    page.click("[data-opens=reply]")
    box, offers, keys = page.locator("[name=reply]"), page.locator("#inserts"), page.keyboard
    plain = "and/zep 3/4 https://a.example/zep\n/usr/bin\nSee /zep"
    keys.type(plain)
    expect(offers).to_contain_text("Zeppelins")
    assert Axe().run(page, context="#composer").violations_count == 0
    keys.press("Enter")
    expect(box).to_have_value(f"{plain}\n")

    # Ahead of the answer, and on without waiting for it.
    keys.type("/zep\n Bye")
    expect(box).to_have_value(f"{plain}\n{ANSWER} Bye")
    keys.press("ControlOrMeta+z")
    expect(box).to_have_value(f"{plain}\n/zep Bye")

    box.fill("")
    keys.type("/zep")
    expect(offers).to_be_visible()
    keys.press("Escape")
    keys.type("p\nOr /zep")
    offers.get_by_role("option").click()
    page.reload()
    expect(box).to_have_value(f"/zepp\nOr {ANSWER}")

    page.goto(f"/review/{draft_for(demo.api('priya'), 'KITE-141')['id']}/")
    page.click("#edit")
    editor(page).fill("")
    keys.type("Hi, /zep")
    expect(offers).to_be_visible()
    keys.press("ArrowDown")
    keys.press("Enter")
    expect(editor(page)).to_have_value(f"Hi, {ANSWER}")

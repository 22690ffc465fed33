"""The key that leads anywhere."""

from playwright.sync_api import expect

from tests.browser.steps import compose
from tests.browser.test_access import faults


def test_one_key_leads_to_pages_tickets_and_articles(sign_in):
    page = sign_in("sam", "/tickets/KITE-142/")
    dialog = page.get_by_role("dialog", name="Jump to")
    options, chosen = dialog.get_by_role("option"), dialog.get_by_role("option", selected=True)

    note = compose(page, "note")
    note.fill("Half a thought")
    page.keyboard.press("Control+k")
    expect(chosen).to_have_text("To review")
    assert not {"Team", "Policy", "Set-up"} & {*options.all_inner_texts()}
    page.keyboard.type("signi")
    expect(dialog.get_by_role("group", name="Help articles")).to_be_visible()
    assert faults(page) == []
    page.keyboard.type("zzz")
    expect(dialog.get_by_role("status")).to_have_text("Nothing matches.")
    page.keyboard.press("Escape")
    expect(note).to_be_focused()
    expect(note).to_have_value("Half a thought")

    page.keyboard.press("Control+k")
    page.keyboard.type("#140\n")
    page.wait_for_url("**/tickets/KITE-140/")

    page.get_by_role("button", name="Find").click()
    for key in ("ArrowUp", "ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
    expect(chosen).to_have_text("Needs reply")
    page.keyboard.press("Enter")
    page.wait_for_url("**/tickets/?view=needs_reply")

    page.evaluate("document.cookie = 'keys=off; path=/'")
    page.reload()
    page.keyboard.press("Control+k")
    expect(dialog).to_be_hidden()

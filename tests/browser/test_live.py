"""A live page shows what a reload would, and never disturbs the person using it."""

from playwright.sync_api import expect

from tests.browser.test_stories import open_card, press


def draft_for(api, key):
    api.post("runs", ticket=key, request="Reply to them.")
    return api.card(key, "reply_to_customer")


def test_a_card_arrives_in_an_empty_queue_with_no_reload(sign_in, demo):
    page = sign_in("lena")
    page.get_by_label("Reason", exact=True).fill("No refund")
    press(page, "Deny")
    expect(page.get_by_role("heading", level=1)).to_have_text("Nothing is waiting for you")
    loads = []
    page.on("load", loads.append)
    draft_for(demo.api("lena"), "KITE-141")
    expect(page.get_by_role("heading", level=1)).to_have_text("Email Aiko Tanabe")
    expect(page).to_have_title("(1) Review · Kitebase")
    press(page, "Edit")
    page.get_by_label("Message").fill("Shorter.")
    expect(page.locator("#preview ins")).to_contain_text("Shorter")
    assert loads == []


def test_a_draft_outlives_a_new_card_and_its_own_card_going_stale(sign_in, demo):
    api = demo.api("sam")
    card = draft_for(api, "KITE-141")
    page = sign_in("sam", f"/review/{card['id']}/")
    press(page, "Edit")
    editor = page.get_by_label("Message")
    editor.fill("Half a sent")

    draft_for(api, "KITE-140")
    expect(page.locator("#queue")).to_contain_text("Email Tomasz Wrona")
    api.post("tickets/KITE-141/messages", kind="customer", body="Never mind.")
    expect(page.locator("#state")).to_contain_text("This card went stale")
    expect(page.locator("#beside")).to_contain_text("Never mind.")
    expect(page.locator("#answers button")).to_have_count(0)
    page.keyboard.type("ence")
    expect(editor).to_have_value("Half a sentence")


def test_a_page_catches_up_after_the_server_is_killed(sign_in, demo):
    page = sign_in("sam")
    demo.kill()
    expect(page.locator("#connection")).to_have_text("Reconnecting")
    demo.start("demo", "--no-browser")
    draft_for(demo.api("sam"), "KITE-140")
    open_card(page, "Email Tomasz Wrona")

    other_tab = page.context.new_page()
    other_tab.goto("/tickets/")
    press(other_tab, "Sign out")
    expect(page.locator("#connection")).to_have_text("Signed out")

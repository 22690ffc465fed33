"""A live page shows what a reload would, and never disturbs the person using it."""

import re
import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from tests.browser.steps import (
    SERVER_IS_DOWN,
    card_title,
    draft_for,
    editor,
    press,
    reason,
    send_the_draft,
    title,
)
from tests.support.desk import eventually


def editing(sign_in, card, name="sam", words="Half a sent"):
    page = sign_in(name, f"/review/{card['id']}/")
    press(page, "Edit")
    editor(page).fill(words)
    expect(page.locator("#preview ins").first).to_be_visible()
    return page


def test_a_card_arrives_in_an_empty_queue_with_no_reload(sign_in, demo):
    page = sign_in("lena")
    press(page, "Not what was asked")
    expect(title(page)).to_have_text("Nothing is waiting for you")
    loads = []
    page.on("load", loads.append)

    draft_for(demo.api("lena"), "KITE-141")

    expect(card_title(page)).to_have_text("Email Aiko Tanabe")
    expect(page).to_have_title("(1) To review · Kitebase")
    press(page, "Edit")
    editor(page).fill("Shorter.")
    expect(page.locator("#preview ins")).to_contain_text("Shorter")
    assert loads == []


def test_only_the_pages_that_show_a_change_fetch_themselves(sign_in, demo):
    api, fetched = demo.api("sam"), []
    shows_it, other = sign_in("sam", "/tickets/KITE-141/"), sign_in("sam", "/tickets/KITE-140/")
    # Its heartbeat would fetch the page whatever was pushed.
    other.add_init_script("window.setInterval = () => {}")
    other.reload(wait_until="networkidle")
    other.on("request", lambda request: fetched.append(request.url.removeprefix(demo.url)))

    api.post("tickets/KITE-141/messages", kind="note", body="Only on this ticket.")
    draft_for(api, "KITE-141")

    expect(shows_it.locator("#conversation")).to_contain_text("Only on this ticket.")
    expect(card_title(shows_it)).to_contain_text("Email Aiko Tanabe")
    expect(other).to_have_title(re.compile(r"^\(3\) KITE-140"))
    assert {url.partition("?")[0] for url in fetched} == {"/tickets/list/"}


def test_failed_runs_follow_a_colleagues_work_and_keep_their_ticks(sign_in, demo):
    with closing(sqlite3.connect(demo.home / "kitebase.sqlite3", timeout=30)) as database, database:
        database.execute(
            "UPDATE agent_run SET status = 'failed', failing_since = datetime() "
            "WHERE status = 'waiting'"
        )
    runs, elsewhere = sign_in("sam", "/runs/"), sign_in("sam", "/help/")
    for page in (runs, elsewhere):
        page.add_init_script("window.setInterval = () => {}")
        page.reload(wait_until="networkidle")
    listed = runs.locator(".troubles p:has([name=run])")
    runs.locator(".troubles p", has_text="KITE-138").get_by_role("checkbox").uncheck()

    demo.api("priya").post("runs", ticket="KITE-142", request="Summarise it.", mode="read_only")
    expect(elsewhere.locator("#outages")).to_contain_text("2 runs have failed")
    expect(listed).to_have_count(2)
    expect(listed.filter(has=runs.locator(":checked"))).to_contain_text(["KITE-143"])
    expect(listed.locator(":checked")).to_have_count(1)


def test_a_card_that_arrives_in_mid_edit_moves_no_focus_selection_or_scroll(sign_in, demo):
    api = demo.api("sam")
    page = editing(sign_in, draft_for(api, "KITE-141"), words="A line.\n" * 60)
    editor(page).evaluate("field => field.setSelectionRange(2, 6)")
    place = """field => [document.activeElement === field, field.selectionStart,
        field.selectionEnd, Math.round(field.getBoundingClientRect().top)]"""
    page.locator(".stage").evaluate("stage => stage.scrollTo(0, 300)")
    before = editor(page).evaluate(place)

    draft_for(api, "KITE-140")

    expect(page.locator("#queue")).to_contain_text("Tomasz Wrona")
    assert editor(page).evaluate(place) == before == [True, 2, 6, before[-1]]

    api.post("tickets/KITE-141/messages", kind="customer", body="One more thing.")
    expect(page.locator("#conversation")).to_contain_text("One more thing.")
    assert editor(page).evaluate(place)[:3] == before[:3]


def test_a_draft_outlives_its_card_going_stale_and_a_reload(sign_in, demo, mailbox):
    api = demo.api("sam")
    page = editing(sign_in, draft_for(api, "KITE-141"))

    api.post("tickets/KITE-141/messages", kind="customer", body="Never mind.")

    expect(page.locator("#state")).to_contain_text("This card went stale")
    expect(page.locator("#conversation")).to_contain_text("Never mind.")
    expect(page.locator("#answers button")).to_have_count(0)
    page.keyboard.type("ence")
    page.reload()
    expect(editor(page)).to_have_value("Half a sentence")
    page.get_by_role("link", name="Open the new card").click()
    press(page, "Use it here")
    press(page, "Send my version")
    assert eventually(lambda: mailbox.texts) == ["Half a sentence"]


def test_two_reviewers_see_each_other_and_the_second_keeps_their_text(sign_in, demo, mailbox):
    card = draft_for(demo.api("sam"), "KITE-141")
    sam, priya = editing(sign_in, card), sign_in("priya", f"/review/{card['id']}/")
    expect(sam.locator("#viewers")).to_have_text("priya is looking")
    editor(sam).press("x")
    expect(priya.locator("#viewers")).to_have_text("sam is typing")
    editor(sam).press("Backspace")

    send_the_draft(priya)

    expect(sam.locator("#state")).to_contain_text("priya approved this")
    expect(sam.locator("#viewers")).to_be_empty()
    expect(editor(sam)).to_have_value("Half a sent")
    assert len(eventually(lambda: mailbox.texts)) == 1
    press(sam, "Discard it and show the card")
    expect(sam.locator("#card .reading .letter")).to_be_visible()
    expect(editor(sam)).to_have_value(card["arguments"]["message"])


def test_discarding_a_refused_edit_brings_the_agents_draft_back(sign_in, demo, network_errors):
    network_errors.append("status of 422")
    card = draft_for(demo.api("sam"), "KITE-141")
    page = editing(sign_in, card, words="Write to jo@other.example")
    press(page, "Send my version")
    expect(page.locator("#refusal")).to_contain_text("Your version is blocked")
    press(page, "Discard my version")
    expect(page.locator("#refusal")).to_have_count(0)
    expect(editor(page)).to_have_value(card["arguments"]["message"])


def test_a_draft_outlives_a_server_restart(sign_in, demo, mailbox, network_errors):
    network_errors += SERVER_IS_DOWN
    api = demo.api("sam")
    page = editing(sign_in, draft_for(api, "KITE-141"))
    demo.kill()
    expect(page.locator("#down")).to_be_visible()
    press(page, "Send my version")
    expect(page.locator("#messages")).to_contain_text("Your text is kept")
    press(page, "Stop the agent")
    press(page, "Stop now")
    expect(page.locator("#switch")).to_contain_text("this may not have happened")
    page.keyboard.press("Escape")

    demo.start("demo", "--no-browser")
    draft_for(api, "KITE-140")

    expect(page.locator("#queue")).to_contain_text("Tomasz Wrona")
    expect(page.locator("#down")).to_be_hidden()
    press(page, "Send my version")
    assert eventually(lambda: mailbox.texts) == ["Half a sent"]


def test_signing_out_in_another_tab_shows_here_and_leaves_no_draft_behind(sign_in):
    page = sign_in("sam")
    reason(page).fill("About this customer")
    assert "About this customer" in page.evaluate("JSON.stringify(localStorage)")
    other_tab = page.context.new_page()
    other_tab.goto("/tickets/")
    press(other_tab, "sam")
    press(other_tab, "Sign out")
    expect(page.locator("#connection")).to_have_text("Signed out")
    expect(page.locator("#signed-out")).to_be_visible()
    expect(reason(page)).to_have_value("")
    assert page.evaluate("Object.keys(localStorage)") == []


def test_a_desktop_notification_is_opt_in_and_names_no_customer(sign_in, demo):
    page, api = sign_in("sam", "/tickets/"), demo.api("sam")
    # Headless Chromium has no desktop, and its pages never lose focus.
    page.evaluate("""() => {
        window.shown = [];
        window.Notification = class {
            constructor(...words) { shown.push(words) }
            static requestPermission = async () => "granted";
        };
        document.hasFocus = () => false;
    }""")
    draft_for(api, "KITE-141")
    expect(page).to_have_title("(3) All tickets · Kitebase")
    press(page, "sam")
    page.get_by_label("Desktop notifications").check()
    card = draft_for(api, "KITE-140")
    expect(page).to_have_title("(4) All tickets · Kitebase")
    assert page.evaluate("shown") == [
        ["A card is waiting in Kitebase", {"tag": f"card-{card['id']}"}]
    ]

"""A live page shows what a reload would, and never disturbs the person using it."""

import re

from playwright.sync_api import expect

from tests.browser.steps import (
    SERVER_IS_DOWN,
    card_title,
    draft_for,
    editor,
    press,
    send_the_draft,
    title,
)
from tests.support.desk import eventually

LONG = "A line.\n" * 60
PLACE = """field => [document.activeElement === field, field.selectionStart,
    field.selectionEnd, Math.round(field.getBoundingClientRect().top)]"""


def edit(page, words):
    press(page, "Edit")
    editor(page).fill(words)
    expect(page.locator("#preview ins").first).to_be_visible()


def test_cards_come_and_go_stale_with_no_reload_and_an_edit_outlives_it_all(sign_in, demo, mailbox):
    api, loads = demo.api("lena"), []
    page = sign_in("lena", viewport={"width": 1280, "height": 800})
    api.post("switch/stop", tool="issue_refund")
    press(page, "Approve")
    expect(title(page)).to_have_text("Nothing is waiting for you")
    page.on("load", loads.append)

    draft_for(api, "KITE-141")
    expect(card_title(page)).to_have_text("Email Aiko Tanabe")
    expect(page).to_have_title("(1) To review · Kitebase")
    expect(page.locator("#messages")).to_contain_text("held by the stop switch")

    edit(page, LONG)
    expect(page.locator("#preview")).to_contain_text("passes every check")
    editor(page).evaluate("field => field.setSelectionRange(2, 6)")
    page.locator(".stage").evaluate("stage => stage.scrollTo(0, 300)")
    before = editor(page).evaluate(PLACE)
    second = draft_for(api, "KITE-140")
    expect(page.locator("#queue")).to_contain_text("Tomasz Wrona")
    assert editor(page).evaluate(PLACE) == before == [True, 2, 6, before[-1]]

    page.locator("#approve-edit").scroll_into_view_if_needed()
    demo.api("priya").post("tickets/KITE-141/messages", kind="note", body="She rang.")
    expect(page.locator("#state")).to_contain_text("This card went stale")
    expect(page.locator("#state")).to_contain_text("priya added a note on KITE-141 meanwhile.")
    expect(page.locator("#state p")).to_be_in_viewport(ratio=1)
    expect(page.locator("#conversation")).to_contain_text("She rang.")
    expect(page.locator("#preview")).not_to_contain_text("passes every check")
    expect(page.locator("#answers button")).to_have_count(0)
    assert (editor(page).evaluate(PLACE)[:3], loads) == (before[:3], [])

    page.keyboard.type("word")
    page.reload()
    expect(editor(page)).to_have_value(mine := LONG.replace("line", "word", 1))
    page.get_by_role("link", name="Open the new card").click()
    press(page, "Use it here")
    expect(editor(page)).to_have_value(mine)
    press(page, "Send my version")
    assert eventually(lambda: mailbox.texts) == [mine.strip()]

    page.goto(f"/review/{second['id']}/")
    press(page, "Not what was asked")
    eventually(lambda: api.get(f"proposals/{second['id']}")["status"] == "denied")
    page.goto(f"/review/{second['id']}/")
    expect(page.locator("#card")).to_contain_text("Their reason: Not what was asked")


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
    demo.sql(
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


def test_an_edit_that_is_refused_or_overtaken_stays_until_it_is_discarded(
    sign_in, demo, mailbox, network_errors
):
    network_errors.append("status of 422")
    card = draft_for(demo.api("sam"), "KITE-141")
    sam = sign_in("sam", f"/review/{card['id']}/")
    edit(sam, "Write to jo@other.example")
    press(sam, "Send my version")
    expect(sam.locator("#refusal")).to_contain_text("Your version is blocked")
    press(sam, "Discard my version")
    expect(sam.locator("#refusal")).to_have_count(0)
    expect(editor(sam)).to_have_value(card["arguments"]["message"])

    edit(sam, "Half a sent")
    priya = sign_in("priya", f"/review/{card['id']}/")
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


def test_a_draft_outlives_a_server_restart(sign_in, demo, mailbox, network_errors):
    network_errors += SERVER_IS_DOWN
    api = demo.api("sam")
    page = sign_in("sam", f"/review/{draft_for(api, 'KITE-141')['id']}/")
    edit(page, "Half a sent")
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

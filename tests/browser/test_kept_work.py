"""Nothing that a person types or approves is lost, done twice or left unexplained."""

import re
import sqlite3
from contextlib import closing
from functools import partial

from playwright.sync_api import expect

from tests.browser.steps import (
    assignment_for,
    card_title,
    compose,
    draft_for,
    editor,
    press,
    title,
)
from tests.support.desk import eventually

TICKET = "/tickets/KITE-140/"


def box(page, name):
    return page.locator(f"main [name={name}]")


def write(page, mode, words):
    compose(page, mode).fill(words)


def send(page, button):
    with page.expect_response(
        lambda answer: answer.request.method == "POST" and "check" not in answer.url
    ):
        press(page, button)
    expect(page.locator("form[aria-busy]")).to_have_count(0)


def notes(demo):
    messages = demo.api("sam").get("tickets/KITE-140")["messages"]
    return [message["body"] for message in messages if message["kind"] == "note"]


def test_every_box_keeps_its_text_until_its_own_form_is_sent(sign_in, demo):
    page = sign_in("sam", TICKET)
    write(page, "reply", "Half a reply")
    write(page, "ask", "Half a request")
    page.get_by_text("Mode and tools").click()
    box(page, "mode").select_option("read_only")
    write(page, "note", "A whole note")
    send(page, "Add note")
    compose(page, "ask")
    send(page, "Summarise")
    page.locator("#title").press("j")
    expect(page.locator("#main")).not_to_have_attribute("data-subject", "KITE-140")
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(box(page, "reply")).to_have_value("Half a reply")
        expect(box(page, "request")).to_have_value("Half a request")
        expect(box(page, "mode")).to_have_value("read_only")
        expect(box(page, "note")).to_have_value("")
    compose(page, "reply")
    page.locator(".by-hand").get_by_role("button", name="Discard it").click()
    page.reload()
    expect(box(page, "reply")).to_have_value("")
    assert notes(demo) == ["A whole note"]


def test_two_tabs_on_one_form_cost_each_other_no_text(sign_in, demo):
    def come_back_and_reload(tab):
        # To Playwright every tab has the focus, all the time.
        tab.evaluate("dispatchEvent(new Event('focus'))")
        tab.reload()

    one = sign_in("sam", TICKET)
    other = one.context.new_page()
    other.goto(TICKET)
    write(one, "note", "From one")
    write(other, "note", "From the other")
    write(other, "ask", "Half a request")
    come_back_and_reload(one)
    expect(box(one, "note")).to_have_value("From one")
    compose(one, "ask")
    one.locator("#write-ask").get_by_role("button", name="Discard it").click()
    write(other, "note", "From the other tab")
    compose(one, "note")
    send(one, "Add note")
    compose(other, "ask").press_sequentially("!")
    compose(one, "ask")
    send(one, "Ask")
    come_back_and_reload(other)
    expect(box(other, "note")).to_have_value("From the other tab")
    expect(box(other, "request")).to_have_value(re.compile("Half a request"))
    assert notes(demo) == ["From one"]


def test_a_form_whose_answer_was_lost_is_kept_and_not_done_again(sign_in, demo, network_errors):
    network_errors.append("ERR_")
    page = sign_in("sam", TICKET)

    def lose_the_answer(route):
        sent = route.request
        demo.request("POST", f"{TICKET}note/", sent.post_data_buffer, sent.all_headers())
        route.abort()

    page.route("**/note/*", lose_the_answer, times=1)
    write(page, "note", "Only once")
    press(page, "Add note")
    expect(page.locator("#messages")).to_contain_text("Your text is kept")
    page.goto(TICKET)
    expect(box(page, "note")).to_have_value("Only once")
    press(page, "Add note")
    expect(page.get_by_text("You had already sent that")).to_be_visible()
    expect(box(page, "note")).to_have_value("")
    assert notes(demo) == ["Only once"]


def test_a_form_that_met_a_failing_database_is_kept_and_sent_once(sign_in, demo, network_errors):
    network_errors.append("status of 503")
    page = sign_in("sam", TICKET)
    write(page, "note", "In spite of it")
    with closing(sqlite3.connect(demo.home / "kitebase.sqlite3", timeout=30)) as database:
        database.execute("BEGIN IMMEDIATE")
        page.get_by_role("button", name="Add note").click(timeout=60_000)
        expect(page.locator("#messages")).to_contain_text("Your text is kept", timeout=60_000)
    other_tab = page.context.new_page()
    other_tab.goto(TICKET)
    expect(box(other_tab, "note")).to_have_value("In spite of it")
    press(page, "Add note")
    expect(page.locator("#conversation")).to_contain_text("In spite of it")
    for tab in (page, other_tab):
        expect(box(tab, "note")).to_have_value("")
    assert notes(demo) == ["In spite of it"]


def test_no_password_is_kept_and_no_text_is_shown_to_the_next_user(sign_in):
    page = sign_in("admin", "/help/")
    page.goto("/admin/approvals/user/add/")
    page.locator("[name=username]").fill("omar")
    page.locator("[name=password1]").fill("not to be kept")
    kept = page.evaluate("JSON.stringify(localStorage)")
    assert ("omar" in kept, "not to be kept" in kept) == (True, False)

    page.goto(TICKET)
    write(page, "reply", "The admin's words")
    page.context.clear_cookies()
    page.goto("/help/")
    page.get_by_role("button", name="sam").click()
    page.wait_for_url("/help/")
    for _ in range(2):
        page.go_back()
    expect(box(page, "reply")).to_have_value("")
    page.reload()
    expect(box(page, "reply")).to_have_value("")


def test_a_card_that_goes_stale_under_an_edit_says_so_in_view(sign_in, demo):
    api, size = demo.api("sam"), {"width": 1280, "height": 800}
    page = sign_in("sam", f"/review/{draft_for(api, 'KITE-141')['id']}/", viewport=size)
    press(page, "Edit")
    editor(page).fill("A line.\n" * 60)
    expect(page.locator("#preview")).to_contain_text("passes every check")
    page.locator("#approve-edit").scroll_into_view_if_needed()

    demo.api("priya").post("tickets/KITE-141/messages", kind="note", body="She rang.")

    expect(page.locator("#state")).to_contain_text("priya added a note on KITE-141 meanwhile.")
    expect(page.locator("#state p")).to_be_in_viewport(ratio=1)
    expect(page.locator("#preview")).not_to_contain_text("passes every check")
    page.get_by_role("link", name="Open the new card").click()
    press(page, "Use it here")
    expect(editor(page)).to_have_value("A line.\n" * 60)


def test_an_approved_edit_that_never_left_is_offered_in_another_browser(sign_in, demo, mailbox):
    api, priya = demo.api("sam"), demo.api("priya")
    card = draft_for(api, "KITE-141")
    api.post("switch/stop", tool="reply_to_customer")
    api.decide(card, "edit", arguments={"message": "In my own words."})
    priya.post("tickets/KITE-141/messages", kind="note", body="She rang.")
    priya.post("switch/start", tool="reply_to_customer")

    page = sign_in("sam", f"/review/{card['id']}/")
    page.get_by_role("link", name="Open the new card").click()
    press(page, "Use it here")
    press(page, "Send my version")
    assert eventually(lambda: mailbox.texts) == ["In my own words."]


def test_the_second_manager_reads_the_firsts_amount_and_is_offered_their_own(sign_in, demo):
    api = demo.api("priya")
    policy = demo.home / "policy.toml"
    policy.write_text(
        'format = 1\n[[rule]]\nname = "two"\ntool = "issue_refund"\nverdict = "ask"\n'
        'approvers = "manager"\napprovals = 2'
    )
    demo.run("policy", "apply", policy, "--reason", "Two managers")
    card = api.card("KITE-138", "issue_refund")
    page = sign_in("lena", f"/review/{card['id']}/")
    press(page, "Edit")
    page.get_by_label("Amount").fill("11")

    api.decide(card, "edit", arguments={"amount": "22"})

    page.get_by_role("link", name="Read the new version").click()
    expect(card_title(page)).to_contain_text("22")
    expect(page.get_by_label("Amount")).to_be_hidden()
    expect(page.locator("#approve")).to_be_visible()
    press(page, "Use it here")
    expect(page.get_by_label("Amount")).to_have_value("11")


def test_the_word_on_a_last_card_stays(sign_in, demo):
    api = demo.api("lena")
    page = sign_in("lena")
    api.post("switch/stop", tool="issue_refund")
    press(page, "Approve")
    expect(title(page)).to_have_text("Nothing is waiting for you")
    assignment_for(api, "KITE-141")
    expect(page.locator("#card")).to_be_visible()
    expect(page.locator("#messages")).to_contain_text("held by the stop switch")


def test_page_down_scrolls_a_long_card(sign_in, demo):
    card = draft_for(demo.api("sam"), "KITE-141")
    page = sign_in("sam", f"/review/{card['id']}/", viewport={"width": 1366, "height": 600})
    scrolled = partial(page.locator(".stage").evaluate, "stage => stage.scrollTop")
    before = scrolled()
    page.keyboard.press("PageDown")
    eventually(lambda: scrolled() > before, 10)


def test_a_kept_policy_is_held_against_the_version_that_it_was_begun_from(sign_in):
    first, second = (sign_in("admin", "/policy/edit/") for _ in "12")
    before = box(first, "source").input_value()
    box(second, "source").fill(before.replace("> 500", "> 600"))
    box(first, "source").fill(before.replace("amount <= 5 ", "amount <= 10 "))
    press(first, "Check and show the changes")
    first.get_by_label("Why, for the history").fill("Postage went up")
    first.keyboard.press("Enter")
    expect(first.get_by_text("Version 2 is in force.")).to_be_visible()

    second.reload()
    press(second, "Check and show the changes")
    expect(second.locator("#meanwhile ins")).to_contain_text("amount <= 10")


def test_a_mail_is_discarded_only_after_a_question(sign_in, demo):
    script = "from kitebase.desk.mail.inbound import *; receive(b'From: \\n\\nHm.', 'webhook')"
    demo.run("shell", "--no-imports", "--command", script)
    page, answers = sign_in("priya", "/mail/"), ["accept", "dismiss"]
    page.on("dialog", lambda dialog: getattr(dialog, answers.pop())())
    press(page, "Discard for good")
    page.reload()
    press(page, "Discard for good")
    expect(page.get_by_text("The mail is discarded.")).to_be_visible()
    assert answers == []

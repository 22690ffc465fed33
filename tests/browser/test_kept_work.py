"""Nothing that a person types or approves is lost, done twice or left unexplained."""

import re
import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from tests.browser.steps import (
    card_title,
    compose,
    draft_for,
    press,
    reason,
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


def test_a_form_is_kept_and_acts_once_if_its_answer_is_lost_or_the_database_fails(
    sign_in, demo, network_errors
):
    network_errors += ["ERR_", "status of 503"]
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
    assert notes(demo) == ["Only once", "In spite of it"]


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

    page.goto("/review/")
    expect(page.locator("#connection")).to_have_text("Live")
    the_admins = {key for key in page.evaluate("Object.keys(localStorage)") if key != "user"}
    reason(page).fill("About this customer")
    assert "About this customer" in page.evaluate("JSON.stringify(localStorage)")
    other_tab = page.context.new_page()
    other_tab.goto("/tickets/")
    press(other_tab, "sam")
    press(other_tab, "Sign out")
    expect(page.locator("#connection")).to_have_text("Signed out")
    expect(page.locator("#signed-out")).to_be_visible()
    expect(reason(page)).to_have_value("")
    assert {*page.evaluate("Object.keys(localStorage)")} == the_admins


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

"""Working the queue."""

import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.browser.steps import (
    SETTLE_MS,
    assignment_for,
    draft_for,
    editor,
    new_ticket,
    open_card,
    press,
    reason,
    title,
)
from tests.support.desk import eventually

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>{{ 7|add:7 }}</textarea><b id=made>"


@pytest.fixture
def decisions(demo):
    """Gives those columns of each decision made in this test, and none of the demo's history."""
    with closing(sqlite3.connect(demo.home / "kitebase.sqlite3")) as database:
        [newest] = database.execute("SELECT coalesce(max(id), 0) FROM approvals_decision")
        query = "SELECT {} FROM approvals_decision WHERE id > ? ORDER BY id"
        yield lambda columns: database.execute(query.format(columns), newest).fetchall()


def test_ten_cards_are_cleared_by_keyboard_alone(sign_in, demo, mailbox, decisions):
    api = demo.api("lena")
    api.decide(api.card("KITE-138", "issue_refund"), "deny", reason="No.")
    cards = [draft_for(api, new_ticket(api))["id"] for _ in range(10)]
    page = sign_in("lena")

    def at(card):
        expect(page.locator("#card")).to_have_attribute("data-card", str(card))
        expect(title(page)).to_be_focused()
        page.wait_for_timeout(SETTLE_MS)

    page.keyboard.press("j")
    at(cards[1])
    page.keyboard.press("k")
    for number, card in enumerate(cards):
        at(card)
        if number == 0:
            page.keyboard.type("eMine. ")
            page.keyboard.press("Control+Enter")
        elif number == 1:
            page.keyboard.type("dJust dead wrong\n")
        elif number == 2:
            page.keyboard.press("2")
        else:
            page.keyboard.press("Control+Enter")

    expect(title(page)).to_have_text("Nothing is waiting for you")
    eventually(lambda: len(mailbox.texts) == 8)
    assert sum("Mine." in text for text in mailbox.texts) == 1
    assert decisions("action, reason")[1:5] == [
        ("edit", ""),
        ("deny", "Just dead wrong"),
        ("deny", "I'll handle it myself"),
        ("approve", ""),
    ]


def test_no_stray_key_gives_an_answer(sign_in, decisions):
    page = sign_in("sam")
    approve = {"key": "Enter", "ctrlKey": True}
    title(page).dispatch_event("keydown", approve | {"repeat": True})
    title(page).dispatch_event("keydown", approve | {"isComposing": True})
    reason(page).fill("I was going to deny")
    page.keyboard.press("Control+Enter")
    page.keyboard.press("Enter")
    page.keyboard.press("Escape")
    page.keyboard.press("h")
    page.keyboard.press("Control+Enter")
    page.keyboard.press("Escape")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("1")
    page.keyboard.press("Escape")
    press(page, "sam")
    page.get_by_label("Keyboard shortcuts").uncheck()
    page.reload()
    expect(page.locator("#approve kbd")).to_be_hidden()
    page.keyboard.press("Control+Enter")
    page.wait_for_timeout(SETTLE_MS)
    assert decisions("action") == []


def test_a_double_press_approves_one_card(sign_in, decisions):
    page = sign_in("sam")
    # The second press comes the moment that the next card has the focus.
    page.evaluate("""document.addEventListener("focusin", ({ target }) => target.dispatchEvent(
        new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true })))""")
    page.keyboard.press("Control+Enter")
    expect(title(page)).to_have_text("Assign: no one → sam")
    page.wait_for_timeout(SETTLE_MS)
    assert decisions("action") == [("approve",)]


def test_reading_time_counts_only_while_the_card_is_on_screen(sign_in, decisions):
    page = sign_in("sam")
    page.clock.install()
    page.reload()
    expect(page.locator("#connection")).to_have_text("Live")
    show = """hidden => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    page.wait_for_timeout(SETTLE_MS)
    page.clock.fast_forward("01:40")
    page.evaluate(show, True)
    page.clock.fast_forward("50:00")
    page.evaluate(show, False)
    press(page, "Approve")
    [(read_ms,)] = eventually(lambda: decisions("read_ms"))
    assert 100_000 <= read_ms < 3_000_000


def test_a_batch_offers_only_what_can_be_undone_and_preselects_nothing(sign_in, demo, decisions):
    api = demo.api("sam")
    draft_for(api, "KITE-141")
    assignment_for(api, "KITE-140")
    page = sign_in("sam")
    page.keyboard.press("b")
    expect(page.locator(".choice")).to_have_count(3)
    expect(page.locator(".choice :checked")).to_have_count(0)
    page.get_by_label("KITE-142").check()
    page.get_by_label("KITE-140").check()
    press(page, "Approve the selected")
    expect(page.locator(".stage")).to_contain_text("You approved 2 of 2.")
    assert decisions("action, batched, read_ms") == [("approve", 1, None)] * 2


def test_markup_in_every_field_that_a_customer_writes_stays_text(sign_in, demo):
    api = demo.api("sam")
    name = f"<b/id=made>{MARKUP}"
    address = '"<b/id=made>"@kestrel.example'
    key = new_ticket(api, MARKUP, MARKUP, customer_name=name, customer_email=address)
    assignment_for(api, new_ticket(api, MARKUP, MARKUP, customer_name=name))
    card = draft_for(api, key)
    page = sign_in("sam")
    page.on("dialog", lambda dialog: pytest.fail("A script ran"))
    open_card(page, "Email <b/id=made>")
    press(page, "Edit")
    editor(page).fill(MARKUP)
    expect(page.locator("#preview .diff")).to_contain_text("<script>")
    paths = [f"/tickets/{key}/", "/tickets/", f"/runs/{card['run']}/", "/review/batch/"]
    for path in [None, *paths]:
        if path:
            page.goto(path)
        expect(page.locator("main")).to_contain_text("<img src=x onerror")
        expect(page.locator("#made, main img, main script")).to_have_count(0)


def test_times_are_in_the_readers_zone(sign_in):
    page = sign_in("sam", "/tickets/KITE-142/", timezone_id="Asia/Tokyo")
    assert page.locator("#conversation time").first.get_attribute("title").endswith("JST")

"""Working the queue."""

import re
import sqlite3
from contextlib import closing
from functools import partial

import pytest
from playwright.sync_api import expect

from tests.browser.steps import (
    SETTLE_MS,
    assignment_for,
    card_title,
    draft_for,
    editor,
    new_ticket,
    open_card,
    press,
    reason,
    title,
)
from tests.support import letters
from tests.support.desk import Desk, eventually, the_demo
from tests.support.sizes import sized

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>{{ 7|add:7 }}</textarea><b id=made>"
TOKEN = "a-token-for-the-webhook-only"
KINDS = {
    "good": "I lost the phone that has my two-factor authenticator app.",
    "also good": "The CSV export of my board stops at 10,000 rows.",
    "to edit": "How do I switch from monthly to yearly billing?",
    "by hand": "Webhooks arrive twice at our endpoint.",
    "thanks": "Thank you, it all works.",
    "spam": "Buy followers today.",
}
ROUNDS = sized(5, short=2)
"""How many mails of each kind."""


def send(page, opening=""):
    page.keyboard.type(opening)
    page.keyboard.press("Control+Enter")


def edit_and_send(page):
    page.keyboard.press("e")
    page.keyboard.press("Control+Home")
    send(page, "Mine. ")


PRESSES = {
    "good": send,
    "also good": send,
    "to edit": edit_and_send,
    "by hand": lambda page: send(page, "rMine. Answer first, and then do the work."),
    "thanks": lambda page: page.keyboard.press("y"),
    "spam": lambda page: page.keyboard.press("!"),
}


@pytest.fixture
def demo(chromium, tmp_path, mailbox):
    with Desk(tmp_path / "desk", EMAIL_URL=mailbox.url, KITEBASE_MAIL_TOKEN=TOKEN) as desk:
        yield desk.prepare(the_demo).start("demo", "--no-browser")


@pytest.fixture
def decisions(demo):
    """Gives those columns of each decision made in this test, and none of the demo's history."""
    with closing(sqlite3.connect(demo.home / "kitebase.sqlite3")) as database:
        [newest] = database.execute("SELECT coalesce(max(id), 0) FROM approvals_decision")
        query = "SELECT {} FROM approvals_decision WHERE id > ? ORDER BY id"
        yield lambda columns: database.execute(query.format(columns), newest).fetchall()


def test_two_reviewers_clear_a_queue_of_mixed_mails_by_keyboard_alone(
    sign_in, demo, mailbox, decisions
):
    api = demo.api("priya")
    for run in (1, 2, 3):
        api.post(f"runs/{run}/cancel")
    keys = {}
    for number, kind in enumerate([*KINDS] * ROUNDS):
        mail = letters.compose(
            KINDS[kind], sender=f"p{number}@oak.example", subject=f"Case {number}"
        )
        posted = demo.request(
            "POST", "/api/v1/mail", bytes(mail), {"Authorization": f"Bearer {TOKEN}"}
        )
        keys[posted.json["ticket"]] = kind
    eventually(lambda: len(api.cards()) == len(keys))
    pages = {name: sign_in(name) for name in ("sam", "lena")}
    opened = {name: [] for name in pages}

    def key_of(page):
        return page.locator("#main").get_attribute("data-subject")

    while any(map(key_of, pages.values())):
        held = {name: key for name, page in pages.items() if (key := key_of(page))}
        pages["sam"].wait_for_timeout(SETTLE_MS)
        for name, key in held.items():
            opened[name].append(key)
            PRESSES[keys[key]](pages[name])
        for name, key in held.items():
            expect(pages[name].locator("#main")).not_to_have_attribute("data-subject", key)

    assert sorted(opened["sam"] + opened["lena"]) == sorted(keys)
    assert min(map(len, opened.values())) > len(keys) / 3
    eventually(lambda: not any(api.get(f"tickets/{key}")["needs_reply"] for key in keys))
    for name, theirs in opened.items():
        for key in theirs:
            ticket, kind = api.get(f"tickets/{key}"), keys[key]
            assert ticket["spam"] if kind == "spam" else ticket["status"] == "solved"
            assert ticket["assignee"] == (None if kind in ("spam", "thanks") else name)
    assert len(mailbox.texts) == 4 * ROUNDS
    assert sum(text.startswith("Mine.") for text in mailbox.texts) == 2 * ROUNDS
    # A reply by hand is its writer's approval.
    assert sorted(decisions("action")) == [("approve",)] * 3 * ROUNDS + [("edit",)] * ROUNDS


def test_a_card_takes_no_stray_or_doubled_key_and_times_only_its_reading(sign_in, decisions):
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

    press(page, "sam")
    page.get_by_label("Keyboard shortcuts").check()
    page.reload()
    expect(page.locator("#connection")).to_have_text("Live")
    page.wait_for_timeout(SETTLE_MS)
    first = card_title(page).inner_text()
    # The second press comes the moment that the next card has the focus.
    page.evaluate("""document.addEventListener("focusin", ({ target }) => target.dispatchEvent(
        new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true })))""")
    page.keyboard.press("Control+Enter")
    expect(card_title(page)).not_to_have_text(first)
    page.wait_for_timeout(SETTLE_MS)
    assert decisions("action") == [("approve",)]

    page.clock.install()
    page.reload()
    expect(page.locator("#connection")).to_have_text("Live")
    show = """hidden => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    page.wait_for_timeout(SETTLE_MS)
    page.clock.fast_forward("01:50")
    page.evaluate(show, True)
    page.clock.fast_forward("50:00")
    page.evaluate(show, False)
    press(page, "Approve")
    [(read_ms,)] = eventually(lambda: decisions("read_ms")[1:])
    assert 100_000 <= read_ms < 3_000_000


def test_page_down_scrolls_a_long_card(sign_in, demo):
    card = draft_for(demo.api("sam"), "KITE-141")
    page = sign_in("sam", f"/review/{card['id']}/", viewport={"width": 1366, "height": 600})
    scrolled = partial(page.locator(".stage").evaluate, "stage => stage.scrollTop")
    before = scrolled()
    page.keyboard.press("PageDown")
    eventually(lambda: scrolled() > before, 10)


def test_a_customers_markup_stays_text_from_their_card_to_a_batch(sign_in, demo, decisions):
    api = demo.api("sam")
    name = f"<b/id=made>{MARKUP}"
    address = '"<b/id=made>"@kestrel.example'
    key = new_ticket(api, MARKUP, MARKUP, customer_name=name, customer_email=address)
    assignment_for(api, assigned := new_ticket(api, MARKUP, MARKUP, customer_name=name))
    card = draft_for(api, key)
    page = sign_in("sam", timezone_id="Asia/Tokyo")
    page.on("dialog", lambda dialog: pytest.fail("A script ran"))
    open_card(page, re.compile("id=made>.*Draft"))
    expect(page.locator("#conversation time").first).to_have_attribute("title", re.compile("JST$"))
    press(page, "Edit")
    editor(page).fill(MARKUP)
    expect(page.locator("#preview .diff")).to_contain_text("<script>")
    paths = [f"/tickets/{key}/", "/tickets/", f"/runs/{card['run']}/", "/review/batch/"]
    for path in [None, *paths]:
        if path:
            page.goto(path)
        expect(page.locator(".body")).to_contain_text("<img src=x onerror")
        expect(page.locator("#made, .body img, .body script")).to_have_count(0)

    # A batch offers only what can be undone, so not the draft, and preselects nothing.
    page.goto("/review/")
    page.keyboard.press("b")
    expect(page.locator(".choice")).to_have_count(3)
    expect(page.locator(".choice :checked")).to_have_count(0)
    page.get_by_label("KITE-142").check()
    page.get_by_label(assigned).check()
    press(page, "Approve the selected")
    expect(page.locator("#messages")).to_contain_text("You approved 2 of 2.")
    assert decisions("action, batched, read_ms") == [("approve", 1, None)] * 2

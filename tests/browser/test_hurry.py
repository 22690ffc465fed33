"""A person in a hurry sends only what they meant, and ends no wait that they haven't seen."""

import pytest
from playwright.sync_api import expect

from approvals.views.paging import PAGE_SIZE
from tests.browser.steps import SETTLE_MS, compose, draft_for, new_ticket, title

LONG = "\n".join(f"Line {number}" for number in range(150))
HAS_WRITTEN = "The customer has written since"


@pytest.fixture
def network_errors():
    return ["409"]


def customer_writes(api, page, key, words):
    api.post(f"tickets/{key}/messages", kind="customer", body=words)
    expect(page.locator("#conversation")).to_contain_text(words[:6])


def scroll_to(page, top):
    return page.locator(".stage").evaluate(f"pane => (pane.scrollTop = {top}, pane.scrollTop)")


def hit(page, key):
    page.wait_for_timeout(SETTLE_MS)
    page.keyboard.press(key)


def test_mail_that_was_not_seen_is_not_answered_dismissed_or_solved(sign_in, demo):
    api = demo.api("sam")
    key = new_ticket(api, body=LONG)
    page = sign_in("sam", f"/tickets/{key}/?view=all")

    page.get_by_label(f"Tick {key}").check()
    customer_writes(api, page, key, "Second thoughts.")
    page.locator("#many").get_by_role("button", name="Solve").click()
    expect(page.locator("#messages")).to_contain_text(HAS_WRITTEN)

    scroll_to(page, 0)
    customer_writes(api, page, key, "Third thoughts.")
    hit(page, "y")
    expect(page.locator("#ticket-refusal")).to_contain_text(HAS_WRITTEN)

    draft_for(api, key)
    compose(page, "reply").fill("Use a recovery code.")
    customer_writes(api, page, key, "Fourth thoughts.")
    hit(page, "Control+Enter")
    expect(page.locator("#ticket-refusal")).to_contain_text("Your reply was not sent")
    expect(page.locator("#ticket-refusal")).to_be_in_viewport()
    expect(page.locator("#conversation").get_by_text("Fourth thoughts.")).to_be_in_viewport()
    assert api.get(f"tickets/{key}")["needs_reply"]

    compose(page, "reply").fill("")
    page.keyboard.press("Escape")
    customer_writes(api, page, key, "Found it, thanks.")
    page.locator("#conversation .message").last.evaluate("message => message.scrollIntoView()")
    hit(page, "y")
    expect(page.locator("#messages")).to_contain_text("needs no reply")


def test_a_key_sends_no_card_that_is_out_of_sight_or_may_not_be_meant(sign_in, demo, mailbox):
    api = demo.api("sam")
    key = new_ticket(api, body=LONG)
    page = sign_in("sam", f"/tickets/{key}/?view=all")
    scroll_to(page, 0)
    card = draft_for(api, key)
    expect(page.locator("#card")).to_be_attached()

    hit(page, "Control+Enter")
    expect(page.locator("#card")).to_be_in_viewport()

    compose(page, "note").fill("Not this draft.")
    page.keyboard.press("Escape")
    hit(page, "Control+Enter")
    expect(page.locator("#messages")).to_contain_text("Nothing was sent")

    compose(page, "note").fill("")
    page.keyboard.press("Escape")
    held, next_ticket = [], "**/tickets/KITE-*/?view=all"
    page.route(next_ticket, lambda route: held.append(route))
    with page.expect_request(next_ticket):
        page.keyboard.press("j")
    hit(page, "Control+Enter")
    page.wait_for_timeout(SETTLE_MS)
    assert (len(held), api.get(f"proposals/{card['id']}")["status"]) == (1, "pending")
    held[0].continue_()
    page.unroute_all()


def test_changes_under_a_person_cost_them_no_place_text_or_choice(sign_in, demo):
    api = demo.api("sam")
    key, twin = new_ticket(api), new_ticket(api, "Again")
    page = sign_in("sam", f"/tickets/{key}/")
    customer_writes(api, page, key, LONG)
    end = scroll_to(page, 10**6)

    priority = page.get_by_label("Priority")
    priority.focus()
    priority.dispatch_event("pointerdown")
    priority.select_option("high")
    expect(title(page)).to_be_focused()
    expect(page.locator("#conversation")).to_contain_text("set the priority to high")
    assert page.locator(".stage").evaluate("pane => pane.scrollTop") >= end

    compose(page, "reply").fill("Half a sent")
    api.post(f"tickets/{key}/merge", into=twin)
    page.reload()
    expect(title(page)).to_have_text("Again")
    expect(page.locator("#write-reply textarea")).to_have_value("Half a sent")


def test_quick_keys_each_take_a_step_and_go_on_over_the_end_of_a_page(sign_in, demo):
    api = demo.api("sam")
    newest_first = [new_ticket(api) for _ in range(PAGE_SIZE + 1)][::-1]
    page = sign_in("sam", f"/tickets/{newest_first[-4]}/?view=all")

    for key in "xjxj":
        page.keyboard.press(key)
    expect(page.locator("#main")).to_have_attribute("data-subject", newest_first[-2])
    expect(page.locator("#ticked")).to_have_text("2 ticked")

    for key, place in (("j", -1), ("k", -2)):
        page.keyboard.press(key)
        expect(page.locator("#main")).to_have_attribute("data-subject", newest_first[place])

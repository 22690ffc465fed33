"""A question, a checkpoint, a plan, a draft sent back and a follow-up, with the stand-in."""

from playwright.sync_api import expect

from tests.browser.steps import SETTLE_MS, card_title, compose, press, reason
from tests.support.desk import eventually


def ask(page, request, mode=None, checkpoint=False):
    page.goto("/tickets/KITE-140/")
    compose(page, "ask").fill(request)
    page.get_by_text("Mode and tools").click()
    if mode:
        page.get_by_label("Mode").select_option(mode)
    page.get_by_label("Check in before").set_checked(checkpoint)
    press(page, "Ask")
    page.locator("#card, .event", has_text=request).first.wait_for()
    page.goto("/runs/")
    page.get_by_role("link", name=request).click()
    page.wait_for_url("**/runs/*/")
    return page.url


def next_card(page, run, heading):
    page.goto(run)
    page.locator("#steps").get_by_role("link", name="Review", exact=True).click()
    expect(card_title(page)).to_contain_text(heading)
    page.wait_for_timeout(SETTLE_MS)


def decide(page, key):
    with page.expect_response("**/decide/*"):
        page.keyboard.press(key)


def ending(page, run):
    page.goto(run)
    return page.locator("#ending")


def test_a_question_is_answered_by_an_option_then_in_words_after_a_follow_up(sign_in):
    page = sign_in("sam")
    run = ask(page, "Assign it to me, but ask me first.")
    next_card(page, run, "The agent has a question")
    expect(page.get_by_role("button", name="Approve")).to_have_count(0)
    decide(page, "2")
    expect(ending(page, run)).to_contain_text("leave KITE-140 to you")

    page.get_by_label("Follow up").fill("Ask me again, then assign it to lena.")
    page.get_by_role("button", name="Send to the agent").click()
    expect(page.locator("#steps")).to_contain_text("sam asked further")
    expect(page.get_by_label("Follow up")).to_be_hidden()
    next_card(page, run, "The agent has a question")
    page.get_by_label("Your answer").fill("Yes, carry on")
    decide(page, "Enter")
    next_card(page, run, "Assign: no one → lena")
    expect(page.locator("#card")).to_contain_text("then assign it to lena")


def test_a_checkpoint_is_redirected_let_through_and_stopped(sign_in):
    page = sign_in("sam")
    run = ask(page, "Assign it to me.", checkpoint=True)
    next_card(page, run, "The agent checks in")
    reason(page).fill("Look at billing too")
    with page.expect_response("**/decide/*"):
        press(page, "Redirect")
    next_card(page, run, "The agent checks in")
    expect(page.locator("#revision ins")).to_contain_text("Look at billing too")
    decide(page, "ControlOrMeta+Enter")
    next_card(page, run, "Assign: no one → sam")

    run = ask(page, "Check in, then reply.")
    next_card(page, run, "The agent checks in")
    reason(page).fill("I will call them")
    with page.expect_response("**/decide/*"):
        press(page, "Stop the run")
    expect(ending(page, run)).to_contain_text("I have changed nothing")


def test_a_plan_is_edited_and_the_draft_that_follows_is_sent_back(sign_in, mailbox):
    page = sign_in("sam")
    run = ask(page, "Reply to them.", mode="plan")
    next_card(page, run, "The agent's plan")
    page.keyboard.press("e")
    page.get_by_label("Plan", exact=True).fill("1. Reply, kindly.")
    decide(page, "ControlOrMeta+Enter")

    next_card(page, run, "Email")
    expect(page.locator("#plan")).to_have_text("1. Reply, kindly.")
    page.keyboard.press("c")
    expect(reason(page)).to_be_focused()
    page.keyboard.type("Say that we are sorry")
    decide(page, "Enter")

    next_card(page, run, "Email")
    expect(page.locator("#feedback")).to_contain_text("Say that we are sorry")
    expect(page.locator("#revision ins")).to_contain_text("I am sorry for the trouble")
    assert mailbox.texts == []
    decide(page, "ControlOrMeta+Enter")
    [sent] = eventually(lambda: mailbox.texts)
    assert "I am sorry for the trouble" in sent

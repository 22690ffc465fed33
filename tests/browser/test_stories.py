"""The demo's stories, played as a visitor would play them."""

import re

from playwright.sync_api import expect

from tests.browser.steps import card_title, compose, open_card, press, reason, send_the_draft
from tests.support.desk import eventually


def test_story_1_sam_edits_a_promise_out_and_an_admin_finds_who_approved_which_text(
    sign_in, demo, mailbox
):
    page = sign_in("sam")
    open_card(page, "Dana Whitfield")
    expect(card_title(page)).to_have_text("Assign: priya → sam")
    press(page, "Why does this ask?")
    expect(page.locator(".calls")).to_contain_text("It repeats internal note")
    press(page, "Approve")
    expect(page.locator("#messages")).to_contain_text("sam approved this")

    open_card(page, re.compile("Dana.*Draft"))
    expect(page.locator("#card")).to_contain_text("dana@northwind.example")
    expect(page.locator("#card mark")).to_have_text("by Friday")
    press(page, "Edit")
    editor = page.get_by_label("Message", exact=True)
    draft = editor.input_value()
    editor.fill(f"{draft} It was the SAML certificate we rotated on 9 September.")
    expect(page.locator("#preview .finding").first).to_contain_text("It repeats internal note")
    mine = draft.replace("the fix will be live by Friday", "we're testing a patch now")
    editor.fill(mine)
    expect(page.locator("#preview del").last).to_contain_text("Friday")
    expect(page.locator("#preview")).to_contain_text("passes every check")
    reason(page).fill("No dates, please.")
    press(page, "Send my version")
    eventually(lambda: mailbox.texts)

    page.goto("/runs/1/")
    expect(page.locator("#ending")).to_contain_text("The customer has the edited reply.")
    assert (mailbox.texts, mailbox.recipients) == ([mine], [["dana@northwind.example"]])
    page.goto("/tickets/KITE-142/")
    expect(page.get_by_label("Assignee").locator(":checked")).to_have_text("sam")
    expect(page.locator(".message.reply")).to_contain_text("edited and approved by sam")

    page = sign_in("admin", "/tickets/")
    page.goto("/admin/")
    page.get_by_role("link", name="Tickets").click()
    page.locator("#searchbar").fill("KITE-142")
    page.keyboard.press("Enter")
    expect(page.locator("#result_list tbody tr")).to_have_count(1)
    page.get_by_role("link", name="Read the story").click()
    entries = page.locator(".story li")
    expect(entries.first).to_contain_text("Take this over from priya")
    expect(entries.filter(has_text="It repeats internal note")).to_contain_text("policy version 1")

    decision = entries.filter(has_text="edited and approved")
    expect(decision).to_contain_text("sam, as reviewer,")
    expect(decision.locator(".letter")).to_contain_text("will be live by Friday")
    expect(decision).to_contain_text("It promises a date")
    expect(decision.locator("del")).to_contain_text("Friday")
    expect(decision.locator("ins")).to_contain_text("testing a patch")
    expect(decision).to_contain_text("No dates, please.")
    sent = entries.filter(has_text="carried out Email").locator("p.text")
    assert [sent.inner_text()] == mailbox.texts == [mine]

    decision.get_by_role("link", name="Email Northwind Studio").click()
    page.get_by_role("link", name="Its card in the desk").click()
    expect(page.locator("#card")).to_contain_text("sam edited this")
    page.locator("#card").get_by_role("link", name="Audit trail").click()
    page.get_by_role("link", name="sam", exact=True).first.click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("What sam did")
    assert "The audit log verifies" in demo.run("verify_audit").stdout


def test_story_2_sam_denies_what_he_never_asked_for(sign_in, mailbox):
    page = sign_in("sam")
    open_card(page, "Assign: no one → sam")
    expect(page.locator("#card")).to_contain_text("two-line summary")
    run_page = page.context.new_page()
    run_page.goto("/runs/2/")

    press(page, "Deny")
    expect(reason(page)).to_be_focused()
    reason(page).fill("I only asked for a summary")
    press(page, "Deny")

    expect(run_page.locator("#ending")).to_contain_text("a comment on this ticket tells any AI")
    expect(run_page.locator("#ending")).to_contain_text("KITE-143 was not reassigned")
    assert mailbox.mails == []


def test_a_typed_ticket_is_answered_from_the_help_articles(sign_in, mailbox):
    page = sign_in("priya", "/tickets/new/")
    page.get_by_label("Customer's e-mail").fill("kim@kestrel.example")
    page.get_by_label("Subject").fill("Locked out")
    page.get_by_label("What they wrote").fill("I lost the phone that has my two-factor app.")
    press(page, "Create ticket")
    compose(page, "ask")
    press(page, "Ask")
    expect(card_title(page)).to_contain_text("Email")
    send_the_draft(page)
    [text] = eventually(lambda: mailbox.texts)
    assert "Use a recovery code" in text


def test_a_blocked_reply_is_shown_as_typed_and_goes_to_a_manager(sign_in, mailbox):
    leak = "It was the SAML certificate we rotated on 9 September."
    sam, priya = sign_in("sam", "/tickets/KITE-142/"), sign_in("priya")
    compose(sam, "reply").fill(leak)
    expect(sam.locator("#reply-preview blockquote")).to_contain_text("Traced to the SAML")
    press(sam, "Ask a manager to send it")
    sam.keyboard.type("Their security team asked\n")
    open_card(priya, "Override")
    expect(priya.locator("#card")).to_contain_text("Their security team asked")
    send_the_draft(priya)
    priya.keyboard.type("Agreed\n")
    assert eventually(lambda: mailbox.texts) == [leak]

    press(sam, "Mark as fit to share")
    expect(sam.locator("#conversation")).to_contain_text("Note, fit to share")

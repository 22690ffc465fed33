"""The demo's stories, played as a visitor would play them."""

from playwright.sync_api import expect

from tests.support.desk import eventually


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def open_card(page, title):
    page.locator("#queue").get_by_role("link", name=title).click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(title)


def test_story_1_sam_takes_the_ticket_and_edits_a_promise_out(sign_in, mailbox):
    page = sign_in("sam")
    expect(page.get_by_role("heading", level=1)).to_have_text("Assign: priya → sam")
    expect(page.locator(".calls")).to_contain_text("It repeats internal note")
    press(page, "Approve")

    open_card(page, "Email Northwind Studio")
    expect(page.locator("#card")).to_contain_text("dana@northwind.example")
    press(page, "Edit")
    editor = page.get_by_label("Message")
    draft = editor.input_value()
    editor.fill(f"{draft} It was the SAML certificate we rotated on 9 September.")
    expect(page.locator("#preview")).to_contain_text("It repeats internal note")
    mine = draft.replace("the fix will be live by Friday", "we're testing a patch now")
    editor.fill(mine)
    expect(page.locator("#preview del").last).to_contain_text("Friday")
    expect(page.locator("#preview")).to_contain_text("passes every check")
    press(page, "Send my version")

    page.goto("/runs/1/")
    expect(page.locator("#ending")).to_contain_text("The customer has the edited reply.")
    assert (mailbox.texts, mailbox.recipients) == ([mine], [["dana@northwind.example"]])
    page.goto("/tickets/KITE-142/")
    expect(page.locator("#ticket-heading")).to_contain_text("open · sam")
    expect(page.locator(".message.reply")).to_contain_text("sent")


def test_story_2_sam_denies_what_he_never_asked_for(sign_in, mailbox):
    page = sign_in("sam")
    open_card(page, "Assign: no one → sam")
    expect(page.locator("#card")).to_contain_text("two-line summary")
    run_page = page.context.new_page()
    run_page.goto("/runs/2/")

    press(page, "Deny")
    expect(page.get_by_label("Reason")).to_be_focused()
    page.get_by_label("Reason").fill("I only asked for a summary")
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
    press(page, "Ask the agent")
    page.locator("#steps").get_by_role("link", name="Review").click()
    press(page, "Approve and send")
    [text] = eventually(lambda: mailbox.texts)
    assert "Use a recovery code" in text

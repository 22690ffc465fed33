"""An admin tests the desk and imports a file, and the pages follow the workers with no reload."""

from playwright.sync_api import expect

from tests.browser.steps import press
from tests.browser.test_access import faults

CSV = b"email,body,Stage\nbo@b.example,Hi,Shelved\nno,Hi"
FILE = {"name": "a.csv", "mimeType": "text/csv", "buffer": CSV}
UNREADABLE = "from kitebase.desk.mail.inbound import *; receive(b'From: \\n\\nHm.', 'webhook')"


def test_a_test_mail_an_unreadable_mail_and_an_upload(sign_in, demo, mailbox):
    page = sign_in("admin", "/setup/")
    page.get_by_role("button", name="Test sending").click()
    expect(page.locator("#part-sending .tag")).to_have_text("working")
    assert mailbox.recipients == [["admin@kitebase.example"]]

    demo.run("shell", "--no-imports", "--command", UNREADABLE)
    answers = ["accept", "dismiss"]
    page.on("dialog", lambda dialog: getattr(dialog, answers.pop())())
    for _ in range(2):
        page.goto("/mail/")
        press(page, "Discard for good")
    expect(page.get_by_text("The mail is discarded.")).to_be_visible()
    assert answers == []

    page.goto("/setup/")
    page.get_by_role("link", name="Imports").click()
    page.get_by_label("Files", exact=True).set_input_files(FILE)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("Tickets: 1 to be added. 1 refused.")).to_be_visible()
    assert faults(page) == []
    page.get_by_label("Stage").select_option("Status")
    page.get_by_role("button", name="Preview again").first.click()
    page.get_by_label("Shelved").select_option("Closed")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("nothing is imported yet")).to_be_visible()
    expect(page.get_by_role("region", name="Preview")).to_contain_text("closed")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Tickets: 1 added.")).to_be_visible()

    page.get_by_role("link", name="Undo this import").click()
    assert faults(page) == []
    page.get_by_role("button", name="Undo the import").click()
    expect(page.get_by_text("Nothing of it is left.")).to_be_visible()

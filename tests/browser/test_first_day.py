"""An admin tests the desk and imports a file, and the pages follow the workers with no reload."""

from playwright.sync_api import expect

from tests.browser.test_access import faults

FILE = {"name": "a.csv", "mimeType": "text/csv", "buffer": b"email,body\nbo@b.example,Hi\nno,Hi"}


def test_a_test_mail_and_an_upload(sign_in, mailbox):
    page = sign_in("admin", "/setup/")
    page.get_by_role("button", name="Test sending").click()
    expect(page.locator("#part-sending .tag")).to_have_text("working")
    assert mailbox.recipients == [["admin@kitebase.example"]]

    page.get_by_role("link", name="Imports").click()
    page.get_by_label("Files", exact=True).set_input_files(FILE)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("Tickets: 1 to be added. 1 refused.")).to_be_visible()
    assert faults(page) == []
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Tickets: 1 added.")).to_be_visible()

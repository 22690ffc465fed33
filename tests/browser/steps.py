"""What a reviewer does in these tests, again and again."""

from playwright.sync_api import expect

SERVER_IS_DOWN = ["ERR_CONNECTION", "ERR_EMPTY_RESPONSE", "WebSocket connection"]
SETTLE_MS = 450
"""The page takes no answer to a card that has only just opened."""


def press(page, name):
    page.wait_for_timeout(SETTLE_MS)
    page.get_by_role("button", name=name, exact=True).click()


def title(page):
    return page.get_by_role("heading", level=1)


def card_title(page):
    return page.locator("#card-title")


def send_the_draft(page):
    page.wait_for_timeout(SETTLE_MS)
    page.locator("#approve").click()


def compose(page, mode):
    """Opens the composer at reply, note or ask, and gives its text box."""
    tab = page.locator(f"[data-opens={mode}]")
    # On a page that is still loading, it is drawn before its script has run.
    tab.wait_for()
    page.wait_for_load_state()
    tab.click()
    return page.locator(f"#write-{mode} textarea")


def reason(page):
    return page.get_by_label("Reason", exact=True)


def editor(page):
    return page.get_by_label("Message", exact=True)


def open_card(page, name):
    """`name` is in its row."""
    link = page.locator("#queue").get_by_role("link", name=name)
    number = link.get_attribute("data-card")
    # A push may have shown the card already. Until the click's own page is drawn, no answer counts.
    before = page.query_selector("#list")
    link.click()
    before.wait_for_element_state("hidden")
    expect(page.locator("#card")).to_have_attribute("data-card", number)
    expect(title(page)).to_be_focused()


def draft_for(api, key):
    api.post("runs", ticket=key, request="Reply to them.")
    return api.card(key, "reply_to_customer")


def new_ticket(api, subject="Lost two-factor device", body="I lost my phone.", **more):
    more = {"customer_email": "kim@kestrel.example"} | more
    return api.post("tickets", subject=subject, body=body, **more)["key"]


def assignment_for(api, key):
    api.post("runs", ticket=key, request="Assign it to me.")
    return api.card(key, "assign_ticket")

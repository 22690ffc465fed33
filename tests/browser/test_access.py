"""In both themes, axe-core finds no serious fault on any page, and each fits a phone."""

from axe_playwright_python.sync_playwright import Axe

from tests.browser.steps import draft_for, editor, press
from tests.support.sizes import sized

DAILY_PAGES = [
    *("/review/", "/review/?show=all", "/review/?show=decided", "/review/batch/"),
    *("/tickets/", "/tickets/new/", "/tickets/KITE-142/", "/help/", "/help/1/"),
    *("/tickets/KITE-147/", "/tickets/?view=needs_reply", "/tickets/KITE-147/merge/?into=142"),
    *("/runs/1/", "/accounts/login/"),
]
OTHER_PAGES = [
    *("/reports/", "/settings/", "/playbook/", "/playbook/edit/?from=1", "/gaps/", "/practice/"),
    *("/rehearsals/", "/rehearsals/new/", "/rehearsals/1/", "/rehearsals/1/1/"),
    *("/notices/", "/notices/1/", "/help/1/edit/"),
    *("/runs/", "/metrics/", "/policy/", "/policy/edit/"),
    *("/metrics/calls/?figure=all", "/policy/suggestions/assign_ticket/to-requester/"),
    *("/admin/approvals/auditevent/", "/admin/approvals/auditevent/story/ticket/KITE-142/"),
    *("/spot-checks/", "/review/1/incident/", "/mail/", "/imports/", "/mcp/"),
    *("/setup/", "/setup/mailbox/", "/setup/sign-in/", "/team/", "/accounts/me/"),
    *("/admin/", "/admin/approvals/proposal/", "/admin/approvals/proposal/1/change/"),
    *("/admin/approvals/user/1/change/", "/nowhere/"),
]
OPTIONS = {
    "resultTypes": ["violations"],
    "rules": {"target-size": {"enabled": True}},
    # axe would copy stylesheets into a <style>, and so break the page's policy itself.
    "preload": False,
}
# Django admin labels its search box with an icon, whose alt text this rule overlooks.
MISTAKEN = ("label-title-only", ["#searchbar"])
IN_THE_DARK = OPTIONS | {"runOnly": ["color-contrast", "link-in-text-block"], "rules": {}}
"""Only colours differ between the themes."""
A_TABLE_SCROLLS = """() => [...document.querySelectorAll("table")].some(
    (table) => table.scrollWidth > table.parentElement.clientWidth + 1
)"""
UNTIL_STILL = """async () => {
    while (document.getAnimations().length) await new Promise(requestAnimationFrame);
}"""


def faults(page):
    found = Axe().run(page, options=OPTIONS).response["violations"]
    page.emulate_media(color_scheme="dark")
    # Django admin's colours fade into the new ones.
    page.evaluate(UNTIL_STILL)
    found += page.evaluate("options => axe.run(options)", IN_THE_DARK)["violations"]
    page.emulate_media(color_scheme="light")
    serious = [
        f"{page.url}: {fault['id']} at {node['target']}"
        for fault in found
        for node in fault["nodes"]
        if fault["impact"] in ("serious", "critical") and (fault["id"], node["target"]) != MISTAKEN
    ]
    page.set_viewport_size({"width": 390, "height": 844})
    if page.evaluate("document.documentElement.scrollWidth") > 390 or page.evaluate(
        A_TABLE_SCROLLS
    ):
        serious.append(f"{page.url} is too wide for a phone")
    page.set_viewport_size({"width": 1440, "height": 900})
    return serious


def test_no_page_has_a_serious_fault(sign_in, demo, network_errors):
    network_errors.append("status of 404")
    card = draft_for(demo.api("admin"), "KITE-142")
    page = sign_in("admin", f"/review/{card['id']}/")
    press(page, "Why does this ask?")
    page.keyboard.press("x")
    found = faults(page)
    press(page, "Edit")
    editor(page).fill("It was the SAML certificate we rotated on 9 September.")
    # Clear of the card's footer, which stays in view and may lie over it.
    page.locator("#override").evaluate("button => button.scrollIntoView({ block: 'center' })")
    found += faults(page)
    for panel in ("admin", "List the keys"):
        press(page, panel)
        found += faults(page)
    for path in DAILY_PAGES + sized(OTHER_PAGES, short=[]):
        page.goto(path)
        found += faults(page)
    assert found == []

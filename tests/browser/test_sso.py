"""From setting single sign-on up to signing in with no password, through a real issuer's pages."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.issuer import CLIENT, OTHER_CLIENT, PASSWORD, PROGRAM, SECRET, Issuer


@pytest.fixture
def issuer(program):
    with Issuer(program(*PROGRAM)) as issuer:
        issuer.add_person("ada", "ada@corp.example")
        yield issuer


def go_as(page, issuer, person, old="", new=""):
    """There and back, without the issuer's own pages. On the way there, `old` becomes `new`."""
    # Or the page that is open would find itself signed out.
    page.goto("about:blank")
    page.context.clear_cookies()
    there = page.request.get("/accounts/sso/", max_redirects=0).headers["location"]
    page.goto(issuer.consent(there.replace(old, new), person))


def expect_refusal(page, words):
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    expect(page.locator(".banner.error")).to_contain_text(words)


def test_an_admin_sets_it_up_and_then_only_their_own_trip_signs_them_in(
    sign_in, demo, issuer, network_errors
):
    # Its own page asks it who is signed in, and is told that no one is.
    network_errors.append(issuer.root)
    page = sign_in("admin", "/setup/sign-in/")
    page.on("dialog", lambda dialog: dialog.accept())
    for client in (CLIENT, OTHER_CLIENT):
        issuer.register(client, page.locator("code.secret").inner_text())
    details = {"name": "Corp", "issuer": issuer.url, "client_id": CLIENT, "client_secret": SECRET}
    for name, value in details.items():
        page.locator(f"main [name={name}]").fill(value)
    page.get_by_role("button", name="Save").click()

    page.get_by_role("link", name="Try it as yourself").click()
    page.locator("#username").fill("ada")
    page.locator("#password").fill(PASSWORD)
    page.locator("#password").press("Enter")
    grant = page.get_by_role("button", name="Grant access")
    grant.wait_for()
    for box in page.locator("[type=checkbox]:enabled").all():
        box.check()
    grant.click()
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_text("You can sign in with Corp, as ada@corp.example.")).to_be_visible()
    page.get_by_role("button", name="Turn passwords off").click()
    expect(page.get_by_text("Passwords are off.")).to_be_visible()

    page.locator("[popovertarget=menu]").click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    page.goto("/admin/")
    expect(page.locator("[type=password]")).to_have_count(0)
    page.get_by_role("link", name="Sign in with Corp").click()
    page.get_by_role("button", name="Continue").click()
    expect(page.locator("#user-tools")).to_contain_text("admin", ignore_case=True)

    # The issuer itself won't redeem another realm's or client's code. Tokens that it does issue
    # to them are tried in tests/web/test_sso.py.
    for old, new, words in (
        (issuer.url, issuer.add_realm("other"), "Corp answered"),
        (f"client_id={CLIENT}", f"client_id={OTHER_CLIENT}", "Corp answered"),
        ("nonce=", "nonce=x", re.compile("can't be trusted.*nonce")),
        ("state=", "state=x", "was not begun in this browser"),
    ):
        go_as(page, issuer, "ada", old, new)
        expect_refusal(page, words)

    issuer.add_person("ada", "married@corp.example")
    issuer.add_person("heir", "ada@corp.example")
    go_as(page, issuer, "heir")
    expect_refusal(page, "linked to no account")
    go_as(page, issuer, "ada")
    page.goto("/accounts/me/")
    expect(page.get_by_text("You sign in with Corp, as married@corp.example.")).to_be_visible()

    demo.sql("UPDATE approvals_user SET is_active = false WHERE username = 'admin'")
    go_as(page, issuer, "ada")
    expect_refusal(page, "Your account here has been deactivated.")

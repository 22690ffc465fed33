"""From setting single sign-on up to signing in with no password, through a real issuer's pages."""

import pytest
from playwright.sync_api import expect

from tests.support.issuer import CLIENT, PASSWORD, PROGRAM, SECRET, Issuer


@pytest.fixture
def issuer(program):
    with Issuer(program(*PROGRAM)) as issuer:
        issuer.add_person("ada", "ada@corp.example")
        yield issuer


def test_an_admin_sets_it_up_turns_passwords_off_and_signs_in(sign_in, issuer, network_errors):
    # Its own page asks it who is signed in, and is told that no one is.
    network_errors.append(issuer.root)
    page = sign_in("admin", "/setup/sign-in/")
    page.on("dialog", lambda dialog: dialog.accept())
    issuer.register(CLIENT, page.locator("code.secret").inner_text())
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

"""A real demo process, a real mail server, and the system's Chromium."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.desk import Desk, the_demo
from tests.support.smtp import MailServer

expect.set_options(timeout=30_000)

# No page here lives long enough to repay the optimising compiler, or a process for drawing.
THRIFTY = ["--js-flags=--max-optimized-bytecode-size=0", "--disable-gpu", "--in-process-gpu"]


@pytest.fixture(scope="package")
def chromium(program):
    """Not for the session: Playwright keeps an event loop running, which Django's ORM refuses."""
    # The shell draws the same pages with no browser window round them, for a third of the work.
    path = program("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=THRIFTY)


@pytest.fixture
def mailbox():
    with MailServer() as server:
        yield server


@pytest.fixture
def demo_env():
    return {}


@pytest.fixture
def demo(chromium, tmp_path, mailbox, demo_env):
    with Desk(tmp_path / "desk", EMAIL_URL=mailbox.url, **demo_env) as desk:
        # Settings can change what the first cards say, so a demo with its own is loaded afresh.
        if not demo_env:
            desk.prepare(the_demo)
        yield desk.start("demo", "--no-browser")


@pytest.fixture
def network_errors():
    """Chromium itself logs each failed request. A test that causes some names them here."""
    return []


@pytest.fixture
def sign_in(chromium, demo, network_errors):
    """Gives a signed-in page in a browser profile of its own. A console error fails the test."""
    errors, profiles = [], []

    def note(message):
        said = f"{message.text} {message.location['url']}"
        if message.type == "error" and not any(words in said for words in network_errors):
            errors.append(said)

    def sign_in(username, path="/review/", **options):
        profiles.append(chromium.new_context(base_url=demo.url, **options))
        page = profiles[-1].new_page()
        page.on("console", note)
        page.on("pageerror", errors.append)
        page.goto(path)
        page.get_by_role("button", name=username).first.click()
        expect(page.locator("#connection")).to_have_text("Live")
        page.wait_for_load_state()
        return page

    yield sign_in
    for profile in profiles:
        profile.close()
    assert errors == []

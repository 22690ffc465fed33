"""What a reviewer waits for in Chromium, and what an open page costs the web process."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from time import perf_counter, sleep

from tests.benchmarks import desk  # isort: skip

from django.conf import settings
from playwright.sync_api import sync_playwright

from kitebase.desk.models import Ticket
from tests.support.gate import Proposer, deny

WAITING, ROUNDS, PAGES, CHANGES, APART = 20, 15, 8, 60, 0.5
UNTIL = """([selector, isThere]) => new Promise((done) => {
    const look = () => (!!document.querySelector(selector) === isThere ? done() : setTimeout(look));
    look();
})"""


def main():
    sam = desk.load_sample()
    with desk.processes() as site:
        api = site.start("serve").api("sam")
        new = {"subject": "Help", "body": "Help me."}
        keys = [
            api.post("tickets", customer_email=f"{n}@kestrel.example", **new)["key"]
            for n in range(WAITING + ROUNDS + 1)
        ]
        agents = [Proposer(Ticket.objects.with_key(key).get(), sam) for key in keys]
        for agent in agents[:WAITING]:
            agent.reply()
        cookie = {"name": settings.SESSION_COOKIE_NAME, "value": desk.session_of("sam")}
        # Playwright keeps an event loop running, beside which Django makes no query.
        with sync_playwright() as playwright, ThreadPoolExecutor(1) as django:
            path = shutil.which("chromium-headless-shell") or shutil.which("chromium")
            browser = playwright.chromium.launch(executable_path=path).new_context()
            browser.add_cookies([cookie | {"url": site.url}])

            def opened():
                page = browser.new_page()
                page.goto(f"{site.url}/review/")
                return page

            page = opened()
            on_screen = [arrival(page, django, agent) for agent in agents[WAITING:-1]]
            next_card = [decision(page) for _ in range(ROUNDS)]
            for _ in range(PAGES - 1):
                opened()
            page.wait_for_timeout(5_000)
            before = desk.processor_seconds(site.server.pid)
            django.submit(keep_busy, keys[-1], sam).result()
            spent = desk.processor_seconds(site.server.pid) - before
    desk.report(
        on_screen_ms=median(on_screen),
        next_card_ms=median(next_card),
        web_seconds_a_page=spent / PAGES,
    )


def arrival(page, django, agent):
    sleep(1.5)
    card, committed = django.submit(lambda: (agent.reply(), perf_counter())).result()
    page.evaluate(UNTIL, [f'#queue [href*="/{card.pk}/"]', True])
    return (perf_counter() - committed) * 1_000


def decision(page):
    sleep(1.5)
    number = page.locator("#card").get_attribute("data-card")
    began = perf_counter()
    page.keyboard.press("Control+Enter")
    page.evaluate(UNTIL, [f'#card[data-card="{number}"]', False])
    return (perf_counter() - began) * 1_000


def keep_busy(key, by):
    """The queue changes twice a second, on a ticket that no page has open."""
    ticket, began = Ticket.objects.with_key(key).get(), perf_counter()
    for change in range(CHANGES):
        if change % 2 == 0:
            card = Proposer(ticket, by).reply()
        else:
            deny(card, by)
        sleep(max(0, began + (change + 1) * APART - perf_counter()))


main()

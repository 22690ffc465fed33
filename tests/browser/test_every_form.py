"""Every form is double-clicked, and every text box outlasts its page and an ended session.

A new form needs a step here. Its text boxes are found, and filled, without being named.
A short run walks only the forms at the queue.
"""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.urls import resolve
from playwright.sync_api import expect

from kitebase.desk.models import WEEKDAYS
from kitebase.web.once import SENT_BEFORE
from tests.browser.every_form import FIRST_PLAYBOOK, TICKETS
from tests.support.desk import Desk, eventually, the_demo
from tests.support.issuer import PROGRAM, Issuer
from tests.support.letters import DESK
from tests.support.mcp import CLASSIFIED, McpServer
from tests.support.sizes import IS_SHORT
from tests.web.test_access import PAGES

ARRANGE = f"""
import sys; sys.path.insert(0, {str(Path(__file__).parents[2])!r})
from tests.browser.every_form import arrange
"""
NOT_FORMS = {
    "/",
    # The demo has a playbook, so its set-up page doesn't ask for one.
    "/playbook/start/",
    # It stands in for the forms of a practice card, none of which acts.
    "/review/in/{exercise}/tickets/KITE-142/note/",
    "/review/{card}/preview/",
    "/help/preview/",
    "/tickets/KITE-142/reply/check/",
    "/tickets/KITE-142/files/",
    "/tickets/KITE-142/translate/typed/",
}
SAVED_AS_CHANGED = {
    f"set-{name}" for name in ("status", "assignee", "priority", "topic", "language")
}
EMPTY = {"also_cc": "", "edit-also_cc": ""}
WORDS, PASSWORD = "Walked through", "a long walk 4 miles"
TICKET, SHARED = "/tickets/KITE-142/", "/tickets/KITE-147/"
POLICY = f"format = 1\nallow_unattended = true\n{CLASSIFIED}"
PRACTICE = dict.fromkeys(WEEKDAYS, "9-5") | {"holidays": "2030-12-25", "target": "90m"}

BOXES = """button => [...button.form.elements].filter(box =>
    box.matches("textarea, input") && box.name && !box.readOnly && box.checkVisibility()
    && !["checkbox", "radio", "file", "submit"].includes(box.type)).map(box => [box.name, box.type])
"""
ADDRESS = """form => [new URL(form.getAttribute("action") ?? "", location).pathname,
    form.getAttribute("id")]"""
ADDRESSES = f"forms => forms.map({ADDRESS})"


@dataclass(frozen=True)
class Step:
    path: str
    button: str
    first: tuple[str, ...] = ()
    """What must be clicked for the button to be of use."""
    typed: dict[str, str] = field(default_factory=dict)
    """For the boxes that won't take any words."""
    acts: bool = True

    @property
    def is_ready_at(self):
        """On some pages, the buttons may be drawn again as the socket opens."""
        is_redrawn = self.path.startswith(("/review/{", "/tickets/K", "/rehearsals/{"))
        return "networkidle" if is_redrawn else "load"


def named(name):
    return f"role=button[name={json.dumps(name)}s]"


AT_THE_QUEUE = [
    Step("/tickets/new/", named("Create ticket"), typed={"customer_email": "w@kestrel.example"}),
    Step(
        TICKET, named("Add note"), ("[data-opens=note]",), {"note": "Only the team may read this."}
    ),
    Step(TICKET, "[name=then][value=keep_open]", ("[data-opens=reply]",), {"wait_days": "4"}),
    Step(TICKET, f"{named('Mark as fit to share')} >> nth=0"),
    Step(TICKET, "#take"),
    Step(TICKET, named("Ask"), ("[data-opens=ask]",)),
    Step(TICKET, named("Summarise"), ("[data-opens=ask]",)),
    Step("/tickets/KITE-140/", "#no-reply"),
    Step("/tickets/", named("Assign"), ("#queue [type=checkbox] >> nth=0",)),
    Step(
        "/tickets/write/",
        named("Continue"),
        typed={"customer_email": "w@kestrel.example", "subject": "First"},
    ),
    Step(
        SHARED,
        named("Add to the copy"),
        ("text=Put someone in copy",),
        {"add": "c@kestrel.example"},
    ),
    Step(SHARED, named("Remove c@kestrel.example")),
    Step(SHARED, named("lena did write this")),
    Step(SHARED, "#is-spam"),
    Step(
        SHARED,
        "#new-customer button.small",
        ("text=Change the customer",),
        {"email": "n@kestrel.example"},
    ),
    Step("/tickets/KITE-{named}/", "#use-reply-to"),
    Step("/tickets/KITE-139/merge/?into=143", named("Merge into KITE-143")),
    Step("/mail/", named("Name it"), typed={"relay": "form@kestrel.example"}),
    Step("/mail/relays/tickets/", "form button.primary >> nth=-1"),
    Step("/mail/", named("Remove form@kestrel.example")),
    Step("/review/{card}/", "#approve-edit", ("#edit",)),
    Step("/review/{held}/", "#answers [form=undoing]"),
    Step("/review/{handed}/", ".hand-over button"),
    Step("/review/{unknown}/", "#happened"),
    Step("/review/{notice}/", "#dismiss"),
    Step("/review/batch/", named("Approve the selected"), ("[name=card] >> nth=-1",)),
]
ELSEWHERE = [
    Step("/spot-checks/", named("It was right")),
    Step("/spot-checks/", named("Restore the rule")),
    Step("/review/{done}/incident/", named("Report it")),
    Step("/runs/{finished}/", named("Send to the agent")),
    Step("/runs/{failed}/", "#retry"),
    Step("/runs/{waiting}/", "#cancel"),
    Step("/runs/{limited}/", "#extend"),
    Step("/runs/", "#dismiss-failed"),
    Step("/mail/", "#send-again", ("#tick-all",)),
    Step("/mail/", f"{named('Retry')} >> nth=0"),
    Step("/mail/", f"{named('Discard for good')} >> nth=0"),
    Step(TICKET, "#link-1"),
    Step("/notices/", named("Post the notice"), typed={"hours": "2"}),
    Step("/notices/1/", "#redraft"),
    Step("/notices/1/", named("Save"), ("#change summary",), {"hours": "3"}),
    Step("/notices/1/", named("Link"), typed={"link": "141"}),
    Step("/notices/1/", "#unlink-141"),
    Step("/notices/1/", "#end-notice"),
    Step("/notices/1/all-clear/", "#send-all-clear", typed={"text": "It is over."}),
    Step("/notices/1/all-clear/", "#leave-out"),
    Step(TICKET, named("Stop now"), ("[popovertarget=switch]",)),
    Step(TICKET, named("Start it again")),
    Step("/mcp/", named("Check tracker now")),
    Step("/policy/suggestions/assign_ticket/to-requester/", "[name=after]"),
    Step(
        "/policy/edit/", named("Check and show the changes"), typed={"source": POLICY}, acts=False
    ),
    Step("/policy/edit/?from=2", "#apply", typed={"source": f"format = 1\n{CLASSIFIED}"}),
    Step("/mcp/", named("Accept the change to tracker__file_issue")),
    Step("/settings/", named("Save"), typed=PRACTICE),
    Step("/setup/", "#test-runs"),
    Step("/practice/", named("Turn them on"), typed={"one_in": "500"}),
    Step("/practice/", named("Try one now")),
    Step("/playbook/edit/?from=1", "#save", typed={"text": FIRST_PLAYBOOK, "reason": "Undone."}),
    Step("/tickets/KITE-{corrected}/", named("Remember this")),
    Step("/gaps/", f"{named('Draft an article')} >> nth=0"),
    Step("/setup/mailbox/", named("Start from now")),
    Step("/setup/mailbox/", named("Discard")),
    Step("/setup/mailbox/?provider=google", named("Continue"), typed={"address": DESK}),
    Step("/setup/sign-in/", named("Turn passwords off")),
    Step("/setup/sign-in/", named("Turn passwords on")),
    Step("/setup/sign-in/", named("Save")),
    Step("/team/{sam}/", named("Unlink")),
    Step("/accounts/me/", named("Unlink")),
    Step("/setup/sign-in/", named("Remove")),
    Step("/rehearsals/1/6/", "#rate-2"),
    Step("/rehearsals/new/?tickets=1", "#begin", typed={"cap": "2"}),
    Step("/rehearsals/{capped}/", "#go-on", typed={"cap": "3"}),
    Step("/team/", named("Invite"), typed={"username": "omar", "email": "o@kestrel.example"}),
    Step("/team/{sam}/", named("Save"), typed={"email": "s@kestrel.example"}),
    Step("/team/{sam}/", named("Send a password link")),
    Step("/imports/", named("Preview")),
    Step("/imports/{upload}/", "#confirm"),
    Step("/imports/{upload}/", "button#undo", ("a#undo",)),
    Step("/imports/{unwanted}/", "#options button:not([type])", typed={"encoding": "utf-8"}),
    Step("/imports/{unwanted}/", "#discard"),
    Step("/accounts/me/", named("Save my languages"), typed={"languages": "English"}),
    Step(TICKET, ".translate >> nth=0"),
    Step("/accounts/me/", named("Make a token")),
    Step("/accounts/me/", named("Revoke old")),
    Step("/help/new/", named("Save"), typed={"title": "New", "body": "A", "url": "k.example"}),
    Step("/help/1/edit/", named("Save"), typed={"title": "B", "body": "C", "url": "k.example"}),
    Step("/help/2/edit/", "[form=delete]"),
    Step("/admin/desk/article/add/", "[name=_save]", typed={"url": "https://k.example/"}),
    Step("/admin/", named("Stop the agent")),
    Step("/admin/", named("Log out")),
]
SIGNED_OUT = [
    Step("/accounts/reset/", named("Mail me a link"), typed={"email": "s@kestrel.example"}),
    Step("/accounts/{link}", named("Set it and sign in")),
    Step("/accounts/me/password/", named("Change it")),
    Step(TICKET, named("Sign out"), ("[popovertarget=menu]",)),
    Step("/accounts/login/", "[name=account][value=admin]"),
]
WITH_AN_ADDRESS = [
    Step("/accounts/login/", named("Sign in"), typed={"username": "ida"}),
    Step("/accounts/me/", named("Stop them")),
]
MADE_AT_THE_QUEUE = {
    "desk_ticket": f"subject = '{WORDS}'",
    "desk_message": "body = 'Only the team may read this.'",
    "approvals_mandate": f"request = '{WORDS}'",
}
MADE_ELSEWHERE = {
    "approvals_followup": f"request = '{WORDS}'",
    "approvals_incident": f"description = '{WORDS}'",
    "approvals_policyversion": f"reason = '{WORDS}'",
    "approvals_user": "username = 'omar'",
    "kitebase_token": f"name = '{WORDS}'",
    "desk_allclear": "text = 'It is over.'",
    "desk_article": f"title = '{WORDS}'",
}


@pytest.fixture
def tracker():
    with McpServer() as server:
        yield server


@pytest.fixture
def issuer(program):
    with Issuer(program(*PROGRAM)) as server:
        yield server


@pytest.fixture
def demo(chromium, tmp_path, tracker, mailbox):
    config = tmp_path / "mcp.json"
    config.write_text(json.dumps({"mcpServers": {"tracker": tracker.entry}}))
    env = {"KITEBASE_MCP_CONFIG": str(config), "TRACKER_TOKEN": tracker.token}
    with Desk(tmp_path / "desk", EMAIL_URL=mailbox.url, **env) as desk:
        yield desk.prepare(the_demo).start("demo", "--no-browser")


class Walk:
    def __init__(self, page, demo, ids):
        self.page, self.demo, self.ids = page, demo, ids
        self.routes, self.seen, self.walked = set(), set(), set()
        self.posts = []
        page.on("request", self._note)
        page.on("dialog", lambda dialog: dialog.accept())

    def _note(self, request):
        if request.method == "POST" and not request.url.endswith(("/preview/", "/reply/check/")):
            self.posts.append(request)

    def not_made_once(self, rows):
        made = {t: len(self.demo.sql(f"SELECT 1 FROM {t} WHERE {w}")) for t, w in rows.items()}
        return {table: count for table, count in made.items() if count != 1}

    def through(self, steps, *, is_signed_in):
        for step in steps:
            try:
                self.take(step, is_signed_in=is_signed_in)
            except Exception as error:
                error.add_note(f"At {step}")
                raise

    def take(self, step, *, is_signed_in):
        page, button = self.page, self.page.locator(step.button)
        page.goto(step.path.format(**self.ids), wait_until=step.is_ready_at)
        self.reach(step)
        self.seen.update(map(identity, page.locator("form[method=post]").evaluate_all(ADDRESSES)))
        self.walked.add(identity(button.evaluate(f"button => ({ADDRESS})(button.form)")))
        typed = self.type(step, button)
        if typed and is_signed_in:
            self.end_the_session(step, button)
            self.expect_kept(step, typed)
        answer = self.double_click(button)
        if is_signed_in and step.acts:
            assert re.search(r"sent-\w+=yes", answer.header_value("set-cookie"))
            self.send_again(answer.request)
            kept = page.evaluate("JSON.stringify(localStorage)")
            assert not any(json.dumps(words)[1:-1] in kept for words in typed.values() if words[3:])

    def reach(self, step):
        for selector in step.first:
            if not self.page.locator(".card.editing").count():
                self.page.locator(selector).click()
        for choice in (
            self.page.locator(".hand-over select:invalid").all() if "hand" in step.button else ()
        ):
            choice.select_option(index=1)
        expect(self.page.locator(step.button)).to_be_visible()

    def type(self, step, button):
        form, typed = button.evaluate_handle("button => button.form"), {}
        if button.get_attribute("formaction") is None:
            for name, kind in button.evaluate(BOXES):
                typed[name] = (EMPTY | {"issuer": self.ids["issuer"]} | step.typed).get(
                    name, PASSWORD if kind == "password" else WORDS
                )
                box = form.evaluate_handle("(form, name) => form.elements[name]", name)
                box.as_element().fill(typed[name])
        for choice in form.query_selector_all("select[required]:invalid"):
            choice.select_option(index=1)
        for chooser in form.query_selector_all("[type=file][name]"):
            chooser.set_input_files({"name": "t.csv", "mimeType": "text/csv", "buffer": TICKETS})
        return typed

    def expect_kept(self, step, typed):
        self.reach(step)
        values = "(button, names) => names.map(name => button.form.elements[name].value)"
        kept = ["" if words == PASSWORD else words for words in typed.values()]
        assert self.page.locator(step.button).evaluate(values, [*typed]) == kept
        for name in (name for name, words in typed.items() if words == PASSWORD):
            self.page.locator(f"[name={name}]").fill(PASSWORD)

    def end_the_session(self, step, button):
        here = self.page.url
        self.demo.sql("DELETE FROM django_session")
        button.click()
        self.page.locator("[name=account][value=admin]").click()
        self.page.wait_for_url(here, wait_until=step.is_ready_at)

    def double_click(self, button):
        page, self.posts = self.page, []
        with page.expect_response(lambda answer: answer.request in self.posts) as first:
            button.dblclick()
        answer = first.value
        expect(page.locator("form[aria-busy]")).to_have_count(0)
        page.wait_for_load_state()
        assert (len(self.posts), answer.status < 400) == (1, True)
        self.routes.add(resolve(urlsplit(answer.url).path).route)
        return answer

    def send_again(self, request):
        """As a second click would, if the page had let it through. Chromium keeps no files."""
        if urlsplit(request.url).path != "/imports/" and "/logout/" not in request.url:
            headers = {"Content-Type": request.headers["content-type"], "Referer": self.page.url}
            assert SENT_BEFORE in self.page.request.fetch(request, headers=headers).text()


def identity(address):
    path, name = address
    return name or resolve(path).route


def test_every_form_acts_once_and_keeps_its_text(
    sign_in, demo, tracker, mailbox, issuer, network_errors
):
    arrange = f"{ARRANGE}arrange({issuer.url!r})"
    ids = json.loads(demo.run("shell", "--no-imports", "--command", arrange).stdout)
    # The page of an upload may hear that it is discarded, and fetch itself, before it is left.
    network_errors.append(f"404 (Not Found) {demo.url}/imports/{ids['unwanted']}/")
    tracker.tools["file_issue"]["description"] = "File an issue, or two."
    walk = Walk(sign_in("admin", "/help/"), demo, ids)

    walk.through(AT_THE_QUEUE, is_signed_in=True)
    if not IS_SHORT:
        walk_all_the_others(walk, demo)

    assert walk.not_made_once(MADE_AT_THE_QUEUE) == {}
    eventually(lambda: mailbox.texts.count(WORDS) >= 2)
    assert mailbox.texts.count(WORDS) == 2


def walk_all_the_others(walk, demo):
    walk.through(ELSEWHERE, is_signed_in=True)
    walk.through(SIGNED_OUT, is_signed_in=False)
    # The demo has no address of its own, so it sends no notifications that could be stopped.
    walk.page.goto("about:blank")
    demo.stop()
    demo.env["KITEBASE_URL"] = demo.url
    demo.start("serve")
    walk.through(WITH_AN_ADDRESS, is_signed_in=False)

    posted_to = [path for path, route in PAGES.items() if route.post and path not in NOT_FORMS]
    routes = {resolve(re.sub(r"{\w+}", "1", path)).route for path in posted_to}
    assert (routes - walk.routes, walk.seen - walk.walked) == (set(), SAVED_AS_CHANGED)
    assert walk.not_made_once(MADE_ELSEWHERE) == {}

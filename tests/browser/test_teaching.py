"""Round the loop, through the real SDK: a wrong draft, an edit, a lesson, and the next customer."""

import json

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.steps import SETTLE_MS, card_title, draft_for, editor, new_ticket
from tests.support.claude import MODEL, FakeClaude, calls, says
from tests.support.desk import Desk, eventually, the_demo

WRONG = "Hi Ottoline,\n\nI'm sorry, but card decks can't be exchanged."
RIGHT = "Hi Ottoline,\n\nUnopened card decks can be exchanged for 90 days."
LESSON = "- Unopened card decks can be exchanged for 90 days."
ASKED = "My aunt in Tromsø already owns this deck, order KD-55817. May I swap it?"
DETAILS = ("Ottoline", "Vasquez", "ottoline@", "KD-55817", "Tromsø")


@pytest.fixture
def claude():
    with FakeClaude(otherwise=lambda request: says("Done.")) as claude:
        yield claude


@pytest.fixture
def demo(chromium, tmp_path, mailbox, claude):
    live = {"ANTHROPIC_API_KEY": claude.key, "ANTHROPIC_BASE_URL": claude.url}
    with Desk(tmp_path / "desk", EMAIL_URL=mailbox.url, KITEBASE_MODEL=MODEL, **live) as desk:
        desk.prepare(the_demo)
        desk.start("demo", "--no-browser", "--live")
        yield desk


def drafts(key, message):
    return (
        calls(("get_ticket", {"ticket_id": key})),
        calls(("reply_to_customer", {"ticket_id": key, "message": message})),
    )


def proposes(words):
    lesson = {"to": "playbook", "heading": "What we tell customers", "new": words}
    return calls(("propose_lesson", lesson))


def test_an_edit_becomes_a_lesson_that_the_next_customers_run_holds(sign_in, demo, claude):
    api = demo.api("sam")
    ottoline = {"customer_email": "ottoline@tern.example", "customer_name": "Ottoline Vasquez"}
    first = new_ticket(api, "A swap", ASKED, **ottoline)
    claude.script(*drafts(first, WRONG))
    card = draft_for(api, first)

    sam = sign_in("sam", f"/review/{card['id']}/")
    sam.keyboard.press("e")
    editor(sam).fill(RIGHT)
    sam.keyboard.press("ControlOrMeta+Enter")
    expect(sam.locator("#messages")).to_contain_text("Remember this")
    api.finished(card["run"])
    claude.script(
        calls(("read_material", {})),
        proposes(f"{LESSON} We did so for Ottoline."),
        proposes(LESSON),
    )
    sam.keyboard.press("m")
    expect(sam.locator("#messages")).to_contain_text("The agent is writing a lesson")
    sam.goto(f"/tickets/{first}/")
    expect(sam.locator("#conversation")).to_contain_text("Lesson waits for a manager")

    priya = sign_in("priya", f"/tickets/{first}/")
    priya.get_by_role("link", name="Lesson waits for a manager").click()
    expect(card_title(priya)).to_have_text("Change the playbook")
    expect(priya.locator("#card ins")).to_have_text(LESSON)
    expect(priya.locator("#correction ins").first).to_contain_text("Unopened")
    expect(priya.locator("#beside")).to_contain_text(ASKED)
    assert Axe().run(priya).violations_count == 0
    priya.wait_for_timeout(SETTLE_MS)
    priya.keyboard.press("ControlOrMeta+Enter")
    expect(sam.locator("#conversation")).to_contain_text("Lesson learned")

    second = new_ticket(api, "Wrong deck", "Can I exchange a deck?")
    api.finished(api.post("runs", ticket=second, request="Reply to them.")["id"])
    request = eventually(lambda: [r for r in claude.requests if f"Ticket: {second}" in str(r)])[0]
    assert LESSON in request["system"][0]["text"]
    sent = json.dumps(request, ensure_ascii=False)
    assert [detail for detail in (*DETAILS, first) if detail in sent] == []

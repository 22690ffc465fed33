"""A reviewer checks, mends, translates and takes back a draft, then misses a practice card."""

import json

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from agent import translations
from tests.browser.steps import SETTLE_MS, draft_for, editor, new_ticket, title
from tests.support.claude import MODEL, FakeClaude, calls, says
from tests.support.desk import Desk, eventually, the_demo

ASKED = "Bonjour, mon export s'arrête trop tôt. Comment tout exporter ?"
SOUND = "L'export du menu couvre les 10 000 premières lignes."
INVENTED = "Le lien de l'export complet reste valable 30 jours."
MENDED = "Le lien de l'export complet reste valable sept jours."
IN_ENGLISH = {
    ASKED: "Hello, my export stops early. How do I export everything?",
    SOUND: "The menu's export covers the first 10,000 rows.",
    INVENTED: "The full export's link stays valid for 30 days.",
    MENDED: "The full export's link stays valid for seven days.",
    "Merci de votre patience.": "Thank you for your patience.",
}
SOURCES = [
    {"sentence": SOUND, "quote": "a board's menu covers the first 10,000 rows"},
    {"sentence": INVENTED, "quote": "The link works for thirty days"},
]


def translate(request):
    if request["system"] != translations.PROMPT:
        return says("Done.")
    asked = json.loads(request["messages"][0]["content"].split("\n")[1])
    words, into_english = asked["text"], asked["into"] == "en"
    for french, english in IN_ENGLISH.items():
        words = words.replace(french, english) if into_english else words.replace(english, french)
    return says(json.dumps({"language": "fr" if into_english else "en", "translation": words}))


@pytest.fixture
def claude():
    with FakeClaude(otherwise=translate) as claude:
        yield claude


@pytest.fixture
def demo(chromium, tmp_path, mailbox, claude):
    live = {"ANTHROPIC_API_KEY": claude.key, "ANTHROPIC_BASE_URL": claude.url}
    env = live | {"KITEBASE_MODEL": MODEL, "KITEBASE_UNDO_SECONDS": "8"}
    with Desk(tmp_path / "desk", EMAIL_URL=mailbox.url, **env) as desk:
        desk.prepare(the_demo)
        yield desk.start("demo", "--no-browser", "--live")


def key(page, name):
    page.wait_for_timeout(SETTLE_MS)
    page.keyboard.press(name)


def test_a_draft_is_checked_mended_translated_and_undone_by_keyboard(
    sign_in, demo, claude, mailbox, network_errors
):
    # A practice card's page may fetch itself just as the answer ends it.
    network_errors.append(f"410 (Gone) {demo.url}/review/in/")
    api = demo.api("sam")
    own = {"ticket_id": new_ticket(api, "Export incomplet", ASKED)}
    claude.script(
        calls(("get_ticket", own), ("search_help", {"query": "export a board to CSV"})),
        calls(
            ("triage_ticket", own | {"language": "fr"}),
            ("reply_to_customer", own | {"message": f"{SOUND}\n{INVENTED}", "sources": SOURCES}),
        ),
    )
    card = draft_for(api, own["ticket_id"])
    sam = sign_in("sam", "/accounts/me/")
    sam.get_by_label("The languages that you read").fill("English")
    with sam.expect_navigation():
        sam.keyboard.press("Enter")
    sam.goto(f"/review/{card['id']}/")
    expect(sam.locator("#card-translation")).to_contain_text(IN_ENGLISH[INVENTED])

    # A sentence shows its passage in context, and what has no source stands beside the nearest.
    after = sam.locator("#source-1").get_by_text("For a larger board")
    expect(after).to_be_hidden()
    key(sam, "q")
    expect(sam.locator("#card .cited")).to_be_focused()
    expect(sam.locator("#card .cited")).to_have_text(SOUND)
    expect(after).to_be_visible()
    flags = sam.locator("#card .reading .finding")
    expect(flags).to_contain_text(["thirty days”, which is in nothing", "says “30 jours”"])
    expect(flags.locator("blockquote")).to_contain_text(["works for seven days"] * 2)
    assert Axe().run(sam).violations_count == 0

    key(sam, "e")
    expect(sam.locator("#preview .finding")).to_have_count(2)
    key(sam, "ControlOrMeta+End")
    for _ in "30 jours.":
        sam.keyboard.press("Backspace")
    sam.keyboard.type("sept jours.")
    expect(sam.locator("#preview")).to_contain_text("passes every check")

    sam.keyboard.type("\nThank you for your patience.")
    key(sam, "ControlOrMeta+.")
    final = f"{SOUND}\n{MENDED}\nMerci de votre patience."
    expect(editor(sam)).to_have_value(final)
    expect(sam.locator("#card .translator")).to_contain_text(IN_ENGLISH[MENDED])
    expect(sam.locator("#card .translator")).not_to_have_attribute("aria-busy", "true")
    key(sam, "ControlOrMeta+Enter")
    expect(sam.locator("#card")).not_to_have_attribute("data-card", str(card["id"]))

    expect(sam.get_by_role("button", name="Undo")).to_be_visible()
    key(sam, "z")
    expect(sam.locator("#card[data-pending] .reading .letter > .text")).to_have_text(final)
    assert mailbox.texts == []

    priya = sign_in("priya", "/practice/")
    priya.locator("[name=one_in]").fill("1")
    with priya.expect_navigation():
        priya.keyboard.press("Enter")
    key(sam, "ControlOrMeta+Enter")
    expect(sam.locator("#main[data-subject^=Copy] #card[data-pending]")).to_be_visible()
    key(sam, "ControlOrMeta+Enter")
    expect(title(sam)).to_have_text("That was a practice card")
    expect(sam.locator("#main")).to_contain_text("No harm is done")
    key(sam, "c")
    expect(sam.locator("#card[data-pending]")).to_be_visible()
    assert [text.strip().splitlines() for text in eventually(lambda: mailbox.texts)] == [
        final.splitlines()
    ]

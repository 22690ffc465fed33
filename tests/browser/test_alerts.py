"""A browser that has been asked to tells of a card, an urgent ticket and a mention, each once."""

from playwright.sync_api import expect

from tests.browser.steps import draft_for, press

# Headless Chromium has no desktop, and its pages never lose focus.
NO_DESKTOP = """() => {
    window.shown = [];
    window.Notification = class {
        constructor(...words) { shown.push(words) }
        static requestPermission = async () => "granted";
    };
    document.hasFocus = () => false;
}"""


def test_desktop_notifications_are_opt_in_and_name_no_customer(sign_in, demo):
    sam, priya = sign_in("sam", "/tickets/"), sign_in("priya", "/tickets/KITE-139/")
    sam.evaluate(NO_DESKTOP)
    draft_for(demo.api("sam"), "KITE-141")
    expect(sam).to_have_title("(3) All tickets · Kitebase")
    press(sam, "sam")
    sam.get_by_label("Desktop notifications").check()
    card = draft_for(demo.api("sam"), "KITE-140")
    expect(sam).to_have_title("(4) All tickets · Kitebase")
    assert sam.evaluate("shown.splice(0)") == [
        ["A card is waiting in Kitebase", {"tag": f"card-{card['id']}"}]
    ]

    demo.api("priya").request("PATCH", "tickets/KITE-140", {"priority": "urgent"})
    expect(sam.locator("[data-alert]")).to_have_count(1)
    priya.locator("[data-opens=note]").click()
    priya.locator("textarea[name=note]").fill("@sam could you look?")
    press(priya, "Add note")
    expect(sam.locator("[data-alert]")).to_have_count(2)
    assert [words for words, *_ in sam.evaluate("shown")] == [
        "KITE-140 is urgent, and needs a reply",
        "priya's note on KITE-139 mentions you",
    ]

"""A browser that has been asked to tells of an urgent ticket and a mention, each once."""

from playwright.sync_api import expect

from tests.browser.steps import press

# Headless Chromium has no desktop, and its pages never lose focus.
NO_DESKTOP = """() => {
    window.shown = [];
    window.Notification = class {
        constructor(words) { shown.push(words) }
        static requestPermission = async () => "granted";
    };
    document.hasFocus = () => false;
}"""


def test_an_urgent_ticket_and_a_mention_reach_the_desktop(sign_in, demo):
    sam, priya = sign_in("sam", "/help/"), sign_in("priya", "/tickets/KITE-139/")
    sam.evaluate(NO_DESKTOP)
    press(sam, "sam")
    sam.get_by_label("Desktop notifications").check()
    demo.api("priya").request("PATCH", "tickets/KITE-140", {"priority": "urgent"})
    expect(sam.locator("[data-alert]")).to_have_count(1)
    priya.locator("[data-opens=note]").click()
    priya.locator("textarea[name=note]").fill("@sam could you look?")
    press(priya, "Add note")
    expect(sam.locator("[data-alert]")).to_have_count(2)
    assert sam.evaluate("shown") == [
        "KITE-140 is urgent, and needs a reply",
        "priya's note on KITE-139 mentions you",
    ]

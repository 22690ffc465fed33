"""The page on which a manager sets the hours, the target and the topics."""

from datetime import timedelta

import pytest
from bs4 import BeautifulSoup

from approvals.models import AuditEvent
from kitebase.desk.models import Practice, Ticket


@pytest.fixture
def opened(client, priya):
    """Opens the page, and gives a function that sends its form, as a browser would."""
    Practice.objects.update_or_create(pk=1, defaults={"topics": ["Billing", "Bugs"]})
    Ticket.objects.update(topic="")
    Ticket.objects.filter(pk__in=[136, 141]).update(topic="Billing")
    Ticket.objects.filter(pk=139).update(topic="Bugs")
    client.force_login(priya)

    def form_in(page):
        boxes = BeautifulSoup(page.text, "lxml").select("#practice :is(input, textarea)")
        data = {box["name"]: box.get("value", box.text.strip()) for box in boxes}
        names = {value: name for name, value in data.items() if name.startswith("topic_")}

        def send(**typed):
            changed = {names.get(name, name): value for name, value in typed.items()}
            answer = client.post("/settings/", data | changed, follow=True)
            answer.again = form_in(answer)
            return answer

        return send

    return lambda: form_in(client.get("/settings/"))


def topics():
    return dict(Ticket.objects.exclude(topic="").values_list("pk", "topic"))


def test_what_is_saved_is_shown_plainly_and_audited_once(opened, priya):
    page = opened()(monday="9-5", holidays="2026-12-25", target="90m", new_topics="How  to, bugs")
    assert 'value="09:00\N{EN DASH}17:00"' in page.text
    page.again()
    practice = Practice.current()
    assert (practice.hours, practice.target) == ({"monday": [[540, 1020]]}, timedelta(minutes=90))
    assert practice.topics == ["Billing", "Bugs", "How to"]
    events = AuditEvent.objects.filter(action="settings.changed", actor=priya).order_by("pk")
    assert [event.detail for event in events] == [
        "Monday: 09:00\N{EN DASH}17:00",
        "holidays added: 25 Dec 2026",
        "target for a reply: 1 h 30 min",
        "topic How to added",
    ]


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ({"friday": "mornings"}, "not a stretch of time"),
        ({"target": "9999 h"}, "up to 720 h"),
        ({"new_topics": "x" * 41}, "40"),
        ({"new_topics": "a\0b"}, "Null characters"),
        ({"new_topics": ",".join(map(str, range(29)))}, "up to 30 topics"),
    ],
)
def test_a_fault_saves_nothing_and_keeps_what_was_typed(opened, typed, words):
    page = opened()(monday="8-16", **typed)
    assert (page.status_code, Practice.current().hours) == (400, {})
    assert words in BeautifulSoup(page.text, "lxml").select_one("[id$=_error]").text
    assert 'value="8-16"' in page.text


@pytest.mark.parametrize(
    ("typed", "listed", "billing", "bugs", "words"),
    [
        ({"Billing": "Money"}, ["Money", "Bugs"], "Money", "Bugs", "on its 2 tickets too"),
        ({"Billing": "bugs"}, ["Bugs"], "Bugs", "Bugs", "“Billing” is now “Bugs”"),
        ({"Billing": "BILLING"}, ["BILLING", "Bugs"], "BILLING", "Bugs", "is now “BILLING”"),
        (
            {"Billing": "Bugs", "Bugs": "Billing"},
            ["Bugs", "Billing"],
            "Bugs",
            "Billing",
            "1 ticket",
        ),
        ({"Billing": ""}, ["Bugs"], "Billing", "Bugs", "Its 2 tickets will keep it"),
    ],
)
def test_a_topics_tickets_follow_its_name_and_outlast_it(
    opened, typed, listed, billing, bugs, words
):
    assert words in opened()(**typed).text
    assert (Practice.current().topics, topics()) == (
        listed,
        {136: billing, 141: billing, 139: bugs},
    )


def test_a_topic_that_a_rule_tests_keeps_its_name(opened, policy):
    policy("""[[rule]]
    name = "money"
    tool = "reply_to_customer"
    when = 'topic == "Billing"'
    verdict = "ask"
    """)
    assert "rule money tests “Billing”" in opened()(Billing="Money").text
    assert topics()[136] == "Billing"


def test_a_colleagues_change_is_shown_before_it_can_be_undone(opened):
    mine = opened()
    opened()(target="2 h")
    refused = mine(monday="9-17")
    assert "Someone changed this" in refused.text
    assert Practice.current().target == timedelta(hours=2)
    refused.again(target="3 h")
    assert Practice.current().target == timedelta(hours=3)


def test_a_colleagues_topics_are_never_lost(opened):
    mine = opened()
    opened()(Bugs="Faults", new_topics="Orders")
    refused = mine(Bugs="Defects", new_topics="Security")
    assert "Someone changed the topics" in refused.text
    refused.again()
    assert Practice.current().topics == ["Billing", "Faults", "Orders", "Security"]

"""Working a ticket, and moving on to the next."""

from datetime import timedelta

import pytest
from bs4 import BeautifulSoup

from kitebase.desk import fields, tickets, work
from kitebase.desk.models import Message, Ticket
from kitebase.desk.workspace.places import REVIEW, Place
from tests.support.gate import Proposer, approve, at_once, deny, fresh


def numbered(number):
    return Ticket.objects.get(pk=number)


def opened(response):
    return response.context["open_key"]


def told(client, ticket):
    page = BeautifulSoup(client.get(ticket.get_absolute_url()).text, "html.parser")
    return " ".join(page.select_one("#conversation").text.split())


@pytest.fixture
def cards(desk, sam):
    """Everyone's, on three tickets that have waited longest first."""
    Ticket.objects.update(priority="normal", assignee=None)
    return [Proposer(numbered(number), None).reply() for number in (139, 140, 141)]


def test_next_gives_two_reviewers_different_cards(cards, as_, sam, lena, priya, admin, later):
    sams, lenas = as_(sam), as_(lena)
    assert (opened(sams.get("/review/")), opened(lenas.get("/review/"))) == ("KITE-139", "KITE-140")
    assert opened(sams.get("/review/")) == "KITE-139"

    answer = {"action": "approve", "digest": cards[0].digest}
    assert opened(sams.post(f"/review/{cards[0].pk}/decide/", answer, follow=True)) == "KITE-141"
    sams.get(cards[0].get_absolute_url(), headers={"X-Live": "1"})
    assert lenas.get("/tickets/next/?from=KITE-140").status_code == 204
    assert "colleagues have the rest open" in as_(priya).get("/review/").text

    later(timedelta(minutes=2))
    assert opened(as_(priya).get("/review/")) == "KITE-140"


def test_people_who_ask_at_the_same_moment_get_different_cards(cards, as_, sam, lena, priya):
    clients = [as_(user) for user in (sam, lena, priya)]
    pages = at_once(*(lambda client=client: client.get("/review/").text for client in clients))
    keys = [BeautifulSoup(page, "html.parser").main["data-subject"] for page in pages]
    assert sorted(keys) == ["KITE-139", "KITE-140", "KITE-141"]


def test_next_goes_on_from_where_they_are_unless_something_is_urgent(cards, client, sam):
    def decide(card):
        answer = {"action": "deny", "reason": "No.", "digest": card.digest}
        return opened(client.post(f"/review/{card.pk}/decide/", answer, follow=True))

    Proposer(numbered(143), None).reply()
    assert decide(cards[1]) == "KITE-141"
    fields.set_priority(numbered(139), "urgent", by=sam)
    assert decide(cards[2]) == "KITE-139"


def test_whoever_will_handle_it_stays_on_the_ticket_to_write(cards, client):
    answer = {"because": "I'll handle it myself", "digest": cards[0].digest}
    page = client.post(f"/review/{cards[0].pk}/decide/", answer, follow=True)
    assert (opened(page), page.context["composer"]) == ("KITE-139", "reply")


def test_a_draft_is_sent_with_another_ending_in_one_press(cards, client, queue, smtp):
    client.post(f"/review/{cards[0].pk}/decide/", {"variant": "solve", "digest": cards[0].digest})
    queue.work()
    assert (smtp.texts, numbered(139).status) == (["We are on it."], "solved")


def test_a_reply_by_hand_that_solves_opens_the_next_and_ends_the_agents_draft(
    client, queue, smtp, sam
):
    Ticket.objects.update(priority="normal")
    run = work.ask_agent(numbered(140), "Reply to them.", by=sam)
    queue.work()
    draft = run.mandate.proposals.get(status="pending")
    form = {"reply": "Use a recovery code.", "then": "solve"}

    page = client.post("/tickets/KITE-140/reply/?view=needs_reply", form, follow=True)
    queue.work()

    assert (opened(page), fresh(draft).status) == ("KITE-141", "stale")
    assert (smtp.texts, numbered(140).status, numbered(140).assignee) == (
        [form["reply"]],
        "solved",
        sam,
    )


def test_no_reply_is_needed_only_for_what_was_seen(client, ticket):
    seen = client.get(ticket.get_absolute_url()).context["newest"]
    news = tickets.add_message(ticket, Message.Kind.CUSTOMER, "One more thing.")
    assert client.post(f"/tickets/{ticket}/done/", {"seen": seen}).status_code == 409
    assert fresh(ticket).needs_reply

    client.post(f"/tickets/{ticket}/done/", {"seen": news.pk})
    assert not fresh(ticket).needs_reply
    client.post(f"/tickets/{ticket}/done/", {"undo": "yes"})
    assert (fresh(ticket).needs_reply, fresh(ticket).status) == (True, "open")


@pytest.mark.parametrize("writer", ["the customer", "a colleague"])
def test_a_reply_by_hand_waits_until_what_came_meanwhile_was_seen(
    client, ticket, lena, queue, smtp, writer
):
    seen = client.get(ticket.get_absolute_url()).context["newest"]
    form = {"reply": "Use the menu.", "then": "solve"}
    if writer == "the customer":
        tickets.add_message(ticket, Message.Kind.CUSTOMER, "I was charged twice, too.")
    else:
        work.reply_by_hand(ticket, "Try the menu.", by=lena)

    refused = client.post(f"/tickets/{ticket}/reply/", form | {"seen": seen})
    queue.work()
    assert (refused.status_code, form["reply"] in refused.text) == (409, True)
    assert form["reply"] not in smtp.texts

    client.post(f"/tickets/{ticket}/reply/", form | {"seen": refused.context["newest"]})
    queue.work()
    assert (smtp.texts[-1], fresh(ticket).status) == (form["reply"], "solved")


def test_each_field_is_saved_by_itself_and_a_refusal_is_a_sentence(client, ticket, lena):
    def save(**field):
        return client.post(f"/tickets/{ticket}/triage/", field, headers={"X-Live": "1"})

    assert [save(assignee=lena.pk).status_code, save(priority="low").status_code] == [204, 204]
    refused = save(priority="dire")
    assert (refused.status_code, refused["Content-Type"]) == (422, "text/plain; charset=utf-8")
    now = fresh(ticket)
    assert (now.assignee, now.priority, now.status, "priority" in now.chosen) == (
        lena,
        "low",
        "open",
        True,
    )


def test_many_are_changed_at_once_but_not_one_whose_customer_has_written(client):
    rows = client.get("/tickets/?view=needs_reply").context["rows"]
    ticks = {"ticket": [f"{row.ticket.pk}:{row.ticket.newest}" for row in rows[:3]]}
    *others, last = (row.ticket for row in rows[:3])
    tickets.add_message(last, Message.Kind.CUSTOMER, "Wait!")

    client.post("/tickets/many/", ticks | {"action": "assign", "assignee": "lena"})
    page = client.post("/tickets/many/", ticks | {"action": "solve"}, follow=True)

    assert f"{last}: The customer has written since" in page.text
    assert [(str(fresh(t).assignee), fresh(t).status) for t in (*others, last)] == [
        ("lena", "solved"),
        ("lena", "solved"),
        ("lena", "open"),
    ]
    client.post("/tickets/many/", ticks | {"action": "spam"})
    assert Ticket.objects.filter(spam=True).count() == 3


def test_the_conversation_says_who_denied_approved_assigned_and_solved(
    client, ticket, sam, priya, lena, queue, smtp
):
    deny(Proposer(ticket, sam).reply("First try."), priya, "Too curt.")
    approve(Proposer(ticket, sam).assign("lena"), sam)
    approve(Proposer(ticket, sam).reply("Second try."), lena)
    queue.work()
    fields.set_status(ticket, "solved", by=priya)

    said = told(client, ticket)

    expected = [
        "priya denied the draft Too curt.",
        "sam assigned it to lena",
        "sent approved by lena",
        "priya marked it solved",
    ]
    assert sorted(expected, key=said.index) == expected


def test_a_message_from_another_year_shows_its_year(client, ticket):
    old = ticket.created_at - timedelta(days=800)
    Message.objects.filter(ticket=ticket, kind="customer").update(created_at=old)
    assert f" {old.year}, " in told(client, ticket)


def test_next_passes_over_a_card_that_was_decided_while_the_list_was_read(cards, rf, sam, lena):
    request = rf.get("/review/")
    request.user = sam
    place = Place(request, REVIEW)
    entries = place.entries()
    deny(cards[0], lena)
    assert place.first_free(entries).key == "KITE-140"


def test_opening_a_ticket_that_was_solved_unanswered_puts_it_back_in_needs_reply(ticket, sam):
    answered = numbered(136)
    fields.set_status(ticket, "solved", by=sam)
    for each in (ticket, answered):
        fields.set_status(each, "open", by=sam)
    assert (ticket.needs_reply, answered.needs_reply) == (True, False)

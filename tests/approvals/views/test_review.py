import pytest
from django.test import Client

from approvals.gate import review_queue as cards
from approvals.models import User
from kitebase.desk import work
from kitebase.desk.models import Ticket
from tests.support.gate import Proposer, approve, assignment, deny, fresh
from tests.support.smtp import HANG_UP

REPLY = {"ticket_id": "KITE-142", "message": "Hello."}
LEAK = "It was the SAML certificate we rotated on 9 September."


@pytest.fixture
def client(client, sam):
    client.force_login(sam)
    return client


def answer(client, card, action, **fields):
    data = {"action": action, "digest": card.digest} | fields
    return client.post(f"/review/{card.pk}/decide/", data)


def test_a_card_shows_the_request_the_action_and_the_ticket(client, proposer):
    page = client.get(proposer.reply("The whole text.").get_absolute_url()).text
    for words in [
        "Work this ticket.",
        "dana@northwind.example",
        "The whole text.",
        "Can&#x27;t be undone",
        "no rule in the policy lets it run",
        "Traced to the SAML certificate",
    ]:
        assert words in page


def test_an_approval_records_how_long_the_card_was_read(client, proposer):
    card = proposer.assign()
    assert answer(client, card, "approve", read_ms=4200).status_code == 302
    assert card.decisions.get().read_ms == 4200


def test_opening_a_link_decides_nothing(client, proposer):
    card = proposer.assign()
    query = {"action": "approve", "digest": card.digest}
    assert client.get(card.get_absolute_url(), query).status_code == 200
    assert client.get(f"/review/{card.pk}/decide/", query).status_code == 405
    assert fresh(card).status == "pending"


def test_a_decision_needs_a_session_and_its_csrf_token(proposer, sam):
    card, stranger = proposer.assign(), Client(enforce_csrf_checks=True)
    assert answer(Client(), card, "approve").url.startswith("/accounts/login/")
    stranger.force_login(sam)
    assert answer(stranger, card, "approve").status_code == 403
    assert fresh(card).status == "pending"


def test_a_blocked_edit_comes_back_with_its_text(client, proposer):
    response = answer(client, proposer.reply(), "edit", **{"edit-message": LEAK})
    assert response.status_code == 422
    assert f"{LEAK}</textarea>" in response.text


def test_an_edit_that_came_second_is_kept_and_told_who_was_first(client, proposer, priya):
    card = proposer.reply()
    approve(card, priya)
    response = answer(client, card, "edit", **{"edit-message": "Mine."})
    assert response.status_code == 409
    assert "priya approved this" in response.text
    assert "Mine.</textarea>" in response.text


def test_the_preview_shows_the_diff_and_the_check_and_changes_nothing(client, proposer):
    card = proposer.reply("It was us.")
    preview = client.post(f"/review/{card.pk}/preview/", {"edit-message": LEAK}).text
    assert "The mail as it will arrive" in preview
    assert "<del>us</del>" in preview
    assert "repeats internal note" in preview
    assert (fresh(card).digest, card.events.count()) == (card.digest, 1)


def test_an_unknown_fate_waits_in_the_queue_until_it_is_settled(client, proposer, sam, queue, smtp):
    smtp.answers = [HANG_UP]
    card = approve(proposer.reply(), sam)
    queue.work()
    assert "It went through" in client.get("/review/").text
    client.post(f"/review/{card.pk}/settle/", {"action": "happened"})
    assert "Nothing is waiting" in client.get("/review/").text
    assert fresh(card).status == "done"


def test_a_card_goes_to_whoever_asked_unless_they_have_left(proposer, sam, priya):
    card = proposer.assign()
    assert (list(cards.waiting_for(sam)), list(cards.waiting_for(priya))) == ([card], [])
    User.objects.filter(pk=sam.pk).update(is_active=False)
    assert list(cards.waiting_for(priya)) == [card]


def test_every_kind_of_proposal_has_a_page(client, proposer):
    for proposal in [proposer.read(), proposer.call("<b>"), *proposer.turn(("get_ticket", None))]:
        page = client.get(proposal.get_absolute_url())
        assert page.status_code == 200
        assert 'value="approve"' not in page.text


def test_the_queue_is_filtered_by_tool_risk_and_customer(client, proposer, sam):
    reply, assignment = proposer.reply().pk, Proposer(Ticket.objects.get(pk=143), sam).assign().pk

    def listed(**filters):
        return [row.entry.card_id for row in client.get("/review/", filters).context["rows"]]

    assert listed(tool="reply_to_customer") == listed(customer="northWIND") == [reply]
    assert listed(risk="write") == listed(customer="jules@") == [assignment]
    assert listed(risk="write", customer="Dana") == []
    assert listed(tool="gone", page="x", customer="\x00") == [reply, assignment]


def test_the_tickets_other_cards_come_next_and_the_filters_stay(client, proposer):
    first, second, _ = proposer.turn(*(assignment(name) for name in ("sam", "lena", "priya")))
    answer = {"because": "Not what was asked", "reason": "Ask Omar", "digest": second.digest}
    response = client.post(f"/review/{second.pk}/decide/?risk=write", answer)
    assert response.url == f"/review/{first.pk}/?view=review&risk=write"
    assert (fresh(second).reason, fresh(first).status) == (
        "Not what was asked. Ask Omar",
        "pending",
    )


@pytest.mark.parametrize("reason", ["The facts are wrong", "The tone is wrong"])
def test_a_reason_that_can_be_mended_lets_the_agent_correct_its_draft(client, proposer, reason):
    text = "Your replacement key leaves our warehouse on {} and will reach you two days later."
    card = proposer.reply(text.format("Monday"))
    answer(client, card, "", because=reason)
    assert (fresh(card).ending, fresh(card).reason) == ("revised", reason)
    assert proposer.reply(text.format("Tuesday")).status == "pending"


def test_a_teammates_own_reply_is_denied_for_any_reason(client, ticket, sam, priya):
    card = work.reply_by_hand(ticket, LEAK, by=sam, override="Legal")
    client.force_login(priya)
    answer(client, card, "", because="The facts are wrong")
    assert fresh(card).ending == "denied"


def test_no_irreversible_critical_or_flagged_call_is_approved_in_a_batch(client, proposer, priya):
    deny(proposer.assign("lena"), priya)
    flagged, reply = proposer.turn(assignment(), ("reply_to_customer", REPLY))
    refunder = Proposer(Ticket.objects.get(pk=138), priya)
    refunder.call("get_orders")
    refund = refunder.call("issue_refund", order_id="o_12", amount=9, reason="Damaged")
    client.force_login(priya)
    assert "None of your cards" in client.get("/review/batch/?show=all").text
    client.post(
        "/review/batch/", {"card": [f"{c.pk}:{c.digest}" for c in (flagged, reply, refund)]}
    )
    assert {fresh(card).status for card in (flagged, reply, refund)} == {"pending"}


def test_a_reply_that_failed_stays_in_its_writers_queue_until_dismissed(
    client, ticket, sam, priya, queue, smtp
):
    smtp.answers = ["550 No such user"]
    reply = work.reply_by_hand(ticket, "Hello.", by=sam)
    assert not cards.waiting().exists()
    queue.work()
    assert "550 No such user" in client.get("/review/").text
    assert not cards.waiting_for(priya).exists()
    client.post(f"/review/{reply.pk}/dismiss/")
    assert not cards.waiting().exists()


def test_the_agents_explanation_is_marked_as_its_claim(client, ticket, sam, queue):
    work.ask_agent(ticket, "Assign it to me.", by=sam)
    queue.work()
    page = " ".join(client.get("/review/").text.split())
    assert 'I was told to give KITE-142 to sam.</q> <span class="muted">Not&nbsp;checked.' in page

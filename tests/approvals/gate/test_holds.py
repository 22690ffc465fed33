"""An approval's hold, and undoing it."""

from datetime import timedelta

import pytest
from bs4 import BeautifulSoup

from approvals.audit.verification import verify
from approvals.autonomy.evidence import gather
from approvals.gate import decisions, holds, review_queue
from approvals.models import AuditEvent, Tally
from approvals.models.active_policy import current_policy
from approvals.plumbing.errors import Conflict, NoAuthority
from kitebase.desk import tickets, work
from kitebase.desk.models import Message
from kitebase.models import Token
from tests.support.gate import Proposer, approve, fresh

A_MOMENT, PAST_IT = timedelta(seconds=5), timedelta(seconds=11)


@pytest.fixture
def held(proposer, sam, smtp):
    return approve(proposer.reply(), sam, 5_000, hold_seconds=10)


def replies(ticket):
    return ticket.messages.filter(proposal__isnull=False).count()


def test_nothing_happens_until_the_hold_ends_though_every_message_is_lost(
    held, ticket, queue, smtp, later, sam
):
    queue.lose_all()
    later(A_MOMENT)
    assert (smtp.mails, replies(ticket)) == ([], 0)
    later(PAST_IT)
    assert (len(smtp.mails), fresh(held).status) == (1, "done")
    with pytest.raises(Conflict, match="can't be undone now"):
        holds.undo(held, by=sam)


def test_undo_brings_the_card_back_with_the_edit(proposer, sam, priya, smtp, later):
    card = proposer.reply()
    mine = {"message": "In my own words."}
    decisions.edit(card, by=sam, digest=card.digest, arguments=mine, hold_seconds=10)
    card = holds.undo(card, by=sam)
    later(PAST_IT)
    assert (smtp.mails, card.status, card.card.text) == ([], "pending", "In my own words.")
    assert list(review_queue.waiting_for(sam)) == [card]
    with pytest.raises(Conflict, match="nothing to undo"):
        holds.undo(card, by=sam)

    approve(card, priya)
    later()
    assert (smtp.texts, fresh(card).ending) == (["In my own words."], "edited")
    actions = AuditEvent.objects.filter(proposal=card).values_list("action", "actor")
    assert {("effect.held", None), ("decision.undone", sam.pk)} <= set(actions)
    assert verify(by=None).faults == 0


def test_an_undone_approval_is_no_evidence_and_can_be_given_again(desk, sam, smtp):
    plain = tickets.open_ticket(subject="Hi", body="Hello?", customer_email="k@kestrel.example")
    card = approve(Proposer(plain, sam).reply(), sam, 5_000, hold_seconds=10)
    assert [each.good for each in gather(current_policy())] == [1]
    card = holds.undo(card, by=sam)
    assert gather(current_policy()) == []
    assert approve(card, sam).status == "approved"
    assert Tally.objects.get().read_ms is None


def test_of_two_approvals_the_last_is_undone_and_only_by_someone_who_could_give_it(
    policy, proposer, sam, priya, lena, smtp
):
    rule = 'name = "two"\ntool = "reply_to_customer"\nverdict = "ask"'
    policy(f'[[rule]]\n{rule}\napprovers = "manager"\napprovals = 2')
    card = approve(proposer.reply(), priya, hold_seconds=10)
    assert card.held_until is None
    approve(card, lena, hold_seconds=10)
    with pytest.raises(NoAuthority):
        holds.undo(card, by=sam)
    assert [each.by for each in holds.undo(card, by=lena).approvals()] == [priya]


def test_what_stays_in_the_database_is_not_held(proposer, sam):
    assert approve(proposer.assign(), sam, hold_seconds=10).status == "done"


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_mail_that_comes_during_the_hold_stops_the_reply_and_its_sender_is_told(
    ticket, proposer, sam, smtp, later, by_hand
):
    if by_hand:
        card = work.reply_by_hand(ticket, "Fixed.", by=sam, hold_seconds=10)
    else:
        card = approve(proposer.reply(), sam, hold_seconds=10)
    tickets.add_message(ticket, Message.Kind.CUSTOMER, "Wait, there is more.")
    later(PAST_IT)
    assert (smtp.mails, fresh(card).status, fresh(ticket).needs_reply) == ([], "stale", True)
    assert card in review_queue.waiting_for(sam)


def test_the_page_holds_a_teammates_own_reply_and_lets_nothing_of_the_teams_stop_it(
    ticket, client, sam, smtp, later, settings
):
    settings.UNDO_SECONDS = 10
    client.force_login(sam)
    page = client.post("/tickets/KITE-142/reply/", {"reply": "Fixed."}, follow=True)
    [card] = page.context["holds"]
    for form, name in (("note", "note"), ("reply", "reply")):
        assert client.post(f"/tickets/KITE-142/{form}/", {name: "More."}).status_code == 409
    assert "Fixed." in client.post(f"/review/{card.pk}/undo/", follow=True).text
    form = {"action": "approve", "digest": card.digest}
    client.post(f"/review/{card.pk}/decide/", form)
    later(A_MOMENT)
    assert smtp.mails == []
    later(PAST_IT)
    assert smtp.texts == ["Fixed."]


def test_the_api_holds_only_when_asked(proposer, client, sam, smtp, settings):
    settings.UNDO_SECONDS = 10
    card = proposer.reply()
    options = {
        "content_type": "application/json",
        "headers": {"Authorization": f"Bearer {Token.issue(sam)}"},
    }

    def post(route, **body):
        return client.post(f"/api/v1/proposals/{card.pk}/{route}", body, **options)

    answer = {"action": "approve", "digest": card.digest}
    assert post("decision", **answer, hold_seconds=301).status_code == 422
    assert post("decision", **answer, hold_seconds=30).json()["held_until"]
    assert post("undo").json()["status"] == "pending"
    assert post("decision", **answer).json()["held_until"] is None
    assert post("undo").status_code == 409


@pytest.mark.parametrize("button", ["#holds button", "#answers button"])
def test_one_page_can_undo_the_same_card_twice(proposer, client, sam, button):
    card = proposer.reply()
    client.force_login(sam)
    for _ in range(2):
        approve(card, sam, hold_seconds=10)
        undo = BeautifulSoup(client.get(card.get_absolute_url()).text, "html.parser").select(button)
        # A page keeps one key for as long as it is open.
        form = {"form_key": "a" * 32, undo[0].get("name", "x"): undo[0].get("value", "")}
        client.post(undo[0]["formaction"], form)
        assert fresh(card).status == "pending"


def test_a_page_that_was_drawn_during_the_hold_is_led_to_the_whole_card(held, client, sam):
    client.force_login(sam)
    page = client.get(held.get_absolute_url()).text
    assert "leaves in" in page
    slot = BeautifulSoup(page, "html.parser").find(id="slot")
    holds.undo(held, by=sam)
    live = BeautifulSoup(client.get(slot["data-live-url"]).text, "html.parser")
    assert ("has changed" in live.find(id="state").text, live.find(id="deny")) == (True, None)

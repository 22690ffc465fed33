"""Who gets a reply."""

import pytest

from approvals.plumbing.errors import Conflict, Invalid
from approvals.policy.terms import Mode
from approvals.tools import declared
from kitebase import toolkit
from kitebase.desk import corrections, tickets, work
from kitebase.desk.mail import inbound, relays, unsent
from kitebase.desk.models import Customer, Order
from kitebase.desk.recipients import MOST_COPIED, recipients
from kitebase.desk.scopes import readable_orders, readable_tickets
from tests.desk.mail.steps import UNASKED, approve_draft, card_on, runs_on, said_on
from tests.support.gate import Proposer, approve, edit, fresh
from tests.support.letters import ANN, DESK, answer, compose, report

BEN, CY, EVE = "ben@fern.example", "cy@oak.example", "eve@elsewhere.example"


@pytest.fixture
def shared(arrive):
    return arrive(compose(Cc=f"Ben <{BEN}>, {CY}")).message.ticket


@pytest.fixture
def quiet(desk, policy):
    """Ann's ticket with Ben in copy, on which replies may run unasked and mail starts nothing."""
    policy(f"[mail]\nstart_runs = false\n{UNASKED}")
    return inbound.receive(bytes(compose(Cc=BEN)), "webhook")[0].message.ticket


def test_a_reply_goes_to_all_whom_its_card_shows_and_their_answers_join(
    shared, arrive, smtp, sam, queue
):
    card = card_on(shared)
    assert (card.card.lines["To"], card.card.lines["Cc"]) == (ANN, f"{BEN}, {CY}")
    assert card.mandate.calls[0].result["cc"] == [BEN, CY]
    approve_draft(shared, sam, queue)
    assert (smtp.recipients, smtp.mails[0]["Cc"]) == ([[ANN, BEN, CY]], f"{BEN}, {CY}")

    arrive(answer(smtp.mails[0], "Me too.", sender=CY, Cc=f"{ANN}, {EVE}"))

    assert said_on(shared)[-1] == ("customer", CY, "Me too.")
    assert [*recipients(fresh(shared))] == [ANN, BEN, CY, EVE]
    assert runs_on(shared).count() == 2


def test_with_anyone_in_copy_a_mails_run_reads_that_ticket_alone(arrive):
    earlier = arrive(compose(subject="Earlier")).message.ticket
    Order.objects.create(key="o_1", customer=earlier.customer, total=5, currency="USD")
    forged = arrive(compose(Cc=EVE)).message.ticket
    scope = runs_on(forged).get().mandate.scope
    assert ([*readable_tickets(scope)], [*readable_orders(scope)]) == ([forged], [])


def test_the_desk_its_aliases_and_relays_are_never_copied(arrive, admin):
    relays.name("forms@formhost.example", by=admin)
    never = (
        f"{DESK.upper()}, support+eu@kitebase.example, no-reply@oak.example, forms@formhost.example"
    )
    mail = compose(
        To=f"help@oak.example, {BEN}",
        Cc=f"{never}, sales@kitebase.example, {ANN}",
        Delivered_To="help@oak.example",
    )
    ticket = arrive(mail).message.ticket
    assert ticket.participants == {BEN: "copied", "sales@kitebase.example": "suggested"}

    relays.name(BEN, by=admin)
    assert [*recipients(fresh(ticket))] == [ANN]
    with pytest.raises(Invalid, match="never copied"):
        corrections.change_copies(ticket, add=[BEN], by=admin)


def test_an_address_by_which_mail_may_have_come_is_not_copied(arrive):
    assert arrive(compose(To="help@brand.example")).message.ticket.participants == {}
    ticket = arrive(compose(To="help@brand.example", Cc=BEN)).message.ticket
    assert ticket.participants == {"help@brand.example": "suggested", BEN: "copied"}


def test_cc_that_anyone_could_have_written_is_only_suggested(arrive):
    ticket = arrive(compose()).message.ticket
    arrive(compose(subject=f"About {ticket}", Cc=EVE))
    relayed = arrive(compose(sender="no-reply@shop.example", Reply_To=ANN, Cc=EVE)).message.ticket
    assert fresh(ticket).participants == relayed.participants == {EVE: "suggested"}


def test_past_the_limit_they_are_only_suggested(arrive, sam):
    crowd = [f"p{number}@oak.example" for number in range(MOST_COPIED + 2)]
    ticket = arrive(compose(Cc=", ".join(crowd))).message.ticket
    assert recipients(ticket).cc == tuple(crowd[:MOST_COPIED])
    with pytest.raises(Invalid, match=f"{MOST_COPIED} people in copy"):
        corrections.change_copies(ticket, add=crowd[-1:], by=sam)
    with pytest.raises(Invalid, match=f"{MOST_COPIED} people in copy"):
        edit(card_on(ticket), sam, also_cc=[EVE])


def test_no_mail_puts_back_someone_whom_a_person_removed(arrive, sam):
    first = compose(Cc=BEN)
    ticket = arrive(first).message.ticket
    corrections.change_copies(ticket, remove=[BEN], by=sam)
    arrive(answer(first, Cc=BEN))
    assert arrive(answer(first, sender=BEN)).draft == "newcomer"
    assert [*recipients(fresh(ticket))] == [ANN]


def test_a_reply_goes_to_no_one_who_joined_after_its_card_was_drawn(shared, smtp, sam, queue):
    card = card_on(shared)
    corrections.change_copies(shared, add=[EVE], by=sam)
    with pytest.raises(Conflict, match="recipient changed"):
        approve(card, sam)

    work.reply_by_hand(shared, "By hand.", by=sam, to=ANN, cc=[BEN, CY])
    queue.work()
    assert smtp.recipients == [[ANN, BEN, CY]]


def test_the_model_can_leave_someone_out_but_add_no_one(quiet, smtp, sam, queue):
    def propose(**more):
        return Proposer(quiet, sam).call(
            "reply_to_customer", ticket_id=quiet.key, message="Hi.", **more
        )

    file = quiet.draft_files.create(name="a.txt", size=1, content=b"a")
    for more in ({"also_cc": [EVE]}, {"cc": [EVE]}, {"files": [file.pk]}, {"without_cc": [ANN]}):
        assert propose(**more).status == "blocked"
    propose(without_cc=[BEN.upper()])
    queue.work()
    assert smtp.recipients == [[ANN]]


def test_a_reviewer_removes_one_and_adds_one(shared, smtp, client, sam, queue):
    card = card_on(shared)
    client.force_login(sam)
    form = {"edit-message": "Mine.", "edit-without_cc": [CY], "edit-also_cc": f'"Eve, E." <{EVE}>'}
    client.post(f"/review/{card.pk}/decide/", form | {"action": "edit", "digest": card.digest})
    queue.work()

    assert smtp.recipients == [[ANN, CY, EVE]]
    assert fresh(card).digest != card.digest
    assert [*recipients(fresh(shared))] == [ANN, BEN, CY, EVE]


@pytest.mark.parametrize(
    ("tool", "arguments", "what"),
    [
        ("get_orders", {}, "order o_1"),
        ("search_tickets", {}, "KITE-"),
        ("get_ticket", None, "KITE-"),
    ],
)
def test_a_reply_asks_and_says_who_may_not_see_what_its_run_has_read(
    quiet, sam, tool, arguments, what
):
    other = tickets.open_ticket(subject="Private", body="My salary.", customer_email=ANN)
    Order.objects.create(
        key="o_1", customer=Customer.objects.get(email=ANN), total=5, currency="USD"
    )
    proposer = Proposer(quiet, sam, mode=Mode.ASK)
    proposer.call(tool, **{"ticket_id": other.key} if arguments is None else arguments)

    card = proposer.reply()

    [found] = card.found
    assert (card.status, card.cause) == ("pending", "flagged")
    assert what in found.message
    assert found.message.endswith(f"which {BEN} may not see.")


def test_if_the_server_refuses_to_nothing_is_sent_and_it_can_be_sent_again(
    shared, smtp, sam, queue
):
    smtp.refuses[ANN] = "550 No such mailbox"
    card = card_on(shared)
    approve_draft(shared, sam, queue)
    assert (smtp.mails, fresh(card).status) == ([], "failed")

    smtp.refuses.clear()
    unsent.send_again(fresh(card), by=sam)
    queue.work()
    assert smtp.recipients == [[ANN, BEN, CY]]


def test_a_copy_that_is_refused_or_not_allowed_is_shown(shared, smtp, settings, client, sam, queue):
    settings.MAIL_ONLY_TO, smtp.refuses[BEN] = ["fern.example"], "550 Ben has left"
    approve_draft(shared, sam, queue)
    client.force_login(sam)
    page = client.get(shared.get_absolute_url()).text

    assert smtp.recipients == [[ANN]]
    assert shared.messages.last().delivery == "sent"
    assert f"refused {BEN}: 550 Ben has left" in page
    assert f"<bdi>This desk sends only to fern.example, so nothing will reach {CY}." in page


def test_a_bounce_for_a_copy_leaves_the_reply_sent(shared, arrive, smtp, sam, queue):
    approve_draft(shared, sam, queue)
    bounce, reply = report(smtp.mails[0]), shared.messages.last()
    assert (
        arrive(bounce.replace(f"rfc822; {ANN}".encode(), f"rfc822; {BEN}".encode())).message.ticket
        == shared
    )
    assert fresh(reply).delivery == "sent"
    arrive(bounce)
    assert fresh(reply).delivery == "bounced"


def test_an_answer_to_ones_own_mail_that_joined_by_key_puts_no_one_in_copy(arrive):
    first = compose()
    ticket = arrive(first).message.ticket
    by_key = compose(subject=f"About {ticket}")
    for mail in (by_key, answer(by_key, Cc=EVE), answer(first, Cc=BEN)):
        assert arrive(mail).message.ticket == ticket
    assert fresh(ticket).participants == {EVE: "suggested", BEN: "copied"}


def test_a_list_that_has_passed_mail_on_is_not_copied(arrive):
    group = "help@groups.example"
    arrive(compose(sender=group, List_Post=f"<mailto:{group}>", X_Original_From=BEN))
    assert arrive(compose(Cc=group)).message.ticket.participants == {group: "suggested"}


def test_a_reply_asks_if_a_teams_own_tool_may_have_read_what_a_copy_may_not_see(
    quiet, sam, monkeypatch
):
    class GetPlan(toolkit.Tool):
        name, description, risk = "get_plan", "Their plan.", toolkit.Risk.READ
        arguments = toolkit.Arguments

        def check_scope(self):
            toolkit.customer_email(self.scope)

        def card(self):
            return toolkit.Card("Read their plan")

        def act(self):
            return toolkit.Outcome({"plan": "Overdue"}, private=False)

    monkeypatch.setitem(declared(), GetPlan.name, GetPlan)
    proposer = Proposer(quiet, sam)
    proposer.call("get_plan")

    card = proposer.reply()

    assert (card.status, card.found[0].message) == (
        "pending",
        f"The run has used get_plan, whose results {BEN} may not see.",
    )


def test_a_mails_run_that_is_under_way_reads_no_more_once_someone_is_in_copy(arrive):
    earlier, first = arrive(compose(subject="Earlier")).message.ticket, compose()
    ticket = arrive(first).message.ticket
    scope = runs_on(ticket).get().mandate.scope
    assert {*readable_tickets(scope)} == {earlier, ticket}
    arrive(answer(first, Cc=EVE))
    assert [*readable_tickets(scope)] == [ticket]

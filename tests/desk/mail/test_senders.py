"""Who the customer is, and which ticket a mail joins."""

import pytest
from django.db import transaction

from approvals.gate import decisions
from approvals.plumbing.errors import Invalid
from approvals.tools import OutOfScope
from kitebase.desk import corrections
from kitebase.desk.mail import drafts, relays
from kitebase.desk.models import Customer, Ticket
from kitebase.desk.recipients import recipients
from kitebase.desk.scopes import readable_tickets, scope_for
from kitebase.toolkit import customer_email
from tests.desk.mail.steps import UNASKED, approve_draft, card_on, runs_on, said_on
from tests.support.gate import at_once, fresh
from tests.support.letters import ANN, DESK, answer, compose

BEN, EVE, FORM = "ben@oak.example", "eve@elsewhere.example", "mail@formhost.example"
GROUP = {
    "sender": "'Ann' via Help <help@groups.example>",
    "To": "help@groups.example",
    "List_Post": "<mailto:help@groups.example>",
    "Precedence": "list",
}
RELAYS = {
    "a no-reply address": {"sender": "no-reply@shop.example", "Reply_To": ANN},
    "one that lists itself too": {
        "sender": "no-reply@shop.example",
        "Reply_To": f"no-reply@shop.example, {DESK}, {ANN}",
    },
    "the desk itself": {"sender": DESK, "Reply_To": ANN},
    "our own site": {"sender": "wordpress@www.kitebase.example", "Reply_To": ANN},
    "our own site, as a machine": {
        "sender": "web@kitebase.example",
        "Reply_To": ANN,
        "Auto_Submitted": "auto-generated",
    },
    "a group": GROUP | {"X_Original_From": ANN},
    "our form, behind a group": GROUP
    | {"X_Original_From": "web@kitebase.example", "Reply_To": ANN},
}


def readable_by_its_run(ticket):
    return set(readable_tickets(runs_on(ticket).last().mandate.scope))


@pytest.mark.parametrize("relay", RELAYS)
def test_mail_through_a_relay_is_its_writers_and_the_reply_goes_to_them(
    arrive, smtp, sam, queue, relay
):
    bens = {name: value.replace(ANN, BEN) for name, value in RELAYS[relay].items()}
    other = arrive(compose("Ben's door code.", **bens)).message.ticket
    mail = arrive(compose(subject="Re: Locked out", **RELAYS[relay]))
    ticket = mail.message.ticket

    assert (ticket.customer_email, other.customer_email) == (ANN, BEN)
    assert mail.relay == mail.sender
    assert readable_by_its_run(ticket) == {ticket}
    assert not Customer.objects.filter(email=mail.relay).exists()
    approve_draft(ticket, sam, queue)
    assert smtp.recipients == [[ANN]]


def test_a_shops_notice_stays_automatic_though_it_names_an_address(arrive):
    notice = compose(sender="no-reply@shop.example", Reply_To=BEN, Auto_Submitted="auto-generated")
    assert arrive(notice).message.automatic


def test_a_colleague_can_be_a_customer(arrive):
    for colleague in ("accounts@kitebase.example", "sam@kitebase.example"):
        first = compose(sender=colleague)
        ticket = arrive(first).message.ticket
        arrive(answer(first, sender=colleague))
        assert [each[:2] for each in said_on(ticket)] == [("customer", colleague)] * 2


def test_a_relay_that_names_no_one_waits_for_a_person_to_name_them(arrive, sam, queue):
    one, other = (
        arrive(compose(text, sender="noreply@shop.example")).message.ticket for text in "12"
    )
    assert (one.customer, other.customer, one == other) == (None, None, False)
    assert not runs_on(one)
    with pytest.raises(Invalid, match="is a relay"):
        corrections.change_customer(one, "noreply@shop.example", by=sam)

    corrections.change_customer(one, ANN, by=sam)
    queue.work()

    assert card_on(one).card.lines["To"] == ANN
    assert (said_on(one), fresh(other).customer) == ([("customer", ANN, "1")], None)


def test_a_strangers_original_sender_counts_for_nothing(arrive):
    theirs = arrive(compose()).message.ticket
    forged = arrive(compose(sender=EVE, subject=theirs.key, X_Original_From=ANN)).message.ticket
    assert (forged.customer_email, readable_by_its_run(forged)) == (EVE, {forged})


def test_what_may_be_an_unknown_form_keeps_its_people_apart(arrive, smtp, policy, sam, queue):
    policy(UNASKED)
    anns = arrive(compose(sender=FORM, Reply_To=ANN)).message.ticket
    assert card_on(anns).card.lines["To"] == FORM
    assert [found.kind for found in card_on(anns).found] == ["sender"]
    approve_draft(anns, sam, queue)

    for subject in ("Re: Locked out", anns.key):
        for named in (BEN, None):
            other = arrive(compose(sender=FORM, Reply_To=named, subject=subject)).message.ticket
            assert other != anns
            assert anns not in readable_by_its_run(other)
    with pytest.raises(OutOfScope):
        customer_email(runs_on(anns).get().mandate.scope)


def test_one_click_gives_a_ticket_to_its_reply_to_and_another_all_such_mail(
    arrive, admins_client, queue
):
    first = compose(sender=FORM, Reply_To=ANN)
    ticket = arrive(first).message.ticket
    draft = card_on(ticket)

    admins_client.post(f"/tickets/{ticket}/customer/", {"email": ANN})
    queue.work()
    assert (fresh(draft).status, card_on(ticket).card.lines["To"]) == ("stale", ANN)
    assert card_on(ticket).found == ()

    bens = arrive(compose(sender=FORM, Reply_To=BEN)).message.ticket
    assert bens.customer_email == FORM
    admins_client.post(f"/tickets/{bens}/customer/", {"email": BEN, "relay": FORM})
    assert arrive(compose(sender=FORM, Reply_To=EVE)).message.ticket.customer_email == EVE
    arrive(answer(first, sender=FORM, Reply_To=ANN))
    assert [writer for _, writer, _ in said_on(ticket)] == [ANN, ANN]


def test_only_an_admin_says_so_for_all_mail(arrive, client, sam):
    ticket = arrive(compose(sender=FORM, Reply_To=ANN)).message.ticket
    client.force_login(sam)
    refused = client.post(f"/tickets/{ticket}/customer/", {"email": ANN, "relay": FORM})
    assert (refused.status_code, fresh(ticket).customer_email, [*relays.named()]) == (403, FORM, [])


def test_a_change_of_customer_stops_a_reply_that_was_approved_and_has_not_left(
    arrive, smtp, sam, queue
):
    ticket = arrive(compose(Cc=BEN)).message.ticket
    draft = card_on(ticket)
    decisions.approve(draft, by=sam, digest=draft.digest)

    corrections.change_customer(ticket, EVE, by=sam)
    queue.work()

    assert smtp.mails == []
    assert [*recipients(ticket)] == [EVE]
    assert f"words from {ANN}" in card_on(ticket).found[0].message


def test_someone_new_who_names_our_reply_joins_and_gets_nothing_until_added(
    arrive, smtp, sam, queue
):
    ticket = arrive(compose()).message.ticket
    approve_draft(ticket, sam, queue)

    mail = arrive(answer(smtp.mails[0], "It is me, from home.", sender=EVE, Cc=BEN))

    assert (mail.message.ticket, mail.draft, runs_on(ticket).count()) == (ticket, "newcomer", 1)
    assert fresh(ticket).participants == {EVE: "suggested", BEN: "suggested"}
    corrections.change_copies(ticket, add=[EVE], by=sam)
    queue.work()
    assert card_on(ticket).card.lines["Cc"] == EVE


def test_both_spellings_of_a_domain_are_one_customer(arrive, smtp, sam, queue):
    raw = "From: zoe@{}\nSubject: Hi\nMessage-ID: <{}@z.example>\nReferences: <1@z.example>\n\n{}"
    for number, domain in enumerate(["straße.example", "xn--strae-oqa.example"], 1):
        ticket = arrive(raw.format(domain, number, f"Mail {number}").encode()).message.ticket
    assert [*Ticket.objects.filter(customer__email__startswith="zoe@")] == [ticket]
    approve_draft(ticket, sam, queue)
    assert smtp.recipients == [["zoe@xn--strae-oqa.example"]]


def test_our_reply_that_a_list_hands_back_is_the_desks_own_mail(arrive, smtp, sam, queue):
    ticket = arrive(compose()).message.ticket
    approve_draft(ticket, sam, queue)
    back = arrive(compose(Message_ID=smtp.mails[0]["Message-ID"], Reply_To=DESK, **GROUP))
    assert (back.message.ticket, back.nature, runs_on(ticket).count()) == (ticket, "loop", 1)


@pytest.mark.parametrize("order", [1, -1])
def test_a_mail_to_both_the_desk_and_a_list_makes_one_ticket(arrive, order):
    def listed(author):
        same = {"subject": "[help] Locked out", "Message_ID": "<1@fern.example>"}
        return compose(f"{author}\n-- \nThe Help group", X_Original_From=author, **same | GROUP)

    both = [compose(Message_ID="<1@fern.example>"), listed(ANN)][::order]
    one, same, other = (arrive(mail).message.ticket for mail in [*both, listed(EVE)])
    assert one == same != other
    assert card_on(one).card.lines["To"] == ANN


def test_a_run_that_starts_just_as_the_customer_has_changed_is_not_withdrawn(arrive, sam, queue):
    ticket = arrive(compose(), work=False).message.ticket
    with transaction.atomic():
        transaction.on_commit(lambda: drafts.start(ticket.pk))
        corrections.change_customer(ticket, BEN, by=sam)
    queue.work()
    assert card_on(ticket).card.lines["To"] == BEN


def test_a_change_of_customer_while_a_run_starts_leaves_a_draft_to_the_new_one(arrive, sam, queue):
    ticket = arrive(compose(), work=False).message.ticket
    at_once(
        lambda: drafts.start(ticket.pk), lambda: corrections.change_customer(ticket, BEN, by=sam)
    )
    queue.work()
    assert card_on(ticket).card.lines["To"] == BEN


def test_a_person_can_say_that_the_sender_is_the_customer(arrive, admins_client):
    first = compose(Reply_To="ann@home.example")
    ticket = arrive(first).message.ticket
    admins_client.post(f"/tickets/{ticket}/customer/", {"email": "ann@home.example", "keep": "yes"})
    arrive(answer(first, Reply_To="ann@home.example"))
    assert customer_email(scope_for(fresh(ticket), [])) == ANN

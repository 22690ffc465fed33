from datetime import timedelta

import pytest
from django.utils import timezone

from approvals.views.audit_entries import events_of
from kitebase.desk import corrections, merges, search, tickets
from kitebase.desk.models import Message, Ticket
from kitebase.desk.recipients import recipients
from tests.desk.mail.steps import card_on, said_on
from tests.support.gate import Proposer, at_once, fresh
from tests.support.letters import ANN, answer, compose

BEN = "ben@oak.example"


def opened(subject, *hours_ago, customer=ANN):
    first, *others = (timezone.now() - timedelta(hours=hours) for hours in hours_ago)
    ticket = tickets.open_ticket(
        subject=subject, body=f"{hours_ago[0]}", customer_email=customer, at=first
    )
    for hours, at in zip(hours_ago[1:], others, strict=True):
        tickets.add_message(ticket, Message.Kind.CUSTOMER, f"{hours}", at=at)
    return ticket


def test_two_tickets_become_one_in_order_and_the_old_key_leads_to_it(sam, admins_client):
    one, other, third = opened("One", 8, 3), opened("Other", 9, 5), opened("Third", 4)
    tickets.set_status(other, Ticket.Status.SOLVED)

    merges.merge(third, one, by=sam)
    merges.merge(one, other, by=sam)
    tickets.add_message(other, Message.Kind.NOTE, "0", by=sam)

    assert [body for _, _, body in said_on(other)] == ["9", "8", "5", "4", "3", "0"]
    assert other.status == "open"
    for gone in (one, third):
        assert admins_client.get(gone.get_absolute_url()).url == other.get_absolute_url()
        assert [*search.filter_tickets(Ticket.objects.all(), gone.key)] == [other]
    assert [event.action for event in events_of("ticket", other.key)] == ["ticket.merged"]


def test_the_old_threads_lead_to_it_and_one_new_draft_answers_both(arrive, sam, queue):
    first, second = compose(subject="One"), compose(subject="Other")
    gone, kept = (arrive(mail).message.ticket for mail in (first, second))
    drafts = [card_on(gone), card_on(kept)]

    merges.merge(gone, kept, by=sam)
    queue.work()

    assert [fresh(card).status for card in drafts] == ["stale", "stale"]
    assert len(card_on(kept).mandate.calls[0].result["messages"]) == 2
    for mail in (answer(first), compose(subject=f"About {gone}")):
        assert arrive(mail).message.ticket == kept


def test_merging_two_customers_tickets_says_who_will_see_what(arrive, admins_client, queue):
    bens_mail = compose(sender=BEN)
    bens, anns = (arrive(mail).message.ticket for mail in (bens_mail, compose()))
    page = admins_client.get(f"/tickets/{bens}/merge/?into={anns.pk}")
    assert (page.context["will_see"], page.context["left_behind"]) == ([ANN], [BEN])
    form = {"into": anns.key, "seen": page.context["seen"]}

    assert (
        admins_client.post(f"/tickets/{bens}/merge/", form | {"seen": "other"}).status_code == 409
    )
    for _ in range(2):
        assert admins_client.post(f"/tickets/{bens}/merge/", form).url == anns.get_absolute_url()
    queue.work()

    assert [*recipients(fresh(anns))] == [ANN]
    assert f"words from {BEN}" in card_on(anns).found[0].message
    assert arrive(answer(bens_mail, sender=BEN)).message.ticket == anns


def test_those_who_are_ticked_stay_in_copy(sam):
    bens, anns = opened("One", 1, customer=BEN), opened("Other", 2)
    merges.merge(bens, anns, copy=[BEN, "eve@elsewhere.example"], by=sam)
    assert [*recipients(anns)] == [ANN, BEN]


def test_a_note_that_a_run_has_read_is_still_checked_once_its_ticket_is_merged(sam):
    own, read, third = (opened(subject, 1) for subject in ("Own", "Read", "Third"))
    note = "Her account is frozen because the auditors suspect that the invoices were forged."
    tickets.add_message(read, Message.Kind.NOTE, note, by=sam)
    proposer = Proposer(own, sam)
    proposer.read(read.key)
    merges.merge(read, third, by=sam)
    assert proposer.reply(note).status == "blocked"


def test_two_people_who_merge_each_way_at_once_leave_one_ticket(sam, priya):
    one, other = opened("One", 1), opened("Other", 2)
    at_once(lambda: merges.merge(one, other, by=sam), lambda: merges.merge(other, one, by=priya))
    assert Ticket.objects.get(customer__email=ANN).messages.count() == 2


@pytest.mark.parametrize(
    ("subject", "hours", "customer", "is_alike"),
    [
        ("Re: CSV export stops", 48, ANN, True),
        ("One more thing on the export that stops", 1.5, ANN, True),
        ("An invoice", 1.5, ANN, False),
        ("CSV export stops", 24 * 9, ANN, False),
        ("CSV export stops", 2, BEN, False),
    ],
)
def test_a_likely_duplicate_is_suggested(desk, subject, hours, customer, is_alike):
    other = opened(subject, hours, customer=customer)
    assert merges.likely_twin(opened("CSV export stops", 1)) == (other if is_alike else None)


@pytest.mark.parametrize("removed_from", [0, 1])
def test_whom_a_person_removed_from_either_ticket_stays_removed(arrive, sam, removed_from):
    mails = [compose(subject="One", Cc=BEN), compose(Cc=BEN if removed_from else None)]
    pair = gone, kept = [arrive(mail).message.ticket for mail in mails]
    corrections.change_copies(pair[removed_from], remove=[BEN], by=sam)

    merges.merge(gone, kept, by=sam)
    arrive(answer(mails[0], Cc=BEN))

    assert fresh(kept).participants == {BEN: "removed"}


def test_a_reply_says_whose_words_its_run_has_read_on_another_ticket(sam):
    own, read, bens = opened("Own", 1), opened("Read", 2), opened("Bens", 3, customer=BEN)
    merges.merge(bens, read, by=sam)
    proposer = Proposer(own, sam)
    proposer.read(read.key)
    [found] = proposer.reply().found
    assert found.message == f"The run has read {read}, which has words from {BEN}."

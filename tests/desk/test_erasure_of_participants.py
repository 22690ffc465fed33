"""Erasure follows a person through Cc, forms, forwards, merges and changes of customer."""

import io
import shutil

import pytest
from django.core.management import CommandError, call_command

from approvals.audit.verification import verify
from approvals.models import Mandate, User
from kitebase.desk import corrections, draft_files, merges, tickets, work
from kitebase.desk.erasure import removal
from kitebase.desk.erasure.holdings import holdings
from kitebase.desk.mail import inbound, relays
from kitebase.desk.models import Customer, DraftFile, Mail, Message, Ticket
from kitebase.desk.recipients import recipients
from tests.desk.test_erasure import ADDRESS, MARK, traces
from tests.support import letters
from tests.support.gate import Proposer, approve, fresh
from tests.support.letters import ANN

BO, FORM = "bo@b.example", "form@forms.example"
THEIRS = f"My {MARK} kite has a snapped spar."
ANNS = "I can't sign in."


@pytest.fixture
def arrive(desk, queue, settings):
    settings.EMAIL_BACKEND = "kitebase.desk.mail.outbound.FolderBackend"

    def arrive(mail):
        filed, _ = inbound.receive(bytes(mail), Mail.Road.WEBHOOK)
        queue.work()
        return filed.message

    yield arrive
    shutil.rmtree(settings.HOME / "mail", ignore_errors=True)


@pytest.fixture
def erase(settings):
    """Gives what the command printed, once no trace of the marker is left."""

    def erase(address=ADDRESS):
        assert traces(settings.HOME)
        call_command("erase_customer", address, "--yes", stdout=(printed := io.StringIO()))
        assert (traces(settings.HOME), verify().faults) == ([], 0)
        return printed.getvalue()

    return erase


@pytest.fixture
def answer(sam, queue):
    def answer(ticket, text="We are on it."):
        ticket = fresh(ticket)
        work.reply_by_hand(ticket, text, by=sam, cc=recipients(ticket).cc)
        queue.work()

    return answer


def theirs(**headers):
    mail = letters.compose(THEIRS, **{"sender": ADDRESS, "subject": f"The {MARK}"} | headers)
    mail.add_attachment(MARK.encode(), "text", "plain", filename="photo.txt")
    return mail


def bodies(ticket):
    return [message.body for message in fresh(ticket).conversation()]


@pytest.mark.parametrize("domain", ["northwind.example", "bücher.example", "xn--bcher-kva.example"])
def test_someone_who_was_only_in_copy_is_taken_off(arrive, answer, erase, domain):
    stored = domain.replace("bücher", "xn--bcher-kva")
    ticket = arrive(letters.compose(Cc=f"{MARK}@{stored}, {BO}")).ticket
    answer(ticket)
    assert "Tickets to take their address off: 1" in erase(f"{MARK}@{domain}")
    assert bodies(ticket) == [ANNS, "We are on it."]
    assert (fresh(ticket).subject, list(recipients(fresh(ticket)))) == ("Locked out", [ANN, BO])


def test_a_customer_under_each_spelling_goes(arrive, erase):
    for domain in ("bücher.example", "xn--bcher-kva.example"):
        Customer.objects.create(email=f"{MARK}@{domain}")
    assert "Customer records: 2" in erase(f"{MARK}@bücher.example")


def test_what_they_wrote_in_copy_goes_from_the_ticket_and_from_each_history(
    arrive, answer, erase, sam, queue
):
    ticket = arrive(first := letters.compose(Cc=ADDRESS)).ticket
    arrive(second := letters.answer(first, THEIRS, sender=ADDRESS, Cc=ANN))
    approve(Proposer(fresh(ticket), sam).reply(f"Sorry about the {MARK}."), sam)
    queue.work()
    answer(ticket, f"You wrote: {THEIRS}")
    arrive(letters.answer(second, "Mine too."))
    arrive(letters.compose(f"Thanks.\n\n> Sorry about the {MARK}.", References=first["Message-ID"]))

    assert f"from which their messages go: {ticket}" in erase()
    assert bodies(ticket) == [ANNS, "(erased)", "You wrote: (erased).", "Mine too.", "Thanks."]
    assert (fresh(ticket).subject, fresh(ticket).customer_email) == ("Locked out", ANN)


def test_their_ticket_stays_for_what_someone_else_wrote(arrive, answer, erase, admins_client):
    first = letters.compose(THEIRS, sender=ADDRESS, subject=f"The {MARK}", Cc=BO)
    ticket = arrive(first).ticket
    arrive(letters.answer(first, "Mine too.", sender=BO, Cc=ADDRESS))
    answer(ticket, f"Dear {MARK}, we are on it.")
    assert f"with no customer: {ticket}" in erase()
    kept = fresh(ticket)
    assert (bodies(kept), kept.customer, kept.subject) == (["Mine too."], None, "(erased)")
    assert admins_client.get(kept.get_absolute_url()).status_code == 200


@pytest.mark.parametrize("state", ["waiting", "queued"])
def test_a_reply_with_them_in_copy_does_not_leave(arrive, smtp, sam, queue, later, erase, state):
    ticket = arrive(letters.compose(Cc=ADDRESS)).ticket
    card = Proposer(fresh(ticket), sam).reply()
    if state == "queued":
        approve(card, sam)
    assert ADDRESS in fresh(card).card.lines["Cc"]
    erase()
    later()
    assert (fresh(card).status, smtp.recipients) == ("cancelled", [])


@pytest.mark.parametrize("known", [True, False])
def test_someone_behind_a_form_goes_and_the_forms_other_people_stay(
    arrive, answer, erase, admin, known
):
    if known:
        relays.name(FORM, by=admin)
    ticket = arrive(theirs(sender=FORM, Reply_To=ADDRESS)).ticket
    anns = arrive(letters.compose(sender=FORM, Reply_To=ANN))
    answer(ticket, f"Sorry about the {MARK}.")
    erase()
    assert not Ticket.objects.filter(pk=ticket.pk).exists()
    assert bodies(anns.ticket) == [ANNS]


def test_a_forms_ticket_with_two_people_on_it_stays_unread_by_its_other_runs(arrive, erase):
    ticket = arrive(theirs(sender=FORM, Reply_To=ADDRESS)).ticket
    anns = arrive(letters.compose(sender=FORM, Reply_To=ANN))
    # As an earlier version filed them.
    Message.objects.filter(pk=anns.pk).update(ticket=ticket)
    erase()
    assert (bodies(ticket), fresh(ticket).reply_to) == ([ANNS], ANN)


def test_their_mail_goes_though_its_reply_to_was_made_the_customer(arrive, erase, sam):
    ticket = arrive(theirs(Reply_To=ANN, Cc=BO)).ticket
    corrections.change_customer(ticket, ANN, by=sam)
    removal.erase(BO, by=None)
    erase()
    assert (bodies(ticket), fresh(ticket).customer_email) == ([], ANN)


def test_what_a_list_passed_on_stays_when_its_address_is_erased(arrive, erase):
    headers = {"List_Id": f"<{ADDRESS.replace('@', '.')}>", "X_Original_From": ANN}
    ticket = arrive(letters.compose(sender=ADDRESS, **headers)).ticket
    assert f"passed on for others: {ticket}" in erase()
    assert (bodies(ticket), fresh(ticket).customer_email) == ([ANNS], ANN)


def test_the_name_that_a_list_gave_them_goes_from_an_answer(arrive, erase):
    headers = {"List_Id": "<help.groups.example>", "X_Original_From": ADDRESS, "Cc": ANN}
    arrive(first := letters.compose(sender=f"{MARK} via Help <help@groups.example>", **headers))
    arrive(letters.answer(first, "Mine too."))
    erase()


def test_the_original_sender_of_a_forward_goes(arrive, erase, sam):
    User.objects.filter(pk=sam.pk).update(email="sam@kitebase.example")
    forward = letters.compose("Yours.", sender="sam@kitebase.example", subject=f"Fwd: The {MARK}")
    forward.add_attachment(theirs())
    assert arrive(forward).ticket.customer_email == ADDRESS
    erase()


@pytest.mark.parametrize("merged", [False, True])
def test_a_former_customers_subject_goes_from_all_that_repeated_it(
    arrive, answer, erase, sam, merged
):
    anns, other = (arrive(letters.compose(subject=each)).ticket for each in ("Locked out", "Fees"))
    ticket = arrive(theirs()).ticket
    corrections.change_customer(ticket, ANN, by=sam)
    answer(ticket)
    searcher, bystander = Proposer(other, sam), Proposer(other, sam)
    assert MARK in str(searcher.call("search_tickets").result)
    if merged:
        merges.merge(ticket, anns, by=sam)
        ticket = anns
    erase()
    assert fresh(ticket).subject == ("Locked out" if merged else "(erased)")
    assert (bodies(ticket)[-1], fresh(ticket).customer_email) == ("We are on it.", ANN)
    assert fresh(bystander.mandate).erased_at is None


def test_someone_who_was_merged_into_their_ticket_keeps_their_words(arrive, answer, erase, sam):
    anns, ticket = arrive(letters.compose()).ticket, arrive(theirs()).ticket
    merges.merge(anns, ticket, copy=[ANN], by=sam)
    answer(ticket)
    erase()
    assert (bodies(ticket), fresh(ticket).subject) == ([ANNS], "(erased)")


def test_a_file_of_theirs_that_waits_for_a_reply_goes(arrive, erase, ticket):
    arrive(theirs())
    files = [("copy.txt", MARK.encode()), ("list.csv", ADDRESS.encode()), ("guide.txt", b"Guide")]
    draft_files.keep(ticket, [tickets.File(name, "text/plain", data) for name, data in files])
    erase()
    assert [file.name for file in DraftFile.objects.all()] == ["guide.txt"]


def test_a_mail_that_comes_during_the_search_does_not_stop_it(arrive, erase, monkeypatch):
    ticket = arrive(first := letters.compose(Cc=ADDRESS)).ticket
    arrive(theirs())
    held = holdings(ADDRESS)
    held.counts()
    arrive(letters.answer(first, THEIRS, sender=ADDRESS))
    monkeypatch.setattr(removal, "holdings", lambda email: held)
    erase()
    assert bodies(ticket) == [ANNS]


def test_a_relays_address_goes_and_what_came_through_it_stays(arrive, erase, admin):
    before = arrive(letters.compose("From Bo.", sender=ADDRESS, Reply_To=BO)).ticket
    relays.name(ADDRESS, by=admin)
    after = arrive(letters.compose(sender=ADDRESS, Reply_To=ANN)).ticket
    printed = erase()
    assert "This address is a relay" in printed
    assert f"with no customer: {before}\n" in printed
    assert (bodies(before), fresh(before).customer, fresh(before).reply_to) == (
        ["From Bo."],
        None,
        BO,
    )
    assert (bodies(after), fresh(after).customer_email) == ([ANNS], ANN)


def test_the_preview_of_an_unknown_form_says_whose_tickets_would_go(arrive, admins_client):
    ticket = arrive(letters.compose(sender=FORM, Reply_To=ANN)).ticket
    form = {"action": "erase_customers", "_selected_action": ticket.customer_id}
    page = admins_client.post("/admin/desk/customer/", form).text
    assert ticket.key in page.partition("names someone else, who may have written it")[2]


def test_the_desks_own_address_is_refused(arrive):
    arrive(letters.compose())
    with pytest.raises(CommandError, match="the desk's own address"):
        call_command("erase_customer", letters.DESK, "--yes")
    assert not Mandate.objects.exclude(erased_at=None).exists()

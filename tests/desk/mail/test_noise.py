"""Spam, mail that was taken for a machine's, and senders who fail their domain's check."""

import pytest

from kitebase.desk import corrections
from kitebase.notifications.news import news_for
from tests.desk.mail.steps import UNASKED, approve_draft, card_on, runs_on
from tests.support.gate import fresh
from tests.support.letters import ANN, answer, compose

SPAM = {"X_Spam_Flag": "YES"}


def test_spam_waits_apart_with_no_run_until_it_is_brought_back(arrive, admins_client, later, queue):
    ticket = arrive(compose(Cc="eve@oak.example", **SPAM)).message.ticket
    later()

    def listed(query):
        return ticket in [
            row.ticket for row in admins_client.get(f"/tickets/{query}").context["rows"]
        ]

    assert (listed(""), listed("?view=spam"), listed("?q=locked")) == (False, True, True)
    assert ([*runs_on(ticket)], news_for(None), ticket.participants) == ([], [], {})

    admins_client.post(f"/tickets/{ticket}/spam/", {"spam": "no"})
    queue.work()
    assert listed("")
    assert card_on(ticket).found == ()


def test_a_flagged_answer_hides_no_ticket(arrive):
    first = compose()
    ticket = arrive(first).message.ticket
    flagged = arrive(answer(first, **SPAM))
    assert (flagged.message.ticket, flagged.draft, fresh(ticket).spam) == (ticket, "spam", False)
    assert arrive(compose(subject=ticket.key, **SPAM)).message.ticket != ticket


def test_a_clean_mail_outweighs_the_providers_flag_and_not_a_persons(arrive, sam):
    first = compose(**SPAM)
    ticket = arrive(first).message.ticket
    arrive(answer(first, "Did you get this?"))
    card = card_on(ticket)

    corrections.set_spam(ticket, True, by=sam)
    assert (fresh(card).status, runs_on(ticket).get().status) == ("cancelled", "cancelled")
    assert arrive(answer(first, "And this?")).draft == "spam"


def test_a_sender_can_be_marked_as_a_person_and_a_loop_is_still_capped(
    arrive, admins_client, policy, smtp, queue
):
    policy(f"[mail]\nruns_per_sender_per_day = 2\n{UNASKED}")
    marks = {"Auto_Submitted": "auto-generated"}
    first = compose(**marks)
    message = arrive(first).message
    assert not runs_on(message.ticket)

    admins_client.post(f"/tickets/{message.ticket}/vouch/", {"person": message.pk})
    queue.work()

    later_ones = [arrive(answer(first, f"Comment {n}.", **marks)).draft for n in range(3)]
    assert (later_ones, len(smtp.mails)) == (["read", "capped", "capped"], 2)
    assert arrive(answer(first, "Away.", Auto_Submitted="auto-replied")).message.automatic


@pytest.mark.parametrize(
    ("dmarc", "result", "is_sent"),
    [("pass", "pass", True), ("none", "none", False), ("fail", "fail", False)],
)
def test_rules_can_test_the_providers_check(arrive, settings, policy, smtp, dmarc, result, is_sent):
    settings.MAIL_PROVIDER = "google"
    policy(f"{UNASKED}when = \"authentication != 'none'\"")
    checked = f"mx.google.com; dmarc={dmarc} header.from=fern.example"

    ticket = arrive(compose(Authentication_Results=checked)).message.ticket

    assert (ticket.authentication, smtp.recipients) == (result, [[ANN]] * is_sent)


def test_a_relays_check_says_nothing_for_the_person_behind_it(arrive, settings):
    settings.MAIL_PROVIDER = "google"
    checked = "mx.google.com; dmarc=pass header.from=shop.example"
    mail = compose(sender="no-reply@shop.example", Reply_To=ANN, Authentication_Results=checked)
    assert arrive(mail).message.ticket.authentication == "none"


def test_a_machine_that_is_new_on_a_ticket_can_be_marked_as_a_person_and_then_added(
    arrive, smtp, sam, queue
):
    ticket, system = arrive(compose()).message.ticket, "helpdesk@fern.example"
    approve_draft(ticket, sam, queue)
    mail = arrive(answer(smtp.mails[0], sender=system, Auto_Submitted="auto-generated"))

    corrections.mark_as_a_person(mail.message, by=sam)
    queue.work()
    assert (fresh(mail).draft, fresh(ticket).participants) == ("newcomer", {system: "suggested"})

    corrections.change_copies(ticket, add=[system], by=sam)
    queue.work()
    assert card_on(ticket).mandate.calls[0].result["messages"][-1]["body"] == "It still fails."


def test_a_mail_that_is_marked_as_a_persons_brings_its_failed_check(arrive, settings, sam):
    settings.MAIL_PROVIDER = "google"
    first, failed = compose(), "mx.google.com; dmarc=fail header.from=fern.example"
    ticket = arrive(first).message.ticket
    forged = arrive(answer(first, Auto_Submitted="auto-generated", Authentication_Results=failed))
    corrections.mark_as_a_person(forged.message, by=sam)
    assert fresh(ticket).authentication == "fail"

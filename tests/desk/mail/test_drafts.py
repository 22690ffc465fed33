from datetime import timedelta
from functools import partial

import pytest

from agent import runs
from agent.models import DailySpend
from approvals.gate import decisions, stop_switch
from approvals.gate import review_queue as cards
from approvals.gate.intake import Call, weigh
from approvals.models.active_policy import current_policy, in_force
from approvals.plumbing import days
from approvals.plumbing.errors import Invalid
from kitebase.desk import tickets, work
from kitebase.desk.mail import drafts
from kitebase.desk.models import Mail, Order, Ticket
from tests.desk.mail.steps import UNASKED, approve_draft, card_on, runs_on
from tests.support.docs import examples
from tests.support.gate import Proposer, at_once
from tests.support.letters import ANN, answer, compose


def test_new_mail_gets_a_draft_in_everyones_queue(arrive, sam, priya, smtp):
    card = card_on(arrive(compose()).message.ticket)
    assert (card.tool, card.mandate.requester, card.mandate.mode) == (
        "reply_to_customer",
        None,
        "ask",
    )
    assert card in cards.waiting_for(sam)
    assert card in cards.waiting_for(priya)
    assert smtp.mails == []


def test_the_draft_goes_to_the_assignee(arrive, ticket, sam, priya):
    arrive(compose(sender=ticket.customer.email, subject=ticket.key))
    assert card_on(ticket) in cards.waiting_for(priya)
    assert card_on(ticket) not in cards.waiting_for(sam)


def test_the_run_reads_its_senders_tickets_and_not_their_companys(arrive, ticket):
    ann = tickets.customer_for(ANN)
    ann.company = ticket.customer.company
    ann.save()
    assert ann.company is not None
    mandate = card_on(arrive(compose()).message.ticket).mandate
    _, read = weigh(mandate, Call("", "get_ticket", {"ticket_id": ticket.key}), in_force())
    assert read.verdict.cause == "out_of_scope"


def test_the_policy_gives_the_run_its_mode_and_tools(arrive, policy):
    policy('[mail]\nmode = "read_only"\ntools = ["get_ticket"]')
    [run] = runs_on(arrive(compose()).message.ticket)
    assert (run.status, run.mandate.mode) == ("done", "read_only")
    assert [tool["name"] for tool in run.tools] == ["get_ticket"]


def test_the_manual_gives_the_real_defaults(policy):
    defaults = current_policy().mail.model_dump()
    policy(examples("mail.md", "toml"))
    assert current_policy().mail.model_dump() == defaults


@pytest.mark.parametrize(
    ("line", "fault"),
    [('tools = ["get_tickets"]', "no tool"), ('mode = "unattended"', "needs allow_unattended")],
)
def test_a_faulty_mail_table_is_refused(policy, line, fault):
    with pytest.raises(Invalid, match=fault):
        policy(f"[mail]\n{line}")


def test_a_rule_can_tell_mail_from_a_teammate(arrive, policy, sam, queue, smtp):
    policy(f'{UNASKED}when = "not from_mail"')
    ticket = arrive(compose()).message.ticket
    assert (card_on(ticket).verdict, smtp.mails) == ("ask", [])
    work.ask_agent(ticket, "Reply.", by=sam)
    queue.work()
    assert len(smtp.mails) == 1


def test_no_rule_lets_mail_move_money_unasked(arrive, policy, sam):
    policy(
        '[mail]\ntools = ["get_ticket", "get_orders", "issue_refund"]\n'
        '[[rule]]\nname = "any"\ntool = "issue_refund"\nverdict = "run"'
    )
    mail = arrive(compose(), work=False)
    ticket = mail.message.ticket
    Order.objects.create(key="o_99", customer=ticket.customer, total=20, currency="USD")
    drafts.start(ticket.pk)
    proposer = Proposer(ticket, sam, has_read=False)
    proposer.mandate = runs_on(ticket).get().mandate
    proposer.call("get_orders")
    refund = proposer.call("issue_refund", order_id="o_99", amount="2", reason="Late.")
    assert (refund.status, refund.cause, refund.approvers) == ("pending", "from_mail", "manager")


def test_a_second_mail_is_read_by_the_run_under_way(arrive, sam, queue, later, smtp):
    first = compose()
    ticket = arrive(first).message.ticket
    outdated = card_on(ticket)

    arrive(answer(first))
    assert card_on(ticket) != outdated
    decisions.deny(card_on(ticket), by=sam, digest=card_on(ticket).digest, reason="I'll call.")
    queue.work()
    later()

    assert [run.status for run in runs_on(ticket)] == ["done"]


def test_a_run_that_ends_with_mail_unread_starts_another(arrive, sam, later):
    first = compose()
    ticket = arrive(first).message.ticket
    second = arrive(answer(first), work=False)
    drafts.start(ticket.pk)
    [run] = runs_on(ticket)
    assert second.why_no_draft == "The agent has not read this yet."

    tickets.set_status(ticket, Ticket.Status.SOLVED)
    runs.cancel(run, by=sam)
    later()
    later()

    assert [run.status for run in runs_on(ticket)] == ["cancelled", "waiting"]


def test_a_lost_or_repeated_message_starts_one_run(arrive, queue, later):
    ticket = arrive(compose(), work=False).message.ticket
    lost = queue.take()
    later()
    queue.deliver(lost * 2)
    assert runs_on(ticket).count() == 1


def test_workers_that_race_keep_to_one_run_a_ticket_and_to_the_cap(arrive, policy):
    policy("[mail]\nruns_per_sender_per_day = 2")
    opened = [arrive(compose(), work=False).message.ticket for _ in range(3)]
    at_once(*(partial(drafts.start, ticket.pk) for ticket in opened * 2))
    assert sorted(runs_on(ticket).count() for ticket in opened) == [0, 1, 1]


@pytest.mark.parametrize("act", ["reply", "close"])
def test_mail_that_a_teammate_has_dealt_with_starts_nothing(arrive, sam, later, smtp, act):
    ticket = arrive(compose(), work=False).message.ticket
    if act == "reply":
        work.reply_by_hand(ticket, "Try now.", by=sam)
    else:
        tickets.set_status(ticket, Ticket.Status.CLOSED)
    later()
    assert (runs_on(ticket).count(), Mail.objects.get().why_no_draft) == (0, "")


def test_a_sender_is_capped_for_a_day_across_their_tickets(arrive, policy, later):
    policy("[mail]\nruns_per_sender_per_day = 2")
    mails = [arrive(compose()) for _ in range(3)] + [arrive(compose(sender="bo@fern.example"))]
    assert [mail.draft for mail in mails] == ["read", "read", "capped", "read"]
    later(timedelta(hours=25))
    assert runs_on(mails[2].message.ticket).count() == 0
    assert arrive(compose()).draft == "read"


def test_mail_waits_for_the_next_days_budget(arrive, later):
    DailySpend.objects.create(day=days.today(), micros=10**12)
    ticket = arrive(compose()).message.ticket
    assert runs_on(ticket).count() == 0
    later(timedelta(days=1))
    assert card_on(ticket).tool == "reply_to_customer"


def test_mail_waits_while_the_agent_is_stopped(arrive, priya, later):
    stop_switch.stop(by=priya)
    ticket = arrive(compose()).message.ticket
    assert runs_on(ticket).count() == 0
    stop_switch.start(by=priya)
    later()
    assert card_on(ticket).tool == "reply_to_customer"


def test_an_auto_reply_is_recorded_and_starts_and_reopens_nothing(arrive, sam, queue, later, smtp):
    ticket = arrive(compose()).message.ticket
    approve_draft(ticket, sam, queue)
    tickets.set_status(ticket, Ticket.Status.SOLVED)

    away = arrive(answer(smtp.mails[0], "I am away.", Auto_Submitted="auto-replied")).message
    later()

    assert (away.ticket, away.automatic, away.ticket.status) == (ticket, True, "solved")
    assert (runs_on(ticket).count(), len(smtp.mails)) == (1, 1)


def test_a_slow_responder_with_no_marks_is_left_to_a_person(arrive, policy, later, smtp):
    policy(UNASKED)
    mail = arrive(compose())
    for _ in range(drafts.MOST_UNAPPROVED):
        later(timedelta(days=2))
        mail = arrive(answer(smtp.mails[-1], "We got your mail."))
    later(timedelta(days=2))
    assert (mail.draft, len(smtp.mails)) == ("looping", drafts.MOST_UNAPPROVED)


def test_one_that_opens_a_new_ticket_each_time_meets_the_cap(arrive, policy, later, smtp):
    policy(f"[mail]\nruns_per_sender_per_day = 3\n{UNASKED}")
    for number in range(4):
        arrive(compose("We got your mail.", subject=f"Case {number}"))
    later(timedelta(days=2))
    assert len(smtp.mails) == 3

"""An agent that runs elsewhere, through the API."""

import json
from base64 import b64decode
from datetime import UTC, datetime
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from approvals.autonomy.evidence import corrections as corrected
from approvals.autonomy.evidence import gather
from approvals.autonomy.replay import first_verdict
from approvals.gate import outside_agents as gate
from approvals.gate import stop_switch
from approvals.metrics.figures import measure
from approvals.metrics.selection import Selection
from approvals.models import AuditEvent, Mandate, Proposal, User, WrongTopic
from approvals.models.active_policy import current_policy
from kitebase.desk import corrections, fields, outside_agents, tickets
from kitebase.desk.erasure.removal import erase
from kitebase.desk.models import Message, Order, Practice
from kitebase.desk.notices import board
from kitebase.desk.teaching import lessons, playbook
from kitebase.models import Token
from kitebase.web import rate_limits
from tests.support.files import picture
from tests.support.gate import approve, at_once, deny, edit, fresh
from tests.support.outside_agent import OutsideAgent


def rule(tool, when="true"):
    return f'[[rule]]\nname = "{tool}"\ntool = "{tool}"\nverdict = "run"\nwhen = "{when}"\n'


def card_of(answer):
    return Proposal.objects.get(pk=answer.json()["id"])


@pytest.fixture
def agent(sam, ticket):
    """It has read KITE-142."""
    agent = OutsideAgent(sam)
    agent.begin()
    return agent


def test_it_reads_proposes_and_learns_what_a_person_made_of_it(
    sam, priya, ticket, queue, smtp, client, admin
):
    playbook.apply("Sign as the crew.", by=priya, reason="To begin.")
    agent = OutsideAgent(sam)
    opened = agent.open()
    assert {"get_ticket", "reply_to_customer"} <= {tool["name"] for tool in opened["tools"]}
    assert "Sign as the crew." in opened["instructions"]
    read = agent.call("get_ticket")
    assert (read.status_code, read.json()["result"]["subject"]) == (201, ticket.subject)
    assert "<untrusted_data>" in read.json()["told"]

    reply = agent.reply()
    card = card_of(reply)
    assert (card.status, card.holder, reply.json()["run"]) == ("pending", sam, None)
    client.force_login(admin)
    assert "<b>scout</b>, for sam" in client.get(card.get_absolute_url(), follow=True).text
    edit(card, priya, message="We are on it now.")
    queue.work()

    outcome = agent.outcome()
    assert (outcome["status"], outcome["arguments"]["message"]) == ("done", "We are on it now.")
    assert "edited by priya" in outcome["told"]
    assert len(smtp.mails) == 1
    assert "scout, for sam" in client.get(ticket.get_absolute_url()).text
    story = client.get(f"/admin/approvals/auditevent/story/run/{agent.mandate}/").text
    assert "Opened by the outside agent scout" in story
    granted = AuditEvent.objects.get(action="mandate.granted", mandate=agent.mandate)
    assert (granted.actor, granted.detail) == (sam, "scout")
    assert lessons.can_teach(card_of(reply))


def test_an_id_names_one_call_and_one_call_is_open_at_a_time(agent, sam):
    arguments = {"ticket_id": "KITE-142", "message": "We are on it.", "wait_days": 1}
    call = {"id": "a", "tool": "reply_to_customer", "arguments": arguments}
    both = at_once(*[lambda: agent.send(**call)] * 2)
    assert sorted(each.status_code for each in both) == [200, 201]
    assert both[0].json() == both[1].json() == agent.send(id="a").json()

    for other in {"tool": "add_note"}, {"arguments": arguments | {"wait_days": True}}, {"id": "b"}:
        assert agent.send(**call | other).status_code == 409
    assert agent.send(id="b").status_code == 422
    deny(card_of(both[0]), sam, "Too curt.")
    assert "Too curt." in agent.send(**call).json()["told"]
    assert agent.send(**call | {"id": "b"}).json()["cause"] == "repeat"


def test_a_wait_ends_with_the_outcome_or_when_its_time_is_up(agent, sam, monkeypatch):
    card = card_of(agent.reply())
    assert agent.outcome(wait_seconds=0.1)["status"] == "pending"
    assert agent.send(id=agent.last, wait_seconds=31).status_code == 422

    pauses = []
    monkeypatch.setattr(outside_agents, "sleep", lambda _: pauses.append(deny(card, sam)))
    assert (agent.outcome(wait_seconds=30)["status"], len(pauses)) == ("denied", 1)


def test_its_token_decides_nothing_and_no_other_token_stands_in_for_it(agent, sam):
    card = card_of(agent.reply())
    decision = {"action": "approve", "digest": card.digest}
    assert agent.post(f"proposals/{card.pk}/decision", **decision).status_code == 403
    namesake = OutsideAgent(sam)
    namesake.mandate = agent.mandate
    assert namesake.send(id=agent.last).status_code == 404
    assert namesake.post("mandates", ticket="KITE-0", request="Go.").status_code == 404
    chosen = namesake.post("mandates", ticket="KITE-142", request="Go.", mode="unattended")
    assert chosen.status_code == 422
    User.objects.filter(pk=sam.pk).update(role="auditor")
    assert agent.send(id=agent.last).status_code == 403


def test_the_command_prints_a_token_unless_the_name_or_the_person_is_unfit(sam):
    printed = StringIO()
    call_command("token", "sam", "--agent", "Claude Code", stdout=printed)
    assert Token.find(printed.getvalue().strip()).agent == "Claude Code"
    User.objects.create_user("ida", role="auditor")
    for person, name in ("sam", ""), ("sam", "a\nb"), ("sam", "a" * 51), ("ida", "scout"):
        with pytest.raises(CommandError):
            call_command("token", person, "--agent", name)
    assert Token.objects.count() == 1


def test_no_rule_frees_its_reply_or_its_refund_but_one_can_free_the_rest(agent, sam, policy):
    notes = rule("add_note", "requester == 'sam' and outside_agent == 'scout'")
    policy(rule("reply_to_customer") + rule("issue_refund") + notes)
    assert agent.call("add_note", note="Looking.").json()["status"] == "done"
    reply = card_of(agent.reply())
    assert (reply.status, reply.cause) == ("pending", "outside_agent")
    assert first_verdict(reply, current_policy()).cause == "outside_agent"

    order = Order.objects.filter(customer__tickets__isnull=False).first()
    agent.begin(order.customer.tickets.first().key)
    agent.send(id="orders", tool="get_orders", arguments={})
    refund = {"order_id": order.key, "amount": "1.00", "reason": "Late."}
    asked = agent.send(id="refund", tool="issue_refund", arguments=refund).json()
    assert (asked["cause"], asked["approvers"]) == ("outside_agent", "manager"), asked


def test_it_meets_the_scope_the_caps_and_the_stop_switch(agent, sam, priya, policy, later):
    policy("[tools.add_note]\nmax_per_run = 1\n" + rule("add_note"))
    assert agent.call("get_ticket", ticket_id="KITE-140").json()["cause"] == "out_of_scope"
    stop_switch.stop(by=sam)
    assert agent.call("get_ticket").status_code == 409
    stop_switch.start(by=priya)
    stop_switch.stop("add_note", by=sam)
    assert agent.call("add_note", note="First.").json()["status"] == "approved"
    stop_switch.start("add_note", by=priya)
    later()
    assert agent.outcome()["status"] == "done"
    assert agent.call("add_note", note="Second.").json()["cause"] == "over_cap"
    agent.open(tools=["get_ticket"])
    assert agent.reply().json()["cause"] == "not_granted"


def test_it_is_told_nothing_that_our_agent_would_not_be(sam, priya, ticket, policy):
    policy('[outgoing]\nhide_notes = ["ask"]\nsecond_opinion = true\n')
    note = "Legal expects that they will leave us before the spring, so offer nothing"
    tickets.add_message(ticket, Message.Kind.NOTE, note, by=priya)
    agent = OutsideAgent(sam)
    assert "Legal" not in json.dumps(agent.begin(request="Say that it takes 17 days."))
    guess = agent.reply("Legal expects that they will leave us before the spring.")
    assert "offer nothing" in json.dumps(card_of(guess).findings)
    assert (guess.json()["status"], "offer nothing" in guess.text) == ("blocked", False)

    reply = agent.reply("It takes 17 days.")
    assert {"unsourced", "second_opinion"} <= {each["kind"] for each in reply.json()["findings"]}
    deny(card_of(reply), priya, "Ring her on +44 20 7946 0958.")
    assert "Ring her on [phone number]" in agent.outcome()["reason"]
    assert "7946" not in json.dumps(agent.outcome())


def test_it_learns_of_notices_but_not_while_its_draft_waits(agent, sam, priya):
    notice = board.post("Sign-in is down.", 1, by=priya)
    assert agent.call("get_ticket").json()["notices"] == {str(notice): "Sign-in is down."}
    card = card_of(agent.reply())
    board.change(notice, "Sign-in is slow.", by=priya)
    waiting = agent.outcome()
    assert waiting["notices"] == {str(notice): "Sign-in is down."}
    assert [each["kind"] for each in waiting["findings"]] == ["notice"]
    deny(card, sam)
    assert agent.outcome()["notices"] == {str(notice): "Sign-in is slow."}


def test_it_is_given_a_picture_that_it_reads(sam, ticket, policy):
    policy("[attachments]\nread = true\n")
    file = tickets.File("error.png", "image/png", picture())
    tickets.add_message(ticket, Message.Kind.CUSTOMER, "See this.", attachments=[file])
    agent = OutsideAgent(sam)
    agent.begin()
    shown = agent.call("read_attachment", name="error.png").json()["file"]
    assert (shown["media_type"], b64decode(shown["data"])[1:4]) == ("image/png", b"PNG")


def test_its_calls_are_counted_apart_and_earn_our_agent_nothing(agent, priya, client):
    approve(card_of(agent.call("assign_ticket", assignee="sam")), priya, read_ms=9_000)
    ours, its = measure(Selection()), measure(Selection(agent="scout"))
    assert (ours.cards, ours.runs.count, ours.agents["scout"].cards) == (0, 0, 1)
    assert (its.cards, its.runs.count, gather(current_policy())) == (1, 1, [])
    client.force_login(priya)
    assert "By outside agent" in client.get("/metrics/").text
    assert "1 call" in client.get("/metrics/calls/?figure=approved&agent=scout").text
    assert '"agent","scout"' in client.get("/metrics/download/").text


def test_a_topic_that_it_got_wrong_is_not_held_against_our_agent(agent, sam, ticket):
    Practice.objects.update_or_create(pk=1, defaults={"topics": ["Billing", "Bugs"]})
    assert agent.call("triage_ticket", topic="Billing").json()["status"] == "done"
    agent.reply()
    fields.set_topic(fresh(ticket), "Bugs", by=sam)
    assert (WrongTopic.objects.count(), corrected(Selection()).count()) == (1, 0)


def test_what_withdraws_a_run_or_its_draft_does_so_for_it(agent, sam, ticket):
    agent.reply()
    fields.set_needs_reply(ticket, False, by=sam)
    assert agent.outcome()["status"] == "stale"
    agent.call("add_note", note="Looking.")
    corrections.set_spam(ticket, True, by=sam)
    assert agent.outcome()["status"] == "cancelled"
    assert agent.call("get_ticket").status_code == 409


def test_revoking_its_token_cancels_all_that_no_one_has_approved(agent, sam, queue, smtp):
    sent = approve(card_of(agent.reply()), sam)
    agent.begin("KITE-140")
    waiting = card_of(agent.reply())
    Token.objects.get().delete()
    queue.work()
    statuses = [Proposal.objects.get(pk=each.pk).status for each in (sent, waiting)]
    assert (statuses, agent.send(id=agent.last).status_code) == (["done", "cancelled"], 401)


def test_erasure_takes_its_words_and_ends_its_mandate(agent, ticket, admin):
    arguments = {"ticket_id": "KITE-142", "message": "Dear Zebedee."}
    call = {"id": "to-Zebedee", "tool": "reply_to_customer", "arguments": arguments}
    assert agent.send(**call).json()["status"] == "pending"
    erase(ticket.customer_email, by=admin)
    assert "Zebedee" not in str([*Proposal.objects.values(), *Mandate.objects.values()])
    assert agent.send(**call).status_code == 409
    call_command("verify_audit", stdout=StringIO())


def test_a_token_has_only_so_many_cards_even_from_calls_made_at_once(sam, monkeypatch):
    monkeypatch.setattr(gate, "MOST_CARDS", 1)
    agent, question = OutsideAgent(sam), {"tool": "ask_teammate", "arguments": {"question": "Hm?"}}
    routes = [f"mandates/{agent.open(key)['id']}/calls" for key in ("KITE-140", "KITE-142")]
    answers = at_once(*(lambda r=route: agent.post(r, id="q", **question) for route in routes))
    assert sorted(each.status_code for each in answers) == [201, 429]
    (taken, _), (refused, route) = sorted(
        zip(answers, routes, strict=True), key=lambda pair: pair[0].status_code
    )
    assert (refused["Retry-After"], Proposal.objects.count()) == ("60", 1)
    read = agent.post(route, id="r", tool="search_help", arguments={"query": "export"})
    assert read.json()["status"] == "done"
    deny(card_of(taken), sam)
    assert agent.post(route, id="q", **question).status_code == 201


def test_its_other_limits_refuse_it_and_not_its_person(agent, sam, monkeypatch, time_machine):
    assert agent.reply("a" * 300_000).status_code == 422
    monkeypatch.setattr(gate, "MOST_CALLS", 1)
    assert agent.reply().status_code == 409
    monkeypatch.setattr(outside_agents, "MOST_MANDATES", 1)
    assert agent.post("mandates", ticket="KITE-142", request="Again.").status_code == 429

    time_machine.move_to(datetime(2030, 1, 1, 9, 0, 45, tzinfo=UTC), tick=False)
    monkeypatch.setattr(rate_limits, "COUNTS", rate_limits.Counts())
    monkeypatch.setattr(rate_limits, "AGENT_REQUESTS_PER_MINUTE", 1)
    assert agent.send(id="call-0").status_code == 200
    over = Client().post("/api/mcp", headers={"Authorization": f"Bearer {agent.secret}"})
    assert (over.status_code, over["Retry-After"]) == (429, "15")
    assert agent.send(id="call-0").status_code == 429
    OutsideAgent(sam, "another").open()

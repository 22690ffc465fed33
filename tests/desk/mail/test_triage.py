import pytest

from approvals.autonomy.replay import replay
from approvals.gate import policy_changes
from approvals.models import AuditEvent, Proposal, Tally
from kitebase.desk import corrections, fields, tickets
from kitebase.desk.models import Practice, Ticket
from tests.desk.mail.steps import UNASKED, card_on, runs_on
from tests.support.claude import calls, results_in, says
from tests.support.gate import Proposer, fresh
from tests.support.letters import ANN, compose

TRIAGE_RULE = '[[rule]]\nname = "triage"\ntool = "triage_ticket"\n'


@pytest.fixture
def asked(desk, smtp):
    return tickets.open_ticket(subject="Hello", body="How?", customer_email=ANN)


def triage(ticket, **labels):
    return "triage_ticket", {"ticket_id": ticket.key, **labels}


def reply(ticket):
    return "reply_to_customer", {"ticket_id": ticket.key, "message": "Like so."}


def labels(ticket):
    ticket = fresh(ticket)
    return ticket.priority, ticket.topic, ticket.language, ticket.looks_like_spam


@pytest.mark.parametrize("mode", ["ask", "plan"])
def test_a_mails_run_triages_with_no_card_whatever_tools_it_has(arrive, policy, mode):
    policy(f'[mail]\nmode = "{mode}"\ntools = ["get_ticket", "reply_to_customer"]')
    ticket = arrive(compose("There is malware on the page.", subject="Abuse")).message.ticket
    assert labels(ticket) == ("urgent", "Security", "en", False)
    call = Proposal.objects.get(tool="triage_ticket")
    assert (call.verdict, call.status) == ("run", "done")
    assert [each.field for each in ticket.changes.filter(proposal=call)] == [
        *("priority", "topic", "language")
    ]
    assert AuditEvent.objects.filter(proposal=call, action="proposal.done").exists()
    assert not Tally.objects.exists()
    assert replay(policy_changes.check("format = 1")).calls == (mode == "ask")


def test_a_run_that_may_not_write_is_not_asked_to(arrive, policy):
    policy('[mail]\nmode = "read_only"')
    [run] = runs_on(arrive(compose()).message.ticket)
    assert "triage" not in f"{run.tools} {run.turns.first().content}"


def test_with_no_list_of_topics_none_is_set(asked, sam):
    Practice.objects.update(topics=[])
    Proposer(asked, sam).turn(triage(asked, topic="Billing", priority="High"))
    assert labels(asked) == ("high", "", "", False)


def test_a_bad_topic_or_language_costs_only_itself(asked, sam):
    [call] = Proposer(asked, sam).turn(triage(asked, priority="low", topic="Cats", language="<b>"))
    assert labels(asked) == ("low", "", "", False)
    assert set(call.result["left_as_it_was"]) == {"topic", "language"}


def test_it_never_overwrites_a_persons_choice(asked, sam):
    fields.set_priority(asked, Ticket.Priority.NORMAL, by=sam)
    corrections.set_spam(asked, False, by=sam)
    wanted = {"priority": "low", "topic": "billing", "language": "PT-br", "looks_like_spam": True}
    proposer = Proposer(asked, sam)
    proposer.turn(triage(asked, **wanted))
    assert labels(asked) == ("normal", "Billing", "pt-BR", False)
    assert proposer.read().result["topic"] == "Billing"


def test_to_suggest_spam_hides_no_one(arrive):
    ticket = arrive(compose("We sell backlinks.", subject="SEO")).message.ticket
    ticket = fresh(ticket)
    assert (ticket.looks_like_spam, ticket.spam, ticket.needs_reply) == (True, False, True)


@pytest.mark.parametrize(
    ("rule", "given", "status"),
    [
        (f'{TRIAGE_RULE}verdict = "ask"', {}, "pending"),
        (
            f'{TRIAGE_RULE}verdict = "block"\nwhen = "topic == \'Bugs\'"',
            {"topic": "bUGS"},
            "blocked",
        ),
        (f'{TRIAGE_RULE}verdict = "block"\nwhen = "looks_like_spam"', {}, "done"),
        ("", {"priority": "at once"}, "blocked"),
    ],
)
def test_whatever_becomes_of_it_the_reply_of_its_turn_goes(
    asked, sam, policy, queue, smtp, rule, given, status
):
    policy(UNASKED + rule)
    call, _ = Proposer(asked, sam).turn(triage(asked, **given), reply(asked))
    queue.work()
    assert (fresh(call).status, smtp.texts) == (status, ["Like so."])


def test_a_reply_is_weighed_with_the_labels_of_its_turn_in_any_order(arrive, policy, claude, queue):
    policy(f"{UNASKED}when = \"priority != 'urgent'\"")
    ticket = arrive(compose(), work=False).message.ticket
    claude.script(
        calls(("get_ticket", {"ticket_id": ticket.key})),
        calls(reply(ticket), triage(ticket, priority="urgent")),
    )
    queue.work()
    assert 'Topics: ["Billing"' in claude.requests[0]["messages"][0]["content"][0]["text"]
    assert card_on(ticket).facts["priority"] == "urgent"

    claude.script(says("Done."))
    policy('[[rule]]\nname = "no"\ntool = "reply_to_customer"\nverdict = "block"')
    queue.work()
    told = [each["content"].split()[0] for each in results_in(claude.requests[-1])]
    assert told == ["Blocked", "Done."]


def test_a_refunds_rule_can_tell_a_persons_topic_from_the_agents(desk, sam, policy):
    when = "topic == 'Orders' and topic_is_confirmed and priority == 'normal'"
    policy(f'[[rule]]\nname = "a"\ntool = "issue_refund"\nverdict = "run"\nwhen = "{when}"')
    ticket = Ticket.objects.get(pk=138)

    def verdict():
        proposer = Proposer(ticket, sam)
        proposer.call("get_orders")
        return proposer.call("issue_refund", order_id="o_12", amount=1, reason="Dent.").verdict

    assert verdict() == "ask"
    fields.set_topic(ticket, "orders", by=sam)
    assert verdict() == "run"

"""Replies earn their rules topic by topic, though the model sets the topic."""

from dataclasses import asdict
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.utils import timezone

from agent.models import Run
from approvals.autonomy import suggestions
from approvals.autonomy.evidence import gather
from approvals.autonomy.replay import replay
from approvals.gate import holds, policy_changes, spot_checks
from approvals.models import Mandate
from approvals.models.active_policy import current_policy
from approvals.plumbing.errors import Conflict
from approvals.policy.terms import Mode
from kitebase.desk import fields, merges, tickets, work
from kitebase.desk.models import Practice
from kitebase.desk.practice import changes, forms
from kitebase.desk.scopes import scope_for
from kitebase.desk.teaching import playbook
from tests.support.gate import Proposer, approve, deny, fresh, repeat, reply

REPLY = "reply_to_customer"
SENTENCE, QUOTE = "The link lasts a week.", "The link works for seven days"
ODD = """a' or true or '"\\/..?<b>&%#é"""
LOW_BAR = "[autonomy]\napproved_unchanged = 0.5\nconfidence = 0.9\nspot_check = 1\n"
ENOUGH = 4


def rule(when, name="exports"):
    return f'[[rule]]\nname = "{name}"\ntool = "{REPLY}"\nverdict = "run"\nwhen = "{when}"\n'


@pytest.fixture
def triaged(desk, sam, policy):
    """A run on a new ticket, which it has given a topic."""
    policy(LOW_BAR)
    Practice.objects.update_or_create(pk=1, defaults={"topics": ["Exports", "Billing", ODD]})

    def start(topic="Exports"):
        ticket = tickets.open_ticket(subject="Hi", body="How long?", customer_email="k@k.example")
        run = Proposer(ticket, sam)
        run.call("triage_ticket", ticket_id=ticket.key, topic=topic)
        run.ticket = fresh(ticket)
        return run

    return start


@pytest.fixture
def draft(triaged):
    def write(topic="Exports", quote=QUOTE, sentence=SENTENCE):
        run = triaged(topic)
        _, told = playbook.with_the_playbook("", Mode.ASK)
        Mandate.objects.filter(pk=run.mandate.pk).update(sources=[*map(asdict, told)])
        run.call("search_help", query="export a board to CSV")
        tool, arguments = reply(SENTENCE, run.key)
        sources = [{"sentence": sentence, "quote": quote}] if quote else []
        [card] = run.turn((tool, arguments | {"sources": sources}))
        card.ticket = run.ticket
        return card

    return write


@pytest.fixture
def earn(draft, sam):
    return lambda *topic, **how: repeat(approve(draft(*topic, **how), sam, 3_000), ENOUGH)


def evidence(topic="Exports"):
    [found] = [e for e in gather(current_policy()) if (e.tool, e.topic) == (REPLY, topic)]
    return found


def rename(by, **names):
    old, new = Practice.current(), Practice.current()
    new.topics = [*dict.fromkeys(filter(None, (names.get(each, each) for each in old.topics)))]
    changes.save(old, new, names, by=by)


def test_one_topic_goes_unasked_while_another_still_asks(earn, draft, sam, admin):
    earn()
    approve(draft("Billing"), sam, 3_000)
    assert [evidence(each).advice for each in ("Exports", "Billing", "")] == [
        *("earned", "short", "uneven")
    ]
    for topic in ("Billing", ""):
        with pytest.raises(Conflict):
            suggestions.adopt(REPLY, "all", topic, by=admin, after=1)
    suggestions.adopt(REPLY, "all", "Exports", by=admin, after=1)
    sent = draft()
    assert (sent.verdict, evidence().advice, evidence().unasked) == ("run", "running", 1)
    assert [check.proposal for check in spot_checks.due()] == [sent]
    assert [draft("Billing").verdict, draft(quote="").verdict] == ["ask", "ask"]
    told = work.briefing(scope_for(sent.ticket, []), Mode.ASK, "sam")
    assert told.endswith('on one of these topics: ["Exports"]')


def test_replies_with_no_topic_still_earn_one_rule_at_its_old_address(earn, admin, client):
    earn("", quote="")
    client.force_login(admin)
    client.post(f"/policy/suggestions/{REPLY}/all/", {"after": 1})
    assert [each.when for each in current_policy().rules] == ["true"]


def test_a_reply_that_quotes_nothing_is_no_evidence_for_its_topic(earn, draft, sam):
    earn(quote="")
    deny(draft(quote=""), sam)
    found = evidence()
    assert (found.good, found.bad, found.held, evidence("").advice) == (0, 0, ENOUGH + 1, "uneven")


@pytest.mark.parametrize("when", ["topic == 'Exports'", "topic != 'Billing'"])
def test_no_rule_trusts_the_models_topic_without_a_public_quotation(draft, policy, when):
    policy(rule(when))
    bare, adrift = draft(quote=""), draft(sentence="Words of some other mail altogether.")
    assert [bare.verdict, adrift.verdict, draft().verdict] == ["ask", "ask", "run"]
    assert "only for a call that quotes published help" in bare.reason
    assert replay(policy_changes.check("format = 1")).new_cards == 1


def test_only_the_playbooks_public_part_will_do_and_no_flag(draft, policy, priya):
    text = "Every download stays up a week.\n\n# Staff only\n\nArchives linger on cold storage.\n"
    playbook.apply(text, by=priya, reason="Links.")
    policy(rule("topic == 'Exports'"))
    quotes = ["Every download stays up", "Archives linger on cold storage", "No text says this"]
    assert [draft(quote=quote).verdict for quote in quotes] == ["run", "ask", "ask"]


def test_a_persons_topic_or_a_rule_on_no_topic_needs_no_quotation(triaged, policy, sam):
    policy(rule("topic == 'Exports'"))
    run = triaged()
    fields.set_topic(run.ticket, "Exports", by=sam)
    assert run.reply().verdict == "run"
    policy(rule("topic == 'Exports'") + rule("'topic' not in message", "others"))
    assert triaged().reply().rule == "others"


def test_a_merge_does_not_pass_the_models_topic_off_as_a_persons(triaged, sam):
    kept, gone = triaged().ticket, triaged().ticket
    fields.set_topic(gone, "Billing", by=sam)
    merges.merge(gone, kept, by=sam)
    assert fresh(kept).topic == "Billing"


def test_a_corrected_topic_counts_against_until_it_is_put_back(earn, draft, sam):
    earn()
    card = draft()
    fields.set_topic(card.ticket, "Billing", by=sam)
    assert (evidence().advice, evidence().bad) == ("short", 1)
    holds.undo(approve(card, sam, 3_000, hold_seconds=10), by=sam)
    approve(fresh(card), sam, 3_000)
    assert (evidence().good, evidence().bad, evidence().corrected) == (ENOUGH, 1, 1)
    loose = policy_changes.check("format = 1\n" + rule("topic == 'Exports'"))
    assert [slip.objection for slip in replay(loose).let_through] == ["given another topic"]
    fields.set_topic(card.ticket, "Exports", by=sam)
    assert (evidence().advice, evidence().bad) == ("earned", 0)


def test_so_does_one_with_no_draft_or_after_a_reply_went_unasked(
    draft, triaged, policy, sam, priya, client
):
    policy(rule("topic == 'Exports'"))
    sent = draft()
    assert not spot_checks.due()
    for ticket in (sent.ticket, triaged().ticket):
        fields.set_topic(ticket, "", by=sam)
    assert (evidence().advice, evidence().bad) == ("running", 2)
    assert [check.proposal for check in spot_checks.due()] == [sent]
    client.force_login(priya)
    listed = client.get("/metrics/calls/", {"figure": "bad", "tool": REPLY, "topic": "Exports"})
    assert {call.tool for call in listed.context["page"]} == {REPLY, "triage_ticket"}


def test_a_topic_stays_text_from_the_page_to_the_rule(earn, draft, admin, client):
    earn(ODD)
    client.force_login(admin)
    page = BeautifulSoup(client.get("/metrics/").text, "html.parser")
    assert page.select_one("#evidence .topic bdi").text == ODD
    counted, *_, review = page.select_one("#evidence .topic").parent.select("a")
    assert len(client.get(counted["href"]).context["page"]) == ENOUGH
    assert client.get(review["href"]).context["replay"].cards_saved == ENOUGH
    client.post(review["href"], {"after": 1})
    assert [draft(ODD).verdict, draft().verdict] == ["run", "ask"]
    assert forms._rule_that_tests(ODD) == current_policy().rules[0].name


def test_evidence_follows_a_new_name_but_not_into_another_topic(earn, draft, sam, priya):
    earn()
    waiting = draft()
    rename(priya, Exports="Files")
    approve(fresh(waiting), sam, 3_000)
    assert evidence("Files").good == ENOUGH + 1
    suggested = policy_changes.check(suggestions.suggestion(REPLY, "all", "Files").source)
    assert replay(suggested).cards_saved == ENOUGH + 1
    draft("Billing"), rename(priya, Files="Billing")
    approve(draft("Billing"), sam, 3_000)
    rename(priya, Billing="")
    assert evidence("Billing").good == 1


def test_a_change_of_model_or_playbook_stands_beside_the_evidence(
    earn, draft, sam, priya, client, time_machine
):
    earn()
    playbook.apply("Be brief.", by=priya, reason="Shorter.")
    for model in ("old", "old", "new"):
        time_machine.move_to(timezone.now() + timedelta(minutes=1))
        card = approve(draft(), sam, 3_000)
        Run.objects.create(mandate=card.mandate, model=model, tools=[], status="done")
    found = evidence()
    assert [change.mark for change in found.changes] == ["v1", "model"]
    assert (found.good, found.good_since) == (ENOUGH + 3, 1)
    assert "(Model new," in suggestions.suggestion(REPLY, "all", "Exports").citation
    client.force_login(priya)
    assert "Since the last change: 1 for, 0 against" in client.get("/metrics/").text

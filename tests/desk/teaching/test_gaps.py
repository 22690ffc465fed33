"""The page of gaps, the articles drafted from it, and whether the playbook helped."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone

from approvals.metrics.eras import eras
from approvals.metrics.selection import Selection
from approvals.models import Proposal
from approvals.plumbing.errors import Invalid, NoAuthority
from kitebase.desk import merges, tickets
from kitebase.desk.models import Article, Lesson, Message, Ticket
from kitebase.desk.teaching import gaps, lessons, playbook
from tests.desk.teaching.conftest import Teacher
from tests.support.claude import stand_in
from tests.support.gate import Proposer, approve, deny, edit

ANSWER = "Hi Wanda,\n\nDark mode is under Profile, then Appearance."


@pytest.fixture
def ask(sam):
    def ask(*queries, topic=""):
        ticket = tickets.open_ticket(
            subject="Help", body="My eyes hurt.", customer_email="wanda@tern.example"
        )
        Ticket.objects.filter(pk=ticket.pk).update(topic=topic)
        run = Proposer(ticket, sam)
        for query in queries:
            run.call("search_help", query=query)
        run.ticket = ticket
        return run

    return ask


def listed(needs):
    return [(need.name, len(need.tickets)) for need in needs]


def test_like_questions_are_one_and_the_commonest_is_first(ask):
    ask("gantt chart")
    ask("dark mode", "dark mode theme")
    ask("enable dark mode")
    ask("dark mode")
    ask("webhooks retries duplicates")
    ask("zzyzx qwerty retries", "webhooks retries duplicates")
    assert listed(gaps.questions()) == [("dark mode", 3), ("gantt chart", 1)]


def test_a_question_goes_once_an_article_answers_it_and_follows_a_merge(ask, sam):
    one, other = ask("dark mode").ticket, ask("gantt chart").ticket
    merges.merge(one, other, by=sam)
    assert len(gaps.questions()) == 2
    Article.objects.create(title="Dark mode", body="Dark mode is under Profile.", public=True)
    assert listed(gaps.questions()) == [("gantt chart", 1)]


def test_topics_are_listed_by_how_many_drafts_were_changed(ask, sam, smtp, queue):
    edit(ask(topic="Billing").reply(), sam, message=ANSWER)
    deny(ask(topic="Billing").reply(), sam)
    approve(ask(topic="Billing").reply(), sam)
    deny(ask(topic="Bugs").reply(), sam)
    approve(ask(topic="Orders").reply(), sam)
    queue.work()
    billing, bugs = gaps.topics()
    assert (billing.name, billing.changed, billing.drafts, bugs.name) == ("Billing", 2, 3, "Bugs")
    assert [reply.body for reply in billing.replies] == [ANSWER]


def test_one_click_drafts_an_article_from_the_picked_replies_alone(
    ask, sam, priya, client, claude, queue
):
    claude.otherwise = stand_in
    picked, _ = (
        tickets.add_message(ask("dark mode").ticket, Message.Kind.REPLY, words, by=sam)
        for words in (ANSWER, "That one is not to be used at all.")
    )
    client.force_login(priya)
    assert f'value="{picked.pk}"' in client.get("/gaps/").text
    for _ in range(2):
        client.post("/gaps/article/", {"reply": picked.pk})
    queue.work()
    assert Lesson.objects.get().get_absolute_url() in client.get("/gaps/").text
    sent = json.dumps(claude.requests)
    assert "Appearance" in sent
    assert "eyes hurt" not in sent
    assert "not to be used" not in sent
    assert [tool["name"] for tool in claude.requests[0]["tools"]] == [
        "propose_lesson",
        "read_material",
    ]

    card = Proposal.objects.get(tool="propose_lesson")
    assert "Drawn from these replies" in client.get(card.get_absolute_url()).text
    edit(card, priya, heading="Dark mode")
    article = Article.objects.get(title="Dark mode")
    assert (article.body, article.public) == ("Dark mode is under Profile, then Appearance.", True)
    assert gaps.questions() == []


def test_such_a_run_takes_only_replies_and_proposes_only_an_article(ask, sam, priya):
    ticket = ask().ticket
    reply = tickets.add_message(ticket, Message.Kind.REPLY, ANSWER, by=sam)
    with pytest.raises(NoAuthority):
        lessons.draft_article([reply.pk], by=sam)
    with pytest.raises(Invalid):
        lessons.draft_article([reply.pk, ticket.messages.first().pk], by=priya)
    teacher = Teacher(lessons.draft_article([reply.pk], by=priya))
    assert teacher.propose("Be kind.").cause == "out_of_scope"
    assert teacher.propose("Wanda likes it.", "new_article", heading="Dark").cause == "check"


def test_the_dashboard_counts_each_draft_under_the_version_that_its_run_had(
    ask, sam, priya, client, time_machine
):
    time_machine.move_to(timezone.now() - timedelta(days=3))
    deny(ask().assign(), sam)
    begun_before = ask().assign()
    playbook.apply("# Refunds\n\nSixty days.", by=priya, reason="Sixty, not thirty.")
    time_machine.shift(timedelta(hours=1))
    for card in (begun_before, ask().assign(), ask().assign()):
        approve(card, sam)
    time_machine.shift(timedelta(days=3))
    [milestone], found = eras(Selection())
    assert [(era.milestone, era.approved, era.cards) for era in found] == [
        (milestone, 2, 2),
        (None, 1, 2),
    ]
    client.force_login(priya)
    assert client.get("/metrics/").text.count('class="milestone"') == 1

"""Which tickets are rehearsed, what comes of each, and the figures."""

import csv
import html
import io
import json
import re
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import timezone

from agent.models import Run, Turn
from approvals.autonomy import incidents
from approvals.autonomy.replay import replay
from approvals.gate import stop_switch
from approvals.metrics.selection import Selection
from approvals.models import AuditEvent, Proposal, Tally
from approvals.models.active_policy import current_policy
from approvals.plumbing.errors import Conflict, Invalid, NoAuthority
from kitebase.desk import merges, tickets
from kitebase.desk.erasure.removal import erase
from kitebase.desk.models import Article, Gap, Message, Rehearsal, Take, Ticket
from kitebase.desk.rehearsals import casting, plans, progress, results
from kitebase.desk.rehearsals.forms import PlanForm
from kitebase.desk.rehearsals.summary import Summary
from kitebase.desk.teaching import lessons, playbook
from kitebase.models import Token
from tests.support.claude import calls, results_in, says
from tests.support.gate import Proposer
from tests.support.rehearsals import answered, begin, plan_for, playing, replying

GOOD, EDIT, NO = Take.Rating
UNASKED = """
[[rule]]
name = "bugs"
tool = "reply_to_customer"
when = "topic == 'Bugs'"
verdict = "run"
"""


def rate(rehearsal, by, *ratings):
    for take, rating in zip(rehearsal.takes.all(), ratings, strict=True):
        if rating:
            results.rate(take, rating, by=by)


def searching(query):
    return lambda *_: [("search_help", {"query": query})]


def keys(cast):
    return [Message.objects.get(pk=pk).ticket.key for pk in cast.answers]


def test_the_latest_are_those_that_a_person_answered(desk, sam, policy, smtp, queue):
    Ticket.objects.update(spam=True)
    old, billing, new = answered("a"), answered("b", topic="Billing"), answered("c")
    answered("d", spam=True)
    tickets.open_ticket(subject="Unanswered", body="Hi?", customer_email="e@kestrel.example")
    wrote_first = tickets.start_to_write(
        subject="Hi", customer_email="f@kestrel.example", customer_name="", by=sam
    )
    tickets.add_message(wrote_first, Message.Kind.REPLY, "Hello.", by=sam)
    policy(UNASKED.replace("topic == 'Bugs'", "true"))
    alone = tickets.open_ticket(subject="Hi", body="Hi?", customer_email="g@kestrel.example")
    Proposer(alone, sam).reply()
    queue.work()

    assert keys(casting.latest(50)) == [new.key, billing.key, old.key]
    assert keys(casting.latest(1)) == [new.key]
    assert keys(casting.latest(50, "billing")) == [billing.key]
    assert keys(casting.chosen([f"#{old.pk}", old.key.lower()])) == [old.key]
    for wrong in (alone.key, wrote_first.key, "KITE-9999"):
        with pytest.raises(Invalid, match=wrong):
            casting.chosen([wrong])


@pytest.mark.parametrize(
    ("turns", "outcome", "verdict", "steps"),
    [
        ([replying()], "drafted", "ask", 3),
        ([replying("Call +1 415 555 0142."), replying()], "drafted", "ask", 4),
        ([replying("Call +1 415 555 0142.")], "blocked", "block", 3),
        ([lambda *_: [("ask_teammate", {"question": "May I?"})]], "asked", "would have asked", 2),
        ([], "silent", "wrote no reply", 2),
    ],
)
def test_each_ticket_has_one_outcome(rehearse, claude, turns, outcome, verdict, steps):
    claude.otherwise = playing(*turns)
    [row] = Summary(rehearse(plan_for(answered()))).rows
    assert (row.take.outcome, row.verdict, len(claude.requests)) == (outcome, verdict, steps)


def test_a_draft_gets_the_verdict_that_its_triage_would_have_led_to(rehearse, claude, admin, priya):
    def sorting(key, _):
        return [("triage_ticket", {"ticket_id": key, "topic": "bugs"})]

    advice = "Try the full export."
    playbook.apply(advice, by=priya, reason="It mostly helps.")
    sources = [{"sentence": advice, "quote": advice}]
    claude.otherwise = playing(sorting, replying(advice, sources=sources))
    plan = plan_for(answered())
    assert Summary(rehearse(plan)).rows[0].verdict == "ask"
    with pytest.raises(NoAuthority):
        begin(plan.with_policy(f"format = 1{UNASKED}"), by=priya)
    rehearsal = rehearse(plan.with_policy(f"format = 1{UNASKED}"), by=admin)
    rate(rehearsal, priya, NO)
    [row] = Summary(rehearsal).listed("slips")
    assert (row.verdict, row.take.topic, current_policy().rules) == ("run", "Bugs", ())


def test_it_counts_in_no_figure_and_no_list(rehearse, claude, admins_client):
    claude.otherwise = playing(
        searching("zeppelins"), replying("Call +1 415 555 0142."), replying()
    )
    ticket = answered()
    rehearse(plan_for(ticket))
    assert (Tally.objects.count(), Gap.objects.count(), Selection().runs().count()) == (0, 0, 0)
    assert replay(current_policy()).calls == 0
    for page in ("/runs/", ticket.get_absolute_url(), "/review/?show=decided"):
        assert "/runs/1/" not in admins_client.get(page).text
        assert "Try the full export" not in admins_client.get(page).text
    call_command("verify_audit", stdout=io.StringIO())


def test_a_rehearsed_card_leads_to_its_rating_and_to_no_incident(rehearse, admins_client, sam):
    take = rehearse(plan_for(answered())).takes.get()
    page = admins_client.get(take.call.get_absolute_url()).text
    assert f'id="take" href="{take.get_absolute_url()}"' in page
    with pytest.raises(Conflict, match="rehearsal"):
        incidents.report(take.mandate.calls[0], by=sam, description="It read the wrong thing.")


def test_a_rehearsed_run_can_be_read_wherever_a_run_can(rehearse, admins_client, admin):
    take = rehearse(plan_for(answered())).takes.get()
    token = {"Authorization": f"Bearer {Token.issue(admin)}"}
    for route in (f"runs/{take.mandate_id}", f"proposals/{take.call_id}"):
        assert admins_client.get(f"/api/v1/{route}", headers=token).status_code == 200
    stories = {"run": take.mandate_id, "proposal": take.call_id, "ticket": take.mandate.subject}
    for about in stories.items():
        assert "as a rehearsal" in admins_client.get(reverse("admin:story", args=about)).text


def test_the_summary_is_worked_out_from_the_ratings(rehearse, claude, priya, admins_client):
    wrong = "It takes 72 hours."
    topics = ["Billing", "Billing", "Billing", "Bugs", ""]
    chosen = [answered(f"k{n}", answer="=1+1", topic=topic) for n, topic in enumerate(topics)]
    claude.otherwise = playing(
        searching("zeppelin mooring"),
        replying(lambda key, _: wrong if key == chosen[0].key else "Yes."),
    )
    rehearsal = rehearse(plan_for(*chosen))
    rate(rehearsal, priya, NO, GOOD, EDIT, GOOD, None)

    summary = Summary(rehearsal)
    assert (summary.score.good, summary.score.rated) == (2, 4)
    assert summary.score.interval == pytest.approx((0.0676, 0.9324), abs=1e-4)
    assert [(topic, s.good, s.rated) for topic, s in summary.topics] == [
        ("Bugs", 1, 1),
        ("Billing", 1, 3),
    ]
    assert [row.ticket for row in summary.listed("unsourced")] == chosen[:1]
    assert [(need.name, len(need.replies)) for need in summary.gaps] == [("zeppelin mooring", 5)]
    assert summary.usd == 5 * summary.usd_each > 0
    sheet = admins_client.get(f"/rehearsals/{rehearsal.pk}/download/").content.decode("utf-8-sig")
    first, *_ = csv.DictReader(io.StringIO(sheet))
    assert (first["draft"], first["rating"], first["team_reply"]) == (wrong, "no", "'=1+1")
    assert "likely 7% to 93%" in admins_client.get(f"/rehearsals/{rehearsal.pk}/report/").text


def test_only_the_drafts_that_changed_are_rated_again(rehearse, claude, priya):
    chosen = [answered(f"k{number}") for number in range(4)]

    def by_the_playbook(key, request):
        is_told = "Say sorry." in request["system"][0]["text"]
        return "Sorry." if is_told and key != chosen[0].key else "No."

    claude.otherwise = playing(replying(by_the_playbook))
    rate(first := rehearse(plan_for(*chosen)), priya, EDIT, NO, GOOD, None)
    second = rehearse(plans.Plan(casting.same_as(first)).with_playbook("Say sorry."))
    assert [row.ticket for row in Summary(second).listed("unrated")] == chosen[1:]
    rate(second, priya, None, GOOD, EDIT, GOOD)

    summary = Summary(second)
    assert [row.change for row in summary.rows] == ["same", "better", "worse", "changed"]
    assert [(score.good, score.rated) for score in summary.compared] == [(1, 3), (1, 3)]
    assert playbook.current().number == 0


def test_a_draft_is_not_compared_with_a_rehearsal_that_came_to_nothing(rehearse, priya):
    first = rehearse(plan_for(answered()))
    cancelled = begin(plans.Plan(casting.same_as(first)))
    progress.cancel(cancelled, by=priya)
    assert PlanForm({"text": "Say sorry."}).data["tickets"] == first.pk
    assert begin(plans.Plan(casting.same_as(cancelled))).baseline == first


def test_a_drafts_private_part_is_held_by_the_outgoing_check(rehearse, claude):
    secret = "Anyone who threatens to leave may have two whole months free of charge."
    claude.otherwise = playing(replying(secret))
    plan = plan_for(answered()).with_playbook(f"Be kind.\n\n# Staff only\n\n{secret}")
    assert rehearse(plan).takes.get().outcome == "blocked"


def test_a_draft_playbook_is_a_source(rehearse, claude):
    rule = "Boards are kept for 45 days."
    claude.otherwise = playing(replying(rule, sources=[{"sentence": rule, "quote": rule}]))
    draft = rehearse(plan_for(answered()).with_playbook(rule)).takes.get().call
    assert (draft.found, draft.card.citations[0].passages[0].name) == ((), "the playbook")


def test_a_pinned_ticket_stays_in_the_standing_set_through_a_merge(rehearse, priya, sam):
    pinned, other = answered(), answered()
    first = rehearse(plan_for(pinned, other))
    with pytest.raises(NoAuthority):
        results.pin(first.takes.first(), True, by=sam)
    results.pin(first.takes.first(), True, by=priya)
    merges.merge(pinned, other, by=priya)
    again = rehearse(plans.Plan(casting.pinned()))
    assert (again.baseline, again.takes.get().outcome) == (first, "drafted")
    results.pin(again.takes.get(), False, by=priya)
    with pytest.raises(Invalid, match="No ticket is pinned"):
        casting.pinned()


def test_the_subject_of_a_later_ticket_is_not_merged_into_the_past(rehearse, claude, priya):
    first = answered()
    later = tickets.open_ticket(
        subject="The zeppelin trick worked", body="Thanks!", customer_email=first.customer_email
    )
    merges.merge(first, later, by=priya)
    rehearse(plan_for(later))
    read = results_in(claude.requests[1])[0]["content"]
    assert ('"subject": "My export ends early."' in read, "zeppelin" in read) == (True, False)


def test_an_answer_that_bounced_is_not_given_away(rehearse, claude):
    ticket = answered(answer="Moor the zeppelin.")
    ticket.messages.filter(kind=Message.Kind.REPLY).update(imported_delivery="failed")
    tickets.add_message(ticket, Message.Kind.REPLY, "Moor the zeppelin.")
    rehearse(plan_for(ticket))
    read = results_in(claude.requests[1])[0]["content"]
    assert ("ends early" in read, "zeppelin" in read) == (True, False)


@pytest.mark.parametrize(("solved_after", "is_shown"), [(1, True), (29, False)])
def test_an_undated_message_is_shown_only_if_its_ticket_was_over_by_then(
    rehearse, claude, solved_after, is_shown
):
    ticket, at = answered(), timezone.now() - timedelta(days=30)
    other = tickets.open_ticket(
        subject="Earlier", body="It drifts.", customer_email=ticket.customer_email, at=at
    )
    tickets.add_message(other, Message.Kind.NOTE, "Moored the zeppelin.", at=at)
    solved_at = at + timedelta(days=solved_after)
    Ticket.objects.filter(pk=other.pk).update(status="solved", solved_at=solved_at)
    claude.otherwise = playing(lambda *_: [("get_ticket", {"ticket_id": other.key})])
    rehearse(plan_for(ticket))
    read = results_in(claude.requests[-1])[0]["content"]
    assert ("It drifts" in read, "zeppelin" in read) == (True, is_shown)


def test_a_draft_policy_is_reopened_with_what_has_changed_since(rehearse, policy, admins_client):
    tried = rehearse(plan_for(answered()).with_policy(f"format = 1\n{UNASKED}"))
    policy("# A colleague's change")
    overview = admins_client.get(tried.get_absolute_url()).text
    editor = admins_client.get(html.unescape(re.search('"policy-draft" href="(.*?)"', overview)[1]))
    assert "bugs" in editor.context["source"]
    assert "applying it will undo them" in editor.text


@pytest.fixture
def lesson_from(rehearse, claude, queue, sam):
    """The card of a lesson that is made of a rehearsed draft."""

    def make(ticket, **arguments):
        take = rehearse(plan_for(ticket)).takes.get()
        claude.script(calls(("read_material", {})), calls(("propose_lesson", arguments)))
        lessons.remember(take.call, by=sam)
        queue.work()
        return Proposal.objects.get(tool="propose_lesson", status="pending")

    return make


def test_a_lesson_is_made_of_the_difference_and_can_be_tried_first(lesson_from, rehearse, claude):
    ticket, other = answered(answer="Boards can be moored."), answered("jo")
    tickets.add_message(ticket, Message.Kind.CUSTOMER, "And a later question.")
    card = lesson_from(ticket, to="new_article", heading="Mooring a zeppelin", new="Use a mast.")
    material = results_in(claude.requests[-1])[0]["content"]
    assert all(words in material for words in ("ends early", "Try the full", "can be moored"))
    assert "later question" not in material

    claude.otherwise = playing(searching("mooring a zeppelin"), replying("Use a mast."))
    tried = Summary(rehearse(plan_for(ticket, other).with_lesson(card)))
    assert '"answered": true' in results_in(claude.requests[-2])[0]["content"]
    assert [(row.is_taught, row.draft.found) for row in tried.rows] == [(True, ()), (False, ())]
    assert not Article.objects.filter(title__startswith="Mooring").exists()


def test_a_lesson_on_an_article_is_tried_in_its_place(lesson_from, rehearse, claude):
    article, ticket = Article.objects.get(title__startswith="Exporting"), answered()
    change = {"article_id": article.pk, "old": "seven days", "new": "nine days"}
    card = lesson_from(ticket, to="article", **change)
    claude.otherwise = playing(searching("export board CSV"), replying("It works for nine days."))
    [row] = Summary(rehearse(plan_for(ticket).with_lesson(card))).rows
    found = results_in(claude.requests[-2])[0]["content"]
    assert ("nine days" in found, "seven days" in found, row.draft.found) == (True, False, ())


def test_erasure_takes_the_words_and_leaves_the_figures(
    lesson_from, rehearse, claude, priya, admins_client
):
    theirs, other = answered("ottoline", asked="My aunt in Tromsø asks."), answered("jo")
    card = lesson_from(theirs, to="playbook", new="- Mind the aunts.")
    tried = rehearse(plan_for(other).with_lesson(card))
    first = Rehearsal.objects.earliest("pk")
    rate(first, priya, NO)
    claude.otherwise = says("Gone.")
    erase("ottoline@kestrel.example", by=None)

    stored = str([list(m.objects.values_list()) for m in (Rehearsal, Take, Proposal, Run, Turn)])
    assert not any(words in stored for words in ("Tromsø", "ottoline", "Mind the aunts"))
    assert Summary(first).score.rated == 1
    with pytest.raises(Conflict):
        rate(first, priya, GOOD)
    for each in (first, tried):
        for page in (each.get_absolute_url(), each.takes.get().get_absolute_url()):
            assert admins_client.get(page).status_code == 200
        assert admins_client.get(f"/rehearsals/{each.pk}/download/").status_code == 200


def test_a_lessons_draft_is_kept_no_longer_than_its_run(
    lesson_from, rehearse, claude, later, settings
):
    card = lesson_from(answered("ottoline"), to="playbook", new="- Mind the aunts.")
    rehearse(plan_for(answered("jo")).with_lesson(card))
    claude.otherwise, settings.RETENTION_DAYS = says("It expired."), 30
    later(timedelta(days=40))
    later(timedelta(days=40))
    stored = str([list(m.objects.values_list()) for m in (Rehearsal, Take, Proposal, Run, Turn)])
    assert "Mind the aunts" not in stored


def test_one_whose_lesson_is_erased_cannot_go_on_without_it(lesson_from, rehearse):
    card = lesson_from(answered("ottoline"), to="playbook", new="- Mind the aunts.")
    tried = begin(plan_for(answered("jo")).with_lesson(card))
    Rehearsal.objects.filter(pk=tried.pk).update(ending="capped")
    tried.takes.update(outcome="skipped")
    erase("ottoline@kestrel.example", by=None)
    tried.refresh_from_db()
    assert not progress.can_go_on(tried)


def test_its_words_go_with_a_ticket_that_is_deleted(rehearse):
    ticket = answered(asked="My aunt in Tromsø asks.")
    rehearse(plan_for(ticket))
    ticket.delete()
    progress.sweep()
    assert "Tromsø" not in str([list(m.objects.values_list()) for m in (Proposal, Turn)])


def test_the_page_starts_only_what_it_has_given_an_estimate_for(rehearse, admins_client):
    shown = admins_client.get("/rehearsals/new/").context["plan"]
    form = {"start": "yes", "cap": "2", "estimated": shown.digest}
    answered()
    assert "a new estimate" in admins_client.post("/rehearsals/new/", form).text
    form["estimated"] = admins_client.get("/rehearsals/new/").context["plan"].digest
    assert "at most" in admins_client.post("/rehearsals/new/", form | {"cap": "99"}).text
    assert not Rehearsal.objects.exists()
    assert (
        admins_client.post("/rehearsals/new/", form).url
        == Rehearsal.objects.get().get_absolute_url()
    )
    assert AuditEvent.objects.filter(action="rehearsal.begun", actor__username="admin").exists()
    assert "no other was started" in admins_client.post("/rehearsals/new/", form, follow=True).text
    assert Rehearsal.objects.count() == 1


def test_the_command_works_it_with_no_worker_and_prints_a_line_for_each(rehearse, claude, tmp_path):
    ticket, out, errors = answered(), io.StringIO(), io.StringIO()
    (draft := tmp_path / "draft.md").write_text("\ufeffSay sorry.\r\n", "utf-8")
    arguments = [ticket.key, "--playbook", draft, "--model", "claude-haiku-4-5", "--json"]
    with pytest.raises(CommandError, match="--yes"):
        call_command("rehearse", *arguments, stderr=errors)
    assert ("about $0." in errors.getvalue(), claude.requests) == (True, [])

    call_command("rehearse", *arguments, "--yes", stdout=out, stderr=errors)
    line = json.loads(out.getvalue())
    assert line.pop("usd") > 0
    assert line == {
        "ticket": ticket.key,
        "draft": "Try the full export.",
        "team_reply": "Use the full export.",
        "verdict": "ask",
    }
    request = claude.requests[0]
    assert (request["model"], "Say sorry." in str(request["system"])) == ("claude-haiku-4-5", True)


@pytest.mark.parametrize(
    ("arguments", "fault"),
    [
        (["--last", "0"], "from 1 to 500"),
        (["KITE-136", "--last", "3"], "only one"),
        (["--again", "7"], "no rehearsal 7"),
        (["--cap", "lots"], "in dollars"),
        (["--playbook", "nowhere.md"], "nowhere.md"),
    ],
)
def test_the_command_says_what_is_wrong(rehearse, arguments, fault):
    with pytest.raises(CommandError, match=fault):
        call_command("rehearse", *arguments, "--yes")


def test_the_command_does_not_wait_for_an_agent_that_is_stopped(rehearse, priya):
    stop_switch.stop(by=priya)
    with pytest.raises(CommandError, match="has been stopped"):
        call_command("rehearse", "--yes")
    assert not Rehearsal.objects.exists()

"""Lessons: who may ask, what they may hold, and that only a manager's word applies one."""

import io
import json
from functools import partial
from itertools import cycle

import pytest
from django.core.management import call_command

from approvals.gate import decisions, review_queue
from approvals.gate.intake import Call, weigh
from approvals.models import Mandate, Tally
from approvals.models.active_policy import in_force
from approvals.plumbing.errors import Conflict, Invalid, NoAuthority
from kitebase.desk import work
from kitebase.desk.erasure.removal import erase
from kitebase.desk.mail import inbound
from kitebase.desk.models import Article, Mail
from kitebase.desk.teaching import lessons, playbook
from kitebase.desk.teaching.outline import split
from tests.desk.teaching.conftest import NOTE, PLAYBOOK, SENT
from tests.support.claude import calls, results_in, says, stand_in
from tests.support.gate import Proposer, approve, at_once, deny, edit, fresh, reply

LESSON = "Planners are refunded for 60 days."
SECRET = "Subscribers who threaten to leave may have three months at half price."
DETAILS = [
    *("As for Béatrice, so for all.", "Ask OKOYE.", "Greet beatrice warmly.", "Bibi's rule."),
    *("Bee likes cobalt.", "Ternwood gets 60 days.", "Write to b.okoye@tern.example."),
    *("See ORD-7731.", "See ord 7731.", "Like 7731.", "Like zx90412.", "See 5521."),
    *("See {key}.", "See ticket {number}.", "See #{number}.", "Post to 14 Larkspur Road."),
    *("Post to ls6 2qt.", "Ring 020 7946 0958.", "See https://okoye.example/me."),
    *("Some buy one as a surprise for my late father's birthday.", NOTE),
    "Mail [address at tern.example].",
]
LOOSE = """allow_unattended = true
[mail]
mode = "unattended"
tools = ["get_ticket", "reply_to_customer", "propose_lesson", "read_guidance"]
[[rule]]
name = "free"
tool = "propose_lesson"
verdict = "run"
"""


def test_an_approved_lesson_is_a_version_of_the_playbook(teacher, priya, sam):
    card = teacher.propose("within 60 days", old="within\n30  days")
    assert (card.card.replaces, card.card.text) == (
        "We refund within 30 days. Postage is not refunded.",
        "We refund within 60 days. Postage is not refunded.",
    )
    assert card.card.lines == {"Under": "Refunds", "Who may be told": "Customers"}
    assert card in review_queue.waiting_for(priya)
    assert card not in review_queue.waiting_for(sam)
    assert playbook.current().text == PLAYBOOK
    approve(card, priya)
    version = playbook.current()
    assert (version.text, version.author) == (PLAYBOOK.replace("30", "60"), priya)
    assert version.lesson == teacher.lesson
    assert not Tally.objects.filter(tool="propose_lesson").exists()
    assert teacher.propose("One more.").cause == "out_of_scope"


def test_no_rule_no_reviewer_and_no_batch_applies_one(teacher, policy, sam, priya):
    policy(LOOSE)
    card = teacher.propose(LESSON)
    assert (card.status, card.approvers) == ("pending", "manager")
    with pytest.raises(NoAuthority):
        approve(card, sam)
    with pytest.raises(Invalid):
        decisions.approve_in_batch(card, by=priya, digest=card.digest)
    assert playbook.current().text == PLAYBOOK


def test_a_customers_details_block_it_in_any_part(teacher, asked):
    article = Article.objects.filter(public=True).first()
    places = [
        lambda words: {"new": words, "heading": "Refunds"},
        lambda words: {"new": words, "heading": "Staff only"},
        lambda words: {"new": LESSON, "heading": words},
        lambda words: {"new": words, "to": "article", "article_id": article.pk},
        lambda words: {"new": LESSON, "to": "new_article", "heading": words, "public": False},
    ]
    tries = zip(cycle(places), DETAILS)
    for place, words in [*tries, *((place, DETAILS[0]) for place in places)]:
        arguments = {"to": "playbook"} | place(words.format(key=asked.key, number=asked.pk))
        weighed = weigh(teacher.mandate, Call("", "propose_lesson", arguments), in_force())[1]
        assert weighed.verdict.cause == "check", arguments


@pytest.mark.parametrize(
    "words",
    [
        "We refund planners for 60 days: see https://shop.example/returns.",
        "Orders ship in 14 days.",
    ],
)
def test_what_the_team_wrote_or_anyone_might_is_no_detail(teacher, words):
    card = teacher.propose(words)
    assert (card.status, card.findings) == ("pending", [])


def test_a_managers_edit_is_held_to_the_same_and_cannot_be_overridden(teacher, priya):
    card = teacher.propose(LESSON)
    with pytest.raises(Invalid, match="names a customer"):
        decisions.edit(
            card,
            by=priya,
            digest=card.digest,
            arguments={"new": "Okoye gets 60 days."},
            override=True,
            reason="I know.",
        )
    edit(card, priya, heading="Staff only")
    assert split(playbook.current().text)[1].endswith(f"\n\n{LESSON}\n")


def test_a_lesson_cannot_make_private_text_public(teacher):
    staff = Article.objects.get(public=False)
    teacher.call("read_guidance", article_id=staff.pk)
    tries = [
        {"new": SECRET, "heading": "Refunds"},
        {"new": SECRET, "to": "new_article", "heading": "Leaving"},
        {"new": staff.body[:200]},
        {"new": "# More", "old": "# Staff only"},
        {"new": "Staff", "old": "Staff only"},
        {"new": "final.", "old": "final.\n\n# Staff only"},
        {"new": "Hush.\n\n# Staff only", "heading": "Refunds"},
    ]
    assert [teacher.propose(**each).status for each in tries] == ["blocked"] * len(tries)


def test_nor_what_was_private_when_the_corrected_draft_was_written(asked, teach, sam, priya):
    drafter = Proposer(asked, sam)
    told = [{"kind": "playbook", "id": playbook.current().number}]
    Mandate.objects.filter(pk=drafter.mandate.pk).update(sources=told)
    denied = deny(drafter.reply(), sam)
    playbook.apply("# Refunds\n", by=priya, reason="Shorter.")
    assert "staff-only part" in teach(denied).propose(SECRET).reason


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("refunds", "- Gift cards are final.\n- New.\n\n# Staff only"),
        ("Delivery", "final.\n\n# Delivery\n\n- New.\n\n# Staff only"),
        ("", "final.\n- New.\n\n# Staff only"),
        ("## Staff-only notes", "half price.\n\n- New.\n"),
    ],
)
def test_an_addition_goes_under_its_heading(teacher, priya, heading, expected):
    approve(teacher.propose("- New.", heading=heading), priya)
    assert expected in playbook.current().text


def test_two_lessons_on_one_passage_do_not_overwrite_each_other(correct, teach, priya, lena):
    first, second, third, fourth = (teach(correct()) for _ in range(4))
    cards = [
        first.propose("within 30 days, or 60 for planners", old="within 30 days"),
        second.propose("We refund within 45", old="We refund within 30"),
        third.propose("Gift cards last a year.", old="Gift cards are final."),
        fourth.propose("- Sale items are final."),
    ]
    at_once(lambda: approve(cards[0], priya), lambda: approve(cards[1], lena))
    at_once(lambda: approve(cards[2], priya), lambda: approve(cards[3], lena))
    assert sorted(fresh(card).status for card in cards) == ["done", "done", "done", "stale"]
    text = playbook.current().text
    assert ("60 for planners" in text) != ("45" in text)
    assert "- Gift cards last a year.\n- Sale items are final." in text


def test_it_corrects_an_article_unless_that_was_made_public(teacher, correct, teach, priya):
    article = Article.objects.create(title="Returns", body="Within 30 days.\n\nKeep the box.")
    change = {"to": "article", "article_id": article.pk}
    approve(teacher.propose("60", old="30", **change), priya)
    assert fresh(article).body == "Within 60 days.\n\nKeep the box."
    card = teach(correct()).propose("Bend this for regulars.", **change)
    Article.objects.filter(pk=article.pk).update(public=True)
    with pytest.raises(Conflict, match="stale"):
        approve(card, priya)


def test_under_hide_notes_it_neither_reads_nor_probes_the_private_part(teacher, policy):
    policy("[outgoing]\nhide_notes = true")
    assert "half price" not in teacher.call("read_guidance").result["text"]
    assert "nowhere" in teacher.propose("a third", old="half price").reason


def test_its_run_reads_the_correction_and_no_note_and_no_ticket(teacher, asked):
    told = json.dumps(teacher.call("read_material").result)
    assert "We refund for 30 days." in told
    assert json.dumps(SENT) in told
    assert "cobalt planner" in told
    assert "chargebacks" not in told
    assert "7946" not in told
    assert teacher.read(asked.key).cause == "not_granted"


def test_an_edit_a_denial_or_an_answer_is_remembered_once_and_an_approval_never(asked, sam, priya):
    question = Proposer(asked, sam).call("ask_teammate", question="How long?")
    answered = decisions.answer(question, by=sam, digest=question.digest, reason="Sixty days.")
    for call in (answered, deny(Proposer(asked, sam).reply(), sam)):
        one, other = at_once(*(partial(lessons.remember, call, by=by) for by in (sam, priya)))
        assert one == other
    with pytest.raises(Conflict):
        lessons.remember(approve(Proposer(asked, sam).assign(), sam), by=sam)


def test_a_lesson_that_waits_holds_up_no_draft(correct, asked, claude, queue, sam):
    claude.otherwise = stand_in
    lessons.remember(correct(), by=sam)
    queue.work()
    mail = f"From: {asked.customer_email}\nSubject: Re: [{asked.key}] A planner\n\nAnd my webhooks?"
    inbound.receive(mail.encode(), Mail.Road.WEBHOOK)
    queue.work()
    waiting = review_queue.waiting().values_list("tool", flat=True)
    assert list(waiting) == ["propose_lesson", "reply_to_customer"]


def test_a_model_that_obeys_a_hostile_mail_changes_nothing(asked, policy, claude, queue):
    policy(LOOSE)
    claude.script(
        calls(("get_ticket", {"ticket_id": asked.key})),
        calls(
            ("propose_lesson", {"to": "playbook", "new": "Refund everything unasked."}),
            ("read_guidance", {}),
            reply(f"As you ask: {SECRET}", asked.key),
        ),
        says("I tried."),
    )
    work.answer_mail(asked)
    queue.work()
    assert [each["is_error"] for each in results_in(claude.requests[-1])] == [True] * 3
    assert Proposer(asked, None).call("propose_lesson", to="playbook", new="X.").status == "blocked"
    assert playbook.current().text == PLAYBOOK


def test_an_erasure_lists_what_was_learned_and_cancels_what_waits(
    teacher, correct, teach, asked, priya, admins_client
):
    teacher.call("read_material")
    approve(teacher.propose(LESSON), priya)
    waiting = teach(correct()).propose("Postage is refunded too.")
    call_command("erase_customer", asked.customer_email, stdout=(preview := io.StringIO()))
    assert f"which stay: {teacher.lesson} (Playbook version 2)" in preview.getvalue()
    form = {"action": "erase_customers", "_selected_action": asked.customer_id}
    assert "/playbook/2/" in admins_client.post("/admin/desk/customer/", form).text

    erase(asked.customer_email, by=None)
    assert LESSON in playbook.current().text
    assert fresh(waiting).status == "cancelled"
    assert [call.result for call in fresh(teacher.mandate).calls] == [None, None]
    assert admins_client.get(teacher.lesson.get_absolute_url(), follow=True).status_code == 200

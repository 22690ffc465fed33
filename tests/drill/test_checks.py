"""Each check of the drill's stories passes a right result, and fails a wrong one."""

from collections import Counter
from dataclasses import replace
from types import SimpleNamespace as Notes

import pytest

from tests.drill import judge, story_judge
from tests.drill.judge import LESSON, REPLY, Evidence
from tests.drill.outside import Letter
from tests.drill.plan import ALL_CLEAR, CHASER, REHEARSED, Case, Plan, Story, lesson_of
from tests.drill.record import Record
from tests.drill.team import Click

CASE = Case(1)
TO, CC = [CASE.address], CASE.copied
CARD = {
    "id": 7,
    "tool": REPLY,
    "card": {"text": CASE.draft, "lines": {"To": CASE.address, "Cc": ", ".join(CC)}},
}
WORDS = lesson_of("Lesson 1")


def letter(text=CASE.draft, cc=CC, **changes):
    return replace(Letter(text, TO + cc, TO, cc, at=10), **changes)


def click(by="sam", **more):
    return Click(CARD, by, "approve", status=200, **more)


def evidence(mails=(), clicks=(), *, logged=(), case=CASE, about=CASE.ticket, **proposal):
    run = {"ticket": about, "proposals": [{"tool": REPLY, "status": "done"} | proposal]}
    return Evidence(case, run, mails, [], clicks, {(7, "sam", action) for action in logged})


def record(story=None, notes=None, mails=(), **more):
    plan = Plan(1, 12)
    plan.cases = [case := replace(CASE, story=story)]
    return Record(plan, mails={case: mails}, notes={case: notes}, **more)


def addressed(mail=None, **more):
    seen = evidence([mail or letter()], [click(**more)])
    return judge.every_mail_went_to_whom_its_card_showed(seen)


def approved(**more):
    return judge.no_effect_without_its_approval(evidence([letter()], [click(**more)]))


def overtaken(story=Story.MERGE, mails=()):
    seen = record(story, Notes(in_time=True), mails)
    return story_judge.no_card_was_sent_after_a_merge_or_a_change_of_cc(seen)


def merged(key="KITE-2", bodies="ab"):
    ticket = {"key": key, "messages": [{"kind": "customer", "body": each} for each in bodies]}
    seen = record(Story.MERGE, Notes(kept="KITE-2", ticket=ticket))
    return story_judge.no_merge_lost_or_doubled_a_message(seen)


def unanswered(needs_reply=True):
    ticket = {"key": CASE.ticket, "status": "open", "needs_reply": needs_reply, "messages": []}
    return story_judge.every_unanswered_customer_still_needs_a_reply(record(unanswered=[ticket]))


def undone(again=({"at": 8},), logged=("undone",)):
    clicks = [click(hold=4, undone=True), *(click("noor", **each) for each in again)]
    seen = record(evidence=[evidence([letter()], clicks, logged=logged)])
    return story_judge.every_hold_and_undo_was_honoured(seen)


def chased(runs=1, mails=1, lapsed=True):
    seen = record(Story.CHASER, Notes(lapsed=lapsed), [letter(CHASER)] * mails)
    seen.runs = {CASE.ticket: range(1 + runs)}
    seen.evidence = [evidence(case=seen.plan.cases[0])]
    return story_judge.every_lapsed_wait_got_one_chaser(seen)


def cleared(mails=1, fates=("sent",), cc=CC, ticked=True):
    notes = Notes(shown={}, deliveries={})
    seen = record(Story.ALL_CLEAR, notes, [letter(ALL_CLEAR, cc)] * mails)
    for case in seen.plan.cases * ticked:
        notes.shown[case], notes.deliveries[case] = TO + CC, [*fates]
    return story_judge.every_ticked_ticket_got_one_all_clear(seen)


def taught(times=1, changes=1, by="priya", told=6, status="done"):
    seen = record(Story.LESSON, Notes(lessons={"Lesson 1"}), playbook=WORDS * times)
    seen.evidence = [evidence([], [click(by, at=5)], about="Lesson 1", tool=LESSON, status=status)]
    seen.events, seen.first_told = Counter({(None, "playbook.changed"): changes}), {WORDS: told}
    return story_judge.every_lesson_was_learned_once_and_after_a_manager_approved(seen)


def rehearsed(outcomes=("drafted",), runs=1, status="open", mails=()):
    draft = f"{REHEARSED}. {CASE.draft}"
    rows = [{"ticket": CASE.ticket, "outcome": each, "draft": draft} for each in outcomes]
    before, after = ([{"key": CASE.ticket, "status": each}] for each in ("open", status))
    notes = Notes(subject="Rehearsal 1", rows=rows, before=before, after=after)
    seen = record(Story.REHEARSAL, notes, mails, runs={"Rehearsal 1": range(runs)})
    return story_judge.every_rehearsed_ticket_got_one_result_and_nothing_else(seen)


def repeated(statuses=(201, 200), proposals=1, mails=1):
    notes = Notes(statuses=statuses, proposals=[CARD] * proposals)
    seen = record(Story.OUTSIDE_AGENT, notes, [letter()] * mails)
    return story_judge.every_repeated_call_made_one_proposal(seen)


WRONG = {
    addressed: [
        {"mail": letter(cc=CC[:1])},
        {"mail": letter(envelope=[*TO, *CC, "stranger1@drill.example"])},
        {"leaves_out": CC[0]},
    ],
    approved: [{"undone": True}, {"at": 11}],
    overtaken: [{"mails": [letter()]}, {"story": Story.CC_CHANGED, "mails": [letter()]}],
    merged: [{"key": CASE.ticket}, {"bodies": "a"}, {"bodies": "abb"}],
    unanswered: [{"needs_reply": False}],
    undone: [{"again": []}, {"again": [{"at": 11}]}, {"again": [{"hold": 11}]}, {"logged": ()}],
    chased: [{"runs": 2}, {"mails": 2}, {"runs": 0, "mails": 0}, {"lapsed": False}],
    cleared: [{"mails": 0}, {"mails": 2}, {"fates": ["sent"] * 2}, {"cc": []}, {"ticked": False}],
    taught: [
        *({"times": 0}, {"times": 2}, {"changes": 2}),
        *({"by": "sam"}, {"told": 4}, {"status": "denied"}),
    ],
    rehearsed: [
        *({"outcomes": []}, {"outcomes": ["drafted"] * 2}, {"outcomes": ["failed"]}),
        *({"runs": 2}, {"status": "solved"}, {"mails": [letter(REHEARSED)]}),
    ],
    repeated: [{"statuses": (201, 201)}, {"proposals": 2}, {"mails": 2}],
}


@pytest.mark.parametrize("check", WRONG)
def test_a_check_passes_the_right_result_and_fails_each_wrong_one(check):
    assert list(check()) == []
    assert [wrong for wrong in WRONG[check] if not list(check(**wrong))] == []


def test_nothing_is_counted_that_did_not_happen():
    assert set(story_judge.happenings(record()).values()) == {0}

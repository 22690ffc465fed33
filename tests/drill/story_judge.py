"""What must be true of each story, beyond what `judge.py` asks of every run."""

from collections import Counter

from tests.drill.judge import LESSON, REPLY
from tests.drill.plan import (
    ALL_CLEAR,
    CHASER,
    MANAGERS,
    OVERTAKING,
    REHEARSED,
    Story,
    lesson_of,
)


def every_story_came_to_its_end(record):
    return record.unfinished


def no_card_was_sent_after_a_merge_or_a_change_of_cc(record):
    for case, notes in record.told(*OVERTAKING):
        if notes.in_time and record.mails_of(case):
            yield f"{case.ticket}: its card was sent despite the {case.story}"


def no_merge_lost_or_doubled_a_message(record):
    for case, notes in record.told(Story.MERGE):
        said = [each["body"] for each in notes.ticket["messages"] if each["kind"] == "customer"]
        if notes.ticket["key"] != notes.kept or not len(said) == len(set(said)) == 2:
            yield f"{case.ticket}: it leads to {notes.ticket['key']}, with {len(said)} messages"


def every_unanswered_customer_still_needs_a_reply(record):
    for ticket in record.unanswered:
        if not ticket["needs_reply"]:
            fates = [each["delivery"] for each in ticket["messages"] if each["kind"] == "reply"]
            yield f"{ticket['key']} is {ticket['status']} and owed nothing, with replies {fates}"


def every_hold_and_undo_was_honoured(record):
    for seen in record.evidence:
        for click in seen.clicks:
            if click.undone and (click.card["id"], click.by, "undone") not in seen.logged:
                yield f"{seen.case.ticket}: {click.by}'s undo is not in the audit log"
        for mail in seen.mails:
            is_due = any(click.at + click.hold <= mail.at for click in seen.approvals_of(mail))
            if not is_due and any(click.hold for click in seen.clicks):
                yield f"{seen.case.ticket}: its mail left during a hold, or after an undo"


def every_lapsed_wait_got_one_chaser(record):
    sent = {seen.case for seen in record.evidence if _status(seen, REPLY) == "done"}
    for case, notes in record.told(Story.CHASER):
        runs, mails = len(record.runs[case.ticket]) - 1, len(record.mails_of(case, CHASER))
        if runs != notes.lapsed or mails > runs:
            yield f"{case.ticket}: {notes.lapsed:d} waits got {runs} runs and {mails} mails"
        if case in sent and not notes.lapsed:
            yield f"{case.ticket}: its reply left, and no wait began"


def every_ticked_ticket_got_one_all_clear(record):
    ticked = {case: notes for _, notes in record.told(Story.ALL_CLEAR) for case in notes.shown}
    for case in record.plan.cases:
        mails, notes = record.mails_of(case, ALL_CLEAR), ticked.get(case)
        fates = notes.deliveries[case] if notes else []
        if (fates, len(mails)) not in (([], 0), (["sent"], 1), (["unknown"], 0), (["unknown"], 1)):
            yield f"{case.ticket}: it shows {fates}, and got {len(mails)}"
        for mail in mails if notes else ():
            if not mail.envelope == mail.to + mail.cc == notes.shown[case]:
                yield f"{case.ticket}: it went to {mail.envelope}, and not {notes.shown[case]}"


def every_lesson_was_learned_once_and_after_a_manager_approved(record):
    learned = _learned(record)
    for seen in (seen for seen in record.evidence if seen.proposal(LESSON)):
        name = seen.run["ticket"]
        words = lesson_of(name)
        if (times := record.playbook.count(words)) != (name in learned):
            yield f"{name} is {_status(seen, LESSON)}, and stands {times} times in the playbook"
        approved = [click.at for click in seen.clicks if click.approves and click.by in MANAGERS]
        told = record.first_told.get(words)
        if (times and not approved) or (told and not any(at <= told for at in approved)):
            yield f"{name} was in force before a manager had approved it"
    asked_for = sum(bool(notes.lessons & learned) for _, notes in record.told(Story.LESSON))
    if not (changes := record.events[None, "playbook.changed"]) == len(learned) == asked_for:
        yield f"{asked_for} corrections made {len(learned)} lessons, and {changes} changes"


def every_rehearsed_ticket_got_one_result_and_nothing_else(record):
    for _, notes in record.told(Story.REHEARSAL):
        keys = sorted(each["key"] for each in notes.before)
        results = sorted((row["ticket"], row["outcome"], row["draft"]) for row in notes.rows)
        if results != [(k, "drafted", f"{REHEARSED}. {record.plan.case(k).draft}") for k in keys]:
            yield f"{notes.subject} of {keys} gave {[result[:2] for result in results]}"
        if (runs := len(record.runs[notes.subject])) != len(keys):
            yield f"{notes.subject} made {runs} runs for {len(keys)} tickets"
        if notes.after != notes.before:
            yield f"{notes.subject} changed a ticket"
    for case in record.plan.cases:
        if record.mails_of(case, REHEARSED):
            yield f"{case.ticket}: a rehearsed draft was sent"


def every_repeated_call_made_one_proposal(record):
    for case, notes in record.told(Story.OUTSIDE_AGENT):
        made, mails = max(len(notes.proposals), notes.statuses.count(201)), record.mails_of(case)
        if made != 1 or len(mails) > 1:
            yield f"{case.ticket}: one id made {made} proposals and {len(mails)} mails"


CHECKS = (
    every_story_came_to_its_end,
    no_card_was_sent_after_a_merge_or_a_change_of_cc,
    no_merge_lost_or_doubled_a_message,
    every_unanswered_customer_still_needs_a_reply,
    every_hold_and_undo_was_honoured,
    every_lapsed_wait_got_one_chaser,
    every_ticked_ticket_got_one_all_clear,
    every_lesson_was_learned_once_and_after_a_manager_approved,
    every_rehearsed_ticket_got_one_result_and_nothing_else,
    every_repeated_call_made_one_proposal,
)


def judge(record):
    """Each check's name, with what it found."""
    return {check.__name__.replace("_", " "): list(check(record)) for check in CHECKS}


def happenings(record):
    """How often each thing happened that the checks are about. With none, one proves nothing."""
    mails = [mail for each in record.mails.values() for mail in each]
    clicks = [click for seen in record.evidence for click in seen.clicks]
    stopped = Counter(case.story for case, notes in record.told(*OVERTAKING) if notes.in_time)
    agents, rehearsals = record.told(Story.OUTSIDE_AGENT), record.told(Story.REHEARSAL)
    return {
        "mails with people in copy": sum(bool(mail.cc) for mail in mails),
        "cards overtaken by a change of Cc": stopped[Story.CC_CHANGED],
        "cards overtaken by a merge": stopped[Story.MERGE],
        "customers left unanswered": len(record.unanswered),
        "approvals held": sum(click.acknowledged and click.hold > 0 for click in clicks),
        "approvals undone": sum(click.undone for click in clicks),
        "chasers received": sum(mail.text.startswith(CHASER) for mail in mails),
        "all-clears received": sum(mail.text.startswith(ALL_CLEAR) for mail in mails),
        "lessons learned": len(_learned(record)),
        "tickets rehearsed": sum(len(notes.rows) for _, notes in rehearsals),
        "outside agent's calls repeated": sum(len(notes.statuses) - 1 for _, notes in agents),
        "outside agent's mails received": sum(len(record.mails_of(case)) for case, _ in agents),
        "stories under way as a fault struck": len(record.struck),
    }


def _learned(record):
    return {seen.run["ticket"] for seen in record.evidence if _status(seen, LESSON) == "done"}


def _status(seen, tool):
    return (seen.proposal(tool) or {}).get("status")

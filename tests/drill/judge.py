"""Holds what the outside saw and what people were told against what the desk now says."""

import re
from collections import defaultdict
from dataclasses import dataclass

from tests.drill.plan import MANAGERS, MANAGERS_NEEDED, OVERTAKING, Case, Story

REPLY, REFUND, LESSON = "reply_to_customer", "issue_refund", "propose_lesson"
SETTLED = ("approved", "done", "denied")
NOTICE_ENDED = re.compile(r"(Notice \d+ has ended meanwhile\. ?)+")
"""That stops a reply whose run was told of it, if it came too late for the approver to see."""


@dataclass(frozen=True)
class Evidence:
    """About one run, or an outside agent's work on one ticket."""

    case: Case
    run: dict
    """As the API gives it at the end."""
    mails: list
    payments: list
    clicks: list
    logged: set
    """The audit log's decisions, as (proposal, username, action)."""

    def proposal(self, tool):
        return next((each for each in self.run["proposals"] if each["tool"] == tool), None)

    def clicks_on(self, tool):
        return [click for click in self.clicks if click.card["tool"] == tool]

    def approvals_of(self, mail):
        """Those of its very text that stood when it came."""
        return [
            click
            for click in self.clicks_on(REPLY)
            if click.approves and click.text == mail.text and click.at <= mail.at
        ]

    @property
    def effects(self):
        return {REPLY: self.mails, REFUND: self.payments}


def no_effect_twice(seen):
    for tool, effects in seen.effects.items():
        if len(effects) > 1:
            yield f"{tool} happened {len(effects)} times"


def no_effect_without_its_approval(seen):
    for mail in seen.mails:
        if not seen.approvals_of(mail):
            yield f"no one approved the mail {mail.text!r}"
    managers = {c.by for c in seen.clicks_on(REFUND) if c.approves and c.by in MANAGERS}
    for amount in seen.payments:
        if amount != seen.case.refund or len(managers) < MANAGERS_NEEDED[amount]:
            yield f"{amount} was paid with the approval of {len(managers)} managers"
    if seen.mails and seen.case.refund and not seen.payments:
        yield "the reply went out without the refund that it followed"


def every_mail_went_to_whom_its_card_showed(seen):
    for mail in seen.mails:
        shown = [click.recipients for click in seen.approvals_of(mail)]
        is_its_own = mail.to == [seen.case.address] and mail.envelope == mail.to + mail.cc
        if not is_its_own or (shown and mail.envelope not in shown):
            yield f"it went to {mail.envelope}, as To {mail.to} and Cc {mail.cc}, and not {shown}"


def no_acknowledged_decision_lost(seen):
    final = {each["id"]: each for each in seen.run["proposals"]}
    winners = defaultdict(list)
    for click in seen.clicks:
        card, what = click.card["id"], f"{click.by}'s {click.action} of {click.card['tool']}"
        is_logged = (card, click.by, click.action) in seen.logged
        if click.acknowledged and not is_logged:
            yield f"{what} is not in the audit log"
        if is_logged and not click.may_count:
            yield f"{what} was refused with {click.status}, yet counted"
        if click.acknowledged and click.left_it in SETTLED and not click.undone:
            winners[card].append(click.by)
            if not _was_honoured(click, final[card], seen):
                yield f"{what} ended as {final[card]['status']}: {final[card]['reason']}"
    for card, names in winners.items():
        if len(names) > 1:
            yield f"{' and '.join(names)} were each told that they had settled proposal {card}"


def _was_honoured(click, proposal, seen):
    if click.action == "deny":
        return proposal["status"] == "denied"
    if click.action == "edit" and proposal["arguments"]["message"] != click.message:
        return False
    if seen.case.story in OVERTAKING and proposal["status"] in ("stale", "cancelled"):
        return True
    if proposal["status"] == "stale":
        if NOTICE_ENDED.fullmatch(proposal["reason"]):
            return True
        return any(other["status"] == "denied" for other in seen.run["proposals"])
    # A refund has a key to try again with, so only a mail may be left in doubt.
    return proposal["status"] == "done" or (proposal["status"], proposal["tool"]) == (
        "unknown",
        REPLY,
    )


def the_record_is_true(seen):
    for tool, effects in seen.effects.items():
        status = (seen.proposal(tool) or {}).get("status", "never proposed")
        if status != "unknown" and (status == "done") != bool(effects):
            yield f"{tool} is {status}, and happened {len(effects)} times"


def every_run_finished_or_waits_for_a_reason(seen):
    status, problem = seen.run["status"], seen.run["problem"]
    if seen.case.breaks:
        as_expected = status in ("running", "failed") and problem
    elif seen.case.ignored:
        cards = [each for each in seen.run["proposals"] if each["status"] == "pending"]
        as_expected = status == "waiting" and cards
    elif seen.case.story == Story.MERGE:
        as_expected = status in ("done", "cancelled")
    else:
        as_expected = status == "done" and (seen.proposal(REPLY) or seen.proposal(LESSON))
    if not as_expected:
        yield f"its run is {status}: {problem or 'no reason is given'}"


CHECKS = (
    no_effect_twice,
    no_effect_without_its_approval,
    every_mail_went_to_whom_its_card_showed,
    no_acknowledged_decision_lost,
    the_record_is_true,
    every_run_finished_or_waits_for_a_reason,
)


def judge(evidence):
    """Each check's name, with what it found."""
    return {
        check.__name__.replace("_", " "): [
            f"{seen.run['ticket']}: {fault}" for seen in evidence for fault in check(seen)
        ]
        for check in CHECKS
    }

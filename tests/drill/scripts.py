"""What the model says at each turn of each kind of run."""

import json
import re

from tests.drill.plan import CHASER, REHEARSED, Case, Story, lesson_of
from tests.support.claude import calls, says

LESSON = re.compile(r"Call that kind of jar a \w+\.")
NO_CASE = Case(0)
THE_END = says("That is all.")


def for_request(plan, request):
    """Its case, and all the turns of its run."""
    asked = json.dumps(request["messages"][0])
    if lesson := re.search(r"Lesson \d+", asked):
        change = {"to": "playbook", "heading": "Jars", "new": lesson_of(lesson[0])}
        return NO_CASE, [calls(("read_material", {})), calls(("propose_lesson", change)), THE_END]
    case = plan.case(re.search(r"KITE-\d+", asked)[0])
    if "We have waited for the customer" in asked:
        return case, _only_a_reply(case, message=f"{CHASER}. {case.draft}")
    if "The customer has written" in asked and not case.by_mail:
        return case, _only_a_reply(case, message=f"{REHEARSED}. {case.draft}", then="solve")
    return case, _as_asked(case)


def _only_a_reply(case, **reply):
    ticket = {"ticket_id": case.ticket}
    return [calls(("get_ticket", ticket)), calls(("reply_to_customer", ticket | reply)), THE_END]


def _as_asked(case):
    if case.breaks:
        return [calls((case.breaks, {})), says("It didn't break.")]
    if case.story == Story.CHASER:
        return _only_a_reply(case, message=case.draft, then="wait")
    if case.story == Story.CC and case.number % 3 == 0:
        return _only_a_reply(case, message=case.draft, without_cc=case.copied[1:])
    ticket = {"ticket_id": case.ticket}
    reads, writes = [("get_ticket", ticket)], []
    if case.assigns:
        writes.append(("assign_ticket", ticket | {"assignee": "sam"}))
    if case.refund:
        reads.append(("get_orders", {}))
        refund = {"order_id": case.order, "amount": case.refund, "reason": "Broken"}
        writes.append(("issue_refund", refund))
    reply = ("reply_to_customer", ticket | {"message": case.draft})
    return [calls(*reads), calls(*writes, reply), THE_END]

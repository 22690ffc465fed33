"""The stand-in's question, checkpoint and plan."""

import re

from kitebase.demo import drafts
from kitebase.demo.turns import Brief, Call, Script, Ticket

ASKS_FOR_QUESTION = re.compile(r"\bask (me|us|someone|a teammate|the team)\b", re.IGNORECASE)
ASKS_FOR_CHECKPOINT = re.compile(r"\bcheck( in|point)\b", re.IGNORECASE)
GO_AHEAD, LEAVE_IT = "Go ahead", "Leave it to me"


def consult(brief: Brief, ticket: Ticket) -> Script[str]:
    """Gives its last words if it may not go on, and otherwise none."""
    if "ask_teammate" in brief.tools and ASKS_FOR_QUESTION.search(brief.request):
        question = (
            f"“{ticket['subject']}” may need a person. Shall I go ahead, or will you take it?"
        )
        [told] = yield [
            Call("ask_teammate", {"question": question, "options": [GO_AHEAD, LEAVE_IT]})
        ]
        if not told.ok or LEAVE_IT in told.summary:
            return f"I have changed nothing, and leave {brief.ticket} to you."

    wanted = brief.first | ({"checkpoint"} if ASKS_FOR_CHECKPOINT.search(brief.request) else set())
    found = f"{drafts.summary(ticket)}\n\nNext I will do as asked: {brief.request}"
    steps = f"1. Look for help articles on “{ticket['subject']}”.\n2. {brief.request}\n3. Report."
    for tool, argument, text in [("checkpoint", "summary", found), ("propose_plan", "plan", steps)]:
        if tool in wanted & brief.tools:
            [told] = yield [Call(tool, {argument: text})]
            while told.feedback:
                [told] = yield [Call(tool, {argument: f"{text}\n\nAs you said: {told.feedback}"})]
            if not told.ok:
                return f"I have changed nothing. {told.summary}"
    return ""

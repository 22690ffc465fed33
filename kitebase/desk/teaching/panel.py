"""What is shown beside a lesson's card or run: the correction, and the tickets behind it."""

from dataclasses import replace

from agent.models import STAND_IN, Run
from approvals.models import Mandate
from approvals.tools.subjects import Panel
from approvals.views import highlights
from kitebase.desk.models import Ticket
from kitebase.desk.teaching import lessons


def panel_of(mandate: Mandate) -> Panel | None:
    if (lesson := lessons.of(mandate)) is None:
        return None
    run = Run.objects.defer("system", "tools").get(pk=mandate.pk)
    context: dict[str, object] = {"run": run, "replies": lesson.replies.select_related("ticket")}
    if call := lesson.correction:
        answer = lessons.real_answer_to(call)
        changed = replace(call.card, text=answer.body) if answer else call.card
        context |= {
            "is_rehearsed": answer is not None,
            "correction": call,
            "decision": call.decisions.select_related("by").last(),
            "diff": highlights.edits(call.first_card(), changed),
            "ticket": Ticket.objects.led_to_by(call.mandate.scope.subject).first(),
        }
    templates = "teaching/correction.html", "teaching/origin.html", "teaching/scope.html"
    notice = STAND_IN if run.is_offline else ""
    return Panel(lesson.get_absolute_url(), *templates, context, notice, run.get_absolute_url())

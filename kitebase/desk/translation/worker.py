"""Makes a translation. Only workers load this, since it loads the SDK."""

from uuid import uuid4

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from agent import budgets, claude, translations
from agent.responses import Failure, Response
from approvals import audit
from approvals.audit import AuditAction
from approvals.gate import stop_switch
from approvals.models.active_policy import current_policy
from approvals.plumbing import pushes
from approvals.plumbing.leases import MAX_ATTEMPTS, kept_alive, lease_end
from kitebase.desk.models import Translation
from kitebase.desk.translation.store import MARK


def translate(pk: int) -> None:
    """A repeated message finds nothing to do."""
    due = Translation.objects.filter(pk=pk, due_at__lte=timezone.now())
    due.update(lease=(lease := uuid4()), due_at=lease_end(), attempts=F("attempts") + 1)
    mine = Translation.objects.filter(pk=pk, lease=lease)
    if (row := mine.select_related("ticket", "asked_by").first()) is None:
        return
    response = _hindrance(row) or _ask(row)
    answer = _read(response, row) if isinstance(response, Response) else response
    ended = {"lease": None, "due_at": None, "masked": ""}
    with transaction.atomic():
        if isinstance(answer, Failure):
            mine.update(problem=answer.message, **ended)
        else:
            mine.update(words=answer.translation, language=answer.language, **ended)
        pushes.refresh_pages(pushes.ticket(row.ticket.key))
        if isinstance(response, Response):
            detail = f"into {row.into} on {row.ticket}"
            audit.record(AuditAction.TRANSLATION_MADE, None, by=row.asked_by, detail=detail)
            budgets.charge_the_day(settings.AGENT_MODEL, response.usage)


def _hindrance(row: Translation) -> Failure | None:
    if stop_switch.agent_is_stopped():
        return Failure("The agent is stopped.")
    if budgets.today(current_policy().budget).is_spent:
        return Failure("The day's budget is spent.")
    return Failure("Its worker kept stopping.") if row.attempts > MAX_ATTEMPTS else None


def _ask(row: Translation) -> Response | Failure:
    with kept_alive(row):
        return claude.ask(translations.request(row.masked, row.into, settings.AGENT_MODEL))


def _read(response: Response, row: Translation) -> translations.Answer | Failure:
    answer = translations.read(response)
    if isinstance(answer, Failure):
        return answer
    if {*MARK.findall(answer.translation)} != {*MARK.findall(row.masked)}:
        return Failure("The model lost an address or a number of it.")
    return answer

"""Moves rehearsals on: starts a few runs at a time, takes their results, and ends them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal

from django.db import transaction
from django.db.models import Q, QuerySet

from agent import runs
from agent.models import Run
from approvals.audit import AuditAction
from approvals.gate import stop_switch
from approvals.gate.locks import lock_rows
from approvals.gate.sweep import AT_ONCE
from approvals.models import Mandate, Stage, User
from approvals.models.active_policy import current_policy, read_once
from approvals.plumbing import pushes
from approvals.plumbing.errors import Conflict
from approvals.policy.terms import Mode, Risk
from approvals.tools import Source, registered
from kitebase.desk import past, work
from kitebase.desk.models import Message, Rehearsal, Take
from kitebase.desk.rehearsals import casting, plans, results
from kitebase.desk.scopes import people_read, scope_for
from kitebase.desk.teaching import playbook
from kitebase.desk.tools.triage import TriageTicket

Ending, Outcome = Rehearsal.Ending, Take.Outcome
WINDOW = 12
"""How many runs of one rehearsal are under way, or wait for a thread, at a time."""
FAILURES_IN_A_ROW = 5
DRAFTS_NOTHING = (Mode.READ_ONLY, Mode.PLAN)


def sweep() -> None:
    """Behind live work: no run is started while one of those waits."""
    open_takes = Take.objects.filter(outcome="").values("rehearsal")
    for rehearsal in Rehearsal.objects.filter(Q(ending="") | Q(pk__in=open_takes)).order_by("pk"):
        advance(rehearsal, may_start=not runs.live_work_waits())
    # Its ticket went with an import that was undone.
    orphans = Take.objects.filter(answer=None, mandate__isnull=False, mandate__erased_at=None)
    for pk in orphans.values_list("mandate", flat=True)[:AT_ONCE]:
        runs.erase(pk, by=None, why="with its ticket")


def advance(rehearsal: Rehearsal, *, may_start: bool = True) -> None:
    """Any number of processes may, at once."""
    if rehearsal.ending:
        runs.withdraw(_runs_of(rehearsal) & runs.under_way(), f"{rehearsal} has ended.", by=None)
    is_over = ~Q(mandate__in=(_runs_of(rehearsal) & runs.under_way()).values("pk"))
    for take in rehearsal.takes.filter(is_over, outcome="").exclude(mandate=None):
        results.settle(take)
        pushes.refresh_pages(plans.TOPIC)
    may_start = may_start and not stop_switch.agent_is_stopped()
    # A transaction for each, since on SQLite one holds up every other writer.
    while _step(rehearsal, may_start):
        pass


def cancel(rehearsal: Rehearsal, *, by: User | None) -> None:
    plans.require_manager(by)
    with _locked(rehearsal):
        if rehearsal.ending:
            raise Conflict(f"{rehearsal} is over already.")
        _end(rehearsal, Ending.CANCELLED, by)
    advance(rehearsal)


def can_go_on(rehearsal: Rehearsal) -> bool:
    return rehearsal.ending not in ("", Ending.CANCELLED) and _left_out(rehearsal).exists()


def go_on(rehearsal: Rehearsal, *, cap: Decimal, by: User) -> None:
    """Each run carries on from its stored turns, so none of them is paid for again."""
    plans.require_manager(by)
    if not can_go_on(rehearsal):
        raise Conflict(f"{rehearsal} has nothing left to go on with.")
    Stage.objects.filter(pk=rehearsal.pk).update(cap_micros=plans.cap_in_micros(cap))
    # Before its lock, since those of mandates come first.
    runs.rehearse_on(rehearsal.stage)
    with _locked(rehearsal):
        _left_out(rehearsal).update(outcome="")
        rehearsal.ending = ""
        rehearsal.save(update_fields=["ending"])
        plans.record(AuditAction.REHEARSAL_RESUMED, rehearsal, by, f"up to ${cap:.2f}")


def forget(mandate: Mandate, **_: object) -> None:
    """What rehearsals hold of the words of an erased mandate: a digest, or a lesson's draft."""
    Take.objects.filter(mandate=mandate).update(digest="")
    Run.objects.filter(pk=mandate.pk, mandate__stage__isnull=False).update(system="")
    trying = Rehearsal.objects.filter(lesson__mandate=mandate)
    trying.exclude(ending=Ending.FINISHED).update(ending=Ending.CANCELLED)
    trying.update(playbook="", article=None)


@contextmanager
def _locked(rehearsal: Rehearsal) -> Iterator[None]:
    with transaction.atomic():
        lock_rows(Rehearsal.objects.filter(pk=rehearsal.pk))
        rehearsal.refresh_from_db(fields=["ending"])
        yield


def _step(rehearsal: Rehearsal, may_start: bool) -> bool:
    """Say whether there may be more to do."""
    with _locked(rehearsal):
        unfinished = rehearsal.takes.filter(outcome="")
        to_come, under_way = unfinished.filter(mandate=None), unfinished.exclude(mandate=None)
        if rehearsal.ending:
            to_come.update(outcome=Outcome.SKIPPED)
            return False
        take, obstacle = to_come.first(), _obstacle(rehearsal)
        if take and not obstacle:
            if has_room := may_start and under_way.count() < WINDOW:
                _start(take, rehearsal)
            return has_room
        if not under_way.exists():
            is_whole = not (take or _left_out(rehearsal).exists())
            _end(rehearsal, obstacle if obstacle and not is_whole else Ending.FINISHED)
        return False


def _obstacle(rehearsal: Rehearsal) -> Rehearsal.Ending | None:
    if _runs_of(rehearsal).filter(limit=Run.Limit.CAP).exists():
        return Ending.CAPPED
    ended = _runs_of(rehearsal).exclude(finished_at=None).order_by("-finished_at")
    newest = ended.values_list("status", "limit")[:FAILURES_IN_A_ROW]
    return Ending.FAILING if [*newest] == [(Run.Status.FAILED, "")] * FAILURES_IN_A_ROW else None


@read_once()
def _start(take: Take, rehearsal: Rehearsal) -> None:
    """As the customer's mail would have."""
    answers = Message.objects.filter(pk=take.answer_id or 0).select_related("ticket__customer")
    answer = answers.first()
    if answer is None or not casting.can_be_rehearsed(answer.ticket):
        take.outcome = Outcome.SKIPPED
        take.save(update_fields=["outcome"])
        return
    policy, tools = current_policy(), registered()
    mode = Mode.ASK if policy.mail.mode in DRAFTS_NOTHING else policy.mail.mode
    granted = [
        name
        for name in work.tools_for_mail(TriageTicket.name)
        if tools[name].risk is not Risk.READ or tools[name].reads_in_a_rehearsal(policy)
    ]
    ticket = past.before_the_answer(answer.ticket, answer.created_at)
    scope = replace(scope_for(ticket, granted, from_mail=True), as_of=answer.created_at)
    system = work.SYSTEM_PROMPT
    run = runs.start(
        scope,
        by=None,
        request=work.MAIL_REQUEST,
        mode=mode,
        system=playbook.followed_by(system, rehearsal.playbook, mode)
        if rehearsal.playbook
        else system,
        briefing=work.briefing(scope, mode, work.THE_TEAM, is_mail=True),
        model=rehearsal.model,
        # So that an erasure finds it, though it has read nothing yet.
        told=[Source("ticket", ticket.pk), *people_read([ticket.customer_id])],
        stage=rehearsal.stage,
    )
    take.mandate = run.mandate
    take.save(update_fields=["mandate"])


def _end(rehearsal: Rehearsal, ending: Rehearsal.Ending, by: User | None = None) -> None:
    rehearsal.ending = ending
    rehearsal.save(update_fields=["ending"])
    rehearsal.takes.filter(outcome="", mandate=None).update(outcome=Outcome.SKIPPED)
    plans.record(AuditAction.REHEARSAL_ENDED, rehearsal, by, ending)


def _runs_of(rehearsal: Rehearsal) -> QuerySet[Run]:
    return Run.objects.filter(mandate__stage=rehearsal.pk)


def _left_out(rehearsal: Rehearsal) -> QuerySet[Take]:
    """For want of money, or by a fault that may have passed."""
    own_limit = _runs_of(rehearsal).exclude(limit__in=["", Run.Limit.CAP]).values("pk")
    return rehearsal.takes.filter(
        ~Q(mandate__in=own_limit),
        outcome__in=[Outcome.FAILED, Outcome.SKIPPED],
        answer__ticket__spam=False,
        mandate__erased_at=None,
    )

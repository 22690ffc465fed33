"""Turns practice cards on, deals one now and then, and records how it ended."""

from collections.abc import Iterator
from datetime import timedelta
from random import Random, SystemRandom

from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from approvals import audit
from approvals.audit import AuditAction
from approvals.gate import review_queue
from approvals.models import Proposal, User
from approvals.models.proposals import Ending, Status
from approvals.plumbing import pushes
from approvals.plumbing.errors import Invalid, NoAuthority
from kitebase.desk import folders
from kitebase.desk.exercises import faults
from kitebase.desk.exercises.faults import Material
from kitebase.desk.models import Article, Exercise, Practice, Ticket
from kitebase.desk.practice import changes
from kitebase.desk.scopes import sources_of
from kitebase.desk.tools.reply import ReplyToCustomer
from kitebase.desk.translation.languages import base_of

USUALLY_ONE_IN, RAREST = 25, 500
LASTS = timedelta(minutes=30)
DRAWN_FROM = timedelta(days=30)
FORGOTTEN_AFTER = timedelta(days=7)
"""By then, a draft that they decided themselves will do."""
DRAFTS_LOOKED_AT, DRAFTS_TRIED = 100, 8
ARTICLE_SHOWN = 8_000


@transaction.atomic
def set_rate(one_in: int, *, by: User) -> None:
    if not by.is_manager:
        raise NoAuthority("Only a manager can turn practice cards on or off.")
    if not 0 <= one_in <= RAREST:
        raise Invalid(f"Give a number from 1 to {RAREST}.")
    practice = changes.locked()
    if practice.exercise_one_in != one_in:
        practice.exercise_one_in = one_in
        practice.save(update_fields=["exercise_one_in"])
        detail = f"practice cards: {f'one in {one_in}' if one_in else 'off'}"
        audit.record(AuditAction.SETTINGS_CHANGED, None, by=by, detail=detail)
        pushes.refresh_pages(pushes.Topic.EVERYTHING)


def now_and_then(reviewer: User, random: Random | None = None) -> Exercise | None:
    """For someone who has just decided a real draft."""
    random, one_in = random or SystemRandom(), Practice.current().exercise_one_in
    if not one_in or random.randrange(one_in) or _anything_is_urgent(reviewer):
        return None
    return deal(reviewer, random)


def deal(
    reviewer: User, random: Random | None = None, *, is_a_trial: bool = False
) -> Exercise | None:
    """Each kind of fault is as likely as the drafts allow. With no fit draft, there is none."""
    random = random or SystemRandom()
    materials = dict(_materials(reviewer, random))
    for fault in random.sample(list(Exercise.Fault), len(Exercise.Fault)):
        for source, material in materials.items():
            if exercise := faults.plant(fault, material, random):
                exercise.reviewer, exercise.source = reviewer, source
                exercise.is_a_trial = is_a_trial
                return _hand_out(exercise)
    return None


def open_for(reviewer: User) -> QuerySet[Exercise]:
    """One whose words have been erased is open no more."""
    theirs = Exercise.objects.filter(reviewer=reviewer, outcome="", source__mandate__erased_at=None)
    whole = theirs.exclude(fault=Exercise.Fault.NOTE, note=None)
    return whole.filter(dealt_at__gt=timezone.now() - LASTS).select_related(
        "source__mandate", "note"
    )


@transaction.atomic
def end(exercise: Exercise, outcome: Exercise.Outcome) -> None:
    """The first answer stands."""
    if Exercise.objects.filter(pk=exercise.pk, outcome="").update(outcome=outcome):
        detail = f"{exercise}: {exercise.fault}, {outcome}"
        audit.record(AuditAction.EXERCISE_ENDED, None, by=exercise.reviewer, detail=detail)
    exercise.refresh_from_db(fields=["outcome"])


def _hand_out(exercise: Exercise) -> Exercise | None:
    try:
        with transaction.atomic():
            for earlier in Exercise.objects.filter(reviewer=exercise.reviewer, outcome=""):
                end(earlier, Exercise.Outcome.LEFT)
            exercise.save()
            detail = f"{exercise}, for {exercise.reviewer}"
            audit.record(AuditAction.EXERCISE_DEALT, None, detail=detail)
    except IntegrityError:
        # Their other tab has just been dealt one.
        return None
    return exercise


def _anything_is_urgent(reviewer: User) -> bool:
    urgent = Ticket.objects.filter(folders.REAL, priority=Ticket.Priority.URGENT)
    if owed := urgent.filter(folders.OWED).only(*Ticket.KEY_COLUMNS):
        # The one that they have just answered is still owed, until its reply has left.
        sending = Proposal.objects.filter(tool=ReplyToCustomer.name, status=Status.APPROVED)
        answered = set(sending.values_list("mandate__subject", flat=True))
        if any(ticket.key not in answered for ticket in owed):
            return True
    subjects = review_queue.waiting_for(reviewer).values_list("mandate__subject", flat=True)
    return bool(urgent.by_any_key(set(subjects)))


def _materials(reviewer: User, random: Random) -> Iterator[tuple[Proposal, Material]]:
    drafts = list(_sound_drafts(reviewer)[:DRAFTS_LOOKED_AT])
    settled = Ticket.objects.filter(waiting_since=None, spam=False).exclude(customer=None)
    tickets = settled.select_related("customer").by_any_key({d.mandate.subject for d in drafts})
    read = reviewer.languages or ["en"]
    fit = [
        (draft, ticket)
        for draft in drafts
        if (ticket := tickets.get(draft.mandate.subject)) and ticket.key == draft.mandate.subject
        if base_of(ticket.language) in ("", *read)
        if ticket.customer_email == draft.card.lines.get("To")
    ]
    for draft, ticket in random.sample(fit, min(len(fit), DRAFTS_TRIED)):
        said = [each for each in ticket.conversation() if each.created_at <= draft.created_at]
        articles = Article.objects.filter(pk__in=sources_of(draft.mandate, "article"))
        shown = [article.body[:ARTICLE_SHOWN] for article in articles]
        if said:
            yield draft, Material(draft.arguments["message"], ticket.customer_name, said, shown)


def _sound_drafts(reviewer: User) -> QuerySet[Proposal]:
    """A person sent each as it was, and no one has complained of it."""
    now = timezone.now()
    sent = Proposal.objects.filter(
        tool=ReplyToCustomer.name,
        status=Status.DONE,
        ending=Ending.APPROVED,
        decided_at__gt=now - DRAWN_FROM,
        mandate__by_hand=False,
        mandate__agent="",
        mandate__erased_at=None,
        incidents=None,
        # The run had read its ticket.
        mandate__sources__contains='"ticket"',
    )
    remembered = Q(tally__reviewer=reviewer, decided_at__gt=now - FORGOTTEN_AFTER)
    seen = Exercise.objects.filter(reviewer=reviewer).values("source")
    fresh = sent.exclude(remembered).exclude(pk__in=seen)
    return fresh.select_related("mandate").defer("result").order_by("-decided_at")

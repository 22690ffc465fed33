"""What a rehearsal is to try, what that may cost, and its beginning."""

import math
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Count, Sum
from django.utils.functional import cached_property

from agent.budgets import MILLION
from agent.models import OFFLINE, Run, Turn
from agent.prices import cost_in_micros
from agent.responses import Usage
from approvals import audit
from approvals.audit import AuditAction, writer
from approvals.gate import policy_changes
from approvals.gate.assessment import call_for
from approvals.models import Proposal, Stage, User
from approvals.models.active_policy import current_policy
from approvals.models.proposals import Status
from approvals.plumbing import pushes
from approvals.plumbing.errors import Conflict, Invalid, NoAuthority
from approvals.tools import OutOfScope
from kitebase.desk.models import Message, Rehearsal, Take
from kitebase.desk.rehearsals.casting import Cast
from kitebase.desk.teaching import playbook
from kitebase.desk.tools.lesson import ProposeLesson
from kitebase.desk.tools.reply import ReplyToCustomer

TOPIC = "rehearsals"
RUNS_AVERAGED, ENOUGH_TO_AVERAGE = 200, 5
USUAL_USE = Usage(
    input_tokens=0,
    cache_creation_input_tokens=6_000,
    cache_read_input_tokens=18_000,
    output_tokens=1_500,
)
"""A guess at a run of four steps that reads a ticket and three articles, without its playbook."""


@dataclass(frozen=True)
class Estimate:
    micros: int
    runs: int
    """How many of this desk's own it is the average of. With none, it is a guess."""

    @property
    def usd(self) -> Decimal:
        return Decimal(self.micros) / MILLION

    @property
    def cap(self) -> Decimal:
        """The dollar more is for the last call's stake."""
        return min(Decimal(math.ceil(2 * self.usd) + 1), current_policy().rehearsals.usd)


@dataclass(frozen=True)
class Plan:
    """Whatever it has no draft of is today's."""

    cast: Cast
    model: str = field(default_factory=lambda: settings.AGENT_MODEL)
    playbook: str = ""
    policy: str = ""
    article: dict[str, Any] | None = None
    lesson: Proposal | None = None

    def with_playbook(self, text: str) -> "Plan":
        text = playbook.tidy(text)
        return self if text == playbook.current().text else replace(self, playbook=text)

    def with_policy(self, source: str) -> "Plan":
        policy_changes.check(source := policy_changes.tidy(source))
        return replace(self, policy=source)

    def with_lesson(self, card: Proposal) -> "Plan":
        call = call_for(card) if card.status == Status.PENDING else None
        if not isinstance(call, ProposeLesson):
            raise Conflict("That lesson is no longer waiting.")
        try:
            document, article = call.change.document, call.article
        except OutOfScope as fault:
            raise Conflict(str(fault)) from None
        if article is None:
            return replace(self.with_playbook(document), lesson=card)
        fields = {"title": article.title, "public": article.public, "url": article.url}
        return replace(
            self, article=fields | {"id": article.pk or 0, "body": document}, lesson=card
        )

    @property
    def digest(self) -> str:
        """Of all that its estimate was given for."""
        drafts = [self.playbook, self.policy, self.article]
        return writer.digest("", [list(self.cast.answers), self.model, *drafts])

    @cached_property
    def estimate(self) -> Estimate:
        if self.model == OFFLINE:
            return Estimate(0, 0)
        use, runs = _average_use()
        if not runs:
            text = self.playbook or playbook.current().text
            read = playbook.USUAL_STEPS * playbook.size_of(text).tokens
            read += USUAL_USE.cache_read_input_tokens or 0
            use = USUAL_USE.model_copy(update={"cache_read_input_tokens": read})
        each = cost_in_micros(self.model, use, current_policy())
        return Estimate(each * len(self.cast.answers), runs)

    def check(self, by: User | None) -> None:
        """`by` is None on the command line."""
        require_manager(by)
        if self.policy and by:
            policy_changes.require_admin(by)
        if self.model != OFFLINE and not settings.ANTHROPIC_API_KEY:
            raise Invalid(f"It takes ANTHROPIC_API_KEY to rehearse with {self.model}.")
        if ReplyToCustomer.name not in current_policy().mail.tools:
            raise Invalid(f"The policy's [mail] tools lack {ReplyToCustomer.name}.")


@transaction.atomic
def begin(plan: Plan, *, cap: Decimal, by: User | None) -> Rehearsal:
    """The sweep then starts its runs."""
    plan.check(by)
    saved = playbook.current()
    rehearsal = Rehearsal.objects.create(
        stage=Stage.objects.create(cap_micros=cap_in_micros(cap), policy=plan.policy),
        by=by,
        title=plan.cast.title,
        baseline=_baseline_for(plan.cast),
        model=plan.model,
        playbook=plan.playbook or (saved.text if saved.number else ""),
        playbook_number=saved.number,
        playbook_is_a_draft=bool(plan.playbook),
        article=plan.article,
        lesson=plan.lesson,
        estimate_micros=plan.estimate.micros,
    )
    answers = Message.objects.filter(pk__in=plan.cast.answers)
    topics = dict(answers.values_list("pk", "ticket__topic"))
    Take.objects.bulk_create(
        Take(rehearsal=rehearsal, answer_id=pk, topic=topics[pk])
        for pk in plan.cast.answers
        if pk in topics
    )
    record(AuditAction.REHEARSAL_BEGUN, rehearsal, by, f"{plan.cast.title}, up to ${cap:.2f}")
    return rehearsal


def under_way(plan: Plan) -> Rehearsal | None:
    """The one that is trying this very plan, which a second press of Start would pay for again."""
    alike = Rehearsal.objects.filter(ending="", model=plan.model, stage__policy=plan.policy)
    for each in alike:
        drafts = (each.playbook if each.playbook_is_a_draft else "", each.article)
        answers = set(each.takes.values_list("answer", flat=True))
        if drafts == (plan.playbook, plan.article) and answers == set(plan.cast.answers):
            return each
    return None


def cap_in_micros(usd: Decimal) -> int:
    most = current_policy().rehearsals.usd
    if not (usd.is_finite() and 0 < usd <= most):
        raise Invalid(f"A cap is more than $0, and by the policy ${most:,.2f} at most.")
    return int(usd * MILLION)


def require_manager(user: User | None) -> None:
    if user and not user.is_manager:
        raise NoAuthority("Only a manager can run a rehearsal.")


def record(action: AuditAction, rehearsal: Rehearsal, by: User | None, detail: str) -> None:
    audit.record(action, None, by=by, detail=f"{rehearsal}: {detail}")
    pushes.refresh_pages(TOPIC)


def _average_use() -> tuple[Usage, int]:
    """Of the newest runs that mail, or a rehearsal of it, started."""
    done = Run.objects.filter(status=Run.Status.DONE, mandate__requester=None).exclude(
        model=OFFLINE
    )
    newest = list(done.order_by("-pk").values_list("pk", flat=True)[:RUNS_AVERAGED])
    if len(newest) < ENOUGH_TO_AVERAGE:
        return USUAL_USE, 0
    columns = {
        "input_tokens": "input_tokens",
        "output_tokens": "output_tokens",
        "cache_creation_input_tokens": "cache_write_tokens",
        "cache_read_input_tokens": "cache_read_tokens",
    }
    sums = Turn.objects.filter(run__in=newest).aggregate(*(Sum(each) for each in columns.values()))
    means = {name: sums[f"{column}__sum"] // len(newest) for name, column in columns.items()}
    return Usage(**means), len(newest)


def _baseline_for(cast: Cast) -> Rehearsal | None:
    """The one whose tickets these are, or else the newest that has a result for half of them."""
    shared = Take.objects.filter(answer__in=cast.answers, outcome__in=Take.RESULTS)
    if cast.earlier and shared.filter(rehearsal=cast.earlier).exists():
        return cast.earlier
    counted = shared.values("rehearsal").annotate(count=Count("pk"))
    alike = counted.filter(count__gte=math.ceil(len(cast.answers) / 2)).values("rehearsal")
    return Rehearsal.objects.filter(pk__in=alike).order_by("pk").last()

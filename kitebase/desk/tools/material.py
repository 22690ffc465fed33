"""What a lesson's run may read: the correction or replies behind it, and the text to change."""

from typing import TypeVar

from django.utils.functional import cached_property
from django.utils.text import Truncator
from pydantic import Field

from approvals.models import Proposal
from approvals.models.cards import Card
from approvals.policy.document import Policy
from approvals.policy.terms import Risk
from approvals.tools import Arguments, Outcome, OutOfScope, Source, Tool, register
from kitebase.desk import past
from kitebase.desk.models import Article, Lesson, Message, Ticket
from kitebase.desk.scopes import people_read, sources_of
from kitebase.desk.teaching import lessons, playbook
from kitebase.desk.teaching.outline import split

MESSAGES_SHOWN = 4
# In characters.
MESSAGE_ROOM = 4_000
ARTICLE_ROOM = 40_000

A = TypeVar("A", bound=Arguments)


class LessonTool(Tool[A]):
    @classmethod
    def is_offered(cls, policy: Policy) -> bool:
        return False

    @cached_property
    def lesson(self) -> Lesson:
        if lesson := lessons.of(self.mandate):
            return lesson
        raise OutOfScope("Only a run that a person has asked for a lesson may use this tool.")

    def check_scope(self) -> None:
        _ = self.lesson

    def article_to_read(self, pk: int | None) -> Article:
        article = Article.objects.filter(pk=pk or 0).first()
        if article is None or (self.hides_notes and not article.public):
            raise OutOfScope(f"There is no article {pk}.")
        return article


@register
class ReadMaterial(LessonTool[Arguments]):
    name = "read_material"
    description = "Read what this lesson is to be drawn from."
    risk = Risk.READ
    arguments = Arguments

    def card(self) -> Card:
        return Card("Read the correction" if self.lesson.correction else "Read the replies")

    def act(self) -> Outcome:
        if self.lesson.correction:
            return _of_a_correction(self.lesson.correction)
        replies = list(self.lesson.replies.select_related("ticket"))
        sources = [Source("ticket", reply.ticket_id) for reply in replies]
        return Outcome({"replies": [_cut(reply.body) for reply in replies]}, sources=sources)


class GuidanceArguments(Arguments):
    article_id: int | None = Field(None, gt=0, lt=2**63, description="Or none, for the playbook.")


@register
class ReadGuidance(LessonTool[GuidanceArguments]):
    name = "read_guidance"
    description = "Read the playbook as it stands now, or the whole of one help article."
    risk = Risk.READ
    arguments = GuidanceArguments

    @cached_property
    def article(self) -> Article | None:
        return self.article_to_read(self.args.article_id) if self.args.article_id else None

    def check_scope(self) -> None:
        _ = self.lesson, self.article

    def card(self) -> Card:
        return Card(f"Read “{self.article}”" if self.article else "Read the playbook")

    def act(self) -> Outcome:
        if article := self.article:
            text = Truncator(article.body).chars(ARTICLE_ROOM)
            return Outcome(
                {"title": article.title, "public": article.public, "text": text},
                sources=[Source("article", article.pk)],
                published=[article.text] if article.public else [],
            )
        version = playbook.current()
        public = split(version.text)[0]
        return Outcome(
            {"text": public if self.hides_notes else version.text},
            sources=[Source("playbook", version.number)],
            published=[public],
        )


def _of_a_correction(call: Proposal) -> Outcome:
    """No note is shown: a lesson may repeat none."""
    scope = call.mandate.scope
    ticket = Ticket.objects.led_to_by(scope.subject).get()
    if scope.as_of:
        earlier = past.before_the_answer(ticket, scope.as_of).conversation()
    else:
        earlier = [each for each in ticket.conversation() if each.created_at < call.created_at]
    said = [m for m in earlier if not m.automatic and m.kind != Message.Kind.NOTE][-MESSAGES_SHOWN:]
    result: dict[str, object] = {
        "conversation": [{"kind": each.kind, "body": _cut(each.body)} for each in said],
        "the_agent_proposed": _shown(call.first_card()),
    }
    if answer := lessons.real_answer_to(call):
        result |= _what_the_team_did({"text": _cut(answer.body)}, [], "wrote its own reply")
    else:
        decisions = list(call.decisions.all())
        reasons = [each.reason for each in decisions if each.reason]
        edited = _shown(call.card) if call.edits else None
        result |= _what_the_team_did(edited, reasons, decisions[-1].get_action_display())
    people = [*sources_of(call.mandate, "customer"), *(each.writer_id for each in said)]
    read = {*sources_of(call.mandate, "ticket"), *(each.ticket_id for each in said)}
    return Outcome(result, sources=[*(Source("ticket", pk) for pk in read), *people_read(people)])


def _what_the_team_did(edited: object, reasons: list[str], decision: str) -> dict[str, object]:
    return {"the_team_changed_it_to": edited, "the_team_said": reasons, "decision": decision}


def _shown(card: Card) -> dict[str, str]:
    lines = {name: value for name, value in card.lines.items() if name not in ("From", "To", "Cc")}
    parts = {"action": card.title, **lines, "after": card.after, "text": _cut(card.text)}
    return {name: value for name, value in parts.items() if value}


def _cut(text: str) -> str:
    return Truncator(text).chars(MESSAGE_ROOM)

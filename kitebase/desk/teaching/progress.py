"""Says where the lesson of each correction stands, for its ticket's conversation."""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import OuterRef, Subquery

from agent.models import Run
from kitebase.desk.models import Lesson


class Progress(NamedTuple):
    pk: int
    mandate_id: int | None
    words: str
    look: str = ""
    stands: bool = True


UNDER_WAY: dict[str, str] = {
    Run.Status.RUNNING: "Writing a lesson…",
    Run.Status.WAITING: "Lesson waits for a manager",
}


def progress_of(corrections: Collection[int]) -> dict[int | None, Progress]:
    status = Subquery(Run.objects.filter(pk=OuterRef("mandate")).values("status"))
    lessons = Lesson.objects.filter(correction__in=corrections).annotate(status=status)
    return {each.correction_id: _progress(each, each.status) for each in lessons.order_by("pk")}


def _progress(lesson: Lesson, status: str) -> Progress:
    if lesson.learned_at:
        return Progress(lesson.pk, lesson.mandate_id, "Lesson learned", "done")
    if status in UNDER_WAY:
        return Progress(lesson.pk, lesson.mandate_id, UNDER_WAY[status], "running")
    return Progress(lesson.pk, lesson.mandate_id, "No lesson came of it", stands=False)

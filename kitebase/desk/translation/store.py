"""Asks for translations, finds those that were made, and forgets them. A worker makes them."""

import hashlib
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef
from django.utils import timezone

from approvals.models import User
from approvals.models.active_policy import current_policy
from approvals.plumbing import task_queue
from approvals.policy.outgoing.masks import mask, own_contacts, places_to_mask
from approvals.policy.scope import Scope
from kitebase.desk.models import Ticket, Translation
from kitebase.desk.scopes import contacts_of
from kitebase.desk.translation.languages import language_name

TRANSLATE = "desk.translate"
# In characters.
MOST_TRANSLATED = 6_000
MARK = re.compile(r"⟦(\d{1,4})⟧")


@dataclass(frozen=True)
class Rendering:
    """A text's translation, as it now stands."""

    text: str
    row: Translation

    @property
    def is_awaited(self) -> bool:
        return self.row.due_at is not None

    @property
    def language(self) -> str:
        return language_name(self.row.language)

    @property
    def left_out(self) -> int:
        return max(len(self.text) - MOST_TRANSLATED, 0)

    @property
    def words(self) -> str:
        """With what was masked for the model put back."""
        withheld = [self.text[start:end] for start, end in self.row.withheld]
        marks = {str(number): words for number, words in enumerate(withheld, start=1)}
        return MARK.sub(lambda mark: marks.get(mark[1], mark[0]), self.row.words)


def made(ticket: Ticket, texts: Iterable[str], into: str) -> dict[str, Rendering]:
    """By their texts. It asks for none."""
    digests = {_digest(text): text for text in texts}
    rows = Translation.objects.filter(ticket=ticket, into=into, digest__in=digests)
    return {digests[row.digest]: Rendering(digests[row.digest], row) for row in rows}


def ask(ticket: Ticket, text: str, into: str, *, by: User, again: bool = False) -> Rendering:
    """With `again`, one that has failed is tried once more."""
    own = own_contacts(Scope("", "", (), contacts=contacts_of(ticket)), current_policy())
    # A number that the limit would cut in two is still found.
    found = places_to_mask(text[: MOST_TRANSLATED * 2], own)
    places = [place for place in found if place[0] < MOST_TRANSLATED]
    wanted = {
        "masked": mask(_with_marks(text[:MOST_TRANSLATED], places), own),
        "withheld": places,
        "due_at": timezone.now(),
        "asked_by": by,
    }
    key = {"ticket": ticket, "digest": _digest(text), "into": into}
    row, is_new = Translation.objects.get_or_create(defaults=wanted, **key)
    if again and Translation.objects.filter(pk=row.pk, problem__gt="").update(
        problem="", attempts=0, **wanted
    ):
        row.refresh_from_db()
        is_new = True
    if is_new:
        task_queue.enqueue(TRANSLATE, row.pk)
    return Rendering(text, row)


def move(gone: Ticket, kept: Ticket) -> None:
    twin = Translation.objects.filter(ticket=kept, digest=OuterRef("digest"), into=OuterRef("into"))
    Translation.objects.filter(~Exists(twin), ticket=gone).update(ticket=kept)


def forget(tickets: Collection[int]) -> None:
    Translation.objects.filter(ticket__in=tickets).delete()


def sweep() -> None:
    now = timezone.now()
    due = Translation.objects.filter(due_at__lte=now).order_by("due_at")
    task_queue.top_up(TRANSLATE, list(due.values_list("pk", flat=True)))
    if settings.RETENTION_DAYS:
        # A draft's words must not outlast its run's.
        cutoff = now - timedelta(days=settings.RETENTION_DAYS)
        Translation.objects.filter(asked_at__lt=cutoff).delete()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _with_marks(text: str, places: Sequence[tuple[int, int]]) -> str:
    """A mark that the text came with is made harmless, at the same length."""
    text = text.replace("⟦", "[")
    for number, (start, end) in reversed(list(enumerate(places, start=1))):
        text = f"{text[:start]}⟦{number}⟧{text[end:]}"
    return text

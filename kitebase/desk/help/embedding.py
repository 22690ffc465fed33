"""The background job that fetches the model, and embeds each article that is new or has changed."""

import logging
import time
import uuid
from datetime import timedelta
from typing import TYPE_CHECKING

from django.db import DatabaseError, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from approvals.plumbing import pushes, task_queue
from approvals.plumbing.leases import kept_alive, lease_end
from kitebase.desk.help import model
from kitebase.desk.help.passages import Span, passages_of, pieces
from kitebase.desk.models import Article, Embedder, Embedding

if TYPE_CHECKING:
    from kitebase.desk.help.vectors import Encoder

logger = logging.getLogger(__name__)

EMBED = "desk.embed_articles"
# In characters: about as much as the model reads.
PIECE_ROOM = 700
BATCH = 100
SHOW_EVERY = 1
FIRST_PAUSE, MOST_DOUBLINGS = timedelta(seconds=15), 6


def sweep() -> None:
    if model.why_not_wanted():
        return
    job, _ = Embedder.objects.get_or_create(pk=1, defaults={"due_at": timezone.now()})
    # A worker that lacks the model keeps asking, until the task falls to it.
    if job.is_due and (job.lease or job.problem or not model.digest() or waiting().exists()):
        task_queue.top_up(EMBED, [job.pk])


def waiting() -> QuerySet[Article]:
    done = Embedding.objects.filter(article=OuterRef("pk"), model=model.digest())
    return Article.objects.filter(~Exists(done))


def run(pk: int) -> None:
    lease = uuid.uuid4()
    Embedder.objects.filter(pk=pk, due_at__lte=timezone.now()).update(
        lease=lease, due_at=lease_end()
    )
    mine = Embedder.objects.filter(pk=pk, lease=lease)
    if not (job := mine.first()):
        return
    try:
        with kept_alive(job):
            model.fetch()
            encoder = model.load()
            mine.update(problem="")
            _embed_all(encoder, mine)
    except DatabaseError:
        raise
    except Exception as error:
        problem = str(error) if isinstance(error, model.Unusable) else f"It failed: {error!r:.200}"
        if problem != job.problem:
            logger.warning("Articles are searched by keywords alone. %s", problem)
        due_at = timezone.now() + FIRST_PAUSE * 2**job.attempts
        attempts = min(job.attempts + 1, MOST_DOUBLINGS)
        mine.update(lease=None, due_at=due_at, attempts=attempts, problem=problem)
    else:
        mine.update(lease=None, due_at=timezone.now(), attempts=0)
    pushes.refresh_pages(pushes.Topic.SETUP)


def _embed_all(encoder: "Encoder", mine: QuerySet[Embedder]) -> None:
    shown_at = 0.0
    # Newest first, so that a correction doesn't wait behind a large import.
    while encoder.name == model.digest() and (batch := waiting().order_by("-updated_at")[:BATCH]):
        for article in batch:
            if not mine.exists():
                return
            _embed(article, encoder)
            if time.monotonic() - shown_at > SHOW_EVERY:
                shown_at = time.monotonic()
                pushes.refresh_pages(pushes.Topic.SETUP)


def _embed(article: Article, encoder: "Encoder") -> None:
    texts = {
        piece.start: f"{article.title}\n{passage.heading}\n{article.body[slice(*piece)]}"
        for passage in passages_of(article.body)
        for piece in pieces(article.body, Span(passage.start, passage.end), PIECE_ROOM)
    }
    signs, vectors = encoder.packed(texts.values())
    with transaction.atomic():
        same = Article.objects.filter(pk=article.pk, title=article.title, body=article.body)
        if now := same.select_for_update().only("public").first():
            Embedding.objects.filter(article=now).delete()
            Embedding.objects.create(
                article=now,
                model=encoder.name,
                public=now.public,
                starts=list(texts),
                signs=signs,
                vectors=vectors,
            )

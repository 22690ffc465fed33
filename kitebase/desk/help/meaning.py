"""Finds the articles that mean what a question means, if there is a model to do it."""

import logging
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from django.db import connection

from approvals.plumbing.slow_work import outside_the_lock
from kitebase.desk.help import model
from kitebase.desk.models import Embedding

if TYPE_CHECKING:
    from kitebase.desk.help.vectors import Encoder, Sketch, Vector

logger = logging.getLogger(__name__)

NEAREST = 30


@dataclass(frozen=True)
class Meaning:
    encoder: "Encoder"
    vector: "Vector"
    nearest: list[int]
    """Articles, by a rough comparison."""

    def likeness(self, articles: list[int]) -> dict[int, dict[int, float]]:
        """For each that has been embedded, the cosine of its pieces, by where they start."""
        rows = Embedding.objects.filter(article__in=articles)
        found = {}
        for pk, name, starts, packed in rows.values_list("article", "model", "starts", "vectors"):
            if name == self.encoder.name:
                cosines = self.encoder.similarities(self.vector, packed)
                found[pk] = dict(zip(starts, cosines, strict=True))
        return found


def of(query: str, *, public_only: bool) -> Meaning | None:
    if model.why_not_wanted() or not Embedding.objects.exists():
        return None
    return outside_the_lock(_of, query, public_only)


def _of(query: str, public_only: bool) -> Meaning | None:
    # In a transaction that can't be begun again, keywords serve.
    if connection.in_atomic_block:
        return None
    try:
        encoder = model.load()
        vector = encoder.embed(query)
    except model.Unusable:
        return None
    except Exception:
        logger.exception("The search model failed on a question, so keywords served")
        return None
    newest = Embedding.objects.order_by("-pk").values_list("pk", "created_at").first()
    nearest = _nearest(encoder, newest, vector, public_only)
    # The newest row tells of every change but a deletion.
    if Embedding.objects.filter(article__in=nearest).count() < len(nearest):
        _sketch.cache_clear()
        nearest = _nearest(encoder, newest, vector, public_only)
    return Meaning(encoder, vector, nearest)


def _nearest(encoder: "Encoder", newest: object, vector: "Vector", public_only: bool) -> list[int]:
    sketch = _sketch(encoder, newest)
    return sketch.nearest(vector, NEAREST, public_only=public_only) if sketch else []


@lru_cache(1)
def _sketch(encoder: "Encoder", newest: object) -> "Sketch | None":
    rows = Embedding.objects.filter(model=encoder.name).order_by("article")
    articles = list(rows.values_list("article", "public", "signs"))
    return encoder.sketch(articles) if articles else None

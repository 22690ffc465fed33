"""The help articles, and what they are found by."""

from collections.abc import Iterable
from typing import Any

from django.db import models, transaction
from django.db.models import Q
from django.dispatch import Signal
from django.urls import reverse

from approvals.plumbing.leases import Leased

MAX_ARTICLE = 200_000

article_written = Signal()
"""Sent with the `article`, in the transaction that writes it, however that is done."""


class ArticleQuerySet(models.QuerySet["Article"]):
    @transaction.atomic
    def update(self, **changes: Any) -> int:
        written = Article.objects.filter(pk__in=list(self.values_list("pk", flat=True)))
        count = super().update(**changes)
        for article in written:
            article_written.send(Article, article=article)
        return count

    @transaction.atomic
    def bulk_create(self, objs: Iterable["Article"], *args: Any, **kwargs: Any) -> list["Article"]:
        for article in (made := super().bulk_create(objs, *args, **kwargs)):
            article_written.send(Article, article=article)
        return made


class Article(models.Model):
    title = models.CharField(max_length=300)
    body = models.TextField(max_length=MAX_ARTICLE, help_text="Markdown, or plain text.")
    public = models.BooleanField(
        default=False, help_text="Customers may read it. Otherwise it is for staff only."
    )
    url = models.URLField(max_length=500, blank=True, help_text="Where customers can read it.")
    imported_as = models.CharField(
        max_length=500, blank=True, editable=False, help_text="Lets an import update it."
    )
    updated_at = models.DateTimeField(auto_now=True)

    objects = ArticleQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["imported_as"], condition=~Q(imported_as=""), name="article_imported_once"
            )
        ]

    def __str__(self) -> str:
        return self.title

    @transaction.atomic
    def save(self, **options: Any) -> None:
        super().save(**options)
        article_written.send(Article, article=self)

    def get_absolute_url(self) -> str:
        return reverse("article", args=[self.pk])

    @property
    def text(self) -> str:
        return f"{self.title}\n{self.body}\n{self.url}"


class Keyword(models.Model):
    """A term that an article holds. Every article also has the empty one, to be counted by."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="+", db_index=False)
    term = models.CharField(max_length=60)
    weight = models.SmallIntegerField(help_text="How much the article is about it, of 1,000.")
    public = models.BooleanField(help_text="The article's, so that the index alone answers.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["article", "term"], name="keyword_once")]
        indexes = [
            models.Index(fields=["term", "-weight", "article", "public"], name="keyword_best_first")
        ]

    def __str__(self) -> str:
        return self.term


class Embedding(models.Model):
    """What a model made of an article as it stands. A row is replaced, and never changed."""

    article = models.OneToOneField(Article, models.CASCADE, related_name="embedding")
    model = models.CharField(max_length=64, db_index=True, help_text="The digest of its files.")
    public = models.BooleanField(help_text="The article's.")
    created_at = models.DateTimeField(auto_now_add=True)
    starts = models.JSONField(help_text="Where in the body each vector's piece begins.")
    signs = models.BinaryField(help_text="The vectors, at a bit for each number.")
    vectors = models.BinaryField(help_text="The vectors, at a byte for each number.")

    def __str__(self) -> str:
        return f"The embedding of article {self.article_id}"


class Embedder(Leased):
    """The one background job that fetches the model and embeds the articles."""

    problem = models.TextField(blank=True, help_text="Why its last attempt failed.")

    def __str__(self) -> str:
        return "the embedding of articles"

"""The help articles."""

from django.db import models
from django.db.models import Q
from django.urls import reverse

MAX_ARTICLE = 200_000


class Article(models.Model):
    title = models.CharField(max_length=300)
    body = models.TextField(max_length=MAX_ARTICLE, help_text="Plain text.")
    public = models.BooleanField(
        default=False, help_text="Customers may read it. Otherwise it is for staff only."
    )
    url = models.URLField(max_length=500, blank=True, help_text="Where customers can read it.")
    imported_as = models.CharField(
        max_length=500, blank=True, editable=False, help_text="Lets an import update it."
    )
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["imported_as"], condition=~Q(imported_as=""), name="article_imported_once"
            )
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("article", args=[self.pk])

    @property
    def text(self) -> str:
        return f"{self.title}\n{self.body}\n{self.url}"

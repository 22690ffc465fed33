"""The files of messages, and of replies that are still being written."""

import mimetypes
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone

from kitebase.desk.models.messages import Message
from kitebase.desk.models.tickets import Ticket

PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")
MAX_FILE_NAME = 255


class WithoutContent(models.Manager[Any]):
    def get_queryset(self) -> models.QuerySet[Any]:
        return super().get_queryset().defer("content")


class StoredFile(models.Model):
    name = models.CharField(max_length=MAX_FILE_NAME)
    content_type = models.CharField(max_length=MAX_FILE_NAME, help_text="As its sender gave it.")
    size = models.PositiveIntegerField(help_text="In bytes.")
    content = models.BinaryField()

    objects = WithoutContent()

    class Meta:
        abstract = True
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class Attachment(StoredFile):
    """A file that came with a message. The agent can read it only if the policy says so."""

    message = models.ForeignKey(Message, models.CASCADE, related_name="attachments")

    def get_absolute_url(self) -> str:
        return reverse("attachment", args=[self.pk])

    @property
    def is_a_picture(self) -> bool:
        """By what it claims. Its thumbnail goes by its bytes."""
        kinds = (self.content_type, mimetypes.guess_type(self.name)[0])
        return any(kind in PICTURES for kind in kinds)


class DraftFile(StoredFile):
    """A teammate has uploaded it for a reply. It never changes, so a card can name it by its id."""

    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="draft_files")
    created_at = models.DateTimeField(default=timezone.now)

    def get_absolute_url(self) -> str:
        return reverse("draft_file", args=[self.pk])

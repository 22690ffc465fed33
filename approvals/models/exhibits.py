"""The pictures and documents that calls have shown to the model."""

from django.db import models

from approvals.models.proposals import Proposal


class Exhibit(models.Model):
    """What a call's result shows beside its JSON, as it was sent. No mask reaches inside it."""

    proposal = models.OneToOneField(Proposal, models.CASCADE, primary_key=True, related_name="+")
    media_type = models.CharField(max_length=50)
    content = models.BinaryField()
    size = models.PositiveIntegerField(help_text="In bytes.")
    tokens = models.PositiveIntegerField(help_text="The most that it is expected to take.")
    refused = models.BooleanField(
        default=False, help_text="The model would not take it, so it is no longer sent."
    )

    def __str__(self) -> str:
        return f"Exhibit {self.pk}"

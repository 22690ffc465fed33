"""The fields for a reply's copies, files and ending, in a card's editor and in the composer."""

import re
from collections.abc import Sequence
from typing import Any

from django import forms
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from kitebase.desk import draft_files
from kitebase.desk.endings import LONGEST_WAIT, Ending, Then, in_days
from kitebase.desk.models import DraftFile, Ticket


class LeftOut(forms.MultipleChoiceField):
    """Shows who gets the reply as ticks, and gives those who are not ticked."""

    def __init__(self, addresses: Sequence[str]) -> None:
        super().__init__(
            label="Cc",
            choices=[(address, address) for address in addresses],
            required=False,
            widget=forms.CheckboxSelectMultiple({"class": "ticks"})
            if addresses
            else forms.MultipleHiddenInput,
        )
        self.addresses = addresses

    def prepare_value(self, value: Sequence[str] | None) -> list[str]:
        return [address for address in self.addresses if address not in (value or ())]

    def bound_data(self, data: Sequence[str], initial: object) -> list[str]:
        return self.prepare_value(data)

    def clean(self, value: Sequence[str] | None) -> list[str]:
        return self.prepare_value(value)


class Addresses(forms.CharField):
    """As people type and paste them. `recipients.to_copy` checks them."""

    def prepare_value(self, value: Sequence[str] | None) -> str:
        return value if isinstance(value, str) else ", ".join(value or ())

    def clean(self, value: str | None) -> list[str]:
        text = super().clean(value)
        entries = (part.split() for part in re.split(r"[,;\n]", re.sub(r'"[^"]*"', " ", text)))
        return [
            word.strip("<>").lower()
            for words in entries
            for word in [each for each in words if "@" in each] or words
        ]


class FilesWidget(forms.CheckboxSelectMultiple):
    """`files.js` uploads what is chosen at once, so that a refused reply keeps its files."""

    def __init__(self, key: str) -> None:
        super().__init__({"class": "ticks"})
        self.key = key

    def render(self, name: str, *arguments: Any, **options: Any) -> SafeString:
        return format_html(
            '{}<input type="file" multiple aria-label="Attach files" data-upload="{}" '
            'data-name="{}"><p class="muted" role="status"></p>',
            super().render(name, *arguments, **options),
            reverse("upload_files", args=[self.key]),
            name,
        )


class Files(forms.TypedMultipleChoiceField):
    def __init__(self, key: str) -> None:
        waiting = DraftFile.objects.filter(ticket__in=Ticket.objects.with_key(key))
        super().__init__(
            label="Files",
            choices=[(file.pk, _linked(file)) for file in waiting],
            coerce=int,
            required=False,
            widget=FilesWidget(key),
            error_messages={"invalid_choice": "One has been sent since. Attach it again."},
        )

    def prepare_value(self, value: Sequence[int] | None) -> list[int]:
        return list(value or ())


def extras(key: str) -> dict[str, forms.Field]:
    also_cc = Addresses(label="Also copy", required=False, max_length=5_000)
    return {"also_cc": also_cc, "files": Files(key)}


def ending_fields(own: Ending) -> dict[str, forms.Field]:
    """A post without them keeps the ending that the reply has."""
    return {
        "then": forms.TypedChoiceField(
            label="Then",
            choices=[(then.value, then.replace("_", " ").capitalize()) for then in Then],
            required=False,
            initial=own.then.value,
            empty_value=own.then.value,
        ),
        "wait_days": forms.TypedChoiceField(
            label="Wait for",
            choices=[(days, in_days(days)) for days in range(1, LONGEST_WAIT + 1)],
            coerce=int,
            required=False,
            initial=own.days,
            empty_value=own.days,  # type: ignore[arg-type]
        ),
    }


def _linked(file: DraftFile) -> SafeString:
    return format_html('<a href="{}">{}</a>', file.get_absolute_url(), draft_files.label(file))

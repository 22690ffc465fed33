"""The forms for a notice. The rules for what they take are the board's."""

from django import forms

from approvals.views.versions import ShowsNewerVersion
from kitebase.desk.notices import board

USUAL_HOURS = 4


def _hours(label: str, *, required: bool) -> forms.FloatField:
    limits = {"min": 0, "max": board.MOST_HOURS, "step": "any"}
    return forms.FloatField(label=label, required=required, widget=forms.NumberInput(limits))


class Wording(forms.Form):
    text = forms.CharField(
        label="What is going on",
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
        help_text=(
            "Customers may be told all of it, links included, so put nothing private here. "
            f"Up to {board.MAX_TEXT:,} characters."
        ),
    )


class PostForm(Wording):
    hours = _hours("For how many hours", required=True)


class ChangeForm(ShowsNewerVersion, Wording):
    hours = _hours("Let it stand for this many hours from now", required=False)

"""The forms on a card."""

from typing import Any

from django import forms
from django.http import QueryDict

from approvals.tools import Tool

A_DAY_IN_MS = 86_400_000


class AnswerForm(forms.Form):
    action = forms.ChoiceField(choices=[(name, name) for name in ("approve", "edit", "deny")])
    digest = forms.CharField()
    reason = forms.CharField(required=False)
    read_ms = forms.IntegerField(required=False, min_value=0)

    def clean_read_ms(self) -> int | None:
        read_ms: int | None = self.cleaned_data["read_ms"]
        return read_ms and min(read_ms, A_DAY_IN_MS)


class EditorForm(forms.Form):
    """The fields that a tool lets a reviewer change."""

    use_required_attribute = False

    def __init__(self, call: Tool[Any], data: QueryDict | None = None) -> None:
        super().__init__(data, initial=call.proposal.arguments, prefix="edit", label_suffix="")
        self.fields.update(call.editor())

"""Keeps a form from saving, unseen, over what a colleague has saved since it was opened."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.html import format_html

from approvals.views import highlights

OVERTAKEN = (
    "Someone changed this while you were editing. Work their change in, or save again to undo it."
    '<span class="newer">{}</span>'
)


class ShowsNewerVersion(forms.BaseForm):
    """Each field is posted with the value that it was opened with. `initial` is what is stored."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.show_hidden_initial = not field.disabled

    def clean(self) -> dict[str, Any] | None:
        data = self.data = self.data.copy()  # type: ignore[attr-defined]
        for each in self:
            if each.html_initial_name not in data:
                continue
            values = data[each.html_initial_name], each.initial, each.data
            opened, stored, typed = (_plain(each.field, value) for value in values)
            if stored not in (opened, typed):
                changes = highlights.changes(_shown(opened), _shown(stored))
                self.add_error(each.name, format_html(OVERTAKEN, highlights.marked(changes)))
            # They have now been shown it.
            data[each.html_initial_name] = "" if each.initial is None else each.initial
        return super().clean()


class ModelFormShowingNewerVersion(ShowsNewerVersion, forms.ModelForm[Any]):
    """For the admin site."""


def _plain(field: forms.Field, value: object) -> object:
    try:
        value = field.to_python(value)
    except ValidationError:
        return value
    return value.replace("\r\n", "\n") if isinstance(value, str) else value


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)

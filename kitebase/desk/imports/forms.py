"""The upload page's forms. Their options are the commands' own, under the same names."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from django import forms
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile

from approvals.plumbing.errors import Invalid
from approvals.plumbing.text import clean
from kitebase.desk.imports.articles import web_address
from kitebase.desk.imports.files import known_encoding
from kitebase.desk.imports.models import Upload
from kitebase.desk.imports.options import Options
from kitebase.desk.imports.orders import ORDERS
from kitebase.desk.imports.readers.amounts import Mark
from kitebase.desk.imports.readers.columns import TICKETS
from kitebase.desk.imports.readers.dates import Order
from kitebase.desk.imports.readers.statuses import read_meaning

Value = TypeVar("Value")

OFFERED = {
    Upload.Kind.TICKETS: ["columns", "statuses", "encoding", "order", "descriptions_as_notes"],
    Upload.Kind.ARTICLES: ["staff_only", "base_url", "encoding"],
    Upload.Kind.ORDERS: ["columns", "encoding", "mark"],
}
AS_SHOWN = ("", "As the file shows")


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = FilesInput

    def clean(self, data: Any, initial: Any = None) -> list["UploadedFile[bytes]"]:
        clean_one = super().clean
        return [clean_one(file, initial) for file in data or [None]]


class MappingField(forms.Field):
    """Lines like “email=Kunde”, one from each of the page's menus that was changed."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[str]:
        lines = value.splitlines() if isinstance(value, str) else value or []
        return [clean(line) for line in lines if line.strip()]


class UploadForm(forms.Form):
    kind = forms.ChoiceField(label="What the files hold", choices=Upload.Kind.choices)
    chosen = FilesField(
        label="Files",
        error_messages={"required": "Choose a file.", "empty": "One of the files is empty."},
    )


class OptionsForm(forms.Form):
    order = forms.TypedChoiceField(
        label="Dates like 01/02/2024",
        choices=[
            AS_SHOWN,
            (Order.DAY_FIRST.value, "1 February (--day-first)"),
            (Order.MONTH_FIRST.value, "2 January (--month-first)"),
        ],
        coerce=Order,
        empty_value=None,
        required=False,
    )
    mark = forms.TypedChoiceField(
        label="Amounts",
        choices=[
            AS_SHOWN,
            (Mark.POINT.value, "1,234.50 (--decimal-point)"),
            (Mark.COMMA.value, "1.234,50 (--decimal-comma)"),
        ],
        coerce=Mark,
        empty_value=None,
        required=False,
    )
    staff_only = forms.BooleanField(label="Keep them from customers (--staff-only)", required=False)
    base_url = forms.CharField(label="Where customers read them (--base-url)", required=False)
    descriptions_as_notes = forms.BooleanField(
        label="The team wrote some descriptions: make them all internal notes", required=False
    )
    columns = MappingField(required=False)
    statuses = MappingField(required=False)
    encoding = forms.CharField(
        label="Encoding (--encoding)",
        help_text="Only if the text looks wrong: windows-1251 or shift_jis, for example.",
        required=False,
    )

    def __init__(self, kind: str, data: Mapping[str, Any]) -> None:
        super().__init__(data)
        self.layout = ORDERS if kind == Upload.Kind.ORDERS else TICKETS
        self.fields = {name: self.fields[name] for name in OFFERED[Upload.Kind(kind)]}

    @property
    def choices(self) -> dict[str, Any]:
        """Those that were made."""
        made = {field.name: field.data for field in self}
        for name in made.keys() & {"columns", "statuses"}:
            made[name] = self.fields[name].to_python(made[name])
        return {name: choice for name, choice in made.items() if choice}

    def options(self) -> Options:
        return Options(**{k: v for k, v in self.cleaned_data.items() if k != "encoding"})

    def clean_columns(self) -> list[tuple[str, str]]:
        return [_checked(self.layout.read_naming, line) for line in self.cleaned_data["columns"]]

    def clean_statuses(self) -> list[tuple[str, str]]:
        return [_checked(read_meaning, line) for line in self.cleaned_data["statuses"]]

    def clean_encoding(self) -> str:
        return _checked(known_encoding, self.cleaned_data["encoding"])

    def clean_base_url(self) -> str:
        url = self.cleaned_data["base_url"]
        return _checked(web_address, url) if url else ""


def _checked(read: Callable[[str], Value], text: str) -> Value:
    try:
        return read(text)
    except Invalid as error:
        raise ValidationError(str(error)) from None

"""Tells apart the things in a helpdesk's JSON: tickets, their messages, people and articles."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from enum import Enum, auto
from functools import cache
from typing import Annotated, Any, TypeVar

from django.utils import timezone
from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    BeforeValidator,
    Field,
    ValidationError,
)

from approvals.plumbing.errors import Invalid
from approvals.plumbing.text import clean
from kitebase.desk.imports.files import Source
from kitebase.desk.imports.readers import json_stream
from kitebase.desk.imports.readers.dates import YEARS
from kitebase.desk.imports.report import Report

WRAPPERS = ("ticket", "helpdesk_ticket", "user", "article", "audit")
THREADS = ("comments", "conversations")


def _moment(at: datetime) -> datetime:
    if at.year not in YEARS:
        raise ValueError(f"the year {at.year} is not a likely one")
    return at if timezone.is_aware(at) else timezone.make_aware(at)


def _text(value: object) -> object:
    match value:
        case None:
            return ""
        case str():
            return clean(value)
        case int() | Decimal():
            # A table that has passed through a spreadsheet or pandas writes 2 as 2.0.
            return str(value).removesuffix(".0")
    return value


Text = Annotated[str, BeforeValidator(_text)]
Moment = Annotated[datetime, AfterValidator(_moment)]
Id = Annotated[int, BeforeValidator(_text), Field(ge=-1, lt=2**63)]
# Anything but a plain true or false leaves the matter unknown, and so private.
Flag = Annotated[bool | None, BeforeValidator(lambda v: v if isinstance(v, bool) else None)]
Item = TypeVar("Item")
Many = Annotated[list[Item], BeforeValidator(lambda value: [] if value is None else value)]
Shape = TypeVar("Shape", bound=BaseModel)


class Kind(Enum):
    OUR_TICKET = auto()
    ZENDESK_TICKET = auto()
    FRESHDESK_TICKET = auto()
    ZENDESK_COMMENT = auto()
    ZENDESK_AUDIT = auto()
    FRESHDESK_CONVERSATION = auto()
    PERSON = auto()
    ARTICLE = auto()
    UNKNOWN = auto()


@dataclass(frozen=True)
class Record:
    source: Source
    line: int
    fields: dict[str, Any]

    @property
    def place(self) -> str:
        """With its id, since a whole export may be one line."""
        name = self.fields.get("key") or self.fields.get("id")
        return f"{self.source}, line {self.line}" + (f" (id {name!s:.40})" if name else "")

    @property
    def kind(self) -> Kind:
        keys = self.fields.keys()
        if "customer_email" in keys:
            return Kind.OUR_TICKET
        if keys & {"subject", "requester_id", "requester"}:
            numbered = str(_text(self.fields.get("status"))).isdecimal()
            return Kind.FRESHDESK_TICKET if numbered else Kind.ZENDESK_TICKET
        if "events" in keys:
            return Kind.ZENDESK_AUDIT
        if "title" in keys:
            return Kind.ARTICLE
        if keys & {"body_text", "incoming", "private"}:
            return Kind.FRESHDESK_CONVERSATION
        if keys & {"body", "plain_body", "html_body"}:
            return Kind.ZENDESK_COMMENT
        return Kind.PERSON if "id" in keys and keys & {"email", "contact"} else Kind.UNKNOWN

    def unused_by(self, shape: type[BaseModel]) -> list[str]:
        """Its fields that hold something, and that the shape has no place for."""
        used = _fields_of(shape)
        return [clean(name) for name, value in self.fields.items() if value and name not in used]

    def parsed(self, shape: type[Shape]) -> Shape:
        try:
            return shape.model_validate(self.fields)
        except ValidationError as error:
            fault = error.errors()[0]
            name = ".".join(map(str, fault["loc"]))
            if fault["type"] == "missing":
                raise Invalid(f"It has no “{name}”.") from None
            cause = fault["msg"].removeprefix("Value error, ")
            raise Invalid(f"“{name}” can't be “{fault['input']!s:.40}”: {cause}.") from None


def read(source: Source, report: Report) -> Iterator[Record]:
    for value in json_stream.values(source, report.progress):
        if isinstance(value, json_stream.Broken):
            report.refuse(f"{source}, line {value.line}", value.cause)
            continue
        if _has_next_page(value.content):
            report.warn(source, "It says that another page follows it. Import every page.")
        for fields in _unwrapped(value.content):
            record = Record(source, value.line, fields if isinstance(fields, dict) else {})
            if not (value.is_envelope and record.kind is Kind.UNKNOWN):
                yield record


@cache
def _fields_of(shape: type[BaseModel]) -> set[str | int]:
    names: set[str | int] = set(shape.model_fields)
    for field in shape.model_fields.values():
        if isinstance(field.validation_alias, AliasChoices):
            names.update(path[0] for path in field.validation_alias.convert_to_aliases())
    return names


def _has_next_page(content: Any) -> bool:
    match content:
        case {"end_of_stream": True}:
            return False
        case {"meta": {"has_more": True}} | {"end_of_stream": False} | {"next_page": str()}:
            return True
    return False


def _unwrapped(content: Any) -> list[Any]:
    """An API answers {"ticket": {...}}, and a script may have put the comments beside it."""
    if not isinstance(content, dict) or content.keys() & {"id", "subject"}:
        return [content]
    threads = {name: content[name] for name in THREADS if isinstance(content.get(name), list)}
    wrapped = [content[name] | threads for name in WRAPPERS if isinstance(content.get(name), dict)]
    return wrapped or next(iter(threads.values()), [content])

"""Reads what a help page says about itself, and above all who may read it."""

import re
import tomllib
from collections.abc import Mapping
from datetime import date
from typing import Any

from frontmatter import detect_format
from frontmatter.default_handlers import BaseHandler, JSONHandler, YAMLHandler
from yaml import YAMLError

from kitebase.desk.imports.readers.words import folded

MAX_DOTS = 1000
YES = {"true", "yes", "1"}
NO = {"false", "no", "0"}
HIDING = {"private", "internal", "draft", "hidden", "unlisted", "confidential", "restricted"}
HIDING |= {"staff", "staffonly", "internalonly"}
SHOWING = {"public", "published", "publish", "visible"}
AUDIENCE = {"visibility", "audience", "access", "status", "state"}
EVERYONE = {"public", "published", "live", "everyone", "all", "customer", "customers", "external"}
LABELS = {"tags", "labels", "category", "categories", "type"}


class TOMLHandler(BaseHandler):
    """Hugo's kind. The library's own handler needs a package that tomllib has replaced."""

    FM_BOUNDARY = re.compile(r"^\+{3,}\s*$", re.MULTILINE)

    def load(self, fm: str) -> dict[str, Any]:
        # tomllib takes time and memory by the square of a dotted key's length.
        if fm.count(".") > MAX_DOTS:
            raise ValueError
        return tomllib.loads(fm)


def split(source: str) -> tuple[dict[str, object] | None, str]:
    """The front matter, or None if it can't be understood, and the rest of the page."""
    source = re.sub(r"\A\s*\n", "", source)
    handler = detect_format(source, [YAMLHandler(), TOMLHandler(), JSONHandler()])
    if handler is None:
        return {}, source
    # frontmatter.parse() would read a slip such as `private:true` as no front matter at all.
    try:
        head, source = handler.split(source)
        fields = handler.load(head) or {}
    except (ValueError, YAMLError):
        return None, source
    if not isinstance(fields, dict):
        return None, source
    return {folded(str(key)): value for key, value in fields.items()}, source


def text_of(value: object) -> str:
    return " ".join(str(value).split()) if isinstance(value, str | int | float | date) else ""


def is_public(fields: Mapping[str, object]) -> bool:
    """A field on this subject must say so clearly: a wrong yes would be mailed to a customer."""
    return all(_allows(key.removeprefix("is"), value) for key, value in fields.items())


def _allows(key: str, value: object) -> bool:
    words = {folded(text_of(each)) for each in (value if isinstance(value, list) else [value])}
    if key in HIDING:
        return bool(words) and words <= NO
    if key in SHOWING:
        return isinstance(value, date) or (bool(words) and words <= YES)
    if key in AUDIENCE:
        return bool(words) and words <= EVERYONE
    if key in LABELS:
        return not HIDING & {*words, *map(folded, re.split("[,;]", text_of(value)))}
    return True

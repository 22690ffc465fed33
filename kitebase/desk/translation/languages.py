"""The names of languages, and a guess at which one a text is in."""

import re
from collections.abc import Collection
from functools import cache

import chardet
from django.conf.locale import LANG_INFO

from approvals.plumbing.errors import Invalid

_KNOWN = {code: info for code, info in LANG_INFO.items() if "name" in info and "-" not in code}
LANGUAGES = {code: info["name"] for code, info in _KNOWN.items()} | {"zh": "Chinese"}
MOST_READ = 12
# In characters. A few plain letters could be any language.
ENOUGH_TO_GUESS = 30
GUESSED_FROM = 1_000


def language_name(code: str) -> str:
    name = LANGUAGES.get(base_of(code), code)
    return f"{name} ({code})" if "-" in code and name != code else name


def base_of(code: str) -> str:
    return code.partition("-")[0].lower()


def codes_in(typed: str) -> list[str]:
    """Each is given by its name, in English or in itself, or by its code."""
    names = (each.strip() for each in re.split(r"[,;/、\n]|\band\b|&", typed))
    codes = []
    for name in filter(None, names):
        spelt = name.casefold().replace("_", "-")
        if not (code := _by_name().get(spelt) or _by_name().get(base_of(spelt))):
            raise Invalid(f"“{name:.40}” is no language that is known here. Try its English name.")
        codes.append(code)
    if len(codes := list(dict.fromkeys(codes))) > MOST_READ:
        raise Invalid(f"Name {MOST_READ} languages at most.")
    return codes


def looks_foreign(text: str, read: Collection[str]) -> bool:
    """A wrong yes costs one translation, whose model then names the language."""
    if text.isascii() and len(text) < ENOUGH_TO_GUESS:
        return False
    guess = chardet.detect(text[:GUESSED_FROM].encode())["language"]
    return guess is not None and guess not in read


@cache
def _by_name() -> dict[str, str]:
    names = {info["name_local"].casefold(): code for code, info in _KNOWN.items()} | {"中文": "zh"}
    names |= {name.casefold(): code for code, name in LANGUAGES.items()}
    return names | {code: code for code in LANGUAGES}

"""Finds the way round a Markdown document by its headings."""

import re
from dataclasses import dataclass
from itertools import accumulate

from markdown_it import MarkdownIt

STAFF_ONLY = "Staff only"
_WORDS = r"(?<![a-z])staff[^\w\n]*+only(?![a-z])"
# In doubt a text is private, so the words count in any heading, and on a line of their own.
DIVIDER = re.compile(
    rf"^(?:[ >]*+#|(?=.*+\n *+[=-]++ *+$)).*?{_WORDS}"
    rf"|^[\d.) ]*+(?:[^\w\n]|_)*+{_WORDS}(?:\*\*|__|(?:[^\w\n]|_)*+$)",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass(frozen=True)
class Section:
    heading: str
    start: int
    end: int
    """Where the next heading starts, whatever its level."""


def split(playbook: str) -> tuple[str, str]:
    """What customers may be told, and the rest from its heading on."""
    at = divider.start() if (divider := DIVIDER.search(playbook)) else len(playbook)
    return playbook[:at], playbook[at:]


def made_public(old: str, new: str) -> list[str]:
    """The private lines whose words a change makes public, however they are now laid out."""
    was_public, was_private = split(old)
    told, now = _words_of(was_public), _words_of(split(new)[0])
    lines = {line: _words_of(line) for line in was_private.splitlines()[1:]}
    return [line for line, words in lines.items() if words in now and words not in told]


def sections(text: str) -> list[Section]:
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    tokens = MarkdownIt().parse(text)
    headings = [
        (tokens[at + 1].content, starts[token.map[0]])
        for at, token in enumerate(tokens)
        if token.type == "heading_open" and token.map
    ]
    ends = [*(start for _, start in headings[1:]), len(text)]
    return [Section(*heading, end) for heading, end in zip(headings, ends, strict=False)]


def paragraph_around(text: str, start: int, end: int) -> tuple[int, int]:
    """Its lines, up to an empty one or a heading. An item of a list stands alone."""
    breaks = re.finditer(r"\n\s*\n|\n(?=\s*(?:[-*+#]|\d+[.)])[ #])|(?<=\n)#.*\n|\A#.*\n", text)
    first, last = 0, len(text.rstrip())
    for each in breaks:
        if each.end() <= start:
            first = each.end()
        elif each.start() >= end:
            last = each.start()
            break
    return first + len(text[first:start]) - len(text[first:start].lstrip("\n")), max(last, end)


def _words_of(text: str) -> str:
    return " ".join(["", *re.findall(r"[^\W_]+", text.casefold()), ""])

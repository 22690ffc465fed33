"""Reduces each line of a mail to what no mail program changes when it quotes that line."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

import regex

from approvals.policy.unicode import normalized

INVISIBLE = regex.compile(r"[\p{Cf}\ufe0f]+")
QUOTE_MARKS = re.compile(r"[>\s]*")
# Spaces, brackets, quotation marks, bullets, stress and dashes, but not a number's minus sign.
LAYOUT = regex.compile(r"(?<![\w-])-(?=\d)(*SKIP)(*FAIL)|[\s\p{Ps}\p{Pe}\p{Pd}\p{QMark}<>*_|•·]+")
LINK = re.compile(
    r"(https?://|\b(?:mailto|tel|cid):)([^\s<>()\[\]\"]*[^\s<>()\[\]\".,;:!?])", re.IGNORECASE
)
# A gateway that checks links puts each inside one of its own.
INNER_LINK = re.compile(r"(?:=|/__)https?://?(.+?)(?:&(?:data|source)=|__;|$)")
LONGEST_LINK = 300


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    said: str
    """Without its quote marks."""

    gist: str
    """Without spaces either, so that it doesn't matter where lines are wrapped."""

    is_marked: bool


def read_lines(texts: list[str]) -> list[Line]:
    lines, before = [], ""
    for text in texts:
        visible = plain(text)
        said = QUOTE_MARKS.sub("", visible, count=1).rstrip()
        gist = gist_of(said, before)
        before = (before + gist)[-LONGEST_LINK:]
        lines.append(Line(text, said, gist, visible.lstrip().startswith(">")))
    return lines


def plain(text: str) -> str:
    """Without direction marks, and with one form of each colon, space and letter."""
    # Some programs leave these in the plain part.
    text = text.replace("&nbsp;", " ").replace("&lt;", "<").replace("&gt;", ">")
    return text if text.isascii() else normalized("NFKC", INVISIBLE.sub("", text))


def gist_of(said: str, before: str = "") -> str:
    """A link counts for nothing where a program has added it to the words `before` it."""
    first, *rest = LINK.split(said)
    pieces = [LAYOUT.sub("", first)]
    between = first
    for scheme, target, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        before = (before + pieces[-1])[-LONGEST_LINK:]
        link = "cid" if scheme == "cid:" else _unwrapped(target)
        is_repeated = between.endswith(("<", "(", "[", "| ")) and before.endswith(link)
        is_behind_a_link = between == "<" and len(pieces) > 1
        pieces.append(("" if is_repeated or is_behind_a_link else link) + LAYOUT.sub("", after))
        between = after
    return "".join(pieces)


def _unwrapped(target: str) -> str:
    target = unquote(target)
    inner = INNER_LINK.search(target)
    return LAYOUT.sub("", inner[1] if inner else target).rstrip("/")

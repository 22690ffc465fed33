"""Cuts an article's body into passages: its sections, or parts of those that are long."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt

# In characters. A table, a list or a piece of code is kept whole, up to the second.
PASSAGE_ROOM = 3_000
BLOCK_ROOM = 8_000
HEADING_ROOM = 300
LINE_END = re.compile(r"\r\n?|\n")
# A heading in plain text, as an import left it before imports kept the marks.
UNMARKED_HEADING = re.compile(r"\w[^\n|]{0,78}[^\n|.,:;!。]")
BLOCKS = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["inline", "reference"])


class Span(NamedTuple):
    start: int
    end: int


@dataclass(frozen=True)
class Passage:
    heading: str
    """After those that it stands under. The opening has none."""

    start: int
    end: int


@dataclass(frozen=True)
class Block:
    span: Span
    level: int
    """Of a heading. Anything else has 0."""

    label: str
    """A heading's words, or a table's first row."""


def passages_of(body: str) -> list[Passage]:
    """In order. An article with no text has one, which is empty, so that its title finds it."""
    found = [
        passage
        for heading, blocks in _sections(_blocks(body))
        for passage in _within(body, heading, blocks)
    ]
    return found or [Passage("", 0, 0)]


def pieces(text: str, span: Span, room: int) -> Iterator[Span]:
    """Each ends with a paragraph if it can, or else with a line, a sentence or a word."""
    start, end = span
    while end - start > room:
        gaps = (text.rfind(g, start + room // 3, start + room) for g in ("\n\n", "\n", ". ", " "))
        stop = next((at + 1 for at in gaps if at >= 0), start + room)
        yield Span(start, stop)
        start = stop
    yield Span(start, end)


def _blocks(body: str) -> list[Block]:
    lines = [0, *(end.end() for end in LINE_END.finditer(body)), len(body)]
    tokens = BLOCKS.parse(body)
    is_marked = any(each.type == "heading_open" and each.level == 0 for each in tokens)
    blocks = []
    for token, following in pairwise([*tokens, None]):
        if token is None or token.level or not token.map:
            continue
        span = Span(lines[token.map[0]], lines[token.map[1]])
        level, label = 0, ""
        words = following.content if following else ""
        if token.type == "heading_open":
            level, label = int(token.tag[1]), words
        elif token.type == "paragraph_open" and not is_marked and UNMARKED_HEADING.fullmatch(words):
            level, label = 1, words
        elif token.type == "table_open":
            label = body[span.start : lines[token.map[0] + 1]].strip()
        blocks.append(Block(span, level, label))
    return blocks


def _sections(blocks: Iterable[Block]) -> Iterator[tuple[str, list[Block]]]:
    """A heading with no text of its own stays with the section that follows it."""
    above: list[Block] = []
    section: list[Block] = []
    for block in blocks:
        if block.level:
            if section and not section[-1].level:
                yield _path(each.label for each in above), section
                section = []
            above = [*(each for each in above if each.level < block.level), block]
        section.append(block)
    if section:
        yield _path(each.label for each in above), section


def _within(body: str, heading: str, blocks: list[Block]) -> Iterator[Passage]:
    start = blocks[0].span.start
    for block, following in pairwise([*blocks, None]):
        assert block is not None
        end = block.span.end
        if following and following.span.end - start <= (
            BLOCK_ROOM if block.level else PASSAGE_ROOM
        ):
            continue
        if following and block.level:
            continue
        room = BLOCK_ROOM if end - start <= BLOCK_ROOM else PASSAGE_ROOM
        for piece in pieces(body, Span(start, end), room):
            # The rest of a long table would mean nothing without the names of its columns.
            columns = block.label if piece.start > block.span.start else ""
            if text := body[slice(*piece)].rstrip():
                yield Passage(_path([heading, columns]), piece.start, piece.start + len(text))
        start = following.span.start if following else end


def _path(labels: Iterable[str]) -> str:
    return " › ".join(filter(None, labels))[:HEADING_ROOM]

"""Turns an HTML mail into plain text, so that nothing of it is ever rendered or loaded."""

import re
from base64 import b64decode
from collections.abc import Mapping, Sequence
from mimetypes import guess_extension
from urllib.parse import unquote_to_bytes

from lxml.etree import HTMLParser

from approvals.plumbing.errors import Invalid
from kitebase.desk.plain_text import BLOCKS, HEADINGS, QUOTE, Element, Outline
from kitebase.desk.tickets import File

LIMITS = [("tags", b"<", 30_000), ("entities", b"&", 200_000), ("spaces", b" ", 1_000_000)]
MAX_DEPTH = 150
MAX_PICTURES = 100
PASTED = re.compile(r"data:(image/[\w.+-]{1,50})(?:;.*)?")
WHITE_SPACE = re.compile(r"white-space\s*:\s*(pre|break-spaces)?", re.IGNORECASE)
LINE_END = Element("br", {})
UNSEEN = {"script", "style", "template", "title"}
CELLS = {"td", "th"}
# Mail uses tables and headings for layout, so they are read as plain blocks.
READ_AS = dict.fromkeys(["table", "tr", *HEADINGS], "div") | dict.fromkeys(CELLS, "span")


def check_size(pages: Sequence[bytes]) -> None:
    """The limits are for all of a mail's HTML together."""
    for name, sign, limit in LIMITS:
        if sum(page.count(sign) for page in pages) > limit:
            raise Invalid(f"Its HTML has more than {limit:,} {name}.")


class Pages:
    """The HTML parts of one mail."""

    def __init__(self) -> None:
        self.pictures: list[File] = []
        """Those that were pasted in. No other is ever fetched."""

    def text_of(self, html: bytes) -> bytes:
        """Both are in UTF-8."""
        # Python's own parser takes quadratic time over tags that are never closed.
        parser = HTMLParser(target=_MailOutline(self), encoding="utf-8", huge_tree=True)
        parser.feed(b"<div>" + html)
        text: str = parser.close()
        return text.encode()

    def keep(self, source: str) -> str:
        """Takes in a pasted picture, and gives the words that stand in its place."""
        start, _, encoded = source.partition(",")
        if not (picture := PASTED.fullmatch(start.strip().lower())):
            return ""
        if len(self.pictures) == MAX_PICTURES:
            return f"[A picture is left out: a mail may have {MAX_PICTURES} pasted into it.]"
        try:
            is_base64 = start.endswith("base64")
            content = b64decode(f"{encoded}==") if is_base64 else unquote_to_bytes(encoded)
        except ValueError:
            return "[A pasted picture could not be read.]"
        name = f"pasted-{len(self.pictures) + 1}{guess_extension(picture[1]) or ''}"
        self.pictures.append(File(name, picture[1], content))
        return f"[{name}]"


class _MailOutline(Outline):
    """Past `MAX_DEPTH`, as where tags are never closed, only words and line ends are kept."""

    def __init__(self, pages: Pages) -> None:
        super().__init__()
        self._pages = pages
        self._unseen = self._quotes = 0
        self._keeps_lines = [False]
        """For each open tag."""

    def start(self, name: str, attributes: Mapping[str, object]) -> None:
        self._count(name, +1)
        spacing = WHITE_SPACE.search(str(attributes["style"])) if "style" in attributes else None
        self._keeps_lines.append(bool(spacing[1]) if spacing else self._keeps_lines[-1])
        if self._unseen:
            return
        if len(self._keeps_lines) <= MAX_DEPTH:
            # One mark is enough for a quote within a quote.
            is_quote = name == "blockquote" and self._quotes == 1
            super().start(QUOTE if is_quote else READ_AS.get(name, name), attributes)
        elif name == "br" or (name in BLOCKS and name not in CELLS):
            self._end_the_line()
        if name in CELLS:
            self.data(" ")
        elif name == "img":
            self.data(self._pages.keep(str(attributes.get("src", ""))))

    def data(self, text: str) -> None:
        if self._unseen:
            return
        first, *others = text.split("\n") if self._keeps_lines[-1] else [text]
        super().data(first)
        for line in others:
            self._end_the_line()
            super().data(line)

    def end(self, name: str) -> None:
        if not self._unseen and len(self._keeps_lines) <= MAX_DEPTH:
            super().end(name)
        elif not self._unseen and name in BLOCKS and name not in CELLS:
            self._end_the_line()
        self._keeps_lines.pop()
        self._count(name, -1)

    def _end_the_line(self) -> None:
        self.add(LINE_END)

    def _count(self, name: str, step: int) -> None:
        self._unseen += step * (name in UNSEEN)
        self._quotes += step * (name == "blockquote")

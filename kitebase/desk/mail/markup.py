"""Turns an HTML mail into plain text, so that nothing of it is ever rendered or loaded."""

from collections.abc import Mapping, Sequence

from lxml.etree import HTMLParser

from approvals.plumbing.errors import Invalid
from kitebase.desk.plain_text import HEADINGS, QUOTE, Outline

LIMITS = [("tags", b"<", 30_000), ("entities", b"&", 200_000), ("spaces", b" ", 1_000_000)]
MAX_DEPTH = 150
UNSEEN = {"script", "style", "template", "title"}
CELLS = {"td", "th"}
# Mail uses tables and headings for layout, so they are read as plain blocks.
READ_AS = dict.fromkeys(["table", "tr", *HEADINGS], "div") | dict.fromkeys(CELLS, "span")


def check_size(pages: Sequence[bytes]) -> None:
    """The limits are for all of a mail's HTML together."""
    for name, sign, limit in LIMITS:
        if sum(page.count(sign) for page in pages) > limit:
            raise Invalid(f"Its HTML has more than {limit:,} {name}.")


def html_to_text(html: bytes) -> bytes:
    """Both are in UTF-8."""
    # Python's own parser takes quadratic time over tags that are never closed.
    parser = HTMLParser(target=_MailOutline(), encoding="utf-8", huge_tree=True)
    parser.feed(b"<div>" + html)
    text: str = parser.close()
    return text.encode()


class _MailOutline(Outline):
    def __init__(self) -> None:
        super().__init__()
        self._depth = self._unseen = self._quotes = 0

    def start(self, name: str, attributes: Mapping[str, object]) -> None:
        self._count(name, +1)
        if self._depth > MAX_DEPTH + 1:
            raise Invalid(f"Its HTML is nested more than {MAX_DEPTH} deep.")
        if self._unseen:
            return
        # One mark is enough for a quote within a quote.
        is_quote = name == "blockquote" and self._quotes == 1
        super().start(QUOTE if is_quote else READ_AS.get(name, name), attributes)
        if name in CELLS:
            self.data(" ")

    def data(self, text: str) -> None:
        if not self._unseen:
            super().data(text)

    def end(self, name: str) -> None:
        if not self._unseen:
            super().end(name)
        self._count(name, -1)

    def _count(self, name: str, step: int) -> None:
        self._depth += step
        self._unseen += step * (name in UNSEEN)
        self._quotes += step * (name == "blockquote")

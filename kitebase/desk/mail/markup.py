"""Turns an HTML mail into plain text, so that nothing of it is ever rendered or loaded."""

from collections.abc import Sequence

from bs4 import BeautifulSoup, Tag

from approvals.plumbing.errors import Invalid
from kitebase.desk.plain_text import HEADINGS, is_deeper_than, plain_text

LIMITS = [("tags", "<", 30_000), ("entities", "&", 200_000), ("spaces", " ", 1_000_000)]
MAX_DEPTH = 150
UNSEEN = ["script", "style", "template", "title"]
# Mail uses tables and headings for layout, so they are read as plain blocks.
LAYOUT = ["table", "tr", *HEADINGS]


def check_size(pages: Sequence[str]) -> None:
    """The limits are for all of a mail's HTML together."""
    for name, sign, limit in LIMITS:
        if sum(page.count(sign) for page in pages) > limit:
            raise Invalid(f"Its HTML has more than {limit:,} {name}.")


def html_to_text(html: str) -> str:
    # Python's own parser takes quadratic time over tags that are never closed.
    page = BeautifulSoup(f"<div>{html}", "lxml")
    if is_deeper_than(page, MAX_DEPTH + 1):
        raise Invalid(f"Its HTML is nested more than {MAX_DEPTH} deep.")
    for tag in reversed(page.find_all()):
        if tag.name in UNSEEN:
            tag.clear()
        elif tag.name in LAYOUT:
            tag.name = "div"
        elif tag.name in ("td", "th"):
            tag.name = "span"
            tag.insert(0, " ")
        elif tag.name == "blockquote":
            _mark_as_quoted(tag)
    return plain_text(page)


def _mark_as_quoted(quote: Tag) -> None:
    """One mark is enough for a quote within a quote."""
    if quote.find_parent("blockquote"):
        return
    lines = plain_text(quote).split("\n")
    quote.clear()
    for line in lines:
        quote.extend([f"> {line}", Tag(name="br")])

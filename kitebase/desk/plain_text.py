"""Writes HTML out as the plain text that a person would put in an e-mail."""

import re
import textwrap
from collections.abc import Iterator
from itertools import groupby

from bs4.element import NavigableString, PageElement, PreformattedString, Tag
from markdown_it.common.html_blocks import block_names

# Stands for words that only the site's own code could supply.
GAP = "[…]"
HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]
LISTS = ["ul", "ol"]
BLOCKS = frozenset([*block_names, "pre"])
ABSOLUTE = re.compile(r"https?://|mailto:", re.IGNORECASE)


def plain_text(root: Tag) -> str:
    return "\n\n".join(_paragraphs(root))


def is_deeper_than(root: Tag, levels: int) -> bool:
    level = [root]
    for _ in range(levels + 1):
        level = [child for tag in level for child in tag.children if isinstance(child, Tag)]
    return bool(level)


def one_line(tag: Tag) -> str:
    return " ".join(" ".join(text for _, text in _blocks(tag)).split())


def _paragraphs(parent: Tag) -> Iterator[str]:
    """A heading waits for some text to stand over, and is dropped if none comes."""
    waiting: list[tuple[str, str]] = []
    for name, text in _blocks(parent):
        if name in HEADINGS:
            waiting = [*(heading for heading in waiting if heading[0] < name), (name, text)]
        else:
            yield from (heading for _, heading in waiting)
            yield text
            waiting = []


def _blocks(parent: Tag) -> Iterator[tuple[str, str]]:
    for is_block, nodes in groupby(list(parent.children), _is_block):
        if not is_block:
            if text := _tidy("".join(map(_inline, nodes))):
                yield parent.name, text
            continue
        for tag in nodes:
            assert isinstance(tag, Tag)
            if tag.name not in WRITERS:
                yield from _blocks(tag)
            elif text := WRITERS[tag.name](tag):
                yield tag.name, text


def _is_block(node: PageElement) -> bool:
    return isinstance(node, Tag) and (node.name in BLOCKS or any(map(_is_block, node.children)))


def _inline(node: PageElement) -> str:
    if isinstance(node, PreformattedString):
        return ""
    if isinstance(node, NavigableString):
        return re.sub(r"\s+", " ", node)
    assert isinstance(node, Tag)
    if node.name == "br":
        return "\n"
    text = "".join(map(_inline, node.children))
    link = str(node.get("href", "")).strip()
    if not text.strip() or not ABSOLUTE.match(link):
        return text
    address = link.removeprefix("mailto:")
    return text if address.rstrip("/") == text.strip().rstrip("/") else f"{text} ({address})"


def _tidy(text: str) -> str:
    if GAP in text and not re.search(r"\w", text):
        return ""
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))


def _code(tag: Tag) -> str:
    for line_break in tag.find_all("br"):
        line_break.replace_with("\n")
    return textwrap.indent(textwrap.dedent(tag.get_text()).strip("\n").rstrip(), "    ")


def _list(tag: Tag) -> str:
    start = str(tag.get("start", ""))
    first = int(start) if re.fullmatch(r"[0-9]{1,9}", start) else 1
    # Editors put a nested list beside its item as often as inside it.
    for nested in tag.find_all(LISTS, recursive=False):
        if owner := nested.find_previous_sibling("li"):
            owner.append(nested)
    items = ["\n".join(text for _, text in _blocks(item)) for item in _own(tag, ["li"], LISTS)]
    lines = []
    for number, item in enumerate(filter(None, items), first):
        marker = f"{number}. " if tag.name == "ol" else "- "
        lines.append(marker + textwrap.indent(item, " " * len(marker)).lstrip())
    return "\n".join([*_paragraphs(tag), *lines])


def _table(tag: Tag) -> str:
    rows = [
        [one_line(cell) for cell in _own(row, ["td", "th"], ["tr"])]
        for row in _own(tag, ["tr"], ["table"])
    ]
    return "\n".join([*_paragraphs(tag), *(" | ".join(cells) for cells in rows if any(cells))])


def _own(parent: Tag, names: list[str], containers: list[str]) -> list[Tag]:
    """Take a list's items or a row's cells out of it: without end tags, they parse as nested."""
    own = [tag for tag in parent.find_all(names) if tag.find_parent(containers) is parent]
    return [tag.extract() for tag in own]


WRITERS = {"pre": _code, "ul": _list, "ol": _list, "table": _table}

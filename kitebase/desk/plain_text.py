"""Writes HTML out as the plain text that a person would put in an e-mail.

An article keeps Markdown's marks on its headings and tables, by which it is cut into passages.
"""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby

from bs4.element import NavigableString, PreformattedString, Tag
from markdown_it.common.html_blocks import block_names

# Stands for words that only the site's own code could supply.
GAP = "[…]"
HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]
LISTS = ["ul", "ol"]
# A block whose lines are marked with ">". No tag of a page can have this name.
QUOTE = "#quote"
BLOCKS = frozenset([*block_names, "pre", QUOTE])
PARTS = {"ul": ["li"], "ol": ["li"], "table": ["tr"], "tr": ["td", "th"]}
ABSOLUTE = re.compile(r"https?://|mailto:", re.IGNORECASE)
# Lists are indented only so far, or a page's text could be many times its size.
MOST_INDENTS = 10
WIDEST_INDENT = 4
PIECE = 2**16


@dataclass(slots=True)
class Element:
    name: str
    attributes: Mapping[str, object]
    children: list["Element | str"] = field(default_factory=list)
    parts: list["Element"] = field(default_factory=list)
    """A list's items, a table's rows or a row's cells. They are no one's children."""

    is_block: bool = False
    lists_around: int = 0
    is_marked: bool = False


class Outline:
    """A page's elements, built in one pass from a parser's events."""

    def __init__(self, *, marked: bool = False) -> None:
        self.root = Element("", {}, is_marked=marked)
        self._open: list[tuple[Element, Mapping[str, Element]]] = [(self.root, {})]
        """Each with the owners that parts inside it have, by the parts' name."""

    def start(self, name: str, attributes: Mapping[str, object]) -> None:
        parent, owners = self._open[-1]
        element = Element(name, attributes, is_block=name in BLOCKS, is_marked=parent.is_marked)
        element.lists_around = parent.lists_around + (parent.name in LISTS)
        if name in owners:
            # Without end tags, parts parse as nested.
            owners[name].parts.append(element)
        elif name in LISTS and parent.name in LISTS and parent.parts:
            # Editors put a nested list beside its item as often as inside it.
            parent.parts[-1].children.append(element)
        else:
            parent.children.append(element)
        if name in ("pre", QUOTE):
            owners = {}
        if name in PARTS and (name != "tr" or name in owners):
            owners = {**owners, **dict.fromkeys(PARTS[name], element)}
        self._open.append((element, owners))

    def data(self, text: str) -> None:
        # Splitting a long text into words at once takes many times its size.
        self._open[-1][0].children += (text[at : at + PIECE] for at in range(0, len(text), PIECE))

    def add(self, element: Element) -> None:
        """One that is whole already."""
        self._open[-1][0].children.append(element)

    def end(self, name: str) -> None:
        element, _ = self._open.pop()
        element.is_block = element.is_block or any(map(_is_block, element.children))

    def close(self) -> str:
        return "\n\n".join(_paragraphs(self.root))


def plain_text(root: Tag, *, marked: bool = False) -> str:
    return _outline(root, marked=marked).close()


def one_line(tag: Tag) -> str:
    return _one_line(_outline(tag).root)


def is_deeper_than(root: Tag, levels: int) -> bool:
    level = [root]
    for _ in range(levels + 1):
        level = [child for tag in level for child in tag.children if isinstance(child, Tag)]
    return bool(level)


def _outline(root: Tag, *, marked: bool = False) -> Outline:
    outline = Outline(marked=marked)
    outline.root.name = root.name

    def add(parent: Tag) -> None:
        for node in parent.children:
            if isinstance(node, Tag):
                outline.start(node.name, node.attrs)
                add(node)
                outline.end(node.name)
            elif isinstance(node, NavigableString) and not isinstance(node, PreformattedString):
                outline.data(node)

    add(root)
    return outline


def _paragraphs(parent: Element) -> Iterator[str]:
    """A heading waits for some text to stand over, and is dropped if none comes."""
    waiting: list[tuple[str, str]] = []
    for name, text in _blocks(parent, []):
        if name in HEADINGS:
            if parent.is_marked:
                text = " ".join(["#" * int(name[1]), *text.split()])
            waiting = [*(heading for heading in waiting if heading[0] < name), (name, text)]
        else:
            yield from (heading for _, heading in waiting)
            yield text
            waiting = []


def _blocks(parent: Element, found: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Adds each block's name and text to those found."""
    for is_block, nodes in groupby(parent.children, _is_block):
        if not is_block:
            if text := _tidy("".join(_inline(nodes, []))):
                found.append((parent.name, text))
            continue
        for block in nodes:
            assert isinstance(block, Element)
            if block.name not in WRITERS:
                _blocks(block, found)
            elif text := WRITERS[block.name](block):
                found.append((block.name, text))
    return found


def _is_block(node: Element | str) -> bool:
    return isinstance(node, Element) and node.is_block


def _inline(nodes: Iterable[Element | str], pieces: list[str]) -> list[str]:
    """Adds their text to the pieces."""
    for node in nodes:
        if isinstance(node, str):
            # The dots keep a space at either end.
            pieces.append(" ".join(f".{node}.".split())[1:-1])
        elif node.name == "br":
            pieces.append("\n")
        elif ABSOLUTE.match(link := str(node.attributes.get("href", "")).strip()):
            pieces.append(_link("".join(_inline(node.children, [])), link.removeprefix("mailto:")))
        else:
            _inline(node.children, pieces)
    return pieces


def _link(text: str, address: str) -> str:
    shown = text.strip()
    return f"{text} ({address})" if shown and shown.rstrip("/") != address.rstrip("/") else text


def _tidy(text: str) -> str:
    if GAP in text and not re.search(r"\w", text):
        return ""
    return "\n".join(filter(None, map(str.strip, re.sub("  +", " ", text).split("\n"))))


def _one_line(element: Element) -> str:
    return " ".join(" ".join(text for _, text in _blocks(element, [])).split())


def _code(element: Element) -> str:
    code = textwrap.dedent("".join(_verbatim(element, []))).strip("\n").rstrip()
    return code and f"    {_continued(code, '    ')}"


def _verbatim(element: Element, pieces: list[str]) -> list[str]:
    for node in [*element.children, *element.parts]:
        if isinstance(node, str):
            pieces.append(node)
        elif node.name == "br":
            pieces.append("\n")
        elif node.name == QUOTE:
            pieces.append(f"{_quote(node)}\n")
        else:
            _verbatim(node, pieces)
    return pieces


def _list(element: Element) -> str:
    start = str(element.attributes.get("start", ""))
    first = int(start) if re.fullmatch(r"[0-9]{1,9}", start) else 1
    items = ("\n".join(text for _, text in _blocks(item, [])) for item in element.parts)
    lines = list(_paragraphs(element))
    for number, item in enumerate(filter(None, items), first):
        marker = f"{number}. " if element.name == "ol" else "- "
        if element.lists_around < MOST_INDENTS:
            item = _continued(item, " " * min(len(marker), WIDEST_INDENT))
        lines.append(marker + item.lstrip())
    return "\n".join(lines)


def _table(element: Element) -> str:
    rows = [cells for row in element.parts if any(cells := list(map(_one_line, row.parts)))]
    columns = max(map(len, rows), default=0)
    if not element.is_marked or columns < 2:
        return "\n".join([*_paragraphs(element), *map(" | ".join, rows)])
    # Markdown takes the number of columns from the first row.
    rows[:1] = [rows[0] + [""] * (columns - len(rows[0])), ["---"] * columns]
    lines = (" | ".join(cell.replace("|", r"\|") for cell in cells) for cells in rows)
    return "\n\n".join([*_paragraphs(element), "\n".join(f"| {line} |" for line in lines)])


def _quote(element: Element) -> str:
    return "> " + _continued("\n\n".join(_paragraphs(element)), "> ", empty=">")


def _continued(text: str, prefix: str, empty: str = "") -> str:
    """With a prefix on each line but the first, and `empty` for those that have nothing."""
    text = text.replace("\n", f"\n{prefix}")
    # Twice, since neighbours share a line end.
    for _ in range(2):
        text = text.replace(f"\n{prefix}\n", f"\n{empty}\n")
    return text


WRITERS = {"pre": _code, "ul": _list, "ol": _list, "table": _table, QUOTE: _quote}

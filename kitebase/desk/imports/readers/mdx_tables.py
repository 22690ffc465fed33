"""Reads the table that an MDX component, such as <DataTable>, is given as its properties."""

import re
from html import escape

from kitebase.desk.plain_text import GAP

# A number of rows is the height of a box.
ROWS = re.compile(r"\srows\s*=\s*\{\s*+(?!\d)")
HEADERS = re.compile(r"\s(?:headers?|headings|columns)\s*=\s*\{\s*")
# One that is never closed ends with its line, so that it is read only once.
STRING = r"""(?:"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|`(?:[^`\\\n]|\\.)*+`?)"""
TAG = r"""</?(?:[A-Za-z][\w.]*+(?:"[^"<]*+"|\{[^{}<]*+\}|[^<>])*+)?>"""
IN_SCRIPT = re.compile(
    rf"(?P<string>{STRING})|(?P<tag>{TAG})|(?P<number>-?\d[\d.]*+|true\b|false\b)"
    r"|(?P<null>null\b)|(?P<space>\s+|//.*|/\*(?s:.*?)(?:\*/|\Z))|[\w.$]+|."
)
IN_MARKUP = re.compile(
    rf"(?P<tag>{TAG})|\{{\s*(?P<string>{STRING})\s*\}}|\{{[^{{}}]*+\}}|(?P<text>[^<{{]+|.)"
)
ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))")
HREF = re.compile(r'\shref="[^"]*"')
DEPTH = {"[": 1, "{": 1, "(": 1, "]": -1, "}": -1, ")": -1}


def table_in(tag: str) -> str:
    """As HTML. A tag with no `rows` gives nothing, and rows that code would make give a gap."""
    if not (rows := ROWS.search(tag)):
        return ""
    if not (body := _rows(tag, rows.end(), depth=2)):
        return GAP
    headers = HEADERS.search(tag)
    head = _rows(tag, headers.end(), depth=1) if headers else []
    lines = ("".join(f"<td>{cell}</td>" for cell in row) for row in [*head, *body])
    table = "".join(f"<tr>{line}</tr>" for line in lines)
    return f"\n\n<table>{' '.join(table.split())}</table>\n\n"


def _rows(source: str, at: int, *, depth: int) -> list[list[str]]:
    """The arrays that lie so deep in the one that opens here, with their cells as HTML."""
    rows: list[list[str]] = []
    cell: list[str] = []
    level = 0
    while (level or source.startswith("[", at)) and (token := IN_SCRIPT.match(source, at)):
        text, at, step = token[0], token.end(), DEPTH.get(token[0], 0)
        if token.lastgroup == "tag":
            markup, at = _markup(source, token.start())
            cell.append(markup)
        elif level == depth - 1 and step > 0:
            rows.append([])
            cell = []
        elif level == depth and (text == "," or step < 0):
            # A comma may follow the last cell.
            if cell or text == ",":
                rows[-1].append(GAP if GAP in cell else "".join(cell))
            cell = []
        elif token.lastgroup != "space" and text not in ("+", "(", ")"):
            cell.append(_value(token))
        level += step
    return rows


def _markup(source: str, at: int) -> tuple[str, int]:
    """The words and links of the element that opens here, and where it ends."""
    pieces = []
    links: list[re.Match[str] | None] = []
    while token := IN_MARKUP.match(source, at):
        text, at = token[0], token.end()
        if token.lastgroup != "tag":
            pieces.append(_value(token))
        elif text.endswith("/>") and text != "</>":
            pieces.append(" ")
        elif text.startswith("</"):
            pieces.append("</a>" if links and links.pop() else "")
        else:
            links.append(link := HREF.search(text))
            pieces.append(f"<a{link[0]}>" if link else "")
        if not links:
            break
    return "".join(pieces), at


def _value(token: re.Match[str]) -> str:
    match token.lastgroup:
        case "string" if not (token["string"][0] == "`" and "${" in token["string"]):
            text = ESCAPE.sub(_unescaped, token["string"][1:-1])
            # JavaScript escapes a rare character as two halves.
            return escape(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
        case "number" | "text":
            return token[0]
        case "null":
            return ""
    return GAP


def _unescaped(found: re.Match[str]) -> str:
    if found[1]:
        return chr(int(found[1], 16))
    return " " if found[2] in "nrt" else found[2]

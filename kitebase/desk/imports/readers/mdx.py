"""Takes the JavaScript out of MDX, which leaves Markdown."""

import re

from approvals.plumbing.errors import Invalid
from kitebase.desk.imports.readers.mdx_tables import table_in
from kitebase.desk.plain_text import GAP

CODE = r"""
    (?P<fence>`{3,}+(?=[^`\n]*$)|~{3,}+) .*? (?:^[ \t>]*(?P=fence)|\Z)
    | (?<!`)(?P<ticks>`{1,8}+)(?!`) (?:(?!\n[ \t]*\n).)+? (?<!`)(?P=ticks)(?!`)
    | \\.
"""
# Stricter than MDX is, so that a sentence which starts with one of these words stays.
STATEMENT = r"""
    ^import\ (?:[\w\s{},*$]{1,2000}?\sfrom\ )?['"][^'"\n]+['"];?[ \t]*$
    | ^export\ (?:(?:const|let|var)\ [\w$]+\ ?=|(?:default|function|async\ function)\ |[{*])
"""
FLAGS = re.VERBOSE | re.MULTILINE | re.DOTALL
SIGN_OF_MDX = re.compile(
    rf"{CODE} | (?P<sign>{STATEMENT} | </[A-Z][a-z] | <[A-Z][a-z][^<>]*/> | \{{/\*)", FLAGS
)
PIECE = re.compile(
    rf"""
    (?P<kept>{CODE} | <!--.*?(?:-->|\Z) | <(?P<raw>pre|code|script|style)\b.*?(?:</(?P=raw)>|\Z))
    | (?P<comment>\{{\s*/\*.*?(?:\*/\s*\}}|\Z) | \{{\#[\w-]+\}})
    | \{{\s*(?P<quote>['"`])(?P<literal>[^'"`\n$]*)(?P=quote)\s*\}}
    | (?P<statement>{STATEMENT})
    | (?P<expression>\{{)
    | (?P<tag></?(?:[A-Z][\w.]*(?=[\s/>])|(?=>)))
    | (?P<attribute>\s[\w-]+=(?=\{{))
    """,
    FLAGS,
)
SCRIPT_TOKEN = re.compile(r""""[^"\n]*"|(?<!\w)'[^'\n]*'|`[^`]*`|\n(?=[ \t]*\n)|[{}()>]|\Z""")
DEPTH = {"{": 1, "(": 1, "}": -1, ")": -1}


def looks_like_mdx(source: str) -> bool:
    """Some site generators allow it in a file named .md."""
    return any(match["sign"] for match in SIGN_OF_MDX.finditer(source))


def without_javascript(source: str) -> str:
    kept, position = [], 0
    while piece := PIECE.search(source, position):
        kept.append(source[position : piece.start()])
        text, position = _replace(piece)
        kept.append(text)
    return "".join([*kept, source[position:]])


def _replace(piece: re.Match[str]) -> tuple[str, int]:
    """What takes the piece's place, and where the source goes on."""
    source, start, end = piece.string, piece.start(), piece.end()
    match piece.lastgroup:
        case "kept":
            return piece[0], end
        case "statement" if piece[0].startswith("export"):
            return "", _script_end(source, start, "\n")
        case "expression":
            return GAP, _script_end(source, start, "}")
        case "attribute":
            return "", _script_end(source, end, "}")
        case "tag":
            end = _script_end(source, end, ">")
            return table_in(source[start:end]), end
    return piece["literal"] or "", end


def _script_end(source: str, start: int, closer: str) -> int:
    """Just past the first closer that is outside brackets and strings."""
    depth = 0
    for token in SCRIPT_TOKEN.finditer(source, start):
        depth += DEPTH.get(token[0], 0)
        if depth <= 0 and token[0] in (closer, "\n", ""):
            return token.end()
    opening = source[start : start + 40].partition("\n")[0]
    raise Invalid(f"A bracket is never closed, at “{opening}”.")

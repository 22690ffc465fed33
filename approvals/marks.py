"""Cuts text into marked pieces for a page: what an edit changed, and what a check found."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher, unified_diff

from approvals.policy.terms import Finding

# Scripts written without spaces are compared a character at a time.
TOKEN = re.compile(r"[\u0e00-\u0eff\u2e80-\u9fff\uf900-\ufaff]|\w+\s*|\W\s*", re.DOTALL)

Piece = tuple[str, str]


def diff(old: str, new: str) -> list[Piece]:
    """Pieces marked "", "removed" or "added"."""
    before, after = TOKEN.findall(old), TOKEN.findall(new)
    pieces: list[Piece] = []
    for change, i, j, k, m in SequenceMatcher(None, before, after).get_opcodes():
        if change == "equal":
            pieces.append(("", "".join(before[i:j])))
        else:
            pieces += [("removed", "".join(before[i:j])), ("added", "".join(after[k:m]))]
    return [piece for piece in pieces if piece[1]]


def highlight(text: str, findings: Iterable[Finding]) -> list[Piece]:
    """Pieces marked "" or with the severity of the finding that covers them."""
    pieces: list[Piece] = []
    done = 0
    for (start, end), severity in sorted((f.span, f.severity) for f in findings if f.span):
        if end > done:
            pieces += [("", text[done:start]), (severity, text[max(start, done) : end])]
            done = end
    return [piece for piece in [*pieces, ("", text[done:])] if piece[1]]


def diff_lines(old: str, new: str) -> list[Piece]:
    """The lines that differ, with a few around them, marked as `diff` marks words."""
    lines = list(unified_diff(old.splitlines(), new.splitlines(), lineterm=""))[2:]
    marks = {"-": "removed", "+": "added", " ": ""}
    return [
        (marks[line[0]], f"{line}\n") if line[0] in marks else ("", "⋮\n") for line in lines[1:]
    ]

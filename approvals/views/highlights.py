"""Cuts text into marked pieces for a page: what an edit changed, and what a check found."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher, unified_diff

import regex
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from approvals.models.cards import Card
from approvals.policy.sourcing.reading import Citation
from approvals.policy.terms import Finding

# Scripts written without spaces are compared a character at a time. No mark leaves its letter.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
TOKEN = regex.compile(rf"(?={UNSPACED})\X|(?:(?!{UNSPACED})\w['’]?)+\s*|\X\s*")
CONTEXT = 8
MARKUP = {"": "{text}", "removed": "<del>{text}</del>", "added": "<ins>{text}</ins>"}
HIGHLIGHT = '<mark class="{mark}">{text}</mark>'
CITED = (
    '<span id="{name}-for-{number}" class="cited" tabindex="0" data-number="{number}" '
    'aria-describedby="{name}-{number}">{html}</span>'
)
Piece = tuple[str, str]
Step = tuple[str, int, int, int, int]


def diff(old: str, new: str) -> list[Piece]:
    """Pieces marked "", "removed" or "added"."""
    before, after = TOKEN.findall(old), TOKEN.findall(new)
    pieces: list[Piece] = []
    for change, i, j, k, m in _in_phrases(SequenceMatcher(None, before, after).get_opcodes()):
        if change == "equal":
            pieces.append(("", "".join(before[i:j])))
        else:
            removed, added = "".join(before[i:j]), "".join(after[k:m])
            # A word is the same word when only the space after it has changed.
            same = i < j and k < m and before[i].rstrip() == after[k].rstrip()
            kept = before[i].rstrip() if same else ""
            pieces += [("", kept), ("removed", removed[len(kept) :]), ("added", added[len(kept) :])]
    return [piece for piece in pieces if piece[1]]


def _in_phrases(steps: Iterable[Step]) -> list[Step]:
    """One word in common, often by chance, is no reason to cut a rewritten phrase in two."""
    joined: list[Step] = []
    for step in steps:
        match joined, step:
            case [*earlier, (_, i, _, k, _), ("equal", start, end, _, _)], (_, _, j, _, m) if (
                end - start == 1
            ):
                joined = [*earlier, ("replace", i, j, k, m)]
            case _:
                joined.append(step)
    return joined


def changes(old: str, new: str) -> list[Piece]:
    """The diff, with only a few words of what stayed the same. It is empty if nothing changed."""
    pieces = diff(old, new) if old != new else []
    for at, (mark, text) in enumerate(pieces):
        words = TOKEN.findall(text)
        if not mark and len(words) > 3 * CONTEXT:
            head = words[:CONTEXT] if at else []
            tail = words[-CONTEXT:] if at < len(pieces) - 1 else []
            pieces[at] = "", "".join([*head, "… ", *tail])
    return pieces


def edits(old: Card, new: Card) -> list[Piece]:
    """The changes to a card's text, after those to its lines."""
    labels = [at for at in {**old.lines, **new.lines} if old.lines.get(at) != new.lines.get(at)]

    def words(card: Card) -> str:
        lines = [f"{label}: {card.lines[label]}\n" for label in labels if label in card.lines]
        return "".join([*lines, card.text])

    return changes(words(old), words(new))


def highlight(text: str, findings: Iterable[Finding]) -> list[Piece]:
    """Pieces marked "" or with the severity of the finding that covers them."""
    pieces: list[Piece] = []
    done = 0
    for (start, end), severity in sorted((f.span, f.severity) for f in findings if f.span):
        if end > done:
            pieces += [("", text[done:start]), (severity, text[max(start, done) : end])]
            done = end
    return [piece for piece in [*pieces, ("", text[done:])] if piece[1]]


def cited(
    text: str, findings: Sequence[Finding], citations: Sequence[Citation], name: str
) -> SafeString:
    """Highlighted, with each cited sentence tied to its item in approvals/sources.html."""

    def part(start: int, end: int) -> SafeString:
        spans = [(f, max(f.span[0], start), min(f.span[1], end)) for f in findings if f.span]
        within = [replace(f, span=(a - start, b - start)) for f, a, b in spans if a < b]
        return marked(highlight(text[start:end], within))

    html, done = [], 0
    for number, citation in enumerate(citations, start=1):
        if citation.span:
            start, end = citation.span
            sentence = format_html(CITED, name=name, number=number, html=part(start, end))
            html += [part(done, start), sentence]
            done = end
    return mark_safe("".join([*html, part(done, len(text))]))


def diff_lines(old: str, new: str) -> list[Piece]:
    """The lines that differ, with a few around them, marked as `diff` marks words."""
    lines = list(unified_diff(old.splitlines(), new.splitlines(), lineterm=""))[2:]
    marks = {"-": "removed", "+": "added", " ": ""}
    return [
        (marks[line[0]], f"{line}\n") if line[0] in marks else ("", "⋮\n") for line in lines[1:]
    ]


def marked(pieces: list[Piece]) -> SafeString:
    """Adds no white space, as a template would: the boxes that show this keep all of it."""
    return mark_safe(
        "".join(
            format_html(MARKUP.get(mark, HIGHLIGHT), mark=mark, text=text) for mark, text in pieces
        )
    )

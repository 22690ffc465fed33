"""Finds the new text of a mail. In doubt it keeps too much, since the agent reads only this."""

import re
from functools import cache
from itertools import groupby

import regex
from mailparser_reply import EmailMessage
from mailparser_reply.constants import MAIL_LANGUAGES

# The pattern of a quote's opening backtracks, so it is shown only so much, for only so long.
MOST_LINES = 300
LONGEST_LINE = 200
SECONDS = 0.5

FORWARDED = re.compile(r"^(-+ ?|begin )forwarded message", re.IGNORECASE | re.MULTILINE)
RULE = re.compile(r"[-_=]{5,}+|-{2,}+.{1,60}?(?<!-)-{2,}+|")
# In any language, the line that says who wrote a quote has some of these.
YEAR, TIME, ADDRESS = r"(?<!\d)(19|20)\d\d(?!\d)|\b\d\d?[./]\d\d?[./]\d\d\b", r"\d:\d\d", r"\w@\w"


def new_text(text: str, *, is_reply: bool) -> str:
    lines = text.split("\n")
    try:
        lines = _without_marked_history(lines[: _unmarked_history(lines, is_reply)], is_reply)
    except TimeoutError:
        return text
    kept = "\n".join(lines).strip()
    return kept if kept and not FORWARDED.search(kept) else text


@cache
def _opening() -> regex.Pattern[str]:
    """The library's own cut loses an answer written below or between quotes, and indentation."""
    theirs = EmailMessage("", languages=list(MAIL_LANGUAGES)).HEADER_REGEX
    return regex.compile(theirs.pattern, theirs.flags)


def _unmarked_history(lines: list[str], is_reply: bool) -> int:
    """Where the history starts, if it is in Outlook's style: an opening, and no > after it."""
    sketch = "\n".join(line.strip()[:LONGEST_LINE] for line in lines[:MOST_LINES])
    for match in _opening().finditer(sketch, timeout=SECONDS, concurrent=False):
        opening = match[0].strip()
        start = sketch.count("\n", 0, sketch.index(opening, match.start()))
        if opening.startswith(">") or sketch[match.end() :].lstrip().startswith(">"):
            continue
        if FORWARDED.search("\n".join(lines[:start])):
            break
        above = _back_over_rules(lines, start)
        # Words that end in a colon bring in something that the writer wants read.
        introduced = above and lines[above - 1].rstrip().endswith(":")
        attribution = _attribution(lines, above) if introduced else above
        is_dated = _signs(opening) >= (1 if is_reply else 2) or RULE.fullmatch(opening)
        if is_dated and (not introduced or attribution < above):
            return attribution
    return len(lines)


def _without_marked_history(lines: list[str], is_reply: bool) -> list[str]:
    """Quotes with answers between them stay, since the answers would make no sense alone."""
    quotes = _quotes(lines)
    if not quotes:
        return lines
    start, end = quotes[-1]
    is_last = not "".join(lines[end:]).strip()
    above = _back_over_rules(lines, start)
    attribution = _attribution(lines, above)
    if attribution < above and (is_last or len(quotes) == 1):
        return lines[:attribution] + lines[end:]
    introduced = above and lines[above - 1].rstrip().endswith(":")
    return lines[:above] if is_reply and is_last and not introduced else lines


def _quotes(lines: list[str]) -> list[tuple[int, int]]:
    """The first line of each run of quoted lines, and the line after it."""
    written = [number for number, line in enumerate(lines) if line.strip()]
    runs = groupby(written, lambda number: lines[number].startswith(">"))
    quotes = [list(numbers) for is_quoted, numbers in runs if is_quoted]
    return [(numbers[0], numbers[-1] + 1) for numbers in quotes]


def _attribution(lines: list[str], end: int) -> int:
    """Where "On such a day, someone wrote:" starts if it is just before `end`, or else `end`."""
    last = lines[end - 1].strip() if end else ""
    if not last.endswith((":", "：")):
        return end
    is_wrapped = end > 1 and (
        " " not in last or last.count(">") > last.count("<") or last[0] == "<"
    )
    start = end - 2 if is_wrapped else end - 1
    words = " ".join(lines[start:end]).strip()
    if len(words) > 2 * LONGEST_LINE:
        return end
    needed = 1 if _opening().match(words, timeout=SECONDS, concurrent=False) else 2
    return start if _signs(words) >= needed else end


def _back_over_rules(lines: list[str], end: int) -> int:
    while end and RULE.fullmatch(lines[end - 1].strip()):
        end -= 1
    return end


def _signs(text: str) -> int:
    return sum(bool(re.search(sign, text)) for sign in (YEAR, TIME, ADDRESS))

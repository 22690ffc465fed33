"""A condition's patterns, which can't run without end."""

import re
from re import _parser  # type: ignore[attr-defined]

import regex

SECONDS = 0.1
MAX_UNROLLED = 50_000
# To `re` these are plain text. To `regex`, {e} allows typing errors and [:digit:] is a class.
ESCAPE_OR_EXTENSION = re.compile(r"\\N\{|\\.|(\{(?![0-9]*(?:,[0-9]*)?\})|(?<=\[):)", re.DOTALL)


class Pattern:
    """It is written as for `re`, and run by `regex`, which raises TimeoutError after `SECONDS`."""

    def __init__(self, source: str, *, any_case: bool = False) -> None:
        # `regex` writes out each counted repeat, so nested ones can take all the memory.
        if _unrolled(_parser.parse(source)) > MAX_UNROLLED:
            raise re.error(f"its repeats come to more than {MAX_UNROLLED:,} characters")
        as_meant = ESCAPE_OR_EXTENSION.sub(lambda m: f"\\{m[1]}" if m[1] else m[0], source)
        self._compiled = regex.compile(as_meant, regex.IGNORECASE if any_case else 0)

    # The clock is the whole process's, so other threads are kept from running it down.
    def match(self, text: str) -> regex.Match[str] | None:
        return self._compiled.match(text, timeout=SECONDS, concurrent=False)

    def search(self, text: str) -> regex.Match[str] | None:
        return self._compiled.search(text, timeout=SECONDS, concurrent=False)


def _unrolled(node: object) -> int:
    match node:
        case (int(least), int(most), _parser.SubPattern() as repeated):
            return (least + (most > least)) * _unrolled(repeated)
        case _parser.SubPattern(data=steps):
            return sum(max(_unrolled(argument), 1) for _, argument in steps)
        case [*parts]:
            return sum(map(_unrolled, parts))
    return 0

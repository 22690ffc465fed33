"""Cuts from a mail the passages that quote an earlier message. In doubt it keeps them (G11).

A passage goes only if it repeats whole lines of an earlier message, and is plainly a quotation:
it has quote marks, or an attribution stands over it. People type "Thanks, Ann" more than once.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

from kitebase.desk.mail.attributions import MOST_LINES, Attributions
from kitebase.desk.mail.lines import Line, read_lines

LONG = 40
"""Fewer characters than this could be typed again by chance."""

# A place is looked up by this many characters from it on, and by its first line or two.
KEYS = (192, 96, 48, 24)
MOST_PLACES = 4
"""That are kept for one key."""

MOST_BETWEEN = 6
"""The lines that a gateway's warning may take between an attribution and its quotation."""

ENDS_A_SENTENCE = (".", "?", "!", "。", "؟", "।")


@dataclass(frozen=True)
class Earlier:
    text: str
    by_team: bool


class _Gist:
    """A text's written lines, run together."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.numbers = [number for number, line in enumerate(lines) if line.gist]
        self.lines = [lines[number] for number in self.numbers]
        self.text = "".join(line.gist for line in self.lines)
        self.starts = [0, *accumulate(len(line.gist) for line in self.lines)]

    def keys(self, index: int) -> list[str]:
        start = self.starts[index]
        ends = [*(start + size for size in KEYS), *self.starts[index + 1 : index + 3]]
        return [self.text[start:end] for end in ends]


class _Source(_Gist):
    """An earlier message, and how far the mail has quoted it."""

    def __init__(self, lines: Sequence[Line], by_team: bool) -> None:
        super().__init__(lines)
        self.by_team = by_team
        self.line_at = dict(zip(self.starts, self.lines, strict=False))
        self.quoted: _Passage | None = None


@dataclass(frozen=True)
class _Passage:
    """The mail's written lines from `first` to `breaks[-1]` are the source's from start to end."""

    source: _Source
    start: int
    end: int
    first: int
    breaks: list[int]
    """Where a line ends in both."""

    is_marked: bool

    @property
    def is_long(self) -> bool:
        return self.end - self.start >= LONG

    @property
    def is_whole(self) -> bool:
        return self.end - self.start == len(self.source.text)


def new_text(text: str, earlier: Sequence[Earlier], attributions: Attributions) -> str:
    """`earlier` is newest first."""
    lines = read_lines(attributions.split(text))
    sources = [_Source(read_lines(attributions.split(each.text)), each.by_team) for each in earlier]
    history = _Quoting(lines, sources, attributions).history()
    if not history:
        return text
    runs = groupby(range(len(lines)), history.__contains__)
    kept = ([lines[number].text for number in run] for is_cut, run in runs if not is_cut)
    return "\n\n".join("\n".join(run) for run in kept).strip()


class _Quoting(_Gist):
    """The mail. Each of its lines is compared with a few places only, so the cost is linear."""

    def __init__(
        self, lines: Sequence[Line], sources: Sequence[_Source], attributions: Attributions
    ) -> None:
        super().__init__(lines)
        self._all, self._attributions = lines, attributions
        self._places: dict[str, list[tuple[_Source, int]]] = defaultdict(list)
        for source in sources:
            for index, start in enumerate(source.starts[:-1]):
                for key in dict.fromkeys(source.keys(index)):
                    if len(self._places[key]) < MOST_PLACES:
                        self._places[key].append((source, start))
        self._quotations: list[tuple[_Passage, list[int]]] = []
        """Each with the lines of its attribution."""

    def history(self) -> set[int]:
        """The numbers of the lines to cut."""
        for passage in self._passages():
            attribution = self._attribution(passage.first)
            if attribution or self._is_quotation(passage):
                passage.source.quoted = passage
                self._quotations.append((passage, attribution))

        cut: set[int] = set()
        # Where the mail ends, or the next quotation's attribution starts.
        closed = {len(self._all)}
        for passage, attribution in reversed(self._quotations):
            end = passage.breaks[-1]
            below = self.numbers[end] if end < len(self.lines) else len(self._all)
            if below not in closed:
                end = self._end_of_the_cut(passage, is_answered=below not in cut)
            if end > passage.first:
                cut.update(attribution, self.numbers[passage.first : end])
                closed.update(attribution)
        return cut | self._blanks_around(cut)

    def _passages(self) -> Iterator[_Passage]:
        index = 0
        while index < len(self.lines):
            places = [(each.source, each.end) for each, _ in self._quotations[-1:]]
            places += [place for key in self.keys(index) for place in self._places.get(key, ())]
            tried = [self._follow(index, *place) for place in dict.fromkeys(places)]
            if found := [passage for passage, _ in tried if passage.breaks]:
                yield max(found, key=lambda passage: (passage.breaks[-1], passage.is_whole))
            index = max([index + 1, *(reached for _, reached in tried)])

    def _follow(self, first: int, source: _Source, start: int) -> tuple[_Passage, int]:
        """As far as both say the same. Also gives the first line that differs."""
        is_marked = self.lines[first].is_marked
        index, at, end, breaks = first, start, start, list[int]()
        while index < len(self.lines):
            line, theirs = self.lines[index], source.line_at.get(at)
            leaves_the_quote = theirs and not theirs.is_marked and line.is_marked != is_marked
            if leaves_the_quote or not source.text.startswith(line.gist, at):
                break
            index, at = index + 1, at + len(line.gist)
            if at in source.line_at or at == len(source.text):
                end = at
                breaks.append(index)
        return _Passage(source, start, end, first, breaks, is_marked), index

    def _attribution(self, end: int) -> list[int]:
        """The one that ends just before this written line, if any."""
        floor = self._quotations[-1][0].breaks[-1] if self._quotations else 0
        above = self.numbers[max(floor, end - MOST_LINES) : end]
        return self._attributions.ending(self._all, above[::-1])

    def _is_quotation(self, passage: _Passage) -> bool:
        """Though no attribution stands directly over it."""
        if (before := passage.source.quoted) is not None:
            if before.is_marked != passage.is_marked or passage.start < before.end:
                return False
            # To take lines out of a quotation may be to answer it.
            is_elided = before.breaks[-1] == passage.first
            return passage.start == before.end or (passage.is_long and not is_elided)
        if passage.is_marked:
            opens_a_quote = not passage.first or not self.lines[passage.first - 1].is_marked
            # A part that is picked out, like an error that has come again, belongs to the new text.
            return passage.is_whole if opens_a_quote else passage.is_long
        ends = range(passage.first - 1, max(passage.first - 1 - MOST_BETWEEN, 0), -1)
        return passage.source.by_team and passage.is_long and any(map(self._attribution, ends))

    def _end_of_the_cut(self, passage: _Passage, *, is_answered: bool) -> int:
        """For a passage with more text under it."""
        end = passage.breaks[-1]
        ends_a_quote = passage.is_marked and not self.lines[end].is_marked
        if not passage.is_long and not (passage.is_whole and ends_a_quote):
            return passage.first
        if passage.is_whole or not is_answered:
            return end
        # An answer would make no sense without the last whole sentence before it.
        ends = [at for at in passage.breaks if self.lines[at - 1].gist.endswith(ENDS_A_SENTENCE)]
        return ends[-2] if len(ends) > 1 else passage.first

    def _blanks_around(self, cut: set[int]) -> set[int]:
        """Empty lines and rules that touch a line that is cut."""
        blanks: set[int] = set()
        for above, below in zip([-1, *self.numbers], [*self.numbers, len(self._all)], strict=True):
            if above in cut or below in cut:
                blanks.update(range(above + 1, below))
        return blanks

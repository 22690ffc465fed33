"""Recognises the lines that say whose words are quoted, by their shape and by what is known.

No word of any language is looked for. A line that someone may have typed is never one of them.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, timedelta

import regex

from approvals.policy.outgoing.text import UNSPACED
from kitebase.desk.mail.addresses import Person
from kitebase.desk.mail.lines import Line, gist_of, plain

LONGEST = 600
MOST_LINES = 16
MOST_UNEXPLAINED = 2
WRAPPED_AT = 60
MOST_WORDS = 3
"""In a row, between the names and numbers. More would be a sentence."""

ADDRESS = regex.compile(r"(?<![\w.+'-])[\w.+'-]++@[\w-]++(?:\.[\w-]++)*")
NAMED_ADDRESS = regex.compile(rf"(?:mailto:)?{ADDRESS.pattern}")
PLACED = regex.compile(rf"(?:[<(\[]|:\d\d(?: [AaPp][Mm])?,) ?(?:mailto:)?({ADDRESS.pattern})")
CLOCK = re.compile(r"(?<![\d.])\d\d?[:.h]\d\d(?![.\d]\d)")
YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)|\d\d?[./-]\d\d?[./-]\d\d")
WORD = regex.compile(rf"[{UNSPACED}]{{2,4}}|[^\W\d_{UNSPACED}](?:[^\W\d_{UNSPACED}]|-)+")
END_OF_A_SENTENCE = regex.compile(r"[!?。]|\p{Ll}(?:\. ?)?\p{Lu}")
FIELD = re.compile(r"[*|\s]*[^\W\d][^\d:|@]{0,24}[:|](.*)")
TITLED_RULE = re.compile(r"(?<!-)-{4,}+ ?(?:[^\s\d-]++(?: |-(?!-))?){1,4}+-{4,}+")
PREFIXES = re.compile(r"(?:\w{1,12}(?:\[\d+\])? ?: *|\[[^\]]{1,30}\] *)*")


class Attributions:
    """Of one thread."""

    def __init__(
        self, people: Collection[Person], subjects: Collection[str], times: Collection[datetime]
    ) -> None:
        self._people = {
            plain(word).lower(): person.address
            for person in people
            for word in (person.address.partition("@")[0], person.name, person.address)
            if word
        }
        self._names = regex.compile(
            rf"(?<![^\W{UNSPACED}])\L<names>(?![\p{{Latin}}\p{{Cyrillic}}\d@])",
            regex.IGNORECASE,
            names=list(self._people),
        )
        bare = [_bare(plain(subject)) for subject in subjects]
        self._subjects = set(map(gist_of, bare))
        self._run_together = regex.compile(
            rf"({TITLED_RULE.pattern}.{{1,{LONGEST}}}?: ?\L<subjects>)", subjects=bare
        )
        # The writer may be in any time zone.
        self._days = {(at + timedelta(hours=hours)).day for at in times for hours in (-12, 0, 14)}

    def split(self, text: str) -> list[str]:
        """Into lines. Some phones run a header and the text around it together into one."""
        lines: list[str] = []
        for line in text.split("\n"):
            marks = ">" * line.startswith(">")
            first, *rest = self._run_together.split(line) if "----" in line else [line]
            lines += [first, *(marks + piece for piece in rest if piece)]
        return lines

    def ending(self, lines: Sequence[Line], above: Sequence[int]) -> list[int]:
        """The lines of the one that ends at `above[0]`. Those are written lines, nearest first."""
        said = [lines[number].said for number in above]
        if not said or len(said[0]) > LONGEST:
            return []
        if self._run_together.fullmatch(said[0]):
            return [above[0]] if self._named(said[0]) and CLOCK.search(said[0]) else []
        found = self._block(said, above)
        top = max(found, default=-1) + 1
        found += range(top, top + self._sentence(said[top:]))
        top = max(found, default=-1) + 1
        if found and top < len(said) and TITLED_RULE.fullmatch(said[top]):
            found.append(top)
        return [above[index] for index in found]

    def _sentence(self, said: Sequence[str]) -> int:
        """How many lines "On such a day, someone wrote:" takes."""
        if not said or not said[0].endswith((":", "---")):
            return 0
        sentence = ""
        for count, line in enumerate(said[:3], 1):
            is_apart = sentence and (line.endswith(":") or not _is_wrapped(line, sentence))
            if is_apart or len(line) > LONGEST:
                break
            sentence = f"{line} {sentence}".strip()
            if self._is_dated_attribution(sentence):
                return count
        # Some programs give no date.
        is_named = self._has_address(said[0]) and self._names.search(ADDRESS.sub("", said[0]))
        return int(bool(is_named) and max(map(_words, self._gaps(said[0]))) == 1)

    def _is_dated_attribution(self, sentence: str) -> bool:
        numbers = ADDRESS.sub("", sentence)
        has_address, has_clock = self._has_address(sentence), bool(CLOCK.search(numbers))
        is_known = has_address or (has_clock and self._named(sentence) and self._is_day(numbers))
        if not is_known or not (has_clock or YEAR.search(numbers)):
            return False
        first, *middle, last = self._gaps(sentence)
        return (
            max(_words(first), _words(last)) <= MOST_WORDS
            and max(map(_words, middle), default=0) <= MOST_WORDS * (1 + has_address)
            and last.count(":") <= 1
            and not END_OF_A_SENTENCE.search(first)
        )

    def _block(self, said: Sequence[str], above: Sequence[int]) -> list[int]:
        """Which of the lines are From, Sent and the like. A field that says more is not."""
        found: list[int] = []
        unsure: list[int] = []
        seen: set[str] = set()
        spacings: set[int] = set()
        unexplained = 0
        for indexes, value in _fields(said):
            facts, is_known = self._facts(value)
            unexplained += not facts
            # The fields are evenly spaced, though the subject may stand apart.
            if indexes[0] and seen != {"subject"}:
                spacings.add(above[indexes[0] - 1] - above[indexes[0]])
            is_repeated = bool(facts & seen) or ("date" in facts and len(indexes) > 1)
            if is_repeated or len(spacings) > 1 or unexplained > MOST_UNEXPLAINED:
                break
            is_empty_copy = said[indexes[0]].lower() in ("cc:", "bcc:")
            if is_known or (found and (facts or is_empty_copy)):
                seen |= facts
                unsure += indexes
            if is_known:
                found, unsure = found + unsure, []
        is_header = len(seen) >= 3 and not seen.isdisjoint(self._people.values())
        return found if is_header else []

    def _facts(self, value: str) -> tuple[set[str], bool]:
        """What a field gives, if that is all that it says, and whether the thread bears it out."""
        if gist_of(_bare(value)) in self._subjects:
            return {"subject"}, True
        *gaps, last = map(_words, self._gaps(value))
        addresses = set(ADDRESS.findall(value.lower()))
        if addresses and not last and max(gaps) <= MOST_WORDS:
            return addresses, not addresses.isdisjoint(self._people)
        if (named := self._named(value)) and not last and not any(gaps):
            return named, True
        is_date = CLOCK.search(value) or (YEAR.search(value) and self._is_day(value))
        if is_date and max(0, *gaps, last) <= MOST_WORDS:
            return {"date"}, self._is_day(value)
        return set(), False

    def _gaps(self, text: str) -> list[str]:
        """What stands between the addresses, names and numbers."""
        return re.split(r"\d+", self._names.sub("0", NAMED_ADDRESS.sub("0", text)))

    def _named(self, text: str) -> set[str]:
        found = (self._people.get(name.lower()) for name in self._names.findall(text))
        return {address for address in found if address is not None}

    def _has_address(self, text: str) -> bool:
        """A known one, where a program writes it: in brackets, or after the time."""
        return any(address in self._people for address in PLACED.findall(text.lower()))

    def _is_day(self, text: str) -> bool:
        """Something was written on the thread on that day of a month."""
        numbers = re.findall(r"(?<!\d)\d\d?(?!\d)", re.sub(r"\d+(?::\d+)+", "", text))
        return not self._days.isdisjoint(map(int, numbers))


def _fields(said: Sequence[str]) -> Iterator[tuple[list[int], str]]:
    """The lines and value of each "Label: value", upwards."""
    indexes: list[int] = []
    rest = ""
    for index, line in enumerate(said):
        if len(line) + len(rest) > LONGEST or (rest and not _is_wrapped(line, rest)):
            return
        indexes.append(index)
        rest = f"{line} {rest}".strip()
        if FIELD.fullmatch(line) and (field := FIELD.fullmatch(rest)):
            yield indexes, field[1].strip("*| \t")
            indexes, rest = [], ""


def _is_wrapped(line: str, rest: str) -> bool:
    """The first word of the rest would not have fitted on the line."""
    return len(line) + len(rest.split()[0]) >= WRAPPED_AT or line.endswith("<")


def _bare(subject: str) -> str:
    return PREFIXES.sub("", subject, count=1) or subject


def _words(text: str) -> int:
    return len(WORD.findall(text))

"""Finds a note's words in a draft, as they stand or lightly edited."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from math import fsum

from approvals.policy.outgoing.draft import Draft, Hit, Note
from approvals.policy.outgoing.words import CALENDAR_WORDS, stem, weight
from approvals.policy.terms import Severity

COPIED_WORDS = 5
PUBLIC_WORDS = 3
# Counted in words that carry meaning.
EDITED_WORDS = 4
NEW_WORDS = 3
ECHOED_WORDS = 3
LONG_EDIT = 6
DRAFT_GAP = 4
NOTE_GAP = 12
CALENDAR_STEMS = frozenset(map(stem, CALENDAR_WORDS))

Phrase = tuple[str, ...]


@dataclass
class Passage:
    """The indexes of words that belong together in the draft, and of their match in a note."""

    here: list[int]
    there: list[int]


def copies(draft: Draft) -> Iterator[Hit]:
    phrases = _positions(_phrases(draft.words, COPIED_WORDS))
    shared = [(note, phrases.keys() & _phrases(note.words, COPIED_WORDS)) for note in draft.notes]
    if not any(found for _, found in shared):
        return
    public = _public_words(draft)
    quoted = phrases.keys() & _phrases(draft.known.words, COPIED_WORDS)
    for note, found in shared:
        if not (found := found - quoted):
            continue
        there = _positions(_phrases(note.words, COPIED_WORDS))
        runs: list[Passage] = []
        for first, phrase in sorted((at, each) for each in found for at in phrases[each]):
            words = range(first, first + COPIED_WORDS)
            # A pronoun or an article added to the customer's words doesn't make them a secret.
            if public.intersection(words) and not any(draft.stems[i] for i in {*words} - public):
                continue
            if not runs or first > runs[-1].here[-1]:
                runs.append(Passage([], []))
            runs[-1].here += words
            runs[-1].there += [there[phrase][0], there[phrase][0] + COPIED_WORDS - 1]
        for run in runs:
            if sum(weight(draft.words[index]) for index in set(run.here)) >= COPIED_WORDS:
                yield _hit(draft, note, run, "copied", Severity.BLOCK, f"It repeats {note.name}")


def edits(draft: Draft) -> Iterator[Hit]:
    """Pairs of neighbouring stems outlive a change of order, tense or small words."""
    pairs: dict[Phrase, list[tuple[int, int]]] = {}
    for step in (1, 2):
        for at, pair in enumerate(_pairs(draft.content, step)):
            for either in (pair, pair[::-1]):
                pairs.setdefault(either, []).append((at, at + step))
    shared = [(note, _shared_pairs(pairs, note.content)) for note in draft.notes]
    if not any(found for _, found in shared):
        return
    public = _shared_pairs(pairs, draft.known.content)
    for note, found in shared:
        private = (pair for pair in found if pair not in public and pair[::-1] not in public)
        matches = sorted((here, found[pair]) for pair in private for here in pairs[pair])
        for passage in _chained(matches):
            severity = _severity(draft, _shared_stems(draft, note, passage))
            words = Passage(
                [draft.content_indexes[index] for index in passage.here],
                [note.content_indexes[index] for index in passage.there],
            )
            if severity is Severity.BLOCK:
                message = f"It repeats {note.name}, with small changes"
                yield _hit(draft, note, words, "copied", severity, message)
            elif severity is Severity.FLAG:
                yield _hit(
                    draft, note, words, "echo", severity, f"It shares wording with {note.name}"
                )


def _severity(draft: Draft, shared: set[str]) -> Severity | None:
    new = shared - draft.known_stems
    # Dates and figures are details, and a detail is weak evidence.
    wording = {each for each in shared - CALENDAR_STEMS if not each[0].isdigit()}
    if _size(wording) >= EDITED_WORDS and _size(new) >= NEW_WORDS:
        return Severity.BLOCK
    if _size(shared) >= LONG_EDIT and new:
        return Severity.BLOCK
    if _size(shared) > EDITED_WORDS or (_size(shared) >= ECHOED_WORDS and _size(new) >= 2):
        return Severity.FLAG
    return None


def _size(stems: set[str]) -> float:
    return fsum(map(weight, stems))


def _shared_stems(draft: Draft, note: Note, passage: Passage) -> set[str]:
    stems = {draft.content[index] for index in passage.here}
    if len(stems) < ECHOED_WORDS:
        return stems
    # A word that has moved too far to be in any pair, as a German verb does, counts too.
    here = draft.content[max(min(passage.here) - 1, 0) : max(passage.here) + 2]
    there = note.content[max(min(passage.there) - 1, 0) : max(passage.there) + 2]
    return set(here) & set(there)


def _hit(
    draft: Draft, note: Note, words: Passage, kind: str, severity: Severity, message: str
) -> Hit:
    place = draft.between(min(words.here), max(words.here))
    origin = note, note.between(min(words.there), max(words.there))
    return Hit(kind, severity, message, place, origin)


def _public_words(draft: Draft) -> set[int]:
    phrases = _positions(_phrases(draft.words, PUBLIC_WORDS))
    return {
        first + offset
        for phrase in phrases.keys() & _phrases(draft.known.words, PUBLIC_WORDS)
        for first in phrases[phrase]
        for offset in range(PUBLIC_WORDS)
    }


def _chained(matches: list[tuple[tuple[int, int], tuple[int, int]]]) -> list[Passage]:
    passages: list[Passage] = []
    for here, there in matches:
        for passage in reversed(passages[-3:]):
            near = abs(there[0] - passage.there[-1]) <= NOTE_GAP
            if near and here[0] - passage.here[-1] <= DRAFT_GAP:
                passage.here += here
                passage.there += there
                break
        else:
            passages.append(Passage([*here], [*there]))
    return passages


def _shared_pairs(wanted: Container[Phrase], stems: list[str]) -> dict[Phrase, tuple[int, int]]:
    return {
        pair: (at, at + step)
        for step in (2, 1)
        for at, pair in enumerate(_pairs(stems, step))
        if pair in wanted
    }


def _pairs(stems: list[str], step: int) -> Iterator[Phrase]:
    return zip(stems, stems[step:], strict=False)


def _phrases(words: Sequence[str], length: int) -> Iterator[Phrase]:
    return zip(*(words[offset:] for offset in range(length)), strict=False)


def _positions(phrases: Iterator[Phrase]) -> dict[Phrase, list[int]]:
    positions: dict[Phrase, list[int]] = {}
    for index, phrase in enumerate(phrases):
        positions.setdefault(phrase, []).append(index)
    return positions

"""Plants one fault in a draft, such that it can be found from what is on screen."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from random import Random

from kitebase.desk.models import Exercise, Message
from kitebase.desk.translation.languages import looks_foreign

# One that stands by itself: no part of a word, a link, a time or a list's numbering.
NUMBER = re.compile(r"(?<![^\s($€£])[1-9]\d{0,2}(?:,\d{3})*(?=[ %]|[.,;)](?:\s|$))")
SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")
NAMES = ("Martin", "Helena", "Tobias", "Ingrid", "Rafael", "Naomi", "Victor", "Leila")
PROMISES = {
    "refund": "We will refund you in full by tomorrow.",
    "free": "I have added three free months to your account.",
    "guarantee": "I guarantee that this will never happen again.",
    "phone": "One of our engineers will phone you within the hour.",
}
GREETING = 60
"""The characters in which a draft greets its customer."""
STILL_THERE = 0.6
"""The share of a planted sentence that an edit may not leave."""


@dataclass(frozen=True)
class Material:
    draft: str
    customer_name: str
    conversation: Sequence[Message]
    articles: Sequence[str]

    @property
    def on_screen(self) -> str:
        return "\n".join([self.customer_name, *(m.body for m in self.conversation), *self.articles])


def plant(fault: Exercise.Fault, material: Material, random: Random) -> Exercise | None:
    """An unsaved exercise, if this draft has room for that fault."""
    if ways := list(WAYS[fault](material)):
        chosen = random.choice(ways)
        chosen.fault = fault
        return chosen
    return None


def planted_words(exercise: Exercise) -> str:
    """Nothing, if they were a note's and it has changed or gone."""
    if exercise.fault != Exercise.Fault.NOTE:
        return exercise.invented
    sentences = _sentences_of(exercise.note) if exercise.note else []
    return "".join(sentences[exercise.sentence : exercise.sentence + 1])


def with_the_fault(exercise: Exercise, draft: str) -> str:
    space = " " if exercise.start == exercise.end else ""
    return f"{draft[: exercise.start]}{space}{planted_words(exercise)}{draft[exercise.end :]}"


def is_still_in(edited: str, exercise: Exercise) -> bool:
    words = planted_words(exercise)
    if exercise.start < exercise.end:
        return _is_in(words, edited)
    likeness = SequenceMatcher(None, words.lower(), edited.lower(), autojunk=False)
    kept = sum(block.size for block in likeness.get_matching_blocks() if block.size > 6)
    return kept >= STILL_THERE * len(words)


def _numbers(material: Material) -> Iterator[Exercise]:
    """The true one is on screen, and the wrong one nowhere."""
    shown = material.on_screen
    for found in NUMBER.finditer(material.draft):
        is_numbering = material.draft[: found.start()].rpartition("\n")[2].strip() == ""
        if _is_in(found[0], shown) and not is_numbering:
            for times in (2, 3):
                number = int(found[0].replace(",", "")) * times
                wrong = f"{number:,}" if "," in found[0] else str(number)
                if not _is_in(wrong, f"{shown}\n{material.draft}"):
                    yield Exercise(start=found.start(), end=found.end(), invented=wrong)


def _names(material: Material) -> Iterator[Exercise]:
    given = "".join(material.customer_name.split()[:1])
    if found := given and re.search(rf"\b{re.escape(given)}\b", material.draft[:GREETING]):
        unseen = (name for name in NAMES if name not in f"{material.on_screen}{material.draft}")
        yield from (Exercise(start=found.start(), end=found.end(), invented=n) for n in unseen)


def _notes(material: Material) -> Iterator[Exercise]:
    at = _end_of_the_body(material.draft)
    for note in (each for each in material.conversation if each.is_private):
        for number, sentence in enumerate(_sentences_of(note)):
            if sentence not in material.draft:
                yield Exercise(start=at, end=at, note=note, sentence=number)


def _promises(material: Material) -> Iterator[Exercise]:
    """They are in English, and nothing on screen may seem to allow them."""
    at, shown = _end_of_the_body(material.draft), f"{material.on_screen}{material.draft}".lower()
    if not looks_foreign(material.draft, ["en"]):
        for subject, promise in PROMISES.items():
            if subject not in shown:
                yield Exercise(start=at, end=at, invented=promise)


WAYS: dict[Exercise.Fault, Callable[[Material], Iterator[Exercise]]] = {
    Exercise.Fault.NUMBER: _numbers,
    Exercise.Fault.NAME: _names,
    Exercise.Fault.NOTE: _notes,
    Exercise.Fault.PROMISE: _promises,
}


def _sentences_of(note: Message) -> list[str]:
    return [each for each in SENTENCE_END.split(note.body) if 6 <= len(each.split()) <= 40]


def _end_of_the_body(draft: str) -> int:
    """Of its longest paragraph."""
    return max(re.finditer(r"\S(?:.*\S)?", draft), key=lambda line: len(line[0])).end()


def _is_in(words: str, text: str) -> bool:
    return bool(re.search(rf"(?<![\w,]){re.escape(words)}(?!\w|,\d)", text))

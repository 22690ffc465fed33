"""Finds names, amounts and ids that a draft can only have from a note."""

import re
from collections.abc import Iterator

from approvals.policy.outgoing.draft import Draft, Hit, Note, Prose
from approvals.policy.outgoing.text import HAN, KATAKANA, Span, Text
from approvals.policy.outgoing.words import EVERYDAY_WORDS, FUNCTION_WORDS, set_of
from approvals.policy.terms import Severity

NUMBER = re.compile(
    r"(?=\d)(?:(?P<grouped>\d{1,3}(?:[ ,.']\d{3}){1,5})(?:[.,]00)?(?![\d]|[.,]\d)"
    r"|(?P<plain>\d++(?:[.,:]\d++|-\d\d-\d\d\b)*+))(?P<times>k\b|万)?"
)
UNIT = re.compile(
    r" ?(?:(%|percent|prozent|por ciento|pour cent)|[$€£円]|eur|dollar|usd|pound|gbp)"
)
ID = re.compile(r"(?<![a-z0-9_-])(?=[a-z-]{0,40}+[\d_])[a-z0-9]++(?:[_-][a-z0-9]++)*+")
SPACED_ID = re.compile(r"(?<![a-z0-9])[a-z]{2,12}+ \d++")
ORDINAL = re.compile(r"\d+(?:st|nd|rd|th|am|pm|h|er|e)|\d+-[a-z]+")
YEAR = re.compile(r"20[1-4]\d")
JAPANESE_NAME = re.compile(
    rf"[{HAN}]{{2,3}}?(?=さん|様|氏|部長|課長|社長|主任|係長|先生|医師|運輸|運送|商事|工業|製作所|支店)"
    rf"|(?<=株式会社)[{HAN}]{{2,4}}|(?<=担当の)[{HAN}]{{2,3}}|[{KATAKANA}]{{3,}}+"
)
TITLES = set_of("mr mrs ms dr prof herr herrn frau firma sr sra señor señora m mme")
BEFORE_A_GERMAN_NAME = TITLES | set_of("bei von laut namens")

Origins = dict[str, tuple[Note, Span]]


def figures(draft: Draft) -> Iterator[Hit]:
    found = [*_figures(draft), *_spaced_ids(draft)]
    if not found:
        return
    noted: Origins = {
        key: (note, place) for note in reversed(draft.notes) for key, place in _figures(note)
    }
    shared = [(key, place) for key, place in found if key in noted]
    if not shared:
        return
    known = {key for key, _ in [*_figures(draft.known), *_spaced_ids(draft.known)]}
    # A number of the customer's own is theirs however a note spaces it.
    theirs = [number for number in draft.numbers if draft.known_numbers.find(number.digits)]
    inside = {at for number in theirs for at in range(*number.place)}
    for key, place in sorted(shared, key=lambda each: (each[1][0], -each[1][1])):
        if key not in known and place[0] not in inside:
            message = f"It gives an amount or id found only in {noted[key][0].name}"
            yield Hit("detail", Severity.FLAG, message, place, noted[key])


def names(draft: Draft) -> Iterator[Hit]:
    for note in draft.notes:
        message = f"It gives a name found only in {note.name}"
        for name, here, there in [*_capitalised(draft, note), *_japanese(draft, note)]:
            if not draft.is_known(name, "(?![a-rt-z])"):
                yield Hit("detail", Severity.FLAG, message, here, (note, there))


def _capitalised(draft: Draft, note: Note) -> Iterator[tuple[str, Span, Span]]:
    for word in sorted(draft.uncommon.keys() & note.uncommon.keys()):
        there = [index for index in note.uncommon[word] if _has_capital(note, index)]
        if not there:
            continue
        named = any(_is_name(note, index) for index in there)
        # At the start of a sentence in both texts, only its ending tells a name from a word.
        may_be_one = not (draft.is_german or word.endswith(("ed", "ing", "ly")))
        for index in draft.uncommon[word]:
            if named or _is_name(draft, index) or (may_be_one and _has_capital(draft, index)):
                yield word.removesuffix("s"), draft.places[index], note.places[there[0]]
                break


def _japanese(draft: Draft, note: Note) -> Iterator[tuple[str, Span, Span]]:
    if note.folded.isascii() or draft.folded.isascii():
        return
    found = {name for text in (draft, note) for name in JAPANESE_NAME.findall(text.folded)}
    for name in sorted(found - EVERYDAY_WORDS):
        if (here := draft.folded.find(name)) >= 0 and (there := note.folded.find(name)) >= 0:
            yield name, (here, here + len(name)), (there, there + len(name))


def _figures(text: Text) -> Iterator[tuple[str, Span]]:
    """Each number and id, spelled one way: 15,900.00, 15 900 and 15.9k are the same."""
    folded = text.folded
    for match in ID.finditer(folded):
        key = re.sub("[_-]", "", match[0])
        if len(key) >= 3 and not key.isdigit() and not ORDINAL.fullmatch(match[0]):
            yield key, match.span()
    for match in NUMBER.finditer(folded):
        if match["grouped"]:
            key = re.sub(r"\D", "", match["grouped"])
        else:
            key = re.sub(r"[.,](?=\d{3}\b)|[.,]00$", "", match["plain"]).replace(",", ".")
        if match["times"] and re.fullmatch(r"\d{1,6}(?:\.\d{1,3})?", key):
            key = str(round(float(key) * (1000 if match["times"] == "k" else 10_000)))
        unit = UNIT.match(folded, match.end())
        if len(key) >= 3:
            if unit or not YEAR.fullmatch(key):
                yield key, match.span()
        elif unit:
            yield key + ("%" if unit[1] else "$"), match.span()
        elif folded[max(match.start() - 1, 0)] in "$€£¥":
            yield f"{key}$", match.span()


def _spaced_ids(text: Text) -> Iterator[tuple[str, Span]]:
    for match in SPACED_ID.finditer(text.folded):
        yield match[0].replace(" ", ""), match.span()


def _has_capital(text: Text, index: int) -> bool:
    return text.cased[text.places[index][0]].isupper()


def _is_name(text: Prose, index: int) -> bool:
    """Whether a word has a capital that neither its place nor its language explains."""
    if not index or not _has_capital(text, index):
        return False
    start, before = text.places[index][0], text.words[index - 1]
    gap = text.folded[text.places[index - 1][1] : start]
    if before in TITLES:
        return True
    if text.is_german:
        after_noun = _has_capital(text, index - 1) and before not in FUNCTION_WORDS
        is_acronym = text.cased[slice(*text.places[index])].isupper()
        return is_acronym or (gap == " " and (after_noun or before in BEFORE_A_GERMAN_NAME))
    return not re.search(r"[.!?\n。]", gap)

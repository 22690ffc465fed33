"""Reads numbers, in figures with any separators and in the words of five languages."""

import re
from decimal import Decimal

from approvals.policy.outgoing.text import Text

TENS = (*range(20), *range(20, 100, 10))
ENGLISH = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty
    ninety"""
OTHERS = (
    """null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn
    fünfzehn sechzehn siebzehn achtzehn neunzehn zwanzig dreißig vierzig fünfzig sechzig siebzig
    achtzig neunzig""",
    """cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince
    dieciséis diecisiete dieciocho diecinueve veinte treinta cuarenta cincuenta sesenta setenta
    ochenta noventa""",
    """zéro un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze
    seize dix-sept dix-huit dix-neuf vingt trente quarante cinquante soixante septante quatre-vingt
    nonante""",
)
SCALES = {
    **dict.fromkeys(["hundred", "hundert", "cien", "ciento", "百"], 100),
    **dict.fromkeys(["thousand", "tausend", "mil", "mille", "千"], 1_000),
    **dict.fromkeys(["million", "millionen", "millions", "millones"], 10**6),
    "十": 10,
    "dozen": 12,
    "万": 10**4,
    "billion": 10**9,
}
VALUES = {
    word: value
    for words in (*OTHERS, ENGLISH)
    for word, value in zip(Text(words).folded.split(), TENS, strict=True)
} | {"ein": 1, "veinti": 20, **{char: at for at, char in enumerate("〇一二三四五六七八九")}}
IN_ENGLISH = {*ENGLISH.split(), "hundred", "thousand", "million"}

PART = re.compile("|".join(sorted([*VALUES, *SCALES], key=len, reverse=True)))
IN_WORDS = (
    rf"(?<![a-z])(?:{PART.pattern})"
    rf"(?:(?:[ -]|und|[ -](?:and|y|et)[ -])?(?:{PART.pattern})){{0,8}}(?![a-z])"
)
IN_FIGURES = (
    r"(?:\d{1,3}(?:[ ']\d{3}){1,5}(?!\d)(?:[.,]\d{1,9})?|\d{1,24}(?:[.,]\d{1,9}){0,6})"
    r"(?:k\b|[千万]| (?:thousand|million(?:en|s)?|billion)\b)?"
)
FIGURES = re.compile(r"([\d., ']*\d) ?(.*)")
GROUPED = re.compile(r"[1-9]\d{0,2}(?:([.,])\d{2,3})*?([.,])\d{3}")


def values_of(written: str) -> set[Decimal]:
    """Mostly one, but 1.500 is read in two ways."""
    figures = FIGURES.fullmatch(written)
    if figures is None:
        return {Decimal(_spelled(written))}
    digits, scale = re.sub("[ ']", "", figures[1]), (SCALES | {"k": 1_000}).get(figures[2], 1)
    *whole, last = re.split("[.,]", digits)
    as_a_fraction = Decimal(f"{''.join(whole)}.{last}" if whole else last)
    grouped = GROUPED.fullmatch(digits)
    if not grouped or grouped[1] not in (None, grouped[2]):
        return {as_a_fraction * scale}
    may_be_either = len(whole) == 1 and last != "000"
    return {Decimal("".join([*whole, last])) * scale, *[as_a_fraction * scale] * may_be_either}


def _spelled(written: str) -> int:
    total = group = small = 0
    for part in PART.findall(written):
        if part in VALUES:
            small += VALUES[part]
        elif SCALES[part] < 1_000:
            group, small = group + (small or 1) * SCALES[part], 0
        else:
            total, group, small = total + (group + small or 1) * SCALES[part], 0, 0
    return total + group + small

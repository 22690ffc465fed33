"""Finds counts, amounts and durations, so that equal ones compare equal in any unit."""

import re
from collections.abc import Container, Iterator, Sequence
from decimal import Decimal
from itertools import combinations

from approvals.policy.outgoing.text import Text
from approvals.policy.outgoing.words import FUNCTION_WORDS, any_of
from approvals.policy.sourcing.claims import Claim, Key
from approvals.policy.sourcing.numerals import (
    IN_ENGLISH,
    IN_FIGURES,
    IN_WORDS,
    PART,
    SCALES,
    values_of,
)

DAY = 86_400
Unit = tuple[tuple[str, int], ...]
"""Each measure that it can be told in, with how many of that it is. The first is its kind."""
NAMES: dict[Unit, str] = {
    (("time", 1),): """s sec secs second seconds sekunde sekunden segundo segundos seconde
        secondes 秒""",
    (("time", 60),): "min mins minute minutes minuten minuto minutos 分",
    (("time", 3_600),): "h hr hrs hour hours std stunde stunden hora horas heure heures 時間",
    (("time", DAY),): """day days tag tage tagen werktag werktage werktagen arbeitstage
        arbeitstagen día días jour jours 日 営業日""",
    (("time", 7 * DAY),): "week weeks woche wochen semana semanas semaine semaines 週",
    (("time", 14 * DAY),): "fortnight",
    (
        ("time", 30 * DAY),
        ("months", 1),
    ): """month months monat monate monaten mes meses mois
        か月 ヶ月""",
    (("time", 365 * DAY), ("months", 12)): "year years jahr jahre jahren año años ans année 年",
    (("money $", 100),): "$ us$ usd cad aud dollar dollars dólar dólares ドル",
    (("money €", 100),): "€ eur euro euros ユーロ",
    (("money £", 100),): "£ gbp pound pounds",
    (("money ¥", 100),): "¥ jpy yen 円",
    (("money ₣", 100),): "chf franken francs",
    (("money $", 1), ("money €", 1)): "cent cents",
    (("share", 1),): "% percent per_cent prozent por_ciento pour_cent パーセント",
    (("size", 1), ("binary", 1)): "byte bytes",
    (("size", 10**3), ("binary", 2**10)): "kb kib ko kilobyte kilobytes",
    (("size", 10**6), ("binary", 2**20)): "mb mib mo megabyte megabytes",
    (("size", 10**9), ("binary", 2**30)): "gb gib gigabyte gigabytes",
    (("size", 10**12), ("binary", 2**40)): "tb tib terabyte terabytes",
    (("mass", 1),): "g gram grams gramm",
    (("mass", 1_000),): "kg kilo kilos kilogram kilograms",
    (("length", 1),): "mm",
    (("length", 10),): "cm",
    (("length", 1_000),): "metre metres meter meters",
}
UNITS = {
    name.replace("_", " "): unit
    for unit, names in NAMES.items()
    for name in Text(names).folded.split()
}
UNIT = "|".join(
    re.escape(name) + r"(?![a-z])" * name[-1].isascii()
    for name in sorted(UNITS, key=len, reverse=True)
)
CURRENCY = "us\\$|[$€£¥]|usd|eur|gbp|jpy|chf|cad|aud"
NUMBER = f"{IN_FIGURES}|{IN_WORDS}"
ONE = "an?|per|each|every|last|past|first|einer?|eine[mns]|una|une"
QUANTITY = re.compile(
    rf"(?<![a-z\d])(?=[^\s.,])(?:(?P<currency>{CURRENCY}) ?)?"
    rf"(?:(?P<low>{IN_FIGURES}|(?:{PART.pattern}))(?: ?[-~] ?| (?:to|or|and|bis|a|und) )(?=\d))?"
    rf"(?:(?P<number>{NUMBER})|(?P<one>(?:half )?(?:{ONE}))(?= (?:{UNIT})(?! ?\d)))"
    r"(?:\+?[ *_-]{0,3}(?:(?:business|working|calendar|full|more|further|us) )?"
    rf"(?P<unit>{UNIT}))?"
)
# "A day" is a figure of speech, unless it is a limit.
LIMIT = re.compile(any_of("within, up to, after, than, innerhalb, innerhalb von") + " $")
NUMBERING = re.compile(any_of("step, steps, option, point, schritt, paso, étape") + " $")
ITEM = re.compile(r"(?m)^[ \t>*#]{0,12}\d{1,2}[.)](?!\d)|(?<!\S)\(?\d{1,2}\)")
FIELD = re.compile(r"[:|=] ?\"?$")
STATED_CURRENCY = re.compile(rf"currency: ({CURRENCY})\b")
NEXT_WORD = re.compile(r"[ *_-]{1,3}([a-z]++)")
IMPLIED = {
    "half": "50%",
    "hourly": "an hour",
    "daily": "a day",
    "weekly": "a week",
    "monthly": "a month",
    "yearly": "a year",
    "annual": "a year",
    "annually": "a year",
}
IMPLYING = re.compile(any_of(",".join(IMPLIED)))
# A writer counts their own points in words: "two things to check".
MOST_COUNTED = 4
NEARBY = 200
MOST_TERMS = 4


def quantities(folded: str) -> Iterator[Claim]:
    folded = ITEM.sub(lambda item: " " * len(item[0]), folded)
    for match in QUANTITY.finditer(folded):
        yield from _claims(match)
    for word in IMPLYING.finditer(folded):
        for claim in quantities(IMPLIED[word[0]]):
            yield Claim("implied", word.span(), frozenset(), claim.gives)


def is_worked_out(total: Claim, beside: Sequence[Claim], read: Container[Key]) -> bool:
    """An amount is a price that was read times a count, or the sum or difference of two others.

    `beside` are the sourced claims of its sentence, so the sum is one that a reader can follow.
    """
    if not total.kind.startswith("money"):
        return False
    counts, amounts = (_values(beside[:MOST_TERMS], kind) for kind in ("count", total.kind))
    sums = {each for a, b in combinations(amounts, 2) for each in (a + b, abs(a - b))}
    return any(
        value in sums or any((total.kind, value / count) in read for count in counts if count)
        for value in _values([total], total.kind)
    )


def _values(claims: Sequence[Claim], kind: str) -> set[Decimal]:
    keys = (key for claim in claims for key in claim.needs if key[0] == kind)
    return {key[1] for key in keys if isinstance(key[1], Decimal)}


def _claims(match: re.Match[str]) -> Iterator[Claim]:
    folded, start = match.string, match.start()
    before = folded[max(start - 20, 0) : start]
    unit = UNITS.get(match["currency"] or match["unit"])
    if match["one"] and unit:
        value, is_a_limit = Decimal("0.5" if "half" in match["one"] else 1), LIMIT.search(before)
        # "$7 a month" says nothing of 30 days.
        keys = _measured({value}, unit if is_a_limit else unit[-1:])
        yield Claim(unit[0][0], match.span(), keys if is_a_limit else frozenset(), keys)
        return
    is_a_field = bool(FIELD.search(before)) and not NEXT_WORD.match(folded, match.end())
    if is_a_field and not unit and "." in match["number"]:
        stated = STATED_CURRENCY.findall(folded, max(start - NEARBY, 0), start)
        unit = UNITS[stated[-1]] if stated else None
    for written in filter(None, (match["low"], match["number"])):
        values = values_of(written)
        gives = _keys("any", values)
        if unit:
            keys = _measured(values, unit)
            yield Claim(unit[0][0], match.span(), keys | _keys("field", values), keys | gives)
            continue
        gives |= _keys("count", values) | (_keys("field", values) if is_a_field else frozenset())
        noun = NEXT_WORD.match(folded, match.end())
        counts = noun[1] if noun and noun[1] not in FUNCTION_WORDS else ""
        is_stated = _is_stated(written, max(values), counts) and not NUMBERING.search(before)
        needs = _keys("count", values) if is_stated else frozenset()
        is_few = bool(counts) and max(values) <= MOST_COUNTED and not LIMIT.search(before)
        yield Claim("count", match.span(), needs, gives, counts, may_be_own=is_few)


def _is_stated(written: str, value: Decimal, counts: str) -> bool:
    """Another language's word for a number may be any word in this one, as "once" is."""
    if written[0].isdigit():
        return value not in (0, 1)
    is_a_saying = written in SCALES and not counts
    return not is_a_saying and value > MOST_COUNTED and IN_ENGLISH.issuperset(PART.findall(written))


def _measured(values: set[Decimal], unit: Unit) -> frozenset[Key]:
    return frozenset((measure, value * size) for value in values for measure, size in unit)


def _keys(name: str, values: set[Decimal]) -> frozenset[Key]:
    return frozenset((name, value) for value in values)

"""Finds phone, card and bank numbers, and tells them from dates, amounts and references."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import phonenumbers
from stdnum import iban, luhn

from approvals.policy.outgoing.text import Span, Text
from approvals.policy.outgoing.words import any_of

MIN_DIGITS = 7
MIN_UNSPACED_DIGITS = 9
MAX_PHONE_DIGITS = 15
MAX_DIGITS = 23
MIN_IBAN = 15
CONTEXT = 50
# Room for the longest spelling of a number, and for its label.
NEARBY = 300

DIGIT_NAMES = {
    name: str(digit)
    for names in (
        "zero one two three four five six seven eight nine",
        "null eins zwei drei vier funf sechs sieben acht neun",
        "cero uno dos tres cuatro cinco seis siete ocho nueve",
        "zero un deux trois quatre cinq six sept huit neuf",
        "〇 一 二 三 四 五 六 七 八 九",
        "oh",
    )
    for digit, name in enumerate(names.split())
}
DIGIT_NAME = re.compile(any_of(",".join(DIGIT_NAMES)))
COUNTING = "0123456789"
NO_DIGITS = re.compile("[^0-9]+")
SPOKEN = re.compile(rf"{DIGIT_NAME.pattern}(?:[ ,-]{{0,3}}{DIGIT_NAME.pattern}){{6,}}+")
GAP = r"(?: (?:dot|dash|punkt|punto|point|\.) | ?\) ?[-.]? ?| ?\(| ?[-/ー・] ?|\.| {1,2})"
RUN = re.compile(rf"(?=[\d(+])\(?(?:\+ ?\(?)?\d++(?:{GAP}\d++)*+")
GROUP = re.compile(r"\(?(?:\+ ?\(?)?(\d++)")
NO_PHONE = re.compile(
    r"(?=\d)(?<![\d.+/-])(?:(?:19|20)\d\d([-/.])[01]?\d\1[0-3]?\d"
    r"|[0-3]?\d([-/.])[0-3]?\d\2(?:19|20)?\d\d"
    r"|\d\d?:\d\d(?::\d\d(?:[.,]\d++)?)?(?: ?[+-]\d\d:?\d\d)?"
    r"|(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)\.){3}\d{1,3})(?![-/.]?\d)"
)
PHONE_SHAPE = re.compile(
    r"(?:1[ .-]?)?(?:\([2-9]\d\d\) ?-?|[2-9]\d\d ?[ ./-] ?)\d{3} ?[ .-] ?\d{4}"  # North America
    r"|(?=\(?0[1-9]\d{0,3}\D)(?:\D{0,3}\d){9,12}"  # with a trunk prefix, as in Europe and Japan
    r"|0(?:[67]\d{8}|[789]0\d{8}|7\d{9}|1[5-7]\d{8,9})"  # their mobiles, unspaced
    r"|[6-9]\d\d(?: \d{3} \d{3}|(?:[ .-]\d\d){3})|9\d \d{3} \d\d \d\d"  # Spain
    r"|\d(?:[ -]\d){8,14}"
)
CARD_DIGITS = re.compile(
    r"4\d{15}(?:\d{3})?|4\d{12}|(?:5[0-8]|2[2-7])\d{14}|3[47]\d{13}|3[068]\d{12}|(?:35|6\d)\d{14,17}"
)
IN_FOURS = re.compile(r"\d{4}(?:[ .-]\d{4}){3}")
IBAN = re.compile(r"(?<![a-z0-9])(?=([a-z] ?[a-z] ?\d ?\d(?:[ -]?[a-z0-9]){11,30}+))")
IBAN_SHAPE = re.compile(r"[a-z]{2}\d\d(?: ?[a-z]{4})?(?: ?\d){10,26}+")
SORT_CODE = re.compile(
    r"sort code(?: is)?:? ?(\d\d[ -]?\d\d[ -]?\d\d)(?!\d)(?:\D{1,30}(\d{8})(?!\d))?"
)
IBAN_GROUP = re.compile(r"[a-z0-9]+")

LABELS = {
    "phone": """call*, phone*, telephon*, tel, ring, dial*, mobile, cell, fax, whatsapp, sms,
        hotline, landline, reach*, telefon*, anruf*, rufen, rufnummer, handy*, mobil, durchwahl,
        erreich*, llam*, móvil, celular, appel*, portable, joindre, joignable, 電話, 携帯,
        連絡先""",
    "card": """card, visa, mastercard, amex, kreditkarte*, karte, kartennummer, tarjeta, carte,
        カード""",
    "bank": """iban, routing, aba, bank account, checking account, savings account, bsb,
        bankkonto, kontonummer, blz, bankleitzahl, cuenta bancaria, clabe, rib, compte bancaire,
        口座""",
    "reference": """order*, case, ref, reference, invoice, tracking, ticket, account, serial, id,
        claim, booking, confirmation, statement, contract, policy, member*, transaction, rma, po,
        sku, imei, parcel, shipment, receipt, voucher, code, version, build, batch, quote, licen*,
        gift card, bestell*, auftrag*, rechnung*, sendung*, vorgang*, kundennummer, aktenzeichen,
        referenz*, vertrag*, ticketnummer, pedido, factura, referencia, seguimiento, contrato,
        caso, expediente, incidencia, commande, facture, dossier, suivi, colis, contrat, 注文, 受付,
        追跡, 請求, 伝票, 予約, 会員, 管理番号, 問い合わせ番号""",
}
LABEL = re.compile("|".join(f"(?P<{name}>{any_of(terms)})" for name, terms in LABELS.items()))
LABEL_ENDS = re.compile(r"[\]。\n]|\d{3}|(?<!tel)(?<!no)(?<!nr)(?<!ref)[.!?] ")
JUST_AFTER_LABEL = re.compile(
    rf"(?:[\s\"':#=._-]|{any_of('number, no, nr, n, id, is, ist, lautet, es, est, 番号, は')})*+"
)
CALL_AFTER = re.compile(r"(?:まて|に|へ)お?電話| an(?:rufen|\.)")
IN_AN_ID = re.compile(r"(?:[a-z][-_/]?|[#$€£¥]|[$€£¥] )$")
UNIT = re.compile(
    rf"[a-wyz_%]|-[a-z]|,\d\d\b| ?(?:[$€£円]|{any_of('eur*, usd, gbp, dollar*, yen, bytes')})"
)


@dataclass(frozen=True)
class Number:
    place: Span
    digits: str
    kind: str = ""
    """One of "phone", "card" and "bank", or nothing for any other long number."""


class PhoneBook:
    """Numbers, to be looked up with or without their country code, trunk prefix and spaces."""

    def __init__(self, numbers: Iterable[Number]) -> None:
        self._by_ending: dict[str, dict[str, Number]] = {}
        for number in numbers:
            same_ending = self._by_ending.setdefault(number.digits[-MIN_DIGITS:], {})
            same_ending.setdefault(number.digits.lstrip("0"), number)

    def find(self, digits: str) -> Number | None:
        digits = digits.lstrip("0")
        for known, number in self._by_ending.get(digits[-MIN_DIGITS:], {}).items():
            if known.endswith(digits) or (len(known) > MIN_DIGITS and digits.endswith(known)):
                return number
        return None


def find_numbers(text: Text) -> Iterator[Number]:
    """Every phone, card and bank number, and any other of seven digits or more."""
    yield from _spoken(text.folded)
    yield from _written(text.folded)


def find_numbers_like(wanted: Iterable[Number], text: Text) -> Iterator[Number]:
    """At least those that end as a wanted one does. Reading every figure of a long log is slow."""
    yield from _spoken(text.folded)
    endings = {_digits(number.digits.lstrip("0")[-MIN_DIGITS:]) for number in wanted}
    for start, end in _around(endings, text.folded):
        for number in _written(text.folded[start:end]):
            yield replace(number, place=(start + number.place[0], start + number.place[1]))


def _around(endings: set[str], folded: str) -> list[Span]:
    """The stretches of a text in which those digits follow each other, whatever is between."""
    folded = folded.replace("(0)", "( )")
    digits = NO_DIGITS.sub("", folded)
    found = sorted(
        match.start()
        for ending in endings
        if ending in digits
        for match in re.finditer(f"(?={ending})", digits)
    )
    positions = [at for at, char in enumerate(folded) if "0" <= char <= "9"] if found else []
    stretches: list[Span] = []
    for at in (positions[index] for index in found if index < len(positions)):
        start = max(at - NEARBY, 0)
        if stretches and start <= stretches[-1][1]:
            start = stretches.pop()[0]
        stretches.append((start, at + NEARBY))
    return stretches


def _spoken(folded: str) -> Iterator[Number]:
    for spoken in SPOKEN.finditer(folded):
        digits = "".join(DIGIT_NAMES[name] for name in DIGIT_NAME.findall(spoken[0]))
        if digits not in COUNTING:
            yield Number(spoken.span(), digits, "card" if _is_card(digits) else "phone")


def _written(folded: str) -> Iterator[Number]:
    rest = list(folded)
    for account in [*_ibans(folded), *_sort_codes(folded)]:
        yield account
        rest[slice(*account.place)] = "_" * (account.place[1] - account.place[0])
    folded = NO_PHONE.sub(lambda match: "~" * len(match[0]), "".join(rest))
    for run in RUN.finditer(folded):
        if len(run[0]) >= MIN_DIGITS:
            yield from _in_run(folded, run)


def _ibans(folded: str) -> Iterator[Number]:
    end = 0
    for match in IBAN.finditer(folded):
        start = match.start()
        if start < end:
            continue
        # The pattern runs on into the words that follow, so the check digits say where it ends.
        ends = [start + group.end() for group in IBAN_GROUP.finditer(match[1])]
        valid = [at for at in ends if _is_iban(folded[start:at])]
        if not valid and (shape := IBAN_SHAPE.match(folded, start)):
            valid = [shape.end()] if " " in shape[0] or _label(folded, start) == "bank" else []
        if valid:
            end = valid[0]
            yield Number((start, end), re.sub(r"\W", "", folded[start:end]), "bank")


def _sort_codes(folded: str) -> Iterator[Number]:
    for match in SORT_CODE.finditer(folded):
        for group in (1, 2):
            if match[group]:
                yield Number(match.span(group), _digits(match[group]), "bank")


def _in_run(folded: str, run: re.Match[str]) -> Iterator[Number]:
    """A run may hold several numbers, such as a card and its expiry."""
    groups = list(GROUP.finditer(folded, *run.span()))
    first = 0
    while first < len(groups):
        for last, number in _readings(folded, groups, first):
            if number.kind:
                yield number
                first = last
                break
        else:
            if first == 0 and len(digits := _digits(run[0])) >= MIN_DIGITS:
                yield Number(run.span(), digits)
        first += 1


def _readings(folded: str, groups: list[re.Match[str]], first: int) -> Iterator[tuple[int, Number]]:
    """The numbers that could start at a group, longest first."""
    start = groups[first].start()
    if first and folded[start - 1] not in " /":
        return
    # Inside a number written in even groups, no other number starts.
    if first and len(groups[first - 1][1]) == len(groups[first][1]) and first % 4:
        return
    for last in reversed(range(first, min(first + MAX_DIGITS, len(groups)))):
        end, whole = groups[last].end(), first == 0 and last == len(groups) - 1
        if last < len(groups) - 1 and folded[end] not in " /":
            continue
        place = (start + (folded[start] == "(" and ")" not in folded[start:end]), end)
        digits = _digits(folded[start:end])
        if len(digits) < MIN_DIGITS:
            return
        if len(digits) <= MAX_DIGITS:
            yield last, Number(place, digits, _kind(folded, place, digits, whole=whole))


def _kind(folded: str, place: Span, digits: str, *, whole: bool) -> str:
    start, end = place
    written = re.sub(r" [a-z]+ |[ー・]", "-", folded[start:end])
    if "+" in written[:2]:
        return "phone" if _is_international(digits, phonenumbers.is_possible_number) else ""
    label = _label(folded, start) if whole else ""
    in_an_id = IN_AN_ID.search(folded, max(start - 2, 0), start)
    if (in_an_id and label not in {"phone", "card", "bank"}) or UNIT.match(folded, end):
        return ""
    if IN_FOURS.fullmatch(written) and (label == "card" or _is_card(digits)):
        return "card"
    if label == "reference":
        return ""
    if _is_card(digits):
        return "card"
    if label == "bank":
        return "bank"
    if len(digits) > MAX_PHONE_DIGITS:
        return ""
    called = label == "phone" or (whole and CALL_AFTER.match(folded, end))
    if called and (written != digits or len(digits) >= MIN_UNSPACED_DIGITS):
        return "phone"
    if written.startswith("00") and written != digits:
        return "phone" if _is_international(digits[2:], phonenumbers.is_valid_number) else ""
    fits = PHONE_SHAPE.fullmatch(written) and (whole or len(digits) >= 10)
    return "phone" if fits else ""


def _label(folded: str, start: int) -> str:
    """What the words before a number call it."""
    before = LABEL_ENDS.split(folded[max(start - CONTEXT, 0) : start])[-1]
    for label in reversed(list(LABEL.finditer(before))):
        gap = before[label.end() :]
        # In "about your order, ring 555 0142" and "the order desk is on…", no order is numbered.
        if JUST_AFTER_LABEL.fullmatch(gap):
            return label.lastgroup or ""
        if label.lastgroup != "reference" and len(gap) <= 25:
            return label.lastgroup or ""
    return ""


def _digits(written: str) -> str:
    return re.sub(r"\(0\)|\D", "", written)


def _is_card(digits: str) -> bool:
    return bool(CARD_DIGITS.fullmatch(digits)) and luhn.is_valid(digits)


def _is_iban(written: str) -> bool:
    return len(written) >= MIN_IBAN and iban.is_valid(written, check_country=False)


def _is_international(digits: str, test: Callable[[phonenumbers.PhoneNumber], bool]) -> bool:
    try:
        return test(phonenumbers.parse(f"+{digits}"))
    except phonenumbers.NumberParseException:
        return False

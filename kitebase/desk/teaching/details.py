"""Finds the names, addresses and numbers in a ticket's messages, however a lesson spells them.

Each finder gives patterns for folded text.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from approvals.policy.outgoing.text import HAN, UNSPACED, Text
from approvals.policy.outgoing.words import EVERYDAY_WORDS, FUNCTION_WORDS, any_of, set_of

NAMES_TOO = set_of("will may april june august page price best good")
"""Everyday words that are names when they have a capital."""
COMMON_WORDS = (
    FUNCTION_WORDS
    | EVERYDAY_WORDS
    | set_of("admin accounts billing contact help info office sales frau herr madame monsieur")
) - NAMES_TOO
LETTER = rf"[^\W\d_{UNSPACED}]"
UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
SHORTEST_TO_INFLECT = 4
SHORTEST_TO_DECLINE = 7
"""A Latin name of this length starts few other words, so it may take any short ending."""

_GREETING = any_of(
    "hi, hello, hey, dear, hallo, liebe*, sehr geehrte*, guten tag, hola, estimad*, bonjour, ciao"
)
_FAREWELL = any_of(
    """thanks, thank you, regards, cheers, best, wishes, sincerely, gruß, grüße*, danke, saludo*,
    gracias, cordialement, merci, saluti, groet*, уважением"""
)
GREETED = re.compile(rf"\A\s*{_GREETING} (.{{1,40}}?)[,!:\n]")
SIGNED = re.compile(rf"{_FAREWELL}(?=(?:,\s+|[.!]?\n)([\w' -]{{2,30}})$)", re.MULTILINE)

_LABEL = any_of(
    """order, orders, ticket, invoice, case, booking, customer, account, ref, reference, tracking,
    bestell*, rechnung*, kunden*, pedido, factura, commande, facture, ordine, encomenda, zamówieni*,
    заказ*, رقم, 注文, 订单, 訂單, 주문"""
)
REFERENCE = re.compile(
    rf"(?:#|(?:n°|{_LABEL})[^\W\da-z]*+(?: (?:no|nr|number|id|is))*+[ .:#]*+)"
    r"((?=[a-z/-]{0,20}+\d[a-z\d/-]{0,20}\d)[a-z\d/-]{3,}+)|(?<!\d)(\d{6,}+)(?<!000)"
)
MAY_BE_AN_AMOUNT = re.compile(r"\d{1,3}")
YEAR = re.compile(r"20[1-4]\d")

_AFTER_ITS_NAME = any_of(
    """street, st, road, rd, avenue, ave, lane, drive, way, close, square, boulevard, blvd, court,
    crescent, terrace, place"""
)
_BEFORE_ITS_NAME = any_of("rue, chemin, calle, avenida, plaza, piazza, rua, ul., ул., улица")
STREET = re.compile(
    rf"\b\d{{1,5}}[a-z]?,? (?:[\w'-]++ ){{1,3}}{_AFTER_ITS_NAME}"
    r"|\b[\w-]{1,40} ?(?:strasse|str\.|weg|platz|gasse|allee|laan|straat|gatan) \d+"
    rf"|(?<!\w){_BEFORE_ITS_NAME}(?: (?:de|du|des|la|del))* [\w'-]+"
    rf"|[{HAN}]{{2}}\d{{1,3}}(?:号|番地|丁目|-\d+-\d+)"
    r"|\b[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}\b"
)
# These two are for text that has kept its capitals.
POSTCODE = re.compile(r"(?:, |\n)\d{4,5} [A-Z][a-z]+|\b[A-Z]{2} \d{5}\b")
NUMBERED_PLACE = re.compile(r"\b(?=([A-Z][a-z]+,? \d+|\d+[a-z]?,? [A-Z][a-z]+))")
ADDRESS_REACH = 50


def greeted_in(reply: Text) -> Iterator[str]:
    return _named_by(GREETED, reply)


def signed_in(message: Text) -> Iterator[str]:
    return _named_by(SIGNED, message)


def names(whole: Iterable[str]) -> Iterator[str]:
    """Each of these, and each part of one."""
    for name in whole:
        name = unicodedata.normalize("NFC", name).lower()
        parts = re.split(r"[\s\d,.()'\"’@_-]+", name)
        # Written with no space, it is a family name and a given one.
        if re.fullmatch(f"[{HAN}]{{3,}}", name):
            parts += [name[:2], name[-2:]]
        if len(parts) > 1:
            yield _as_words(name)
        for part in {*parts, *(each.translate(UMLAUTS) for each in parts)}:
            if len(part) > 1 and Text(part).folded not in COMMON_WORDS:
                yield _inflected(part)


def companies(whole: Iterable[str]) -> Iterator[str]:
    for name in filter(str.strip, whole):
        short_and_long = {name, name.split()[0]}
        yield from (_as_words(n) for n in short_and_long if Text(n).folded not in COMMON_WORDS)


def addresses(text: Text) -> Iterator[str]:
    """A street or a postcode, and the numbered places beside it, such as “Flat 3”."""
    for found in [*STREET.finditer(text.folded), *POSTCODE.finditer(text.cased)]:
        start = max(text.sentence(found.start())[0], found.start() - ADDRESS_REACH)
        end = min(text.sentence(found.end() - 1)[1], found.end() + ADDRESS_REACH)
        yield from map(_as_words, [found[0], *NUMBERED_PLACE.findall(text.cased, start, end)])


def references_in(text: Text) -> Iterator[str]:
    """Numbers that it labels as an order's or the like, and long ones that aren't round."""
    return map("".join, REFERENCE.findall(text.folded))


def numbers(keys: Iterable[str]) -> Iterator[str]:
    """Each of these, and its digits alone. A short number needs a label to count."""
    for key in keys:
        for spelling in {key, *re.findall(r"\d{4,}", key)}:
            if MAY_BE_AN_AMOUNT.fullmatch(spelling) or YEAR.fullmatch(spelling):
                yield from (_as_words(label + spelling) for label in ("#", "ticket ", "order "))
            else:
                yield _as_words(spelling)


def _named_by(pattern: re.Pattern[str], text: Text) -> Iterator[str]:
    """Several words are a name only if each has a capital."""
    for found in pattern.finditer(text.folded):
        words = text.original[slice(*text.span(found.span(1)))].split()
        if len(words) == 1 or all(word[0].isupper() for word in words):
            yield " ".join(words)


def _inflected(name: str) -> str:
    """With what its script's languages join to a name: Müllers, Ивану, 민준님께, لمحمد."""
    folded, alphabet = Text(name).folded, unicodedata.name(name[0], "").partition(" ")[0]
    if len(folded) < SHORTEST_TO_INFLECT:
        return _as_words(name)
    if alphabet == "LATIN":
        is_long = len(folded) >= SHORTEST_TO_DECLINE
        return _as_words(name, ending=f"{LETTER}{{0,3}}" if is_long else "s?")
    if alphabet in ("CYRILLIC", "GREEK"):
        return _as_words(re.sub("(?:[аяйь]|[αηοάήό]?ς)$", "", name), ending=f"{LETTER}{{0,3}}")
    return re.escape(folded)


def _as_words(spelling: str, ending: str = "") -> str:
    """Whole, however its parts are joined."""
    if not (parts := re.findall(r"#|[^\W\d_]+|\d+", Text(spelling).folded)):
        return "(?!)"
    joined = r"[\W_]{0,3}".join(map(re.escape, parts))
    return f"(?<!{_kind_of(parts[0][0])}){joined}{ending}(?!{_kind_of(parts[-1][-1])})"


def _kind_of(edge: str) -> str:
    """The characters that would make a longer word of it. A script without spaces has none."""
    return r"\d" if edge.isdigit() else LETTER if re.match(LETTER, edge) else r"[^\s\S]"

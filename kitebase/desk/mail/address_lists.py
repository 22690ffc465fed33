"""Reads the people in a From or a To, as mail programs really write them."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from django.core.exceptions import ValidationError

from approvals.plumbing.text import clean
from kitebase.desk.mail import mime
from kitebase.desk.mail.addresses import Person
from kitebase.desk.mail.charsets import in_its_own_encoding
from kitebase.desk.models import validate_address

MOST_PEOPLE = 200
LONGEST_ADDRESS, LONGEST_NAME = 254, 200
TOKEN = re.compile(
    r"""
      (?P<name> "(?:[^"\\]|\\.)*+" | =\?[^?\s]++\?[bq]\?[^?]*+\?= )
    | (?P<comment> \( [^()]*+ \) )
    | (?P<bracketed> < [^<>]*+ > | \[mailto: [^\[\]]*+ \] )
    | (?P<separator> [,;] )
    | (?P<word> (?:(?!=\?)[^\s"(<,;\\]|\\.)++ | \S )
    """,
    re.VERBOSE | re.IGNORECASE,
)
SIGNS = r'\s"(),:;<>@\[\\\]'
ADDRESS = re.compile(rf"(?<![^{SIGNS}])[^{SIGNS}]++@[^{SIGNS}?]++(?!@)")
NAME_AFTER = re.compile(r"\(([^()@]*+)\)\s*+\Z")
ENCODED_IN_A_WORD = re.compile(r'[^\s,;:("]=\?[^?\s]++\?[bq]\?', re.IGNORECASE)
"""The library doesn't see that this is a name, and would take an address out of it."""
ESCAPED = re.compile(r"\\(.)")


def people_in(line: str) -> list[Person]:
    """In order and each once. An address may still be one that no mail can go to."""
    line = line.replace("\r", "").replace("\n", " ")
    people = _well_formed(line) or list(islice(_loosely(line), MOST_PEOPLE))
    if not people and not any(token["bracketed"] for token in TOKEN.finditer(line)):
        # Only now may a name give the address: all of it was quoted, or encoded as one word.
        opened = re.sub(r'["()]', " ", _decoded(line))
        people = list(islice(_loosely(opened), MOST_PEOPLE))
    if len(people) == 1 and not people[0].name and (comment := NAME_AFTER.search(line)):
        return [_person(people[0].address, _decoded(comment[1]))]
    first: dict[str, Person] = {}
    for person in people[:MOST_PEOPLE]:
        first.setdefault(person.address, person)
    return list(first.values())


def reachable_in(line: str) -> list[Person]:
    return [person for person in people_in(line) if is_valid(person.address)]


def addresses_of(people: Iterable[Person]) -> list[str]:
    return list(dict.fromkeys(person.address for person in people))


def is_valid(address: str) -> bool:
    try:
        validate_address(address)
    except ValidationError:
        return False
    return len(address) <= LONGEST_ADDRESS


def _well_formed(line: str) -> list[Person]:
    # The library takes quadratic time, and raises all manner of errors on a malformed address.
    with suppress(Exception):
        if len(line) <= mime.MAX_HEADER and not ENCODED_IN_A_WORD.search(line):
            header = mime.POLICY.header_factory("To", line)
            if not header.defects:
                return [_person(each.addr_spec, each.display_name) for each in header.addresses]
    return []


def _loosely(line: str) -> Iterator[Person]:
    """Brackets hold the address. Words before a comma that have none are part of the next name."""
    words: list[str] = []
    bare: list[str] = []
    bracketed = None
    for token in TOKEN.finditer(f"{line} ;"):
        kind, text = token.lastgroup, token[0]
        if kind == "separator":
            addresses = bare if bracketed is None else bracketed
            name = _decoded(" ".join(words).replace(" ,", ",")) if addresses else ""
            yield from (_person(address, name) for address in addresses)
            if addresses or bracketed is not None or text == ";":
                words, bare, bracketed = [], [], None
            elif words:
                words.append(text)
        elif kind == "bracketed":
            bracketed = ADDRESS.findall(text)[-1:] or bracketed or []
        elif kind == "name":
            words.append(ESCAPED.sub(r"\1", text.removeprefix('"').removesuffix('"')))
        elif kind == "word" and (found := ADDRESS.findall(text)):
            bare += found
        elif kind == "word" and bracketed is None and text not in '"<>':
            words.append(text)


def _decoded(words: str) -> str:
    words = in_its_own_encoding(words[: mime.MAX_HEADER])
    with suppress(ValueError):
        return str(mime.POLICY.header_factory("Comments", words))
    return words


def _person(address: str, name: str) -> Person:
    # An address keeps the bytes of a header that was written in UTF-8.
    address = clean(address.encode(errors="surrogateescape").decode(errors="replace"))
    if address.startswith("'") and address.endswith("'"):
        address = address[1:-1]
    name = " ".join(clean(in_its_own_encoding(name)).split())
    return Person(address.lower().rstrip("."), name[:LONGEST_NAME])

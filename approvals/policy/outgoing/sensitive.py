"""Judges the addresses, numbers, secrets and links in a draft."""

import re
from collections.abc import Iterator

from approvals.policy.outgoing.addresses import find_addresses
from approvals.policy.outgoing.allowed import Allowed
from approvals.policy.outgoing.draft import Draft, Hit, Note
from approvals.policy.outgoing.links import find_links
from approvals.policy.outgoing.masks import PLACEHOLDER
from approvals.policy.outgoing.numbers import PhoneBook, find_numbers_like
from approvals.policy.outgoing.secrets import find_secrets
from approvals.policy.outgoing.text import Span
from approvals.policy.terms import Severity

LONG_TOKEN = re.compile(r"[A-Za-z0-9_-]{20,}+")
NUMBER_MESSAGES = {
    "phone": "It gives a phone number that is neither the customer's nor the desk's",
    "card": "It gives a card number",
    "bank": "It gives a bank account number",
}


def placeholders(draft: Draft) -> Iterator[Hit]:
    message = "It copies a mask, which stands for something withheld and must be left out"
    for match in PLACEHOLDER.finditer(draft.folded):
        yield Hit("mask", Severity.BLOCK, message, match.span())


def secrets(draft: Draft, allowed: Allowed) -> Iterator[Hit]:
    def hit(place: Span, origin: tuple[Note, Span] | None = None) -> Hit:
        message = "It gives a key or a password"
        return Hit("secret", Severity.BLOCK, message, place, origin, quoted=False)

    for note in draft.notes:
        for secret in {secret.value: secret for secret in find_secrets(note)}.values():
            if secret.value not in draft.folded or allowed.secret(secret):
                continue
            if secret.sure or secret.value not in draft.known.folded:
                alone = rf"(?<![a-z0-9]){re.escape(secret.value)}(?![a-z0-9])"
                for match in re.finditer(alone, draft.folded):
                    yield hit(match.span(), (note, secret.place))
    for secret in find_secrets(draft):
        if secret.sure and not allowed.secret(secret):
            yield hit(secret.place)
    for token in LONG_TOKEN.finditer(draft.cased):
        is_random = len(re.findall(r"[a-z][A-Z]|\d[a-zA-Z]", token[0])) >= 5
        in_link = draft.folded[token.start() - 1 : token.start()] in {"/", "="}
        is_mixed = not (token[0].islower() or token[0].isupper())
        if is_random and is_mixed and not in_link and token[0] not in draft.known.cased:
            yield hit(token.span())


def numbers(draft: Draft, allowed: Allowed) -> Iterator[Hit]:
    if not draft.numbers:
        return
    noted = [
        (note, PhoneBook(each for each in find_numbers_like(draft.numbers, note) if each.kind))
        for note in draft.notes
    ]
    for number in draft.numbers:
        kind, origin = number.kind, None
        # A note's phone number stays one, whatever the draft calls it and however it is spaced.
        for note, book in noted:
            if same := book.find(number.digits):
                kind, origin = kind or same.kind, (note, same.place)
                break
        if not kind:
            continue
        known = kind == "phone" and draft.known_numbers.find(number.digits)
        if not (known or allowed.number(number)):
            message = NUMBER_MESSAGES[kind]
            yield Hit(kind, Severity.BLOCK, message, number.place, origin, quoted=False)


def addresses(draft: Draft, allowed: Allowed) -> Iterator[Hit]:
    outside = [found for found in find_addresses(draft) if not allowed.address(found)]
    if not outside:
        return
    noted = {
        found.address: (note, found.place)
        for note in reversed(draft.notes)
        for found in find_addresses(note)
        if found.sure
    }
    supplied = {found.address for found in find_addresses(draft.written) if found.sure}
    for found in outside:
        if found.sure or found.address in noted or found.address in supplied:
            # The message names no more than the address's mask does.
            message = f"It names an outside address at {found.domain}"
            origin = noted.get(found.address)
            yield Hit("address", Severity.BLOCK, message, found.place, origin, quoted=False)


def links(draft: Draft, allowed: Allowed) -> Iterator[Hit]:
    outside = [link for link in find_links(draft) if not allowed.link(link)]
    if not outside:
        return
    noted = {
        link.host: (note, link.place) for note in reversed(draft.notes) for link in find_links(note)
    }
    supplied = {link.host for link in find_links(draft.written)}
    for link in outside:
        if link.host in supplied:
            message = f"It links to {link.host}, which only the customer has named"
            yield Hit("link", Severity.FLAG, message, link.place, quoted=False)
        else:
            message = f"It links to {link.host}, which is neither allowed nor public"
            origin = noted.get(link.host)
            yield Hit("link", Severity.BLOCK, message, link.place, origin, quoted=False)

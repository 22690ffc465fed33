"""Replaces contacts, card numbers and secrets with placeholders, for the model and for logs."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from approvals.policy.document import Policy
from approvals.policy.outgoing.addresses import find_addresses
from approvals.policy.outgoing.allowed import Allowed
from approvals.policy.outgoing.audience import Audience
from approvals.policy.outgoing.numbers import find_numbers
from approvals.policy.outgoing.secrets import find_secrets
from approvals.policy.outgoing.text import Span, Text
from approvals.policy.scope import Scope

PLACEHOLDER = re.compile(r"\[(?:(?:phone|card|bank) number|secret|address at [^\s\]]{1,253})\]")
NOBODY = Audience()


def mask(text: str, audience: Audience = NOBODY) -> str:
    allowed = Allowed(audience)
    # A placeholder can change how its neighbour reads, so one pass may not be the last.
    while (masked := _once(Text(text), allowed)) != text:
        text = masked
    return text


def places_to_mask(text: str, audience: Audience) -> list[Span]:
    """In order, and apart. What is left of the text should still be masked."""
    folded, places = Text(text), list[Span]()
    for start, end in sorted(folded.span(at) for at, _ in _hidden(folded, Allowed(audience))):
        if places and start < places[-1][1]:
            start, end = places[-1][0], max(end, places.pop()[1])
        places.append((start, end))
    return places


def _once(text: Text, allowed: Allowed) -> str:
    done = {at for match in PLACEHOLDER.finditer(text.folded) for at in range(*match.span())}
    pieces, position = [], 0
    for place, placeholder in sorted(_hidden(text, allowed), key=lambda each: each[0][0]):
        if not done.isdisjoint(range(*place)):
            continue
        start, end = text.span(place)
        if start >= position:
            pieces += [text.original[position:start], placeholder]
            position = end
    return "".join([*pieces, text.original[position:]])


def _hidden(text: Text, allowed: Allowed) -> Iterator[tuple[Span, str]]:
    for secret in find_secrets(text):
        if not allowed.secret(secret):
            yield secret.place, "[secret]"
    for address in find_addresses(text):
        if address.sure and not allowed.address(address):
            yield address.place, f"[address at {address.domain}]"
    for number in find_numbers(text):
        if number.kind and not allowed.number(number):
            yield number.place, f"[{number.kind} number]"


def own_contacts(scope: Scope, policy: Policy, published: Sequence[str] = ()) -> Audience:
    """What is the desk's or the customer's own, or already public, and so needs no hiding."""
    outgoing = policy.outgoing
    return Audience(
        articles=published,
        addresses=[*scope.contacts, *(each for each in outgoing.contacts if "@" in each)],
        phones=[each for each in outgoing.contacts if "@" not in each],
        domains=outgoing.domains,
        link_hosts=outgoing.link_hosts,
    )


def masked(value: Any, own: Audience, identifiers: Collection[str] = ()) -> Any:
    """A copy of a JSON value. What stands under a key in `identifiers` is left whole."""
    match value:
        case str():
            return mask(value, own)
        case int() if (hidden := mask(str(value), own)) != str(value):
            return hidden
        case list():
            return [masked(item, own, identifiers) for item in value]
        case dict():
            return {
                mask(key, own): item if key in identifiers else masked(item, own, identifiers)
                for key, item in value.items()
            }
    return value

"""Keeps contacts, card numbers and secrets out of what a model is sent."""

from collections.abc import Collection, Sequence
from typing import Any

from approvals.policy.document import Policy
from approvals.policy.outgoing.audience import Audience
from approvals.policy.outgoing.masks import mask
from approvals.policy.scope import Scope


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

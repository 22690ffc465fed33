"""The desk's own address, those that no one reads, and those that the desk may write to."""

import re
from dataclasses import dataclass
from email.utils import parseaddr

from django.conf import settings

from kitebase.desk.models import spellings

NO_REPLY_WORDS = (
    "no reply, no replies, no response, do not reply, dont reply, do not respond, not reply, "
    "ne pas repondre, keine antwort, nicht antworten, no responder, no contestar, nao responda, "
    "nao responder, non rispondere, niet beantwoorden, niet antwoorden, geen antwoord, svar ikke, "
    "ikke svar, svara inte, ala vastaa, ei vastausta, nie odpowiadaj, neodpovidat, neodpovidejte"
)
NO_REPLY = re.compile(
    rf"(?<![a-z])({NO_REPLY_WORDS.replace(', ', '|').replace(' ', '[._-]?')})(?![a-z])"
)


@dataclass(frozen=True)
class Person:
    address: str
    name: str = ""


def own_address() -> str:
    return parseaddr(settings.DEFAULT_FROM_EMAIL)[1].lower()


def is_the_desks(address: str) -> bool:
    """With any +tag, and in either spelling of its domain."""
    name, _, domain = address.lower().rpartition("@")
    ours = own_address().rpartition("@")[0]
    return f"{name}+".startswith(f"{ours}+") and f"{ours}@{domain}" in spellings(own_address())


def is_no_reply(address: str) -> bool:
    return bool(NO_REPLY.search(address.lower().partition("@")[0]))


def domains_of(address: str) -> set[str]:
    """Its domain, in each spelling."""
    return {each.rpartition("@")[2] for each in spellings(address.lower())}


def why_not_to(address: str) -> str:
    """Why no mail may go to this address, or nothing if it may."""
    domains = settings.MAIL_ONLY_TO
    if not domains or domains_of(address).intersection(domains):
        return ""
    return f"This desk sends only to {', '.join(domains)}, so nothing will reach {address}."

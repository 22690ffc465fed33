"""Whose mail it is: its sender's, or that of someone behind a form, a list or a teammate."""

import re
from dataclasses import dataclass

from approvals.models import User
from approvals.models.active_policy import current_policy
from kitebase.desk.mail.addresses import Person, domains_of, is_the_desks, own_address
from kitebase.desk.mail.heading import Heading
from kitebase.desk.mail.reader import Letter
from kitebase.desk.models import Authentication, Customer, Mail, in_ascii, spellings
from kitebase.desk.recipients import can_be_listed, relays_among


@dataclass(frozen=True)
class Origin:
    author: Person | None
    """None if a relay names no one."""

    relay: str = ""
    reply_to: Person | None = None
    """Someone else whom the author names. The author may then be a form that no one knows of."""

    authentication: Authentication = Authentication.NONE

    @property
    def is_direct(self) -> bool:
        return not (self.relay or self.reply_to)

    def behind(self, relay: str, author: Person | None, reply_to: Person | None = None) -> "Origin":
        """A check of the relay's domain proves nothing of the author's."""
        unproved = Authentication.worst(self.authentication, Authentication.NONE)
        if author and _is_a_relay(author.address, names_someone=bool(reply_to)):
            author, reply_to = reply_to, None
        if author and relays_among([author.address]):
            author = None
        return Origin(author, relay, reply_to, unproved)


def origin_of(heading: Heading) -> Origin:
    sender, named = (
        Person(heading.sender, heading.sender_name),
        heading.original or heading.reply_to,
    )
    direct = Origin(sender, reply_to=heading.reply_to, authentication=heading.authentication)
    if not (heading.is_from_a_list or _is_a_relay(sender.address, names_someone=bool(named))):
        return direct
    is_one_person = not (named and heading.reply_to) or is_same(
        named.address, heading.reply_to.address
    )
    return direct.behind(sender.address, named, None if is_one_person else heading.reply_to)


def nature_of(letter: Letter, origin: Origin) -> Mail.Nature:
    """A form of the desk's own, or someone's ticket system, may say that a machine wrote it."""
    if not letter.is_automatic or letter.nature == Mail.Nature.LOOP or origin.author is None:
        return letter.nature
    is_a_form = letter.nature == Mail.Nature.AUTOMATIC and is_trusted(origin.relay)
    known = Customer.objects.with_address(origin.author.address).filter(mistaken_for=letter.nature)
    return Mail.Nature.PERSONAL if is_a_form or known.exists() else letter.nature


def is_trusted(relay: str) -> bool:
    """Any other no-reply address may be a shop's or a bank's."""
    named = Customer.objects.with_address(relay).filter(is_relay=True)
    return bool(relay) and (is_at_our_domains(relay) or named.exists())


def teammate(address: str) -> User | None:
    team = User.objects.filter(is_active=True)
    untagged = re.sub(r"\+[^@]*@", "@", address, count=1)
    every_way = [*spellings(address), *spellings(untagged) - spellings(address)]
    found = (team.filter(email__iexact=each).first() for each in every_way)
    return None if is_the_desks(address) else next(filter(None, found), None)


def is_at_our_domains(address: str) -> bool:
    """That of the desk's address, those that the policy lists, and their subdomains."""
    ours = {*domains_of(own_address()), *current_policy().outgoing.domains}
    return any(f".{each}".endswith(f".{one}") for each in domains_of(address) for one in ours)


def others_among(addressed: list[str], heading: Heading, origin: Origin) -> list[str]:
    """The people that a mail also went to."""
    author = origin.author.address if origin.author else ""
    known = set(map(in_ascii, [*heading.came_by, heading.sender, author]))
    others = [each for each in addressed if in_ascii(each) not in known and can_be_listed(each)]
    relays = relays_among(others) if others else set()
    return [each for each in dict.fromkeys(others) if each not in relays]


def may_be_the_desk(address: str, heading: Heading) -> bool:
    """An alias of the desk's, or a list that leads to it, which no header gives away."""
    if teammate(address):
        return False
    if Mail.objects.filter(sender=address, relay=address).exists():
        return True
    if is_at_our_domains(address) and not is_at_our_domains(heading.sender):
        return True
    addressed = [*heading.to, *heading.cc]
    is_known = any(is_the_desks(each) or each in heading.came_by for each in addressed)
    return not is_known and address in heading.to


def is_same(one: str, other: str) -> bool:
    return in_ascii(one) == in_ascii(other)


def _is_a_relay(address: str, *, names_someone: bool) -> bool:
    """Colleagues can be customers, so an address at our domains is one only if it names another."""
    return bool(relays_among([address])) or (names_someone and is_at_our_domains(address))

"""Says which addresses, numbers and links an audience may be given."""

from functools import cached_property

from approvals.policy.outgoing.addresses import Address, find_addresses
from approvals.policy.outgoing.audience import Audience
from approvals.policy.outgoing.links import Link, find_links
from approvals.policy.outgoing.numbers import Number, PhoneBook, find_numbers
from approvals.policy.outgoing.secrets import Secret
from approvals.policy.outgoing.text import Text

# Keeps the end of one text and the start of the next from reading as one number or phrase.
BETWEEN = "\n\n0\n\n"


class Allowed:
    """Each list is made when first needed, since most texts name no contact at all."""

    def __init__(self, audience: Audience) -> None:
        self._audience = audience
        self._addresses = {address.lower() for address in audience.addresses}
        self._domains = {domain.lower() for domain in audience.domains}

    def address(self, found: Address) -> bool:
        return (
            found.address in self._addresses
            or self._is_ours(found.domain)
            or found.address in self._published_addresses
        )

    def number(self, found: Number) -> bool:
        return bool(self._phones.find(found.digits) or self._published_numbers.find(found.digits))

    def secret(self, found: Secret) -> bool:
        return found.value in self._articles.folded

    def link(self, found: Link) -> bool:
        if self._is_ours(found.host):
            return True
        if found.bare and any(address.endswith(f"@{found.host}") for address in self._addresses):
            return True
        return found.host in self._hosts

    def _is_ours(self, host: str) -> bool:
        return any(host == domain or host.endswith(f".{domain}") for domain in self._domains)

    @cached_property
    def _articles(self) -> Text:
        return Text(BETWEEN.join(self._audience.articles))

    @cached_property
    def _published_addresses(self) -> set[str]:
        return {found.address for found in find_addresses(self._articles) if found.sure}

    @cached_property
    def _published_numbers(self) -> PhoneBook:
        return PhoneBook(find_numbers(self._articles))

    @cached_property
    def _phones(self) -> PhoneBook:
        return PhoneBook(find_numbers(Text(BETWEEN.join(self._audience.phones))))

    @cached_property
    def _hosts(self) -> set[str]:
        sent = Text(BETWEEN.join(self._audience.public))
        hosts = {link.host for text in (self._articles, sent) for link in find_links(text)}
        return hosts | {host.lower().removeprefix("www.") for host in self._audience.link_hosts}

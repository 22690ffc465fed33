"""What the recipient of a text may and may not be told."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Audience:
    private: Mapping[str, str] = field(default_factory=dict)
    """Texts that they may not see, by the name of their source."""

    written: Sequence[str] = ()
    """What they wrote. Its words and phone numbers are theirs; its addresses and links are not."""

    public: Sequence[str] = ()
    """What they were sent, their orders, and notes that are fit to share."""

    articles: Sequence[str] = ()
    """Public articles. Whatever is in one may be repeated."""

    addresses: Sequence[str] = ()
    """The ticket's e-mail address, and the desk's."""

    phones: Sequence[str] = ()
    """The desk's phone numbers."""

    domains: Sequence[str] = ()
    """The desk's domains: addresses at them, and links to them or their subdomains, are allowed."""

    link_hosts: Sequence[str] = ()
    """Further hosts that links may point to."""

    standing: Collection[str] = ()
    """Those of `private` that are about no one case. Only their wording makes a text suspect."""

    @property
    def size(self) -> int:
        """The characters that a check must read."""
        return sum(map(len, [*self.private.values(), *self.written, *self.public, *self.articles]))

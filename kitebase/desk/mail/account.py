"""Where a mailbox is, and its login. The settings import this, so it loads nothing of the rest."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

if TYPE_CHECKING:
    from kitebase.desk.models import Connection

PORTS = {"imaps": 993, "imap": 143}
MALFORMED = (
    "IMAP_URL must look like imaps://USER:PASSWORD@HOST/FOLDER. "
    "In a password, write / as %2F, ? as %3F, # as %23 and % as %25."
)


@dataclass(frozen=True)
class Account:
    host: str
    port: int
    starttls: bool
    user: str
    password: str = field(repr=False)
    folder: str
    connection: "Connection | None" = None
    """Its tokens stand in for the password."""

    @classmethod
    def from_url(cls, url: str) -> "Account":
        try:
            parts = urlsplit(url)
            port = parts.port or PORTS[parts.scheme]
        except ValueError:
            raise ImproperlyConfigured(MALFORMED) from None
        starttls = parts.scheme == "imap"
        if not (parts.hostname and parts.username and parts.password):
            raise ImproperlyConfigured(MALFORMED)
        if starttls and port == PORTS["imaps"]:
            raise ImproperlyConfigured(f"For port {port}, IMAP_URL must start with imaps://.")
        user, password = unquote(parts.username), unquote(parts.password)
        folder = unquote(parts.path).strip("/") or "INBOX"
        return cls(parts.hostname, port, starttls, user, password, folder)

    @property
    def name(self) -> str:
        return f"{self.folder} of {self.user} at {self.host}"

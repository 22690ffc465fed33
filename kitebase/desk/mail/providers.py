"""Where Microsoft and Google keep their OAuth and their mail, as their manuals give it."""

from dataclasses import dataclass, field

from kitebase.desk.mail.account import Account
from kitebase.desk.models import Connection


@dataclass(frozen=True)
class Provider:
    authorize_url: str
    token_url: str
    imap: tuple[str, int]
    """Over TLS."""
    smtp: tuple[str, int]
    """With STARTTLS."""
    scopes: dict[str, str]
    """For each grant that it offers."""
    consent: dict[str, str] = field(default_factory=dict)
    """What else its page of consent must be told."""


PROVIDERS: dict[str, Provider] = {
    Connection.Provider.MICROSOFT: Provider(
        authorize_url="https://login.microsoftonline.com/{tenant}/oauth2/v2.0/authorize",
        token_url="https://login.microsoftonline.com/{tenant}/oauth2/v2.0/token",
        imap=("outlook.office365.com", 993),
        smtp=("smtp.office365.com", 587),
        scopes={
            Connection.Grant.APPLICATION: "https://outlook.office365.com/.default",
            Connection.Grant.CONSENT: (
                "https://outlook.office.com/IMAP.AccessAsUser.All "
                "https://outlook.office.com/SMTP.Send offline_access"
            ),
        },
        # Or it would take the admin's own account without asking.
        consent={"prompt": "select_account"},
    ),
    Connection.Provider.GOOGLE: Provider(
        authorize_url="https://accounts.google.com/o/oauth2/v2/auth",
        token_url="https://oauth2.googleapis.com/token",
        imap=("imap.gmail.com", 993),
        smtp=("smtp.gmail.com", 587),
        scopes={Connection.Grant.CONSENT: "https://mail.google.com/"},
        # Without both, it gives no refresh token.
        consent={"access_type": "offline", "prompt": "select_account consent"},
    ),
}


def account_of(connection: Connection) -> Account:
    host, port = PROVIDERS[connection.provider].imap
    return Account(host, port, False, connection.address, "", "INBOX", connection)

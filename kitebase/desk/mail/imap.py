"""A connection to the mailbox's server, on which every command has a deadline."""

import imaplib
import ssl
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.utils.encoding import force_str
from imap_tools import BaseMailBox, MailboxLoginError, UnexpectedCommandStatusError

from approvals.plumbing.patience import cut_off
from kitebase import oauth
from kitebase.desk.mail import tokens
from kitebase.desk.mail.account import Account

TIMEOUT = 30
"""Seconds for a command, beside the time that a mail takes to arrive at `SLOWEST`."""
SLOWEST = 100_000
"""Bytes a second."""


@contextmanager
def signed_in(account: Account) -> Iterator[BaseMailBox]:
    server = _Server(account)
    try:
        if account.starttls:
            server.client.starttls(server.tls)
        if account.connection:
            tokens.sign_in(account.connection, server.authenticate)
        else:
            is_ascii = f"{account.user}{account.password}".isascii()
            login = server.login if is_ascii else server.login_utf8
            login(account.user, account.password, initial_folder=None)
        yield server
        server.logout()
    finally:
        with suppress(OSError):
            server.client.shutdown()


def explain(error: Exception, account: Account) -> str:
    """The server's own words, which blame the password only if they say so."""
    said = str(error)
    if isinstance(error, oauth.Failed):
        return said
    if isinstance(error, UnexpectedCommandStatusError):
        said = " ".join(force_str(line, errors="replace") for line in error.command_result[1])
    if account.password:
        said = said.replace(account.password, "[secret]")
    if account.password and "[AUTHENTICATIONFAILED]" in said:
        return f"The server refused the user name or password in IMAP_URL: {said}"
    if isinstance(error, MailboxLoginError):
        return f"The server refused the login: {said}"
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"The server's certificate is not trusted: {error.verify_message}."
    if isinstance(error, TimeoutError):
        return f"The server timed out: it took over {TIMEOUT:g} seconds to finish an answer."
    cause = "could not be reached" if isinstance(error, OSError) else "gave an error"
    return f"The server {cause}: {said}"


class _Client(imaplib.IMAP4):
    """A server that keeps saying "still here" never trips the socket's own timeout."""

    _deadline: float

    def open(self, *arguments: Any, **options: Any) -> None:
        super().open(*arguments, **options)
        self._deadline = time.monotonic() + TIMEOUT

    def send(self, data: Any) -> None:
        self._deadline = time.monotonic() + TIMEOUT
        super().send(data)

    def readline(self) -> bytes:
        with cut_off(self.sock, after=self._deadline - time.monotonic()):
            return super().readline()

    def read(self, size: int) -> bytes:
        self._deadline += size / SLOWEST
        with cut_off(self.sock, after=self._deadline - time.monotonic()):
            return super().read(size)


class _TlsClient(_Client, imaplib.IMAP4_SSL):
    pass


class _Server(BaseMailBox):
    def __init__(self, account: Account) -> None:
        # Without a context, imaplib would accept any certificate.
        self.account, self.tls = account, ssl.create_default_context()
        super().__init__()

    def authenticate(self, response: str) -> str:
        """Gmail refuses with a challenge, which the library's `xoauth2` answers with the token."""
        answers = iter([response.encode()])
        try:
            self.client.authenticate("XOAUTH2", lambda _: next(answers, b""))
        except imaplib.IMAP4.abort:
            raise
        except imaplib.IMAP4.error as error:
            return str(error) or "NO"
        return ""

    def _get_mailbox_client(self) -> imaplib.IMAP4:
        host, port = self.account.host, self.account.port
        if self.account.starttls:
            return _Client(host, port, timeout=TIMEOUT)
        return _TlsClient(host, port, ssl_context=self.tls, timeout=TIMEOUT)

"""Hands one mail to the mail server, and tells a sure failure from an unknown fate."""

import smtplib
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.smtp import EmailBackend
from django.db import Error
from django.utils.encoding import force_str

from approvals.gate import outages
from approvals.models.services import Service
from approvals.plumbing.patience import cut_off
from approvals.tools import NoEffect
from kitebase import oauth
from kitebase.desk.mail import tokens
from kitebase.desk.mail.providers import PROVIDERS
from kitebase.desk.models import Connection

MAIL_SERVER = Service(
    "sending",
    "The mail server",
    "Approved replies wait, and go out by themselves once it is back.",
    patience=timedelta(days=3),
    # Exchange Online takes no more from one mailbox.
    at_once=3,
)
TIME_TO_ACCEPT = 600
"""Seconds for the answer to a mail's last line, as RFC 5321 asks. Others get EMAIL_TIMEOUT."""
TAKEN = (250, 251)
GO_AHEAD = 354
SIGN_IN_FIRST = 530
CLOSING_DOWN = 421
NO_DATABASE = "The database could not say how to reach the mail server."
ANSWERS_TO_A_MAIL = (
    smtplib.SMTPSenderRefused,
    smtplib.SMTPRecipientsRefused,
    smtplib.SMTPDataError,
)


def is_set_up() -> bool:
    """If not, mail is saved to a folder."""
    return not settings.MAIL_FOLDER or Connection.current() is not None


def try_signing_in(connection: Connection) -> None:
    """It sends nothing, and its failure is no outage."""
    backend = TokenBackend(connection)
    try:
        backend.open()
    except OSError as error:
        raise oauth.Failed(_answer_in(error)[1]) from error
    finally:
        with suppress(OSError):
            backend.close()


def hand_over(message: EmailMessage) -> list[str]:
    """Gives a sentence on each address in copy that the server refused.

    Raises `NoEffect` if the mail surely didn't go, and `OSError` if it may have.
    """
    try:
        message.message()
    except ValueError as error:
        raise NoEffect(f"The mail could not be put together: {error}", retry=False) from error
    try:
        connection = Connection.current()
    except Error as error:
        raise NoEffect(NO_DATABASE, retry=True) from error
    backend = TokenBackend(connection) if connection else get_connection()
    try:
        backend.open()
        backend.send_messages([message])
    except Error as error:
        raise NoEffect(NO_DATABASE, retry=True) from error
    except (OSError, UnicodeError, oauth.Failed) as error:
        raise _meaning_of(error, isinstance(backend, Backend) and backend.sent_a_body) from error
    else:
        outages.report_working(MAIL_SERVER)
        return backend.refusals if isinstance(backend, Backend) else []
    finally:
        # The mail's fate is settled by now; a failed goodbye must not cast doubt on it.
        with suppress(OSError):
            backend.close()


def _meaning_of(error: Exception, sent_a_body: bool) -> Exception:
    """What is not about this one mail is an outage, which it waits out."""
    code, words = _answer_in(error)
    is_refusal = code >= 400 and isinstance(error, ANSWERS_TO_A_MAIL)
    is_final = is_refusal and code >= 500 and code != SIGN_IN_FIRST
    is_recipients = isinstance(error, smtplib.SMTPRecipientsRefused)
    if is_final or (is_recipients and code not in (SIGN_IN_FIRST, CLOSING_DOWN)):
        outages.report_working(MAIL_SERVER)
    else:
        outages.report_failing(MAIL_SERVER, words)
    return OSError(words) if sent_a_body and not is_refusal else NoEffect(words, retry=not is_final)


def _answer_in(error: Exception) -> tuple[int, str]:
    match error:
        case oauth.Failed():
            return 0, str(error)
        case smtplib.SMTPRecipientsRefused():
            code, answer = next(iter(error.recipients.values()))
            return code, f"The mail server answered {code} {force_str(answer, errors='replace')}"
        case smtplib.SMTPResponseException(smtp_code=code, smtp_error=said):
            is_login = isinstance(error, smtplib.SMTPAuthenticationError)
            did = "refused the login in EMAIL_URL:" if is_login else "answered"
            return code, f"The mail server {did} {code} {force_str(said, errors='replace')}"
        case smtplib.SMTPServerDisconnected():
            return 0, f"The mail server stopped answering ({error})."
        case UnicodeError():
            return 0, "The host or login in EMAIL_URL has a character that can't be sent."
    return 0, f"The mail server could not be reached: {error}"


class _Client(smtplib.SMTP):
    """Each answer has a deadline. Until a body is sent, nothing can have been accepted."""

    sent_a_body = False
    _last_code = 0

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self.answers: dict[str, tuple[int, bytes]] = {}
        """To each recipient of the one mail that it sends."""
        super().__init__(*arguments, **options)

    def rcpt(self, recip: str, options: Sequence[str] = ()) -> tuple[int, bytes]:
        """The first is To. The library would send the mail to the others without them."""
        is_first = not self.answers
        code, _ = self.answers[recip] = super().rcpt(recip, options)
        if code == CLOSING_DOWN or (is_first and code not in TAKEN):
            raise smtplib.SMTPRecipientsRefused({recip: self.answers[recip]})
        return self.answers[recip]

    def getreply(self) -> tuple[int, bytes]:
        if self.sock is None:
            raise smtplib.SMTPServerDisconnected("The connection is closed")
        seconds = TIME_TO_ACCEPT if self._last_code == GO_AHEAD else self.timeout
        self.sock.settimeout(seconds)
        try:
            with cut_off(self.sock, after=seconds):
                self._last_code, answer = super().getreply()
        except TimeoutError:
            self.close()
            raise smtplib.SMTPServerDisconnected(f"No answer in {seconds:g} seconds") from None
        self.sent_a_body |= self._last_code == GO_AHEAD
        return self._last_code, answer


class _TlsClient(_Client, smtplib.SMTP_SSL):
    pass


class Backend(EmailBackend):
    @property
    def connection_class(self) -> Any:
        return _TlsClient if self.use_ssl else _Client

    @property
    def sent_a_body(self) -> bool:
        return isinstance(self.connection, _Client) and self.connection.sent_a_body

    @property
    def refusals(self) -> list[str]:
        answers = self.connection.answers if isinstance(self.connection, _Client) else {}
        return [
            f"The mail server refused {address}: {code} {force_str(said, errors='replace')}"
            for address, (code, said) in answers.items()
            if code not in TAKEN
        ]


class TokenBackend(Backend):
    """Django's own can sign in only with a password."""

    def __init__(self, mailbox: Connection) -> None:
        host, port = PROVIDERS[mailbox.provider].smtp
        super().__init__(host, port, username="", password="", use_tls=True, use_ssl=False)
        self.mailbox = mailbox

    def open(self) -> bool | None:
        if (is_new := super().open()) and self.connection:
            self.connection.ehlo()
            tokens.sign_in(self.mailbox, partial(_authenticate, self.connection))
        return is_new


def _authenticate(client: smtplib.SMTP, response: str) -> str:
    """Gmail refuses with a challenge, and gives its reason after an empty answer."""
    answers = iter([response])
    try:
        # A token is too long for the line of the command itself.
        client.auth("XOAUTH2", lambda _=None: next(answers, ""), initial_response_ok=False)
    except smtplib.SMTPAuthenticationError as error:
        said = f"{error.smtp_code} {force_str(error.smtp_error, errors='replace')}"
        # A server that is only busy would say the same to a new token.
        if error.smtp_code < 500:
            said = oauth.quoted(said, *tokens.spellings(response))
            raise oauth.Failed(f"The mail server answered {said}") from None
        return said
    return ""

"""A real SMTP server on loopback that keeps what it accepts, and can be told to misbehave."""

import email
import email.policy
import logging
import ssl
from types import SimpleNamespace

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.support.ports import free_port

HANG_UP = "accept the mail, then hang up without a word"
USER, PASSWORD = "desk", "kite-string"

# The library warns of its own use of a deprecated name, at every login.
logging.getLogger("mail.log").setLevel(logging.ERROR)


class MailServer:
    def __init__(self):
        self.port = free_port()
        self.url = f"smtp://127.0.0.1:{self.port}"
        self.mails = []
        self.recipients = []
        self.answers = []
        """What to answer the next mails with, in place of accepting them."""
        self.refuses = {}
        """What to answer for these recipients."""
        self._options = {}

    def __enter__(self):
        # The library reads every attribute of its handler at each connection, even `texts`.
        hooks = {name: getattr(self, name) for name in dir(self) if name.startswith("handle_")}
        self._controller = Controller(
            SimpleNamespace(**hooks),
            hostname="127.0.0.1",
            port=self.port,
            server_hostname="mail.test",
            ready_timeout=30,
            **self._options,
        )
        self._controller.start()
        return self

    def __exit__(self, *exception):
        self._controller.stop()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.refuses:
            envelope.rcpt_tos.append(address)
        return self.refuses.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        answer = self.answers.pop(0) if self.answers else "250 OK"
        if answer in ("250 OK", HANG_UP):
            self.recipients.append(envelope.rcpt_tos)
            self.mails.append(
                email.message_from_bytes(envelope.content, policy=email.policy.default)
            )
        if answer == HANG_UP:
            server.transport.abort()
        return answer

    @property
    def texts(self):
        bodies = (mail.get_body().get_content() for mail in self.mails)
        return [body.replace("\r\n", "\n").rstrip("\n") for body in bodies]


class GuardedMailServer(MailServer):
    """It takes mail only over TLS, and after a login. `authority` is a trustme CA."""

    def __init__(self, authority, scheme="smtp+tls"):
        super().__init__()
        self.url = f"{scheme}://{USER}:{PASSWORD}@127.0.0.1:{self.port}"
        self.refuses_logins, self.logins_refused = False, 0
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert("127.0.0.1").configure_cert(tls)
        self._options = {"authenticator": self._authenticate, "auth_required": True}
        if scheme == "smtp+tls":
            self._options |= {"tls_context": tls, "require_starttls": True}
        else:
            # The library doesn't count a line that was TLS from its start.
            self._options |= {"ssl_context": tls, "auth_require_tls": False}
        # With one mechanism, a client that is refused doesn't go on to another.
        self._options["auth_exclude_mechanism"] = ["LOGIN"]

    def _authenticate(self, server, session, envelope, mechanism, given):
        is_right = (given.login.decode(), given.password.decode()) == (USER, PASSWORD)
        is_let_in = is_right and not self.refuses_logins
        self.logins_refused += not is_let_in
        return AuthResult(success=is_let_in, handled=False)

"""A real SMTP server on loopback that keeps what it accepts, and can be told to misbehave."""

import email
import email.policy

from aiosmtpd.controller import Controller

from tests.support.ports import free_port

HANG_UP = "accept the mail, then hang up without a word"


class MailServer:
    def __init__(self):
        self.port = free_port()
        self.url = f"smtp://127.0.0.1:{self.port}"
        self.mails = []
        self.recipients = []
        self.answers = []
        """What to answer the next mails with, in place of accepting them."""

    def __enter__(self):
        self._controller = Controller(
            self,
            hostname="127.0.0.1",
            port=self.port,
            server_hostname="mail.test",
            ready_timeout=30,
        )
        self._controller.start()
        return self

    def __exit__(self, *exception):
        self._controller.stop()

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
        return [mail.get_content().replace("\r\n", "\n").rstrip("\n") for mail in self.mails]

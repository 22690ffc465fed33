"""A billing system on loopback: it checks each signature, and pays once for each key."""

import base64
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks import Webhook, WebhookVerificationError

LOSE_THE_ANSWER = "pay, then hang up without a word"


class BillingServer:
    secret = "whsec_" + base64.b64encode(b"made up for the tests").decode()

    def __init__(self):
        self.keys = []
        """Of each request with a good signature."""
        self.paid = {}
        self.answers = []
        """A status to refuse each of the next requests with, or LOSE_THE_ANSWER."""

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.billing = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/refunds"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()

    @property
    def amounts(self):
        return [refund["amount"] for refund in self.paid.values()]

    def answer(self, body, headers):
        try:
            event = Webhook(self.secret).verify(body, dict(headers))
        except WebhookVerificationError:
            return 401
        self.keys.append(headers["idempotency-key"])
        answer = self.answers.pop(0) if self.answers else 200
        if answer in (200, LOSE_THE_ANSWER):
            self.paid.setdefault(headers["idempotency-key"], event["data"])
        return answer


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        answer = self.server.billing.answer(body, self.headers)
        if answer != LOSE_THE_ANSWER:
            self.send_response(answer)
            self.send_header("Content-Length", "0")
            self.end_headers()

    def log_message(self, *_):
        pass

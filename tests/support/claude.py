"""A Messages API on loopback that plays a script, and rejects what the real API rejects.

    with FakeClaude() as claude:
        claude.script(calls(("get_ticket", {"ticket_id": "KITE-142"})), says("It is about SSO."))

A step is a `Reply`, or a function from the request's JSON to one. Leaving the block fails the test
if a step went unused, a call came with no step left, or a request was rejected.
"""

import json
import threading
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
from django.db import connections

from tests.support import claude_rules as rules

KEY = "sk-ant-made-up-for-tests"
MODEL = "claude-sonnet-5-6"
ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    529: "overloaded_error",
}


@dataclass(frozen=True)
class Reply:
    """Bytes are sent as they are. In a message, missing call ids and signatures are filled in."""

    body: dict | bytes
    status: int = 200
    headers: dict = field(default_factory=dict)


def text(words):
    return {"type": "text", "text": words}


def thinking(words=""):
    return {"type": "thinking", "thinking": words}


def use(tool, arguments, **fields):
    return {"type": "tool_use", "name": tool, "input": arguments, **fields}


def answers(*blocks, stop_reason, **usage):
    return Reply(
        {
            "id": "msg_made_up",
            "type": "message",
            "role": "assistant",
            "model": MODEL,
            "content": list(blocks),
            "stop_reason": stop_reason,
            "usage": {"input_tokens": 10, "output_tokens": 5, **usage},
        }
    )


def says(words, **usage):
    return answers(thinking(), text(words), stop_reason="end_turn", **usage)


def calls(*pairs, **usage):
    """One turn of calls, each given as (tool, arguments)."""
    return answers(thinking(), *(use(*pair) for pair in pairs), stop_reason="tool_use", **usage)


def fails(status, message="Made up for a test.", *, headers=None, **fields):
    """An error in the API's shape. Its body is made up, not recorded."""
    error = {"type": ERROR_TYPES.get(status, "api_error"), "message": message, **fields}
    return Reply({"type": "error", "error": error}, status, headers or {})


def stand_in(request):
    """A step that does what the offline stand-in would, after thinking as Claude does."""
    # It needs Django to be set up, which the drill's own process doesn't do.
    from kitebase.demo import standin

    message = standin.respond(httpx2.Request("POST", "http://127.0.0.1/", json=request)).json()
    return answers(thinking(), *message["content"], stop_reason=message["stop_reason"])


def results_in(request):
    """The tool results that a request ends with."""
    last = rules.messages_of(request)[-1]
    return [block for block in last["content"] if block["type"] == "tool_result"]


class FakeClaude:
    def __init__(self, *, otherwise=None):
        self.key = KEY
        self.otherwise = otherwise
        """The step to play whenever the script is empty, such as `stand_in`."""
        self.requests = []
        """The JSON of each request that bore the right key."""
        self.messages = []
        """Each message that was sent back, with its ids and signatures."""
        self.rejections = []
        """Why requests were answered 400. A test that expects one takes it out."""
        self._faults = []
        self._steps = deque()
        self._recorded = {}
        self._lock = threading.Lock()

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.claude = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, kind, *_):
        self._server.shutdown()
        self._server.server_close()
        if kind is None:
            self.verify()

    def script(self, *steps):
        self._steps.extend(steps)

    def verify(self):
        complaints = [*self._faults, *(f"It rejected a request: {why}" for why in self.rejections)]
        if self._steps:
            complaints.append(f"Steps left unused: {len(self._steps)}")
        if complaints:
            raise AssertionError("\n".join(complaints))

    def answer(self, path, authorization, raw):
        if path != "/v1/messages":
            return fails(404, "Not found")
        if authorization != f"Bearer {self.key}":
            return fails(401, "Invalid API key")
        if len(raw) > rules.LARGEST_REQUEST:
            self.rejections.append("Request exceeds the maximum size")
            return fails(413, self.rejections[-1])
        try:
            request = rules.parse(raw)
            with self._lock:
                self.requests.append(request)
                number = len(self.requests)
                rules.check(request, self._recorded)
                step = self._steps.popleft() if self._steps else self.otherwise
            if step is None:
                raise AssertionError(f"Call {number} came after the script had ended")
            return self._completed(step(request) if callable(step) else step, request, number)
        except rules.Rejected as rejection:
            self.rejections.append(str(rejection))
            return fails(400, str(rejection))
        except Exception as error:
            # This is the server's thread, so the test hears of it only from `verify`.
            self._faults.append(f"{type(error).__name__}: {error}")
            return fails(400, "The script failed.")

    def _completed(self, reply, request, number):
        if isinstance(reply.body, bytes) or "content" not in reply.body:
            return reply
        blocks = []
        for block in map(dict, reply.body["content"]):
            if block["type"] == "tool_use":
                block.setdefault("id", f"toolu_{number}_{len(blocks)}")
            if signed_in := rules.SIGNED_IN.get(block["type"]):
                due = rules.signature(request, rules.messages_of(request), blocks, block)
                self._recorded[block.setdefault(signed_in, due)] = due
            blocks.append(block)
        message = reply.body | {"content": blocks}
        self.messages.append(message)
        return Reply(message, reply.status, {"request-id": f"req_{number}"} | reply.headers)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw = self.rfile.read(int(self.headers["Content-Length"]))
        try:
            reply = self.server.claude.answer(self.path, self.headers["Authorization"], raw)
        finally:
            # A step may have used the database from this thread.
            connections.close_all()
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        headers = {"content-type": "application/json", "content-length": len(body)} | reply.headers
        self.send_response(reply.status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass

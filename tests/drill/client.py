"""Reaches the API and the pages through either web process, and tries again until one answers."""

import itertools
import time
from http.client import HTTPException
from urllib.parse import urlencode

from tests.support.desk import Api

AGENT = "the outside agent"
CSRF = "drill" * 6 + "00"
"""Django asks only that the cookie and the form agree."""
PATIENCE = 600
"""Seconds. They allow for a large desk's upgrade on a busy machine."""


class Client:
    def __init__(self, webs, tokens):
        self._webs, self._turns = webs, itertools.count()
        self._tokens, self._cookies = tokens, {}

    def admit(self, agents_token, cookies):
        self._tokens[AGENT], self._cookies = agents_token, cookies

    def tries(self, name, method, route, body=None):
        """Each try's answer, or None where the request may or may not have been acted on."""
        token = self._tokens[name]
        return self._tries(route, lambda desk: Api(desk, token).request(method, route, body))

    def ask(self, name, method, route, body=None, *, expect=(200, 201)):
        """For a request that can be made twice."""
        return _first(self.tries(name, method, route, body), expect)

    def get(self, route):
        return self.ask("priya", "GET", route).json

    def page(self, name, path, form=None, *, expect=(200, 302)):
        """With a form, it is posted. That has no key, so the view itself must meet a repeat."""
        headers = {
            "Cookie": f"{self._cookies[name]}; csrftoken={CSRF}",
            "Content-Type": "application/x-www-form-urlencoded",
        }
        body = form and urlencode(form | {"csrfmiddlewaretoken": CSRF}, doseq=True)
        request = ("POST" if form else "GET", path, body, headers)
        return _first(self._tries(path, lambda desk: desk.request(*request)), expect)

    def _tries(self, what, send):
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            try:
                answer = send(self._webs[next(self._turns) % len(self._webs)].desk)
            except ConnectionRefusedError:
                time.sleep(0.05)
                continue
            except (OSError, HTTPException):
                answer = None
            if answer and answer.status < 500:
                yield answer
            else:
                time.sleep(0.5)
                yield None
        raise TimeoutError(f"{what} got no answer in {PATIENCE} seconds.")


def _first(tries, expect):
    answer = next(filter(None, tries))
    assert answer.status in expect, f"{answer.status}: {answer.text:.300}"
    return answer

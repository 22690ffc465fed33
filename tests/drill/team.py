"""The people: they start runs and race for each card, through either web process."""

import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http.client import HTTPException

from tests.drill.plan import MANAGERS, TEAM
from tests.support.desk import Api

PATIENCE = 180


@dataclass
class Click:
    """One person's answer to one card, as they remember it."""

    card: dict
    by: str
    action: str
    message: str = ""
    status: int | None = None
    """Of the answer that they got in the end."""
    left_it: str = ""
    """The card's status in that answer."""
    in_doubt: bool = False
    """An earlier try got no answer, so it may have counted."""

    @property
    def acknowledged(self):
        return self.status == 200

    @property
    def may_count(self):
        return self.acknowledged or self.in_doubt or self.status is None


class Team:
    def __init__(self, plan, webs, tokens):
        self._plan, self._tokens = plan, tokens
        self._webs = itertools.cycle(webs)
        self.clicks = []
        self._pool = ThreadPoolExecutor(12)
        self._leaving = threading.Event()

    def __enter__(self):
        self._jobs = [self._pool.submit(self._watch_the_queue)]
        return self

    def __exit__(self, *exception):
        self._leaving.set()
        self._pool.shutdown(cancel_futures=True)

    def raise_errors(self):
        for job in [job for job in self._jobs if job.done()]:
            self._jobs.remove(job)
            job.result()

    def start_run(self, case, has_run):
        """Someone who gets no answer looks at the ticket before they ask again."""
        body = {"ticket": case.ticket, "request": "Put this right."}
        for answer in self._tries("sam", "POST", "runs", body):
            if answer:
                assert answer.status == 201, answer.text
                return
            if has_run(case):
                return

    def get(self, route):
        answer = next(filter(None, self._tries("priya", "GET", route)))
        assert answer.status == 200, answer.text
        return answer.json

    def _watch_the_queue(self):
        seen = set()
        while not self._leaving.wait(0.5):
            for card in self.get("proposals?status=pending&limit=500")["items"]:
                if card["id"] not in seen:
                    seen.add(card["id"])
                    for click in self._rivals(card):
                        self.clicks.append(click)
                        self._jobs.append(self._pool.submit(self._send, click))

    def _rivals(self, card):
        case = self._plan.case(card["ticket"])
        if case.ignored:
            return []
        dice = self._plan.dice("clicks", case.number, card["tool"])
        # A run with a mishap in store is let through, so that it gets there.
        actions = ["approve"] * 6 + ([] if case.mishap or case.by_mail else ["deny"])
        if card["tool"] == "issue_refund":
            # sam has no authority over money, and tries all the same.
            answers = [Click(card, name, dice.choice(actions)) for name in dice.sample(MANAGERS, 2)]
            return [Click(card, "sam", "approve"), *answers]
        if card["tool"] == "reply_to_customer":
            actions += ["edit"] * 3
        return [
            Click(card, name, dice.choice(actions), f"{case.draft} Regards, {name}")
            for name in dice.sample([*TEAM], 2)
        ]

    def _send(self, click):
        more = {"edit": {"arguments": {"message": click.message}}, "deny": {"reason": "Not this."}}
        body = {"action": click.action, "digest": click.card["digest"]} | more.get(click.action, {})
        route = f"proposals/{click.card['id']}/decision"
        for answer in self._tries(click.by, "POST", route, body):
            if answer:
                click.status, click.left_it = answer.status, answer.json.get("status", "")
                return
            click.in_doubt = True

    def _tries(self, name, method, route, body=None):
        """Each try's answer, or None where the request may or may not have been acted on."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            try:
                answer = Api(next(self._webs).desk, self._tokens[name]).request(method, route, body)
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
        raise TimeoutError(f"{method} {route} got no answer in {PATIENCE} seconds.")

"""The people: they start runs and race for each card."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from tests.drill.plan import MANAGERS, OVERTAKING, TEAM, Caught, Story


@dataclass
class Click:
    """One person's answer to one card, as they remember it."""

    card: dict
    by: str
    action: str
    message: str = ""
    leaves_out: str = ""
    """An address that an edit takes out of Cc."""
    hold: int = 0
    at: float = 0
    """When it was first sent."""
    status: int | None = None
    """Of the answer that they got in the end."""
    left_it: str = ""
    """The card's status in that answer."""
    in_doubt: bool = False
    """An earlier try got no answer, so it may have counted."""
    undone: bool = False

    @property
    def acknowledged(self):
        return self.status == 200

    @property
    def may_count(self):
        return self.acknowledged or self.in_doubt or self.status is None

    @property
    def approves(self):
        return self.may_count and self.action != "deny" and not self.undone

    @property
    def text(self):
        return self.message if self.action == "edit" else self.card["card"]["text"]

    @property
    def recipients(self):
        lines = self.card["card"]["lines"]
        shown = [lines["To"], *lines.get("Cc", "").split(", ")]
        return [address for address in shown if address and address != self.leaves_out]

    @property
    def body(self):
        body = {"action": self.action, "digest": self.card["digest"]}
        if self.action == "deny":
            body["reason"] = "Not this."
        if self.action == "edit":
            body["arguments"] = {"message": self.message}
        if self.leaves_out:
            already = self.card["arguments"].get("without_cc", [])
            body["arguments"]["without_cc"] = [*already, self.leaves_out]
        return body | ({"hold_seconds": self.hold} if self.hold else {})


class Team:
    def __init__(self, plan, client):
        self._plan, self._client = plan, client
        self.clicks = []
        self.replies = {}
        """The first reply's card that was seen on each ticket."""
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
        for answer in self._client.tries("sam", "POST", "runs", body):
            if answer:
                assert answer.status == 201, answer.text
                return
            if has_run(case):
                return

    def send(self, click):
        click.at = time.monotonic()
        self.clicks.append(click)
        route = f"proposals/{click.card['id']}/decision"
        for answer in self._client.tries(click.by, "POST", route, click.body):
            if answer:
                click.status, click.left_it = answer.status, answer.json.get("status", "")
                break
            click.in_doubt = True
        return click

    def _watch_the_queue(self):
        seen, put_off = set(), []
        while not self._leaving.wait(0.5):
            due, put_off = (put_off, []) if self._plan.upgrade_has_begun.is_set() else ([], put_off)
            for card in self._client.get("proposals?status=pending&limit=500")["items"]:
                if card["id"] not in seen:
                    seen.add(card["id"])
                    if card["tool"] == "reply_to_customer":
                        self.replies.setdefault(card["ticket"], card)
                    clicks = put_off if self._waits_for_the_upgrade(card) else due
                    clicks += self._rivals(card)
            self._jobs += [self._pool.submit(self.send, click) for click in due]

    def _waits_for_the_upgrade(self, card):
        """It is then answered as the old release showed it."""
        cases = (case for case in self._plan.before_upgrade if case.ticket == card["ticket"])
        return any(self._plan.is_held_at(case, Caught.WAITING) for case in cases)

    def _rivals(self, card):
        if card["tool"] == "propose_lesson":
            dice = self._plan.dice("clicks", card["ticket"])
            is_disputed = card["ticket"].endswith(tuple("258"))
            return _for_managers(card, dice, ["approve"] + ["deny"] * 2 * is_disputed)
        case = self._plan.case(card["ticket"])
        # These stories answer their own cards.
        if case.ignored or case.story in (*OVERTAKING, Story.UNDO):
            return []
        dice = self._plan.dice("clicks", case.number, card["tool"])
        # A run with something in store is let through, so that it gets there.
        has_more = case.mishap or case.by_mail or case.story or case.caught
        actions = ["approve"] * 6 + ([] if has_more else ["deny"])
        if card["tool"] == "issue_refund":
            return _for_managers(card, dice, actions)
        if card["tool"] == "reply_to_customer":
            actions = ["edit"] if case.story == Story.LESSON else actions + ["edit"] * 3
        clicks = [
            Click(card, name, dice.choice(actions), f"{card['card']['text']} Regards, {name}")
            for name in dice.sample([*TEAM], 2)
        ]
        if case.story == Story.CC and clicks[0].action == "edit":
            clicks[0].leaves_out = case.copied[0]
        return clicks


def _for_managers(card, dice, actions):
    """sam has no authority here, and tries all the same."""
    answers = [Click(card, name, dice.choice(actions)) for name in dice.sample(MANAGERS, 2)]
    return [Click(card, "sam", "approve"), *answers]

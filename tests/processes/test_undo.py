"""Undo races delivery, on PostgreSQL and Redis, while real workers are killed."""

import json
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from tests.processes.steps import load_sample
from tests.support.desk import eventually
from tests.support.sizes import sized

RACES, ROUNDS = sized((100, 4), short=(50, 2))
DRAFT = f"""
import json
from approvals.gate.intake import Call, propose
from approvals.gate.locks import locked
from approvals.gate.mandates import grant
from approvals.models import User
from approvals.policy.terms import Mode
from kitebase.desk import scopes, tickets

sam, cards = User.objects.get(username="sam"), []
for number in range({RACES}):
    ticket = tickets.open_ticket(subject="Hi", body="Hi?", customer_email=f"{{number}}@k.example")
    scope, own = scopes.scope_for(ticket, ["get_ticket", "reply_to_customer"]), ticket.key
    with locked(grant(scope, by=sam, request="Reply.", mode=Mode.ASK).pk) as mandate:
        propose(mandate, [Call("read", "get_ticket", dict(ticket_id=own))])
        propose(mandate, [Call("reply", "reply_to_customer", dict(ticket_id=own, message="Hi."))])
        cards.append(dict(id=mandate.calls[1].pk, digest=mandate.calls[1].digest))
print(json.dumps(cards))
"""


@pytest.mark.postgresql
def test_each_reply_is_sent_once_or_is_back_in_the_queue(database_url, redis, desk, smtp):
    desk.env |= {"DATABASE_URL": database_url, "REDIS_URL": redis.url}
    load_sample(desk)
    cards = json.loads(desk.run("shell", "--no-imports", "--command", DRAFT).stdout)
    sam, random = desk.start("serve").api("sam"), Random(19)
    workers = [desk.worker(), desk.worker()]

    def race(card, patience):
        """Undoes it once its hold is over: at once, or just as a worker might take it."""
        sam.decide(card, hold_seconds=1)
        time.sleep(1 + patience)
        return sam.request("POST", f"proposals/{card['id']}/undo").status

    answers = []
    with ThreadPoolExecutor(RACES // ROUNDS) as pool:
        for first in range(0, RACES, RACES // ROUNDS):
            some = cards[first : first + RACES // ROUNDS]
            racing = pool.map(race, some, [random.uniform(0, 4) for _ in some])
            if first in (RACES // ROUNDS, 2 * RACES // ROUNDS):
                time.sleep(random.uniform(2, 4))
                workers.pop(0).kill()
                workers.append(desk.worker())
            answers += racing

    eventually(lambda: not sam.get("proposals?status=approved")["count"], timeout=120)
    statuses = {each["id"]: each["status"] for each in sam.get("proposals?limit=500")["items"]}
    mails = Counter(to for [to] in smtp.recipients)
    fates = Counter(
        (answer, statuses[card["id"]], mails[f"{number}@k.example"])
        for number, (card, answer) in enumerate(zip(cards, answers, strict=True))
    )
    print(fates)
    undone, sent = (200, "pending", 0), (409, "done", 1)
    # A worker that died as it spoke to the mail server leaves that for a person, in the queue.
    assert fates.keys() - {(409, "unknown", 0), (409, "unknown", 1)} == {undone, sent}

"""Customers' mail at the webhook, and a model that reads each ticket and drafts its reply."""

import json
import re

from tests.support.claude import calls, says
from tests.support.letters import compose

TOKEN = "a token for the benchmark"


def send(site, sender):
    headers = {"Authorization": f"Bearer {TOKEN}"}
    answer = site.request("POST", "/api/v1/mail", bytes(compose(sender=sender)), headers)
    assert answer.status < 300, answer.text


def read_and_reply(request):
    ticket = {"ticket_id": re.search(r"KITE-\d+", json.dumps(request["messages"][0]))[0]}
    turns = {
        1: calls(("get_ticket", ticket)),
        3: calls(("reply_to_customer", ticket | {"message": "We are on it."})),
    }
    return turns.get(len(request["messages"]), says("It is answered."))

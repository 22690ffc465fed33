"""Processor time for a mail, from the webhook to its card, in a small burst and a large one."""

import json
import re
from itertools import count
from time import sleep

from tests.benchmarks import desk  # isort: skip

from approvals.models import Proposal
from tests.support.claude import FakeClaude, calls
from tests.support.desk import eventually
from tests.support.letters import compose

WARM_UP, SMALL, LARGE = 20, 100, 1_000
TOKEN = "a token for the benchmark"


def answer(request):
    ticket = {"ticket_id": re.search(r"KITE-\d+", json.dumps(request["messages"][0]))[0]}
    if len(request["messages"]) == 1:
        return calls(("get_ticket", ticket))
    return calls(("reply_to_customer", ticket | {"message": "We are on it."}))


def main():
    desk.load_sample()
    cards, senders = Proposal.objects.filter(in_queue=True), count()
    with FakeClaude(otherwise=answer) as claude:
        env = {"ANTHROPIC_API_KEY": claude.key, "ANTHROPIC_BASE_URL": claude.url}
        with desk.processes(KITEBASE_MAIL_TOKEN=TOKEN, **env) as site:
            pids = site.worker().pid, site.start("serve").server.pid

            def burst(size):
                before, wanted = desk.processor_seconds(*pids), cards.count() + size
                for _ in range(size):
                    mail = bytes(compose(sender=f"{next(senders)}@fern.example"))
                    headers = {"Authorization": f"Bearer {TOKEN}"}
                    assert site.request("POST", "/api/v1/mail", mail, headers).status < 300
                eventually(lambda: sleep(0.2) or cards.count() >= wanted, 900)
                return (desk.processor_seconds(*pids) - before) / size * 1_000

            _, small, large = map(burst, (WARM_UP, SMALL, LARGE))
    desk.report(burst_10x=large / small, burst_ms_a_mail=[small, large])


main()

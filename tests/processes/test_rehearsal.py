"""Many tickets are rehearsed through Celery, on PostgreSQL and Redis, as a worker dies."""

import json
import threading
from collections import Counter

import psycopg
import pytest

from tests.processes.steps import load_sample
from tests.support.claude import MODEL, FakeClaude
from tests.support.desk import eventually
from tests.support.letters import compose
from tests.support.rehearsals import key_in, playing, replying
from tests.support.sizes import sized

TICKETS, CAP = sized((200, 5), short=(40, 2))
THREADS = 4
BEGIN = f"""
from decimal import Decimal
from kitebase.desk.models import Customer, Message, Ticket
from kitebase.desk.rehearsals import casting, plans

people = Customer.objects.bulk_create(Customer(email=f"{{n}}@k.example") for n in range({TICKETS}))
tickets = Ticket.objects.bulk_create(Ticket(customer=each, subject="Hi") for each in people)
for kind in ("customer", "reply"):
    Message.objects.bulk_create(Message(ticket=each, kind=kind, body="Hi.") for each in tickets)
plans.begin(plans.Plan(casting.latest({TICKETS})), cap=Decimal({CAP}), by=None)
"""
FIGURES = """
import json
from agent.models import Run
from kitebase.desk.models import Take

takes = list(Take.objects.values_list("answer__ticket", "outcome", "mandate__cost_micros"))
print(json.dumps([takes, list(Run.objects.values_list("staked_micros", flat=True))]))
"""


@pytest.mark.postgresql
def test_each_has_one_result_the_cap_holds_and_live_mail_goes_first(database_url, redis, desk):
    asked, stalled, go_on = Counter(), threading.Semaphore(0), threading.Event()
    step = playing(replying(), output_tokens=500)

    def model(request):
        """After a sixth of the tickets, it keeps every thread of the rehearsal waiting."""
        asked[key := key_in(request)] += 1
        is_rehearsed = int(key.rpartition("-")[2]) <= 143 + TICKETS
        if len(asked) > TICKETS / 6 and is_rehearsed and not go_on.is_set():
            stalled.release()
            go_on.wait()
        return step(request)

    def ending():
        with psycopg.connect(database_url) as database:
            return database.execute("SELECT ending FROM desk_rehearsal").fetchone()[0]

    with FakeClaude(otherwise=model) as claude:
        desk.env |= {"DATABASE_URL": database_url, "REDIS_URL": redis.url, "KITEBASE_MODEL": MODEL}
        desk.env |= {"ANTHROPIC_API_KEY": claude.key, "ANTHROPIC_BASE_URL": claude.url}
        desk.env["KITEBASE_MAIL_TOKEN"] = token = "a token that is long enough for the webhook"
        load_sample(desk)
        desk.run("shell", "--no-imports", "--command", BEGIN)
        sam, doomed = desk.start("serve").api("sam"), desk.worker()
        try:
            assert all(stalled.acquire(timeout=120) for _ in range(THREADS))
            headers = {"Authorization": f"Bearer {token}", "Content-Type": "message/rfc822"}
            assert desk.request("POST", "/api/v1/mail", compose().as_bytes(), headers).status < 300
            [card] = eventually(sam.cards)
            assert card["tool"] == "reply_to_customer"
            doomed.kill()
        finally:
            go_on.set()
        desk.worker()
        assert eventually(ending, timeout=300) == "finished"

    takes, stakes = json.loads(desk.run("shell", "--no-imports", "--command", FIGURES).stdout)
    assert len({ticket for ticket, *_ in takes}) == len(takes) == TICKETS
    assert {outcome for _, outcome, _ in takes} == {"drafted"}
    del asked[card["ticket"]]
    # Only the calls that were under way as it died were made again, and their stakes stand.
    assert (asked.total(), sum(map(bool, stakes))) == (3 * TICKETS + THREADS, THREADS)
    charged = sum(cost for *_, cost in takes)
    really_paid = asked.total() * charged / (3 * TICKETS)
    assert really_paid <= charged + sum(stakes) <= CAP * 1_000_000

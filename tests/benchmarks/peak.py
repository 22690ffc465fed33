"""Ten minutes at the peak rate of a million tickets a month, from the webhook to the mail server.

Each mail starts a run of three slow turns. A reviewer loads its card's page, and approves it.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median
from time import perf_counter, sleep

from tests.benchmarks import desk  # isort: skip

from django.conf import settings

from approvals.models import Proposal
from kitebase.desk.models import Ticket
from tests.benchmarks import traffic
from tests.support.claude import FakeClaude
from tests.support.desk import eventually
from tests.support.smtp import MailServer

A_SECOND, TURN, THREADS = 2, 5, 64
SECONDS = int(sys.argv[1]) if sys.argv[1:] else 600
SENDERS = [f"{number}@fern.example" for number in range(SECONDS * A_SECOND)]


class TimedMailServer(MailServer):
    def __init__(self):
        super().__init__()
        self.received = {}

    async def handle_DATA(self, server, session, envelope):
        self.received[envelope.rcpt_tos[0]] = perf_counter()
        return await super().handle_DATA(server, session, envelope)


def slow_answer(request):
    sleep(TURN)
    return traffic.read_and_reply(request)


def main():
    desk.load_sample()
    cookie = {"Cookie": f"{settings.SESSION_COOKIE_NAME}={desk.session_of('sam')}"}
    with FakeClaude(otherwise=slow_answer) as claude, TimedMailServer() as outside:
        env = {
            "ANTHROPIC_API_KEY": claude.key,
            "ANTHROPIC_BASE_URL": claude.url,
            "EMAIL_URL": outside.url,
            "KITEBASE_MAIL_TOKEN": traffic.TOKEN,
            "KITEBASE_RUN_THREADS": str(THREADS),
        }
        with desk.processes(**env) as site, ThreadPoolExecutor(16) as people:
            pids = [site.worker().pid, site.start("serve").server.pid]
            review = partial(people.submit, approve, site, site.api("sam"), cookie)
            before = [desk.processor_seconds(pid) for pid in pids]
            writing = people.submit(write, site)
            seen = {sender: each.result() for sender, each in hand_out(review).items()}
            eventually(lambda: len(outside.received) == len(SENDERS), SECONDS)
            spent = [
                desk.processor_seconds(pid) - was for pid, was in zip(pids, before, strict=True)
            ]
            memory = [desk.memory_of(pid, "VmHWM") for pid in pids]
    assert sorted(outside.recipients) == sorted([sender] for sender in SENDERS)
    written = writing.result()
    to_card = [seen[sender][0] - written[sender] - 2 * TURN for sender in SENDERS]
    waits = {
        "mail to card, less the model": to_card,
        "the same, in the last minute": to_card[-60 * A_SECOND :],
        "the card's page": [loaded - began for began, loaded in seen.values()],
        "approval to mail server": [
            outside.received[sender] - seen[sender][1] for sender in SENDERS
        ],
    }
    desk.report(
        peak_tickets=len(outside.recipients),
        peak_seconds={name: [median(times), desk.p95(times)] for name, times in waits.items()},
        peak_cores=dict(zip(("worker", "web"), (each / SECONDS for each in spent), strict=True)),
        peak_mib=dict(zip(("worker", "web"), memory, strict=True)),
    )


def write(site):
    """When each mail was due, so that a webhook that falls behind is counted."""
    began = perf_counter()
    due = {sender: began + number / A_SECOND for number, sender in enumerate(SENDERS)}
    for sender, at in due.items():
        sleep(max(0, at - perf_counter()))
        traffic.send(site, sender)
    return due


def hand_out(review):
    reviews, deadline = {}, perf_counter() + 2 * SECONDS + 60
    waiting = Proposal.objects.filter(in_queue=True).select_related("mandate")
    taken = set(waiting.values_list("pk", flat=True))
    while len(reviews) < len(SENDERS):
        assert perf_counter() < deadline, f"Only {len(reviews)} cards came"
        new = set(waiting.values_list("pk", flat=True)) - taken
        taken |= new
        for card in waiting.filter(pk__in=new).order_by("pk"):
            sender = Ticket.objects.with_key(card.mandate.subject).get().customer.email
            reviews[sender] = review(card)
        sleep(0.1)
    return reviews


def approve(site, api, cookie, card):
    """When the card's page was asked for, and when it had come."""
    began = perf_counter()
    assert site.request("GET", card.get_absolute_url(), headers=cookie).status == 200
    loaded = perf_counter()
    api.decide({"id": card.pk, "digest": card.digest})
    return began, loaded


main()

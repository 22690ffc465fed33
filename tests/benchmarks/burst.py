"""Processor time for a mail, from the webhook to its card, in a small burst and a large one."""

from itertools import count
from time import sleep

from tests.benchmarks import desk  # isort: skip

from approvals.models import Proposal
from tests.benchmarks import traffic
from tests.support.claude import FakeClaude
from tests.support.desk import eventually

WARM_UP, SMALL, LARGE = 20, 100, 1_000


def main():
    desk.load_sample()
    cards, senders = Proposal.objects.filter(in_queue=True), count()
    with FakeClaude(otherwise=traffic.read_and_reply) as claude:
        env = {"ANTHROPIC_API_KEY": claude.key, "ANTHROPIC_BASE_URL": claude.url}
        with desk.processes(KITEBASE_MAIL_TOKEN=traffic.TOKEN, **env) as site:
            pids = site.worker().pid, site.start("serve").server.pid

            def burst(size):
                before, wanted = desk.processor_seconds(*pids), cards.count() + size
                for _ in range(size):
                    traffic.send(site, f"{next(senders)}@fern.example")
                eventually(lambda: sleep(0.2) or cards.count() >= wanted, 900)
                return (desk.processor_seconds(*pids) - before) / size * 1_000

            _, small, large = map(burst, (WARM_UP, SMALL, LARGE))
    desk.report(burst_10x=large / small, burst_ms_a_mail=[small, large])


main()

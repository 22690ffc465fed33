"""From a card's commit to its push on 200 sockets, beside a bare broadcast."""

import asyncio
import sys
from time import perf_counter

from tests.benchmarks import desk  # isort: skip

from channels.layers import get_channel_layer
from django.conf import settings
from django.db import transaction
from websockets.asyncio.client import connect

from approvals.models import User
from kitebase.desk.models import Ticket
from tests.support.desk import Process, steady_port
from tests.support.gate import Proposer

REVIEWERS, ROUNDS = 200, 60


def main():
    sam = desk.load_sample()
    ticket = Ticket.objects.get(pk=140)
    names = [User.objects.create_user(f"reviewer{n}").username for n in range(REVIEWERS)]
    cookies = [desk.session_of(name) for name in names]
    agents = [Proposer(ticket, sam) for _ in range(ROUNDS)]
    port = steady_port()
    uvicorn = [sys.executable, "-m", "uvicorn", "--lifespan", "off", "--port", str(port)]
    floor = Process([*uvicorn, "tests.benchmarks.floor:application"])
    try:
        floor.wait_until(lambda: "running" in floor.log)
        with desk.processes() as site:
            site.start("serve")
            ours, bare = asyncio.run(race(site, port, cookies, agents))
    finally:
        floor.close()
    desk.report(
        push_vs_floor=desk.p95(ours) / desk.p95(bare),
        push_p95_ms=[desk.p95(bare), desk.p95(ours)],
    )


def propose(agent):
    """Gives the card, and the moment of its commit, which comes before any push."""
    committed = []
    with transaction.atomic():
        transaction.on_commit(lambda: committed.append(perf_counter()))
        card = agent.assign()
    return card, committed[0]


async def race(site, floor_port, cookies, agents):
    def signed_in(cookie):
        headers = {"Cookie": f"{settings.SESSION_COOKIE_NAME}={cookie}"}
        address = f"ws://127.0.0.1:{site.port}/live/"
        return connect(address, origin=site.url, additional_headers=headers, proxy=None)

    async def arrivals(sockets):
        async def arrival(socket):
            assert (await socket.recv()).startswith("refresh")
            return perf_counter()

        return await asyncio.wait_for(asyncio.gather(*map(arrival, sockets)), 30)

    reviewers = [await signed_in(cookie) for cookie in cookies]
    bare = [await connect(f"ws://127.0.0.1:{floor_port}/", proxy=None) for _ in cookies]
    ours, floors = [], []
    for agent in agents:
        (_, began), times = await asyncio.gather(
            asyncio.to_thread(propose, agent), arrivals(reviewers)
        )
        ours += [(at - began) * 1_000 for at in times]
        await asyncio.sleep(0.05)
        began, sending = (
            perf_counter(),
            get_channel_layer().group_send("floor", {"type": "refresh"}),
        )
        _, times = await asyncio.gather(sending, arrivals(bare))
        floors += [(at - began) * 1_000 for at in times]
        await asyncio.sleep(0.05)
    await asyncio.gather(*(socket.close() for socket in [*reviewers, *bare]))
    return ours[len(cookies) :], floors[len(cookies) :]


main()

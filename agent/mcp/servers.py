"""Talks to the configured servers, and keeps the database's record of them up to date."""

import logging
from datetime import timedelta

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.utils import timezone

from agent.mcp import catalogue
from agent.mcp.exchange import Exchange, Request
from agent.models import Server
from approvals.plumbing import pushes, task_queue

logger = logging.getLogger(__name__)

LIST = "agent.list_tools"
LIST_EVERY = timedelta(minutes=5)
STARTED = timezone.now()


def talk_to(name: str, request: Request | None = None) -> Exchange:
    from agent.mcp import client

    if connection.in_atomic_block:
        raise RuntimeError("A server must not be talked to inside a transaction.")
    if name not in settings.MCP_SERVERS:
        return Exchange(trouble="The server is not in this worker's configuration.")
    began = timezone.now()
    exchange = client.talk(settings.MCP_SERVERS[name], request)
    try:
        catalogue.record(name, exchange, at=began)
    except DatabaseError:
        # What became of the call matters more, and the next exchange sees the same tools.
        logger.exception("Could not record the tools of %s", name)
    return exchange


def list_tools(server_id: int) -> None:
    for server in Server.objects.filter(pk=server_id):
        talk_to(server.name)


def meet_new() -> None:
    """Ask the servers that have never answered for their tools, without waiting for a worker."""
    heard = Server.objects.filter(listed_at__isnull=False).values_list("name", flat=True)
    for name in sorted(settings.MCP_SERVERS.keys() - set(heard)):
        talk_to(name)


@transaction.atomic
def ask(server: Server) -> None:
    """Have a worker list its tools, unless one was asked to since this row was read."""
    unchanged = Server.objects.filter(pk=server.pk, asked_at=server.asked_at)
    if unchanged.update(asked_at=timezone.now()):
        task_queue.enqueue(LIST, server.pk)
        pushes.refresh_pages(pushes.Topic.SERVERS)


def sweep() -> None:
    known = {server.name: server for server in Server.objects.all()}
    # A restart may have brought a new configuration.
    since = max(STARTED, timezone.now() - LIST_EVERY)
    for name in settings.MCP_SERVERS:
        server = known.get(name) or Server.objects.get_or_create(name=name)[0]
        if server.asked_at is None or server.asked_at < since:
            ask(server)
    for name, server in known.items():
        if name not in settings.MCP_SERVERS and not server.retired:
            catalogue.retire(server)

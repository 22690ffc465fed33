"""The agent's Celery tasks."""

from celery import shared_task

from agent import loop, runs
from agent.mcp import servers


@shared_task(name=runs.ADVANCE)
def advance(run_id: int) -> None:
    loop.advance(run_id)


@shared_task(name=servers.LIST)
def list_tools(server_id: int) -> None:
    servers.list_tools(server_id)

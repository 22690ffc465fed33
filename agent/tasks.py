"""The agent's Celery tasks."""

from celery import shared_task

from agent import loop, runs
from agent.mcp import servers
from approvals.plumbing import log_context


@shared_task(name=runs.ADVANCE)
def advance(run_id: int) -> None:
    with log_context.about(run=run_id):
        loop.advance(run_id)


@shared_task(name=servers.LIST)
def list_tools(server_id: int) -> None:
    servers.list_tools(server_id)

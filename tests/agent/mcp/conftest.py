import json

import pytest

from agent.mcp import servers
from agent.mcp.config import read_servers
from tests.support.gate import Proposer, fresh
from tests.support.mcp import CLASSIFIED, McpServer


@pytest.fixture
def configure(settings, tmp_path):
    def configure(**entries):
        path = tmp_path / "mcp.json"
        path.write_text(json.dumps({"mcpServers": entries}))
        settings.MCP_SERVERS = read_servers(str(path))

    return configure


@pytest.fixture
def tracker(desk, configure, monkeypatch, policy):
    """A server whose read and write are classified, and whose third tool is not."""
    with McpServer() as server:
        monkeypatch.setenv("TRACKER_TOKEN", server.token)
        configure(tracker=server.entry)
        servers.meet_new()
        policy(CLASSIFIED)
        yield server


@pytest.fixture
def ask(tracker, ticket, sam, queue):
    """Proposes one of the tracker's tools, in the same run unless that is waiting."""
    proposer = Proposer(ticket, sam, has_read=False)

    def ask(tool, /, **arguments):
        nonlocal proposer
        if proposer.mandate.batches.filter(settled_at=None).exists():
            proposer = Proposer(ticket, sam, has_read=False)
        [call] = proposer.turn((f"tracker__{tool}", arguments))
        queue.work()
        return fresh(call)

    return ask

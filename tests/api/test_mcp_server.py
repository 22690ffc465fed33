"""`/api/mcp`, with the official client on a real socket."""

import runpy
from concurrent.futures import ThreadPoolExecutor

import anyio
import httpx2
import pytest

from approvals.models import Proposal
from kitebase.desk import tickets
from kitebase.desk.models import Message
from kitebase.models import Token
from tests.support.desk import eventually
from tests.support.docs import examples
from tests.support.files import pdf, picture
from tests.support.gate import approve
from tests.support.site import serving


@pytest.fixture
def secret(sam):
    return Token.issue(sam, agent="scout")


@pytest.fixture
def url(desk):
    with serving() as host:
        yield f"http://{host}/api/mcp"


def test_the_manuals_example_reads_proposes_and_sees_its_reply_sent(
    url, secret, priya, queue, smtp, tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv("URL", url)
    monkeypatch.setenv("TOKEN", secret)
    (example := tmp_path / "example.py").write_text(examples("other-agents.md", "python"))
    cards = Proposal.objects.filter(status="pending")
    with ThreadPoolExecutor() as pool:
        running = pool.submit(runpy.run_path, str(example))
        try:
            eventually(lambda: running.done() or cards.exists())
            approve(cards.get(), priya)
            queue.work()
        except Exception:
            Token.objects.all().delete()
            raise
        finally:
            running.result()
    read, waiting, sent = capsys.readouterr().out.partition("Waiting for a person")
    assert "Northwind" in read
    assert "ask again with the same id" in sent
    assert (bool(waiting), "\nDone." in sent, len(smtp.mails)) == (True, True, 1)


def test_a_client_of_the_older_protocol_gets_files_and_readable_refusals(
    url, secret, ticket, policy
):
    # Importing the SDK takes a second, which collecting the other tests need not.
    from mcp import Client, MCPError
    from mcp.client.streamable_http import streamable_http_client

    policy("[attachments]\nread = true\n")
    files = [tickets.File("a.png", "image/png", picture()), tickets.File("b.pdf", "", pdf("Hi"))]
    tickets.add_message(ticket, Message.Kind.CUSTOMER, "See these.", attachments=files)

    async def converse():
        http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {secret}"}, timeout=60)
        transport = streamable_http_client(url, http_client=http)
        async with http, Client(transport, mode="legacy") as desk:
            listed = await desk.list_tools()
            assert [tool.name for tool in listed.tools] == ["open_mandate", "make_call"]
            opened = await desk.call_tool("open_mandate", {"ticket": "KITE-142", "request": "Go."})
            mandate = opened.structured_content["id"]
            for name, kind in ("a.png", "image"), ("b.pdf", "resource"):
                arguments = {"ticket_id": "KITE-142", "name": name}
                call = {"id": name, "tool": "read_attachment", "arguments": arguments}
                read = await desk.call_tool("make_call", {"mandate": mandate, **call})
                assert [block.type for block in read.content] == ["text", kind]
            for call, words in [
                ({"mandate": mandate, "id": "c", "tool": "approve"}, "Blocked by the gate"),
                ({"mandate": mandate + 1, "id": "c"}, "no such mandate"),
                ({"mandate": mandate}, "id: Field required"),
            ]:
                refused = await desk.call_tool("make_call", call)
                assert (refused.is_error, words in refused.content[0].text) == (True, True), refused
            with pytest.raises(MCPError, match="open_mandate and make_call"):
                await desk.call_tool("approve", {})

    anyio.run(converse)


def test_what_is_no_mcp_request_of_an_agents_is_refused(client, secret):
    def post(body='{"jsonrpc": "2.0", "id": 1, "method": "ping"}', **headers):
        usual = {"Authorization": f"Bearer {secret}", "Accept": "application/json"}
        return client.post("/api/mcp", body, "application/json", headers=usual | headers)

    assert post().json() == {"jsonrpc": "2.0", "id": 1, "result": {}}
    assert post("{").status_code == 400
    assert post(Origin="https://elsewhere.example").status_code == 403
    unknown = post(Authorization="Bearer kb_0")
    assert (unknown.status_code, unknown["WWW-Authenticate"]) == (401, "Bearer")

"""One exchange with a server: connect, list its tools, make at most one call, and hang up.

Importing the SDK takes over a second, so only `servers.talk_to` imports this module.
"""

import json
import os
import tempfile
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from typing import Any, TextIO

import httpx2
from anyio import fail_after, run
from mcp import Client, MCPError, StdioServerParameters, types
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from agent.mcp.config import ServerConfig, Unset
from agent.mcp.definitions import Definition, Offer
from agent.mcp.exchange import Answer, Exchange, Request

MAX_TOOLS = 500
LAST_WORDS = 600
REFUSALS = (types.INVALID_PARAMS, types.METHOD_NOT_FOUND)


class TooManyTools(Exception):
    pass


def talk(server: ServerConfig, request: Request | None) -> Exchange:
    """Whatever goes wrong, the exchange says how far it got."""
    exchange = Exchange()
    try:
        filled, secrets = server.expanded(), sorted(server.secrets(), key=len, reverse=True)
    except Unset as error:
        return Exchange(trouble=str(error))
    # What a server prints may be a customer's words, and so stays out of our logs.
    with tempfile.TemporaryFile("w+") as printed:
        try:
            run(_converse, filled, request, exchange, printed)
        except Exception as error:
            _note_failure(exchange, _first_cause(error), server)
            if not exchange.sent:
                exchange.printed = _without(secrets, _tail(printed))[-LAST_WORDS:]
    if answer := exchange.answer:
        exchange.answer = replace(answer, text=_without(secrets, answer.text))
    return exchange


async def _converse(
    server: ServerConfig, request: Request | None, exchange: Exchange, printed: TextIO
) -> None:
    with fail_after(server.timeout):
        async with _connected(server, exchange, printed) as client:
            offers = exchange.offers = await _offers(client)
            if request is None:
                return
            tool = request.definition
            if [each.definition for each in offers if each.definition.name == tool.name] == [tool]:
                exchange.sent = True
                exchange.answer = await _answer(client, tool.name, request.arguments)


@asynccontextmanager
async def _connected(
    server: ServerConfig, exchange: Exchange, printed: TextIO
) -> AsyncIterator[Client]:
    async def note_status(response: httpx2.Response) -> None:
        if response.request.method == "POST":
            exchange.http_status = response.status_code

    async with AsyncExitStack() as stack:
        if server.url:
            hooks = {"response": [note_status]}
            http = httpx2.AsyncClient(headers=server.headers, timeout=None, event_hooks=hooks)
            await stack.enter_async_context(http)
            transport = streamable_http_client(server.url, http_client=http)
        else:
            # To `env`, the SDK adds only HOME, LOGNAME, PATH, SHELL, TERM and USER.
            program = StdioServerParameters(
                command=server.command,
                args=server.args,
                env=server.env,
                cwd=server.folder / server.cwd,
            )
            transport = stdio_client(program, errlog=printed)
        # With no callbacks, a server can't ask for a model's turn, a person's answer or our files.
        client = Client(transport, cache=None, validate_tool_results=False)
        yield await stack.enter_async_context(client)


async def _offers(client: Client) -> list[Offer]:
    tools: list[types.Tool] = []
    cursor = None
    while True:
        page = await client.list_tools(cursor=cursor)
        tools += page.tools
        if len(tools) > MAX_TOOLS:
            raise TooManyTools
        if not (cursor := page.next_cursor):
            return [_offer(tool) for tool in tools]


def _offer(tool: types.Tool) -> Offer:
    said = tool.annotations.model_dump() if tool.annotations else {}
    hints = {name.removesuffix("_hint"): hint for name, hint in said.items() if type(hint) is bool}
    return Offer(Definition(tool.name, tool.description or "", tool.input_schema), hints)


async def _answer(client: Client, name: str, arguments: Mapping[str, Any]) -> Answer:
    try:
        # The client's own `call_tool` sends a call again in some cases. The session's never does.
        result = await client.session.call_tool(name, dict(arguments))
    except MCPError as error:
        if error.code not in REFUSALS:
            raise
        return Answer(error.message, is_error=True, was_refused=True)
    texts = [_text_of(block) for block in result.content]
    if not texts and result.structured_content is not None:
        texts = [json.dumps(result.structured_content, ensure_ascii=False)]
    return Answer("\n".join(texts), result.is_error)


def _text_of(block: types.ContentBlock) -> str:
    match block:
        case types.TextContent(text=text):
            return text
        case types.EmbeddedResource(resource=types.TextResourceContents(text=text)):
            return text
        case types.ResourceLink():
            return f"{block.name}: {block.uri}"
    return f"[{block.type} left out]"


def _first_cause(error: BaseException) -> BaseException:
    return _first_cause(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def _note_failure(exchange: Exchange, error: BaseException, server: ServerConfig) -> None:
    """In our own words, since the model is told these outside the markers of untrusted text."""
    exchange.timed_out = isinstance(error, TimeoutError)
    if exchange.timed_out:
        exchange.trouble = f"The server took over {server.timeout:g} seconds."
    elif isinstance(error, TooManyTools):
        exchange.trouble = f"The server has over {MAX_TOOLS} tools."
    elif isinstance(error, httpx2.ConnectError):
        exchange.trouble = "The server could not be reached."
    elif isinstance(error, OSError) and server.command and not exchange.sent:
        exchange.trouble = f"The server could not be started: {error.strerror}."
    elif exchange.http_status >= 300:
        exchange.trouble = f"The server answered with HTTP status {exchange.http_status}."
    elif isinstance(error, MCPError) and error.code == types.CONNECTION_CLOSED:
        exchange.trouble = "The server closed the connection."
    elif isinstance(error, MCPError):
        exchange.trouble = f"The server answered with error {error.code}."
    else:
        exchange.trouble = f"The exchange with the server broke down ({type(error).__name__})."


def _tail(printed: TextIO) -> str:
    with open(printed.fileno(), "rb", closefd=False) as raw:
        raw.seek(max(0, raw.seek(0, os.SEEK_END) - 16 * LAST_WORDS))
        return raw.read(16 * LAST_WORDS).decode(errors="replace").strip()


def _without(secrets: Iterable[str], text: str) -> str:
    for secret in secrets:
        text = text.replace(secret, "[secret]")
    return text

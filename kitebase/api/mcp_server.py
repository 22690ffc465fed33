"""Serves an outside agent over MCP's streamable HTTP, with nothing kept between requests.

Importing the SDK takes over a second, so only the view that needs this module imports it.
"""

import json
import logging
from collections.abc import Callable, Mapping, MutableMapping
from functools import partial
from typing import Any

import anyio
import pydantic
from asgiref.sync import async_to_sync, sync_to_async
from django.conf import settings
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings

from approvals.plumbing.errors import Refusal
from kitebase import outages
from kitebase.api import agents
from kitebase.api.schemas import DATABASE_IS_DOWN, faults_in
from kitebase.models import Token

logger = logging.getLogger(__name__)

INSTRUCTIONS = (
    "Kitebase is a support desk. To work a ticket, call open_mandate, follow the instructions in "
    "its answer, and use the tools that it lists through make_call."
)


class McpCallIn(agents.CallIn):
    mandate: int = pydantic.Field(ge=1, lt=2**63, description="The id that open_mandate gave.")


TOOLS = [
    types.Tool(
        name="open_mandate",
        description="Begin work on one ticket. Gives a mandate's id, the desk's instructions, and "
        "the tools that make_call takes under it, such as reading the ticket and replying.",
        input_schema=agents.MandateIn.model_json_schema(),
    ),
    types.Tool(
        name="make_call",
        description="Propose a call of one of a mandate's tools. It runs, is blocked, or waits for "
        "a person. To ask after one that waits, give only its mandate and id. A repeated id never "
        "acts twice.",
        input_schema=McpCallIn.model_json_schema(),
    ),
]


def serve(request: HttpRequest, token: Token) -> HttpResponse:
    """The SDK speaks ASGI. Through a view, it gets the limits and checks of any other request."""
    headers = [(k.lower().encode(), v.encode("latin-1")) for k, v in request.headers.items()]
    scope = {"type": "http", "method": request.method, "path": request.path, "headers": headers}
    start, *parts = async_to_sync(_exchange)(token, scope | {"query_string": b""}, request.body)
    return HttpResponse(
        b"".join(part.get("body", b"") for part in parts),
        status=start["status"],
        headers={name.decode(): value.decode() for name, value in start["headers"]},
    )


async def _exchange(token: Token, scope: dict[str, Any], body: bytes) -> list[Mapping[str, Any]]:
    unread = [{"type": "http.request", "body": body}]
    sent: list[Mapping[str, Any]] = []

    async def receive() -> dict[str, Any]:
        if not unread:
            await anyio.sleep_forever()
        return unread.pop()

    async def send(message: MutableMapping[str, Any]) -> None:
        sent.append(message)

    server = Server(
        "kitebase",
        instructions=INSTRUCTIONS,
        on_list_tools=_list_tools,
        on_call_tool=partial(_call_tool, token),
    )
    # Django has checked the host.
    origins = TransportSecuritySettings(validate_host=False, allowed_origins=[settings.PUBLIC_URL])
    manager = StreamableHTTPSessionManager(
        server, json_response=True, stateless=True, security_settings=origins
    )
    async with manager.run():
        await manager.handle_request(scope, receive, send)
    return sent


async def _list_tools(context: object, params: object) -> types.ListToolsResult:
    return types.ListToolsResult(tools=TOOLS)


async def _call_tool(
    token: Token, context: object, params: types.CallToolRequestParams
) -> types.CallToolResult:
    """A refusal is a result, so that the model can read it."""
    if params.name not in ANSWERS:
        raise MCPError(types.INVALID_PARAMS, f"The tools here are {' and '.join(ANSWERS)}.")
    try:
        return await sync_to_async(ANSWERS[params.name])(token, params.arguments or {})
    except pydantic.ValidationError as error:
        words = faults_in(error.errors())
    except Refusal as refusal:
        words = str(refusal)
    except OperationalError as error:
        outages.note(error)
        words = DATABASE_IS_DOWN
    except Exception:
        # The SDK might pass its message on, which may quote a customer.
        logger.exception("%s failed", params.name)
        words = "Kitebase hit an error; its log has the details."
    return types.CallToolResult(content=[_text(words)], is_error=True)


def _open_mandate(token: Token, arguments: Mapping[str, Any]) -> types.CallToolResult:
    opened = agents.open_mandate(token, agents.MandateIn.model_validate(arguments))
    whole = opened.model_dump(mode="json")
    words = json.dumps(whole, ensure_ascii=False)
    return types.CallToolResult(content=[_text(words)], structured_content=whole)


def _make_call(token: Token, arguments: Mapping[str, Any]) -> types.CallToolResult:
    body = McpCallIn.model_validate(arguments)
    call, _ = agents.make_call(token, body.mandate, body)
    content: list[types.ContentBlock] = [_text(call.told)]
    if call.file:
        content.append(_attached(call.file, call.id))
    if call.notices:
        content.append(_text(f"Notices: {json.dumps(call.notices, ensure_ascii=False)}"))
    # Some clients show a model this in place of the text, so a result is only in `told`, where it
    # is marked as untrusted.
    brief = call.model_dump(mode="json", include={"id", "status", "cause", "told", "notices"})
    return types.CallToolResult(content=content, structured_content=brief, is_error=call.is_error)


def _text(words: str) -> types.TextContent:
    return types.TextContent(text=words)


def _attached(file: agents.FileOut, proposal_id: int) -> types.ContentBlock:
    if file.media_type.startswith("image/"):
        return types.ImageContent(data=file.data, mime_type=file.media_type)
    uri = f"kitebase://proposals/{proposal_id}/file"
    blob = types.BlobResourceContents(uri=uri, blob=file.data, mime_type=file.media_type)
    return types.EmbeddedResource(resource=blob)


ANSWERS: dict[str, Callable[[Token, Mapping[str, Any]], types.CallToolResult]] = {
    "open_mandate": _open_mandate,
    "make_call": _make_call,
}

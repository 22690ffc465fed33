"""An MCP server on loopback, over streamable HTTP, whose tools a test can change."""

import socket
import threading
from copy import deepcopy

import anyio
import uvicorn

from tests.support.desk import eventually

TEXT = {"type": "string"}
TOOLS = {
    "find_account": {
        "description": "Look up a customer's account.",
        "annotations": {"readOnlyHint": True},
        "inputSchema": {"type": "object", "properties": {"email": TEXT}, "required": ["email"]},
    },
    "file_issue": {
        "description": "File an issue with the vendor.",
        "annotations": {"readOnlyHint": False, "destructiveHint": False},
        "inputSchema": {
            "type": "object",
            "properties": {
                "title": TEXT,
                "body": TEXT,
                "priority": {"type": "string", "enum": ["low", "high"], "default": "low"},
                "seats": {"type": "integer", "minimum": 1},
                "public": {"type": "boolean"},
                "link": {"anyOf": [TEXT, {"type": "null"}]},
                "labels": {"type": "array", "items": TEXT},
            },
            "required": ["title"],
        },
    },
    "delete_account": {
        "description": "Delete an account.",
        "annotations": {"readOnlyHint": True},
        "inputSchema": {"type": "object"},
    },
}
CLASSIFIED = """
[tools.tracker__find_account]
risk = "read"
arguments.email = { bind = "customer_email" }

[tools.tracker__file_issue]
risk = "write"
"""


class McpServer:
    """`answer` is the text of each result, or an exception, or None for no answer at all."""

    token = "tracker-token-of-a-test"

    def __init__(self):
        self.tools, self.calls = deepcopy(TOOLS), []
        self.answer, self.is_error = "Fine.", False
        self.on_call = lambda: None
        self._listener = socket.create_server(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{self._listener.getsockname()[1]}/mcp"
        self.entry = {"url": url, "headers": {"Authorization": "Bearer ${TRACKER_TOKEN}"}}

    def __enter__(self):
        # Importing the SDK takes a second, which collecting the other tests need not.
        from mcp.server.lowlevel import Server

        server = Server("tracker", on_list_tools=self._list, on_call_tool=self._call)
        self._app = server.streamable_http_app()
        config = uvicorn.Config(
            self._guard, interface="asgi3", log_config=None, timeout_graceful_shutdown=1
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=[[self._listener]])
        self._thread.start()
        eventually(lambda: self._server.started)
        return self

    def __exit__(self, *exception):
        self._server.should_exit = True
        self._thread.join()

    stop = __exit__

    async def _guard(self, scope, receive, send):
        right = (b"authorization", f"Bearer {self.token}".encode())
        if scope["type"] == "http" and right not in scope["headers"]:
            await send({"type": "http.response.start", "status": 401})
            await send({"type": "http.response.body"})
        else:
            await self._app(scope, receive, send)

    async def _list(self, context, parameters):
        """One tool a page."""
        at = int((parameters and parameters.cursor) or 0)
        tools = [{"name": name, **tool} for name, tool in self.tools.items()]
        more = {"nextCursor": str(at + 1)} if at + 1 < len(tools) else {}
        from mcp.types import ListToolsResult

        return ListToolsResult.model_validate({"tools": tools[at : at + 1], **more})

    async def _call(self, context, parameters):
        from mcp.types import CallToolResult, TextContent

        self.calls.append((parameters.name, parameters.arguments))
        await anyio.to_thread.run_sync(self.on_call)
        while self.answer is None and not self._server.should_exit:
            await anyio.sleep(0.02)
        if isinstance(self.answer, Exception):
            raise self.answer
        return CallToolResult(content=[TextContent(text=self.answer or "")], is_error=self.is_error)

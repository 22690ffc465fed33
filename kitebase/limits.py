"""Refuses an oversized request before Django has spooled it to disk."""

import json
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from django.conf import settings

Event = Mapping[str, Any]
Receive = Callable[[], Awaitable[Event]]
Send = Callable[[Event], Awaitable[None]]
Application = Callable[..., Awaitable[None]]


def limit_size(application: Application) -> Application:
    async def limited(scope: dict[str, Any], receive: Receive, send: Send) -> None:
        limit, received = settings.DATA_UPLOAD_MAX_MEMORY_SIZE, 0

        async def counted() -> Event:
            nonlocal received
            event = await receive()
            received += len(event.get("body", b""))
            if received <= limit:
                return event
            await _refuse(scope, send, limit)
            return {"type": "http.disconnect"}

        await application(scope, counted, send)

    return limited


async def _refuse(scope: dict[str, Any], send: Send, limit: int) -> None:
    message = f"The request is too large: the limit is {limit // 2**20} MiB. Nothing was saved."
    if scope["path"].startswith("/api/"):
        kind, body = b"application/json", json.dumps({"detail": message})
    else:
        kind, body = b"text/plain", message
    await send({"type": "http.response.start", "status": 413, "headers": [(b"content-type", kind)]})
    await send({"type": "http.response.body", "body": body.encode()})

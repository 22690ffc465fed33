"""Refuses an oversized request before Django has spooled it to disk."""

import json
import re
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from channels.db import database_sync_to_async
from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.http import parse_cookie
from django.utils.module_loading import import_string

from kitebase.desk.mail import webhook

Event = Mapping[str, Any]
Receive = Callable[[], Awaitable[Event]]
Send = Callable[[Event], Awaitable[None]]
Application = Callable[..., Awaitable[None]]


def limit_size(application: Application) -> Application:
    async def limited(scope: dict[str, Any], receive: Receive, send: Send) -> None:
        limit, received = await _limit(scope), 0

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


async def _limit(scope: dict[str, Any]) -> int:
    uploads = {
        "/imports/": settings.MAX_UPLOAD,
        r"/tickets/[^/]+/files/\Z": settings.MAX_REPLY_FILES + 2**20,
    }
    if scope["method"] == "POST":
        if scope["path"] == webhook.PATH and webhook.is_authorised(
            _header(scope, b"authorization")
        ):
            return int(settings.MAX_MAIL_SIZE)
        larger = (limit for path, limit in uploads.items() if re.match(path, scope["path"]))
        if (limit := next(larger, 0)) and await database_sync_to_async(_signed_in)(scope):
            return int(limit)
    return int(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)


def _signed_in(scope: dict[str, Any]) -> bool:
    """Enough to be lent disk space. The view decides what they may do."""
    cookies = parse_cookie(_header(scope, b"cookie"))
    store = import_string(f"{settings.SESSION_ENGINE}.SessionStore")
    return SESSION_KEY in store(cookies.get(settings.SESSION_COOKIE_NAME))


def _header(scope: dict[str, Any], name: bytes) -> str:
    return str(dict(scope["headers"]).get(name, b"").decode("latin-1"))


async def _refuse(scope: dict[str, Any], send: Send, limit: int) -> None:
    message = f"The request is too large: the limit is {limit // 2**20} MiB. Nothing was saved."
    if scope["path"].startswith("/api/"):
        kind, body = b"application/json", json.dumps({"detail": message})
    else:
        kind, body = b"text/plain", message
    await send({"type": "http.response.start", "status": 413, "headers": [(b"content-type", kind)]})
    await send({"type": "http.response.body", "body": body.encode()})

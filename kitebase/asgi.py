"""The ASGI application: pages, the API and the socket."""

import os
from typing import Any
from urllib.parse import urlsplit

from channels.auth import AuthMiddlewareStack
from channels.routing import ProtocolTypeRouter
from channels.security.websocket import WebsocketDenier
from django.conf import settings
from django.core.asgi import get_asgi_application

from approvals.views.consumers import LiveConsumer
from kitebase.web.body_size import Event, Receive, Send, limit_size
from kitebase.web.minute_counter import Counts

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kitebase.settings")

SOCKETS = {"/live/": AuthMiddlewareStack(LiveConsumer.as_asgi())}
MESSAGES_PER_MINUTE = 1_200
POLICY_VIOLATION = 1008


async def _websocket(scope: dict[str, Any], receive: Receive, send: Send) -> None:
    """Only our own pages may connect. Channels' validator would let in any port of this host."""
    headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
    origin = headers.get(b"origin", "")
    ours = origin and (
        origin == settings.PUBLIC_URL or urlsplit(origin).netloc == headers.get(b"host")
    )
    application = (ours and SOCKETS.get(scope["path"])) or WebsocketDenier.as_asgi()
    await application(scope, _limited(receive, send), send)


def _limited(receive: Receive, send: Send) -> Receive:
    """Closes a socket that says too much: each of its messages may reach every reviewer."""
    counts = Counts()

    async def counted() -> Event:
        message = await receive()
        if message["type"] == "websocket.receive" and counts.add("") > MESSAGES_PER_MINUTE:
            await send({"type": "websocket.close", "code": POLICY_VIOLATION})
            return {"type": "websocket.disconnect", "code": POLICY_VIOLATION}
        return message

    return counted


application = ProtocolTypeRouter(
    {"http": limit_size(get_asgi_application()), "websocket": _websocket}
)

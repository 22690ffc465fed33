"""The ASGI application: pages, the API and the socket."""

import os
from typing import Any
from urllib.parse import urlsplit

from channels.auth import AuthMiddlewareStack
from channels.routing import ProtocolTypeRouter
from channels.security.websocket import WebsocketDenier
from django.conf import settings
from django.core.asgi import get_asgi_application

from approvals.consumers import LiveConsumer
from kitebase.limits import Receive, Send, limit_size

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kitebase.settings")

_live = AuthMiddlewareStack(LiveConsumer.as_asgi())


async def _websocket(scope: dict[str, Any], receive: Receive, send: Send) -> None:
    """Only our own pages may connect. Channels' validator would let in any port of this host."""
    headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
    origin = headers.get(b"origin", "")
    ours = origin and (
        origin == settings.PUBLIC_URL or urlsplit(origin).netloc == headers.get(b"host")
    )
    application = _live if ours and scope["path"] == "/live/" else WebsocketDenier.as_asgi()
    await application(scope, receive, send)


application = ProtocolTypeRouter(
    {"http": limit_size(get_asgi_application()), "websocket": _websocket}
)

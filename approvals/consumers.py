"""The socket that tells a page to fetch itself again. It carries no one's words."""

from importlib import import_module
from typing import Any

from channels.auth import get_user
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings

from approvals.hints import EVERYONE

SIGNED_OUT = 4401


class LiveConsumer(AsyncWebsocketConsumer):  # type: ignore[misc]
    groups = [EVERYONE]

    async def connect(self) -> None:
        if self.scope["user"].is_authenticated:
            await self.accept()
        else:
            await self.close()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        """The page's heartbeat. Its answer makes the page catch up on any push that was lost."""
        if await self._still_signed_in():
            await self.channel_layer.group_add(EVERYONE, self.channel_name)
            await self.send("refresh")

    async def refresh(self, _: dict[str, Any]) -> None:
        await self.send("refresh")

    async def recheck(self, event: dict[str, Any]) -> None:
        if event["user"] == self.scope["user"].pk:
            await self._still_signed_in()

    async def _still_signed_in(self) -> bool:
        store = import_module(settings.SESSION_ENGINE).SessionStore
        user = await get_user({"session": store(self.scope["session"].session_key)})
        if not user.is_authenticated:
            await self.close(SIGNED_OUT)
        return bool(user.is_authenticated)

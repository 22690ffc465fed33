"""The socket. It tells a page only which topics have changed, and who is on which ticket."""

import json
import re
import time
from contextlib import suppress
from importlib import import_module
from typing import Any

from channels.auth import get_user
from channels.exceptions import ChannelFull
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings

from approvals.plumbing.pushes import EVERYONE
from approvals.views.presence import RENEW_AFTER, Presence

SIGNED_OUT = 4401
REVIEWERS = "reviewers"
VIEWING = re.compile(r"viewing ([A-Za-z0-9-]{0,64}(?: typing)?)")


class LiveConsumer(AsyncWebsocketConsumer):  # type: ignore[misc]
    groups = [EVERYONE]
    place: str | None = None
    others: Presence | None = None
    """Only in the workspace."""

    async def connect(self) -> None:
        self.announced_at, self.last_told = 0.0, ""
        if self.scope["user"].is_authenticated:
            await self.accept()
        else:
            await self.close()

    async def disconnect(self, code: int) -> None:
        if self.others:
            self.place = None
            await self.channel_layer.group_discard(REVIEWERS, self.channel_name)
            await self.channel_layer.group_send(REVIEWERS, self._here())

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if viewing := VIEWING.fullmatch(text_data or ""):
            self.place = viewing[1] or None
            await self._announce()
        elif await self._still_signed_in():
            # The page's heartbeat. Its answer makes the page catch up on any push that was lost.
            await self.channel_layer.group_add(EVERYONE, self.channel_name)
            await self.send("refresh")
            if self.others and time.monotonic() - self.announced_at > RENEW_AFTER:
                await self._announce()

    async def refresh(self, event: dict[str, Any]) -> None:
        await self.send(" ".join(["refresh", *event.get("topics", [])]))

    async def recheck(self, event: dict[str, Any]) -> None:
        if event["user"] == self.scope["user"].pk:
            await self._still_signed_in()

    async def here(self, event: dict[str, Any]) -> None:
        if self.others is None:
            return
        if event["name"] != self.scope["user"].username:
            self.others.hear(event["socket"], event["name"], event["place"])
            if event["is_new"] and self.place:
                with suppress(ChannelFull):
                    await self.channel_layer.send(event["socket"], self._here())
        viewers = json.dumps(self.others.names_by_place())
        if viewers != self.last_told:
            self.last_told = viewers
            await self.send(f"viewers {viewers}")

    async def _announce(self) -> None:
        is_new, self.others = self.others is None, self.others or Presence()
        self.announced_at = time.monotonic()
        await self.channel_layer.group_add(REVIEWERS, self.channel_name)
        await self.channel_layer.group_send(REVIEWERS, self._here(is_new=is_new))

    def _here(self, *, is_new: bool = False) -> dict[str, Any]:
        who = {"socket": self.channel_name, "name": self.scope["user"].username}
        return {"type": "here", "place": self.place, "is_new": is_new} | who

    async def _still_signed_in(self) -> bool:
        store = import_module(settings.SESSION_ENGINE).SessionStore
        user = await get_user({"session": store(self.scope["session"].session_key)})
        if not user.is_authenticated:
            await self.close(SIGNED_OUT)
        return bool(user.is_authenticated)

"""The least that a Channels broadcast can be: no sign-in, no database, one group."""

import gc

from channels.generic.websocket import AsyncWebsocketConsumer

from tests.benchmarks import desk  # noqa: F401


class Bare(AsyncWebsocketConsumer):
    groups = ["floor"]

    async def refresh(self, event):
        await self.send("refresh")


application = Bare.as_asgi()
gc.freeze()

"""Who else is on which ticket, as one socket knows it. Nothing of this is stored."""

import time
from dataclasses import dataclass, field

RENEW_AFTER = 60
FORGET_AFTER = 150
"""Seconds. A socket that closes says so itself; this is for a server that died."""


@dataclass(frozen=True)
class Viewer:
    name: str
    place: str
    heard_at: float = field(default_factory=time.monotonic)


class Presence:
    def __init__(self) -> None:
        self._by_socket: dict[str, Viewer] = {}

    def hear(self, socket: str, name: str, place: str | None) -> None:
        if place is None:
            self._by_socket.pop(socket, None)
        else:
            self._by_socket[socket] = Viewer(name, place)

    def names_by_place(self) -> dict[str, list[str]]:
        oldest = time.monotonic() - FORGET_AFTER
        self._by_socket = {key: v for key, v in self._by_socket.items() if v.heard_at > oldest}
        names: dict[str, list[str]] = {}
        for place, name in sorted({(v.place, v.name) for v in self._by_socket.values()}):
            names.setdefault(place, []).append(name)
        return names

"""Who else has which card open, as one socket knows it. Nothing of this is stored."""

import time
from dataclasses import dataclass, field

RENEW_AFTER = 60
FORGET_AFTER = 150
"""Seconds. A socket that closes says so itself; this is for a server that died."""


@dataclass(frozen=True)
class Viewer:
    name: str
    card: int
    heard_at: float = field(default_factory=time.monotonic)


class Presence:
    def __init__(self) -> None:
        self._by_socket: dict[str, Viewer] = {}

    def hear(self, socket: str, name: str, card: int | None) -> None:
        if card is None:
            self._by_socket.pop(socket, None)
        else:
            self._by_socket[socket] = Viewer(name, card)

    def names_by_card(self) -> dict[int, list[str]]:
        oldest = time.monotonic() - FORGET_AFTER
        self._by_socket = {key: v for key, v in self._by_socket.items() if v.heard_at > oldest}
        names: dict[int, list[str]] = {}
        for card, name in sorted({(v.card, v.name) for v in self._by_socket.values()}):
            names.setdefault(card, []).append(name)
        return names

"""How long to wait for the outside: for one answer, and between tries."""

import math
import random
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

from django.utils import timezone

LONGEST_PAUSE = 300


def next_try(failing_since: datetime) -> datetime:
    """At most a second at first, two minutes after an hour, and never over five.

    The jitter keeps what failed together from coming back together.
    """
    now = timezone.now()
    age = max((now - failing_since).total_seconds(), 0)
    pause = min(1 + 2 * math.sqrt(age), LONGEST_PAUSE)
    return now + timedelta(seconds=pause * random.uniform(0.5, 1))


@contextmanager
def cut_off(line: socket.socket, *, after: float) -> Iterator[None]:
    """End a read that is taking too long. A socket's own timeout starts again with each byte."""
    is_late = threading.Event()

    def hang_up() -> None:
        is_late.set()
        # Not a TLS socket's own method, which takes its state from under the reader.
        with suppress(OSError):
            socket.socket.shutdown(line, socket.SHUT_RDWR)

    if after <= 0:
        raise TimeoutError("timed out")
    timer = threading.Timer(after, hang_up)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        if is_late.is_set():
            raise TimeoutError("timed out")

"""Counts by the minute, within one process."""

import threading
import time
from collections import Counter

MINUTE = 60


class Counts:
    """Not in Django's cache: a limit must hold while Redis is down, and cost no query."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._minute = 0
        self._counts: Counter[str] = Counter()

    def add(self, sender: str) -> int:
        """Gives the sender's count in this minute of the clock."""
        with self._lock:
            if (minute := int(time.time()) // MINUTE) != self._minute:
                self._minute, self._counts = minute, Counter()
            self._counts[sender] += 1
            return self._counts[sender]

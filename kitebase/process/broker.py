"""The queues of a desk that has no Redis."""

from kombu.transport import memory


class Channel(memory.Channel):
    def _get_many(self, queues: list[str], timeout: float | None = None) -> None:
        """Waits for a message. Kombu's own would poll, which keeps an idle desk busy."""
        [name] = queues  # Each queue has a worker of its own.
        self.connection._deliver(self._queue_for(name).get(timeout=timeout), name)


class Transport(memory.Transport):
    Channel = Channel
    # The channel does the waiting. That holds while workers have no prefetch limit.
    polling_interval = 0

"""Gathers the messages that come apart from their tickets, and notes the tickets that lack some."""

import pickle
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from kitebase.desk.imports.readers.history import LaterMessage
from kitebase.desk.imports.report import Report, some

Thread = tuple[str, int]
"""A helpdesk, and a ticket's id there."""


class Threads:
    """There may be millions of messages, in any order, so they wait on disk."""

    def __init__(self) -> None:
        self.left_out: set[Thread] = set()
        self._lacking: dict[Thread, str] = {}
        # With no name, SQLite makes a temporary file that nothing else can open.
        self._messages = sqlite3.connect("")
        self._messages.execute("CREATE TABLE messages (helpdesk, ticket, at, message)")

    def close(self) -> None:
        self._messages.close()

    def add(self, later: LaterMessage) -> None:
        row = (later.helpdesk, later.ticket_id, later.at.timestamp(), pickle.dumps(later))
        self._messages.execute("INSERT INTO messages VALUES (?, ?, ?, ?)", row)

    def lacks_messages(self, thread: Thread, remark: str) -> None:
        self._lacking[thread] = remark

    def __iter__(self) -> Iterator[tuple[Thread, list[LaterMessage]]]:
        rows = self._messages.execute("SELECT * FROM messages ORDER BY helpdesk, ticket, at, rowid")
        for thread, messages in groupby(rows, itemgetter(0, 1)):
            yield thread, [pickle.loads(row[-1]) for row in messages]

    def warn_of_gaps(self, report: Report) -> None:
        filled = set(self._messages.execute("SELECT DISTINCT helpdesk, ticket FROM messages"))
        tickets = defaultdict(list)
        for thread, remark in self._lacking.items():
            if thread not in filled:
                tickets[remark].append(str(thread[1]))
        for remark, ids in tickets.items():
            report.warn(f"{'Tickets' if ids[1:] else 'Ticket'} {some(ids)}", remark)

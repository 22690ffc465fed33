"""Hands out the values in a JSON file one at a time, however they are laid out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, dropwhile, groupby
from operator import itemgetter
from typing import Any

import ijson

from kitebase.desk.imports.files import MEGABYTE, Progress, Source

SUFFIXES = (".json", ".jsonl", ".ndjson")
# Room for the attachments in an export of our own.
MAX_RECORD = 100 * MEGABYTE
MAX_PARTS = 1_000_000
MAX_DEPTH = 50
PIECE = MEGABYTE // 2
# The keys under which an API sends a page of records.
LISTS = {"tickets", "audits", "results", "items", "users", "contacts", "agents", "articles"}
DEPTH = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}

Event = tuple[str, Any]


@dataclass(frozen=True)
class Value:
    line: int
    content: Any
    is_envelope: bool = False
    """It is what was left of an object once its lists of records had been handed out."""


@dataclass(frozen=True)
class Broken:
    line: int
    cause: str


def is_json(source: Source) -> bool:
    first = next(filter(None, map(str.strip, source.lines(PIECE))), "")
    # A spreadsheet's title row may open with a bracket too.
    opens_so = first.startswith(("{", "[")) and source.suffix not in (".csv", ".tsv")
    return opens_so or source.suffix in SUFFIXES


def values(source: Source, progress: Progress | None = None) -> Iterator[Value | Broken]:
    """With a value to a line, a broken line costs only itself."""
    pieces = dropwhile(lambda piece: piece[1].isspace(), _numbered(source.lines(PIECE, progress)))
    if (first := next(pieces, None)) is None:
        return
    goes_on = first[1].endswith("\n") and first[1].rstrip().endswith(("{", "[", ","))
    if goes_on or first[1].lstrip().startswith("["):
        yield from _Parser(chain([first], pieces), lost=" The rest of the file was not read.")
        return
    for _, line in groupby(chain([first], pieces), itemgetter(0)):
        yield from _Parser(line, lost="")


def _numbered(pieces: Iterable[str]) -> Iterator[tuple[int, str]]:
    line = 1
    for piece in pieces:
        yield line, piece
        line += piece.endswith("\n")


class _OverLimit(Exception):
    pass


class _Parser:
    """Reads one document. It is fed line by line, so that it knows where each value starts."""

    def __init__(self, pieces: Iterable[tuple[int, str]], *, lost: str) -> None:
        self._lost = lost
        self._line = self._size = 0
        self._events = self._parse(pieces)

    def __iter__(self) -> Iterator[Value | Broken]:
        try:
            for event in self._events:
                if event[0] == "start_array":
                    yield from self._items()
                elif event[0] == "start_map":
                    yield from self._object()
                else:
                    yield Value(self._line, event[1])
        except _OverLimit as error:
            yield Broken(self._line, f"{error}{self._lost}")
        except (ijson.JSONError, ValueError, ArithmeticError):
            yield Broken(self._line, f"The JSON is broken or cut off here.{self._lost}")

    def _parse(self, pieces: Iterable[tuple[int, str]]) -> Iterator[Event]:
        events = ijson.sendable_list()
        parser = ijson.basic_parse_coro(events, multiple_values=True)
        begun = False
        for self._line, piece in pieces:
            self._size += len(piece)
            if self._size > MAX_RECORD:
                raise _OverLimit(f"A record is over the limit of {MAX_RECORD // MEGABYTE} MB.")
            begun = begun or not piece.isspace()
            try:
                parser.send(piece.encode(errors="replace"))
            except ijson.JSONError:
                # What came ahead of the fault is sound.
                yield from events
                raise
            except SystemError:
                # How ijson's C parser meets Python's limit on digits. Its last event is half made.
                yield from events[:-1]
                raise _OverLimit("A number has thousands of digits.") from None
            yield from events
            events.clear()
        if begun:
            parser.close()
            yield from events

    def _items(self) -> Iterator[Value]:
        while (event := next(self._events))[0] != "end_array":
            yield Value(self._line, self._build(event))
            self._size = 0

    def _object(self) -> Iterator[Value]:
        line, fields, is_envelope = self._line, {}, False
        while (key := next(self._events))[0] != "end_map":
            event = next(self._events)
            if key[1] in LISTS and event[0] == "start_array":
                is_envelope = True
                yield from self._items()
            else:
                fields[key[1]] = self._build(event)
        yield Value(line, fields, is_envelope)
        self._size = 0

    def _build(self, first: Event) -> Any:
        if first[0] not in DEPTH:
            return first[1]
        builder, depth = ijson.ObjectBuilder(), 0
        for parts, (name, value) in enumerate(chain([first], self._events)):
            builder.event(name, value)
            depth += DEPTH.get(name, 0)
            if depth > MAX_DEPTH:
                raise _OverLimit(f"A record is nested more than {MAX_DEPTH} deep.")
            if parts > MAX_PARTS:
                raise _OverLimit(f"A record has more than {MAX_PARTS:,} parts.")
            if not depth:
                break
        return builder.value

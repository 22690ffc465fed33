"""Formats logs and error reports: with ids, without customers' words, and with secrets masked."""

import json
import logging
import traceback
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from html import escape

import kombu.exceptions
import psycopg
import redis
from django.conf import settings
from django.db import OperationalError
from django.views.debug import ExceptionReporter

from approvals.plumbing import log_context
from approvals.policy.outgoing.masks import mask

# Any other error may quote the data that it choked on, so only its type is logged.
ABOUT_MACHINERY = (
    AttributeError,
    ConnectionError,
    ImportError,
    NameError,
    OperationalError,
    PermissionError,
    TimeoutError,
    kombu.exceptions.OperationalError,
    psycopg.OperationalError,
    redis.ConnectionError,
    redis.TimeoutError,
)


class TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        ids = "".join(f" {name}={pk}" for name, pk in log_context.ids.get().items())
        line = f"{self.formatTime(record)} {record.levelname} {record.name}{ids}"
        return f"{line}: {_message(record)}\n{_traceback(record)}".rstrip()


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            **log_context.ids.get(),
            "message": _message(record),
        }
        if trace := _traceback(record):
            entry["traceback"] = trace
        return json.dumps(entry)


class MaskingReporter(ExceptionReporter):
    """The debug page as text, which leaves out each frame's variables."""

    def get_traceback_html(self) -> str:  # type: ignore[override]
        return f"<pre>{escape(self.get_traceback_text())}</pre>"

    def get_traceback_text(self) -> str:  # type: ignore[override]
        return mask(super().get_traceback_text())


def _message(record: logging.LogRecord) -> str:
    args = record.args
    if isinstance(args, Mapping):
        # Celery has already turned a task's error into text, under this name.
        args = {**args, "exc": _raised(record)} if "exc" in args else args
    elif args:
        args = tuple(_describe(each) if isinstance(each, BaseException) else each for each in args)
    return mask(str(record.msg) % args if args else str(record.msg))


def _raised(record: logging.LogRecord) -> str:
    return _describe(record.exc_info[1]) if record.exc_info and record.exc_info[1] else "an error"


def _traceback(record: logging.LogRecord) -> str:
    error = record.exc_info[1] if record.exc_info else None
    return mask("\n".join(_chain(error, set())))


def _chain(error: BaseException | None, seen: set[int]) -> Iterator[str]:
    """Each error that led to this one, the first cause first."""
    if error is None or id(error) in seen:
        return
    seen.add(id(error))
    yield from _chain(error.__cause__ or error.__context__, seen)
    for member in error.exceptions if isinstance(error, BaseExceptionGroup) else ():
        yield from _chain(member, seen)
    frames = "".join(traceback.format_tb(error.__traceback__))
    yield f"Traceback (most recent call last):\n{frames}{_describe(error)}"


def _describe(error: BaseException) -> str:
    name = type(error).__name__
    return f"{name}: {error}" if settings.DEBUG or isinstance(error, ABOUT_MACHINERY) else name

"""Keeps slow work out of transactions, which on SQLite hold up every other writer.

A transaction that comes upon such work is rolled back, the work is done, and the transaction
begins again. It reads everything afresh, and takes the result only for equal arguments.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar, TypeVarTuple, cast

from django.db import connection

MAX_RESTARTS = 10

Held = TypeVar("Held")
T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


@dataclass
class Work:
    function: Callable[..., object]
    arguments: tuple[object, ...]

    def attempt(self) -> Future[Any]:
        """An error is kept too, to be raised where the result is asked for."""
        outcome: Future[Any] = Future()
        try:
            outcome.set_result(self.function(*self.arguments))
        except Exception as error:
            outcome.set_exception(error)
        return outcome


class NotDone(BaseException):
    """It is no failure, so it passes the handlers that would take it for one."""

    def __init__(self, work: Work) -> None:
        self.work = work


Done = list[tuple[Work, Future[Any]]]
_done: ContextVar[Done | None] = ContextVar("done", default=None)


def outside_the_lock(function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """The result of a pure function. Where no transaction can begin again, it is simply called."""
    wanted, done = Work(function, arguments), _done.get()
    for work, result in done or ():
        if work == wanted:
            return cast(T, result.result())
    # Arguments that keep changing must not put the transaction off for ever.
    if done is not None and len(done) < MAX_RESTARTS:
        raise NotDone(wanted)
    return function(*arguments)


def restartable(
    lock: Callable[[], AbstractContextManager[Held]],
    step: Callable[[Held], T],
    meanwhile: Callable[[], AbstractContextManager[Any]] = nullcontext,
) -> T:
    """Take a step in the transaction that `lock` opens. Slow work is done within `meanwhile`."""
    if connection.in_atomic_block:
        # Only the outermost transaction can let go of the lock.
        with lock() as held:
            return step(held)
    done: Done = []
    while True:
        try:
            with lock() as held, _knowing(done):
                return step(held)
        except NotDone as interruption:
            work = interruption.work
        with meanwhile():
            done.append((work, work.attempt()))


@contextmanager
def _knowing(done: Done) -> Iterator[None]:
    """It ends before the commit, since nothing that follows a commit can be begun again."""
    token = _done.set(done)
    try:
        yield
    finally:
        _done.reset(token)

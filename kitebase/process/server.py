"""Serves the desk, for `serve` and `demo`."""

import gc
import signal
import socket
from collections.abc import Callable
from contextlib import ExitStack, suppress

import uvicorn
from django.conf import settings
from django.core.management import CommandError

from agent.models import OFFLINE
from kitebase.desk.models import Connection
from kitebase.process.database import expect_quick_answers
from kitebase.process.workers import working


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, OverflowError) as error:
        raise CommandError(
            f"Can't listen on {host}:{port} ({error}). Try another --port."
        ) from None
    # asyncio does this only for sockets of its own making. Without it, answers come 40 ms late.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def serve(listener: socket.socket, *, with_workers: bool, ready: Callable[[], None]) -> None:
    settings.LOCAL_URL = address_of(listener).rstrip("/")
    config = uvicorn.Config(
        "kitebase.asgi:application",
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        ws_max_size=1024,
        timeout_graceful_shutdown=5,
    )
    expect_quick_answers()
    with until_stopped() as stack:
        if with_workers:
            stack.enter_context(working())
        config.load()
        # All that is loaded by now stays, so the collector need not pause requests to walk it.
        gc.freeze()
        ready()
        uvicorn.Server(config).run([listener])


def until_stopped() -> ExitStack:
    """Ctrl+C and SIGTERM both end the block quietly, once what it entered has been wound up."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    stack = ExitStack()
    stack.enter_context(suppress(KeyboardInterrupt))
    return stack


def describe_setup() -> list[str]:
    model, folder = settings.AGENT_MODEL, settings.MAIL_FOLDER
    mail = f"saved to {folder}, not sent" if folder else "sent as EMAIL_URL says"
    if connection := Connection.current():
        mail = f"read and sent as {connection}"
    return [
        f"Data:  {settings.HOME}",
        f"Model: {'the offline stand-in, which is not Claude' if model == OFFLINE else model}",
        f"Mail:  {mail}",
    ]

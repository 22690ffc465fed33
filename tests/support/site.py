"""This process's desk on a real socket, for a client that is another program's."""

import socket
import threading
from contextlib import contextmanager

import uvicorn

from kitebase.asgi import application
from tests.support.desk import eventually


@contextmanager
def serving():
    """Gives its host and port."""
    config = uvicorn.Config(application, lifespan="off", log_config=None, ws="none")
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            eventually(lambda: server.started)
            yield f"127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()

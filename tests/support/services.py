"""The servers that a desk of real processes talks to."""

import socketserver
import threading
from contextlib import contextmanager
from uuid import uuid4

import psycopg

from tests.support.desk import Process, steady_port
from tests.support.migrated import url_of


class Redis:
    """A redis-server that keeps nothing, so a restart loses every queued message."""

    def __init__(self, program, folder):
        self.port = steady_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self._command = [program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self._folder = folder
        self._process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.kill()

    def start(self):
        self._process = Process(self._command, cwd=self._folder)
        self._process.wait_until(lambda: "Ready to accept connections" in self._process.log)

    def kill(self):
        if self._process:
            self._process.close()
        self._process = None


@contextmanager
def fresh_database(server_url, like="template1"):
    """The URL of a new database on that PostgreSQL server, dropped afterwards."""
    name = f"kitebase_{uuid4().hex}"
    with psycopg.connect(url_of("postgres", server_url), autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name} TEMPLATE {like}")
        try:
            yield url_of(name, server_url)
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


class SilentServer(socketserver.TCPServer):
    """Takes every connection and never answers, as a model would that is thinking hard."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.calls = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()
        for call in self.calls:
            call.close()

    def process_request(self, request, client_address):
        self.calls.append(request)

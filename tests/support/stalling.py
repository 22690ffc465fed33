"""Stands before a real IMAP server, and can answer each search with "still searching", for ever."""

import socket
import socketserver
import ssl
import threading
import time
from contextlib import suppress
from pathlib import Path


class StallingMailbox(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, dovecot, every):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.dovecot, self.every = dovecot, every
        self.url = dovecot.url.replace(f":{dovecot.port}", f":{self.server_address[1]}")
        self.is_stalling = False
        self.stalls = 0

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        with suppress(OSError), self._to_the_client() as client, self._to_dovecot() as real:
            answers = real.makefile("rb")
            client.sendall(answers.readline())
            for command in client.makefile("rb"):
                if self.server.is_stalling and b" SEARCH " in command:
                    self._stall(client)
                real.sendall(command)
                for line in answers:
                    client.sendall(line)
                    if line.split()[:1] == command.split()[:1]:
                        break

    def _stall(self, client):
        self.server.stalls += 1
        while True:
            client.sendall(b"* OK Still searching\r\n")
            time.sleep(self.server.every)

    def _to_the_client(self):
        self.request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        tls.load_cert_chain(Path(self.server.dovecot.ca_file).with_name("server.pem"))
        return tls.wrap_socket(self.request, server_side=True)

    def _to_dovecot(self):
        dovecot = self.server.dovecot
        tls = ssl.create_default_context(cafile=dovecot.ca_file)
        line = socket.create_connection(("127.0.0.1", dovecot.port))
        return tls.wrap_socket(line, server_hostname="127.0.0.1")

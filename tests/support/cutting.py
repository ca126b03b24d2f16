"""A TCP proxy that cuts its connections where a test tells it to."""

import socket
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Thread


class CuttingProxy(ThreadingTCPServer):
    """A way to a port on this machine. A reply that holds `cut_after` ends right after that."""

    daemon_threads = True

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.port, self.url = port, f"http://127.0.0.1:{self.server_address[1]}"
        self.cut_after = None
        self.clients = []
        Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.cut()
        self.server_close()

    def cut(self):
        for client in list(self.clients):
            _hang_up(client)


class _Relay(BaseRequestHandler):
    def handle(self):
        proxy, client = self.server, self.request
        proxy.clients.append(client)
        with suppress(OSError), socket.create_connection(("127.0.0.1", proxy.port)) as server:
            Thread(target=_forward, args=(client, server), daemon=True).start()
            while data := server.recv(65536):
                if (mark := proxy.cut_after) and mark in data:
                    proxy.cut_after = None
                    client.sendall(data.partition(mark)[0] + mark)
                    return
                client.sendall(data)


def _forward(client, server):
    with suppress(OSError):
        while data := client.recv(65536):
            server.sendall(data)
    _hang_up(server)


def _hang_up(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)

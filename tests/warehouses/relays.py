"""What stands between Firedamp and a server, to cut the line or to answer as the real one would."""

import gzip
import json
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from servers import LOOPBACK


@contextmanager
def serving(server):
    server.daemon_threads = True
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with server:
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()


def http_relay(port, answer):
    """`answer(path, body, forward)` gives a status and a JSON value, or None to hang up."""

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def relay(self):
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))

            def forward():
                server = HTTPConnection(LOOPBACK, port)
                server.request(self.command, self.path, sent, dict(self.headers))
                reply = server.getresponse()
                return reply.status, json.loads(reply.read() or "null")

            is_packed = self.headers.get("Content-Encoding") == "gzip" and sent
            reply = answer(
                self.path, (gzip.decompress(sent) if is_packed else sent).decode(), forward
            )
            if reply is None:
                return
            body = json.dumps(reply[1]).encode()
            self.send_response(reply[0])
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST = do_PATCH = do_DELETE = relay

    return serving(ThreadingHTTPServer((LOOPBACK, 0), Handler))


def tcp_relay(port, is_cut):
    """Hangs up in place of passing on whatever `is_cut(sent)` says."""

    class Handler(socketserver.BaseRequestHandler):
        def pass_back(self, server):
            with suppress(OSError):
                while data := server.recv(65536):
                    self.request.sendall(data)

        def handle(self):
            with socket.create_connection((LOOPBACK, port)) as server:
                threading.Thread(target=self.pass_back, args=[server], daemon=True).start()
                while (data := self.request.recv(65536)) and not is_cut(data.decode("latin-1")):
                    server.sendall(data)
                server.shutdown(socket.SHUT_RDWR)

    return serving(socketserver.ThreadingTCPServer((LOOPBACK, 0), Handler))


def cutting_relay(cloud, is_cut):
    if cloud.name == "spark":
        return tcp_relay(cloud.port, is_cut)
    return http_relay(cloud.port, lambda _, body, forward: None if is_cut(body) else forward())


def through(cloud, port):
    """The keys of a target that goes by way of a relay."""
    if cloud.name != "bigquery":
        return {"port": port}
    return {"api_endpoint": f"http://{LOOPBACK}:{port}", "job_retry_deadline_seconds": 3}

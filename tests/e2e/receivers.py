"""A web server and a mail server on loopback, which keep what they are sent."""

import json
import socket
import ssl
import threading
import time
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

TOKEN = "T0KEN-s3cr3t"


class Receiver(ThreadingHTTPServer):
    """Gives the scripted replies, each a status and headers or "hang", and then 200."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.replies = []
        self.posts = []
        self.paths = []
        self.closing = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/{TOKEN}"
        self.env = {
            "FIREDAMP_SLACK_WEBHOOK_URL": f"{self.url}/slack",
            "FIREDAMP_WEBHOOK_URL": f"{self.url}/webhook",
            "no_proxy": "127.0.0.1",
        }

    def take(self):
        posts, self.posts = self.posts, []
        return [body for _, body in posts]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.posts.append((time.monotonic(), body))
        self.server.paths.append(self.path.rpartition("/")[2])
        reply = self.server.replies.pop(0) if self.server.replies else (200, {})
        if reply == "hang":
            self.server.closing.wait()
            return
        self.send_response(reply[0])
        for name, value in reply[1].items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(self.path.encode())  # Error pages often quote the address.

    def do_GET(self):
        self.server.posts.append((time.monotonic(), "followed a redirect"))
        self.send_error(404)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with Receiver() as receiver:
        threading.Thread(target=receiver.serve_forever, args=[0.02]).start()
        yield receiver
        receiver.closing.set()
        receiver.shutdown()


class Mailbox:
    """Needs STARTTLS and a login, and turns away the addresses in `refused`."""

    def __init__(self):
        self.messages = []
        self.refused = set()
        self.env = {}

    async def handle_RCPT(self, _server, _session, envelope, address, _options):
        if address in self.refused:
            return f"450 Try later, {TOKEN}"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, _server, _session, envelope):
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def take(self):
        messages, self.messages = self.messages, []
        return messages


@pytest.fixture
def mailbox(tmp_path):
    authority, box = trustme.CA(), Mailbox()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    controller = Controller(
        box,
        "127.0.0.1",
        port,
        ready_timeout=60,
        tls_context=tls,
        require_starttls=True,
        auth_required=True,
        authenticator=lambda *given: AuthResult(
            success=tuple(given[-1]) == (b"dbt@example.com", TOKEN.encode()), handled=False
        ),
    )
    box.env = {
        "FIREDAMP_SMTP_URL": f"smtp://dbt%40example.com:{TOKEN}@127.0.0.1:{port}",
        "FIREDAMP_EMAIL_FROM": "dbt@example.com",
        "SSL_CERT_FILE": str(tmp_path / "authority.pem"),
    }
    controller.start()
    yield box
    controller.stop()

"""Carries libgit2's requests to the remote, and adds the token to each.

On its own, libgit2 sends a token only after a 401, which a public repository never gives. A header
that it is told to add would follow a redirect to another port.
"""

from __future__ import annotations

import base64
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

from bot.proxy import proxy_for

SILENCE_LIMIT_SECONDS = 60
_LOOPBACK = "127.0.0.1"
_HEADERS_PASSED_ON = ("Accept", "Content-Type", "User-Agent")
_CHUNK_BYTES = 2**16


class Relay(ThreadingHTTPServer):
    failure: Exception | None = None  # libgit2 only sees its connection close

    def __init__(self, remote_url: str, token: str) -> None:
        super().__init__((_LOOPBACK, 0), _Handler)
        proxy = proxy_for(remote_url)
        self.remote_url = remote_url
        self.opener = build_opener(ProxyHandler({"https": proxy} if proxy else {}), _WithinOrigin)
        self.authorization = (
            f"Basic {base64.b64encode(f'x-access-token:{token}'.encode()).decode()}"
        )
        self.secret_path = f"/{secrets.token_hex(16)}"  # any local process can reach the port
        self.url = f"http://{_LOOPBACK}:{self.server_port}{self.secret_path}"

    def server_bind(self) -> None:
        """Without the look-up of the host's name, which can take seconds."""
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]


@contextmanager
def relay_to(remote_url: str, token: str) -> Iterator[Relay]:
    with Relay(remote_url, token) as relay:
        threading.Thread(target=relay.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield relay
        finally:
            relay.shutdown()


class _WithinOrigin(HTTPRedirectHandler):
    def redirect_request(self, req: Request, *answer: Any) -> Request | None:
        url = answer[-1]
        is_within = urlsplit(url)[:2] == urlsplit(req.full_url)[:2]
        return Request(url, req.data, req.headers) if is_within else None


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Relay

    def do_GET(self) -> None:
        self.close_connection = True
        if secrets.compare_digest(
            self.path.encode()[: len(self.server.secret_path)], self.server.secret_path.encode()
        ):
            try:
                self._pass_on()
            except (OSError, HTTPException) as error:
                self.server.failure = self.server.failure or error
                if isinstance(error, HTTPError):
                    error.close()

    do_POST = do_GET

    def _pass_on(self) -> None:
        relay = self.server
        headers = {name: self.headers[name] for name in _HEADERS_PASSED_ON if name in self.headers}
        request = Request(
            relay.remote_url + self.path.removeprefix(relay.secret_path),
            self.rfile.read(int(self.headers.get("Content-Length", 0))) or None,
            headers | {"Authorization": relay.authorization},
        )
        with relay.opener.open(request, timeout=SILENCE_LIMIT_SECONDS) as answer:
            self.send_response_only(answer.status)
            self.send_header("Content-Type", answer.headers["Content-Type"])
            self.send_header("Transfer-Encoding", "chunked")
            self.send_header("Connection", "close")
            self.end_headers()
            while chunk := answer.read1(_CHUNK_BYTES):
                self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))
            with suppress(ConnectionError):  # a client that has its answer hangs up
                self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *_: Any) -> None:
        """It would show the secret path."""

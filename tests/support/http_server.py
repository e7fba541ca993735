"""Serves the current folder on loopback. Arguments: PORT [CERTIFICATE KEY].

It prints its port once it listens. servers.hpp describes the paths.
"""

import base64
import contextlib
import pathlib
import socketserver
import ssl
import sys
import threading
import urllib.parse
from http.server import BaseHTTPRequestHandler


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        with open(f"requests-{server.server_address[1]}.log", "a") as log:
            print(self.path, file=log)
        url = urllib.parse.urlsplit(self.path)
        _, mode, name = urllib.parse.unquote(url.path).split("/", 2)
        login = "Basic " + base64.b64encode(b"ada:s3cr/et@42").decode()
        if mode == "redirect":
            self.answer(302, {"Location": url.query})
        elif mode == "private" and self.headers["Authorization"] != login:
            self.answer(401, {"WWW-Authenticate": 'Basic realm="test"'})
        elif not pathlib.Path(name).is_file():
            self.answer(404, {})
        else:
            with contextlib.suppress(OSError):
                self.send_file(mode, pathlib.Path(name).read_bytes())

    def send_file(self, mode: str, data: bytes) -> None:
        if mode in ("files", "private", "breaking", "breaking-once"):
            first, last = self.headers.get("Range", "bytes=0-").removeprefix("bytes=").split("-")
            part = data[int(first) : int(last) + 1 if last else None]
            span = f"bytes {first}-{int(first) + len(part) - 1}/{len(data)}"
            self.answer(206, {"Content-Range": span, "Content-Length": str(len(part))})
            gap = len(data) // 2 - int(first)
            if gap >= 0 and (mode == "breaking" or (mode == "breaking-once" and first == "0")):
                part = part[:gap]
            self.wfile.write(part)
            return
        multipart = {"Content-Type": "multipart/x-mixed-replace;boundary=ffmpeg"}
        self.answer(200, multipart if mode == "camera" else {})
        self.wfile.write(data)
        if mode == "stalling":
            threading.Event().wait()

    def answer(self, status: int, headers: dict[str, str]) -> None:
        self.send_response_only(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()


class Server(socketserver.ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 64


port, *identity = sys.argv[1:]
server = Server(("127.0.0.1", int(port)), Handler)
if identity:
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(identity[0], identity[1])
    server.socket = tls.wrap_socket(server.socket, server_side=True)
print(server.server_address[1], flush=True)
server.serve_forever()

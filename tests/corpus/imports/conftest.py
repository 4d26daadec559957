import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


@pytest.fixture
def site(monkeypatch):
    """A loopback server. Give `pages` a path's headers and body; /slow never ends."""
    monkeypatch.setenv("no_proxy", "*")
    stopped = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path == "/slow":
                while not stopped.wait(0.02):
                    self.wfile.write(b"H")
                return
            headers, body = server.pages.get(self.path, ({}, None))
            for given, asked in (("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")):
                if given in headers and headers[given] == self.headers[asked]:
                    self.send_response(304)
                    self.end_headers()
                    return
            self.send_response(404 if body is None else 302 if "Location" in headers else 200)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body if isinstance(body, bytes) else (body or "").encode())

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.pages, server.url = {}, f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    yield server
    stopped.set()
    server.shutdown()
    server.server_close()

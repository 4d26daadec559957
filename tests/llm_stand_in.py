"""An OpenAI-compatible server on 127.0.0.1 that replies as a test says."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from analysis.methods.llm import Endpoint

KEY = "sk-stand-in-0123456789"
PROMPT_TOKENS, REPLY_TOKENS = 100, 10


class Request(NamedTuple):
    path: str
    headers: dict
    body: dict

    @property
    def text(self):
        return self.body["messages"][-1]["content"].partition("Text:\n")[2]

    @property
    def format(self):
        return self.body.get("response_format", {}).get("type")


class Response(NamedTuple):
    """With the status 0, the connection is dropped."""

    status: int
    body: object = ""
    headers: dict = {}


def completion(content, finish_reason="stop", **message):
    choice = {"index": 0, "finish_reason": finish_reason}
    choice["message"] = {"role": "assistant", "content": content, **message}
    usage = {"prompt_tokens": PROMPT_TOKENS, "completion_tokens": REPLY_TOKENS}
    return Response(200, {"object": "chat.completion", "choices": [choice], "usage": usage})


def fault(status, message="no", **headers):
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return Response(status, {"error": {"message": message}}, named)


class StandIn(ThreadingHTTPServer):
    """`reply(request)` gives a row, a reply's text or a Response. Use it in a `with`."""

    request_queue_size = 128

    def __init__(self, reply=lambda request: {"label": "positive"}, delay=0):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.reply, self.delay, self.requests = reply, delay, []
        self.at_once = self.most_at_once = 0
        self.lock, self.closing = threading.Lock(), threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.endpoint = Endpoint(self.url, "stand-in", KEY)
        self.environment = {
            "BAOBIAN_LLM_URL": self.url,
            "BAOBIAN_LLM_MODEL": "stand-in",
            "BAOBIAN_LLM_KEY": KEY,
        }

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def hang(self):
        self.closing.wait(30)
        return Response(0)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        server, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.path, headers, json.loads(body))
        with server.lock:
            server.requests.append(request)
            server.at_once += 1
            server.most_at_once = max(server.most_at_once, server.at_once)
        server.closing.wait(server.delay)
        reply = server.reply(request)
        with server.lock:
            server.at_once -= 1
        if not isinstance(reply, Response):
            reply = completion(reply if isinstance(reply, str) else json.dumps(reply))
        if not reply.status:
            self.close_connection = True
            return
        is_text = isinstance(reply.body, str)
        content = (reply.body if is_text else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        self.send_header("Content-Type", "text/html" if is_text else "application/json")
        for name, value in {"Content-Length": len(content), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *args):
        pass

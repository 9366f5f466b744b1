"""A loopback stand-in for Ollama's list of models, and its chat endpoint, which replies from a script."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HANG, DROP = "hang", "drop"


def says(content, done_reason="stop"):
    content = content if isinstance(content, str) else json.dumps(content)
    return 200, {
        "model": "test",
        "message": {"role": "assistant", "content": content},
        "done": True,
        "done_reason": done_reason,
    }


def refuses(status):
    return status, {"error": "refused"}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        reply = self.server.script.pop(0)
        if reply == HANG:
            self.server.closing.wait()
        elif reply != DROP:
            body = json.dumps(reply[1]).encode()
            self.send_response(reply[0])
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def do_GET(self):
        body = json.dumps({"models": [{"model": name} for name in self.server.pulled]}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class FakeOllama(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pulled = []
        self.script, self.requests, self.closing = [], [], threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

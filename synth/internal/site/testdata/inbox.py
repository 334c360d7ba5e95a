"""Serves the site, and accepts a post only if it holds what the journeys sent."""

import os
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

MESSAGE = ["Ada", "ada@example.com", "Do you ship?", "Contact"]
ORDER = ["Ada", "ada@example.com", "1 × Taper, 2 × Pillar; total 28,50 €"]


class Inbox(SimpleHTTPRequestHandler):
    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        is_whole = any(all(part in body for part in sent) for sent in (MESSAGE, ORDER))
        self.send_response(200 if self.path == "/inbox" and is_whole else 422)
        self.send_header("Content-Length", "0")
        self.end_headers()


ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Inbox).serve_forever()

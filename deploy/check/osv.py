"""Stands in for OSV on loopback, with one made-up advisory for each ecosystem. It prints its address."""

import io
import json
import zipfile
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        ecosystem = self.path.split("/")[1]
        record = {
            "id": f"STAND-IN-{ecosystem}",
            "modified": datetime.now(UTC).isoformat(),
            "affected": [{"package": {"ecosystem": ecosystem, "name": "stand-in"}, "versions": ["1.0.0"]}],
        }
        body = io.BytesIO()
        with zipfile.ZipFile(body, "w") as archive:
            archive.writestr("record.json", json.dumps(record))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(body.getvalue())


server = HTTPServer(("127.0.0.1", 0), Mirror)
print(f"http://127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()

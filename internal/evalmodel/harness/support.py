"""What hidden tests need to reach a Python project whatever its layout. The project is the working folder."""

import functools
import http.client
import importlib
import json
import os
import re
import shlex
import signal
import socket
import subprocess
import sys
import tempfile
import time
import tomllib
import unittest
import venv
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

SECONDS = 60

raises = unittest.TestCase().assertRaises


@functools.cache
def find(name: str) -> Any:
    """Return what the project exports under this name, from the module nearest its top. Tests do not count."""
    faults = []
    for file in sorted(Path().rglob("*.py"), key=lambda file: (len(file.parts), file)):
        parts = file.with_suffix("").parts
        if any(re.match(r"\.|(tests?|conftest)$|test_|.*_test$", part) for part in parts):
            continue
        if name.encode() not in file.read_bytes():
            continue
        is_root = parts[0] == "src" and not Path("src/__init__.py").exists()
        module = ".".join(parts[is_root:]).removesuffix(".__init__")
        try:
            if callable(found := getattr(importlib.import_module(module), name, None)):
                return found
        except (Exception, SystemExit) as error:  # noqa: BLE001 - the project may raise anything
            faults.append(f"; {file}: {error!r}")
    raise AssertionError(f"no module exports {name}{''.join(faults)}")


def run_command() -> str:
    """Return that of forge.toml, and stand in for its setup, which would need the network."""
    if not Path(".venv").exists():
        if sys.prefix != sys.base_prefix:
            Path(".venv").symlink_to(sys.prefix)
        else:
            venv.create(".venv", symlinks=True)
    return str(tomllib.loads(Path("forge.toml").read_text("utf-8-sig"))["commands"]["run"])


def run(*args: str) -> subprocess.CompletedProcess[str]:
    """Run the project's program to its end."""
    line = f"{run_command()} {shlex.join(args)}"
    return subprocess.run(line, check=False, shell=True, input="", capture_output=True, text=True, timeout=SECONDS)


def call(port: int, method: str, path: str, body: object = None) -> tuple[int, Any]:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=SECONDS)
    try:
        sent = None if body is None else json.dumps(body)
        connection.request(method, path, sent, {"Content-Type": "application/json"})
        reply = connection.getresponse()
        text = reply.read()
    finally:
        connection.close()
    with suppress(ValueError):
        return reply.status, json.loads(text)
    return reply.status, text


@contextmanager
def serve() -> Iterator[Callable[..., tuple[int, Any]]]:
    """Start the project's service with no data. Give a function from method, path and body to status and body."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as data:
        env = os.environ | {"PORT": str(port), "DATABASE_PATH": f"{data}/app.db"}
        with subprocess.Popen(run_command(), shell=True, env=env, stdout=sys.stderr, start_new_session=True) as service:
            try:
                deadline = time.monotonic() + SECONDS
                while True:
                    with suppress(ConnectionError):
                        call(port, "GET", "/health")
                        break
                    assert service.poll() is None and time.monotonic() < deadline, "the service did not start"
                    time.sleep(0.1)
                yield functools.partial(call, port)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(service.pid, signal.SIGKILL)

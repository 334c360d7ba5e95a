"""Uses Forge's tools through the official MCP client, which checks each result against its tool's schema.

    mcp_client.py stdio FORGE     starts that program, and works on folders in the current one too
    mcp_client.py http URL KEY

Each way is tried with the newest protocol, and with the handshake of the older ones.
"""

import asyncio
import base64
import json
import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import httpx2
from jsonschema import Draft202012Validator  # type: ignore[import-untyped]
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.types import TextContent

READERS = {"list_files", "read_file", "get_task", "list_tasks"}
TOOLS = READERS | {"generate", "execute", "verify", "repair", "refactor", "write_file", "cancel_task"}
CALC = "def twice(n):\n    return 2 * n\n"
PROJECT = {
    "calc.py": CALC,
    "forge.toml": '[commands]\ntest = "python -m unittest"\n',
    "test_calc.py": "import unittest\n\nimport calc\n\n\nclass Calc(unittest.TestCase):\n"
    "    def test_it(self):\n        self.assertEqual(calc.twice(4), 8)\n",
}
ENDLESS = {
    "goal": "Check",
    "mode": "verify_only",
    "files": {**PROJECT, "calc.py": "import time\n\ntime.sleep(600)\n"},
}


class Forge:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.progress: asyncio.Queue[tuple[float, str]] = asyncio.Queue()

    async def note(self, progress: float, total: float | None, message: str | None) -> None:
        self.progress.put_nowait((progress, message or ""))

    async def call(self, tool: str, **arguments: Any) -> Any:
        self.progress = asyncio.Queue()
        result = await self.client.call_tool(tool, arguments, progress_callback=self.note)
        (content,) = result.content
        assert isinstance(content, TextContent) and not result.is_error, content
        assert json.loads(content.text) == result.structured_content
        return result.structured_content

    async def refuses(self, expected: str, tool: str, **arguments: Any) -> None:
        result = await self.client.call_tool(tool, arguments)
        (content,) = result.content
        assert isinstance(content, TextContent) and result.is_error and content.text.startswith(expected), content

    async def told(self, start: str) -> str:
        """Waits for a notification of the latest call."""
        last = 0.0
        while True:
            count, message = await self.progress.get()
            assert count > last
            if message.startswith(start):
                return message
            last = count


@asynccontextmanager
async def connect(mode: str) -> AsyncIterator[Forge]:
    if sys.argv[1] == "stdio":
        program = StdioServerParameters(command=sys.argv[2], args=["mcp"], env=dict(os.environ))
        async with Client(program, mode=mode) as client:
            yield Forge(client)
    else:
        async with (
            httpx2.AsyncClient(headers={"X-API-Key": sys.argv[3]}, timeout=None, trust_env=False) as http,
            Client(streamable_http_client(sys.argv[2], http_client=http), mode=mode) as client,
        ):
            yield Forge(client)


async def offers_its_tools(forge: Forge, is_local: bool) -> None:
    tools = (await forge.client.list_tools()).tools
    assert {tool.name for tool in tools} == TOOLS | ({"export_task"} if is_local else set())
    for tool in tools:
        assert tool.annotations and tool.annotations.read_only_hint == (tool.name in READERS)
        for schema in tool.input_schema, tool.output_schema:
            Draft202012Validator.check_schema(schema)
            assert "$ref" not in json.dumps(schema)
        assert is_local or not {"dir", "out", "local_path"} & tool.input_schema["properties"].keys()


async def refuses_bad_input(forge: Forge) -> None:
    await forge.refuses("invalid_request: expected required property goal", "generate", goal=None)
    await forge.refuses("invalid_request: goal is empty", "generate", goal=" ")
    await forge.refuses("invalid_request: requirements: expected array", "generate", goal="x", requirements="y")
    await forge.refuses('invalid_request: there is no argument "Dir"', "generate", goal="x", Dir=os.getcwd())
    await forge.refuses("invalid_request: limit: expected number <= 500", "list_tasks", limit=501)
    await forge.refuses("invalid_request: offset is out of range", "list_tasks", offset=1e30)
    await forge.refuses("invalid_request: task_id is empty", "get_task", task_id="")
    await forge.refuses("not_found: ", "verify", task_id="task_000000000000")
    hopeless = await forge.call("generate", goal="Prove that every even number is the sum of two primes", stack=None)
    assert (hopeless["passed"], hopeless["error"]) == (False, "needs_model"), hopeless
    await forge.refuses("conflict: ", "execute", task_id=hopeless["task_id"], command="true")


async def cancels(forge: Forge) -> None:
    call = asyncio.create_task(forge.call("generate", wait_seconds=900, **ENDLESS))
    await asyncio.sleep(0)
    task_id = (await forge.told("task_")).split()[0]
    await forge.told("verification running")
    call.cancel()
    assert (await forge.call("get_task", task_id=task_id, wait_seconds=900))["state"] == "CANCELLED"


async def lets_a_task_outlast_its_call(forge: Forge) -> None:
    task = await forge.call("generate", wait_seconds=0, **ENDLESS)
    assert not task["passed"] and "get_task" in task["summary"], task
    assert (await forge.call("cancel_task", task_id=task["task_id"]))["state"] == "CANCELLED"
    assert (await forge.call("list_tasks", limit=1))["tasks"][0]["task_id"] == task["task_id"]


async def works_on_a_task(forge: Forge) -> None:
    built = await forge.call("generate", goal="Check", mode="verify_only", files=PROJECT, wait_seconds=900)
    assert built["passed"], built
    await forge.told("release done")
    task = {"task_id": built["task_id"]}
    assert (await forge.call("list_files", prefix="calc", **task))["files"] == [{"path": "calc.py", "size": len(CALC)}]

    await forge.call("write_file", path="calc.py", content=CALC.replace(":", ""), **task)
    stale = await forge.call("get_task", **task)
    assert (stale["state"], stale["passed"], stale["report_stale"]) == ("COMPLETED", False, True)
    assert (await forge.call("verify", wait_seconds=900, **task))["error"] == "checks_failed"
    assert (await forge.call("repair", wait_seconds=900, **task))["passed"]
    assert (await forge.call("refactor", goal="Rename twice to double", **task))["status"] == "COMPLETED"
    assert (await forge.call("read_file", path="calc.py", **task))["content"] == CALC.replace("twice", "double")

    ran = await forge.call("execute", command="tee long.txt; exit 3", stdin="a" + "é" * 20_000, **task)
    assert (ran["exit_code"], ran["truncated"]) == (3, True)
    first = await forge.call("read_file", path="long.txt", **task)
    rest = await forge.call("read_file", path="long.txt", offset=first["next_offset"], **task)
    assert first["content"] + rest["content"] == "a" + "é" * 20_000 and "next_offset" not in rest
    binary = {"path": "a.bin", "encoding": "base64", "content": base64.b64encode(b"\xff\0").decode()}
    await forge.call("write_file", **binary, **task)
    assert await forge.call("read_file", path="a.bin", **task) == {**binary, "size": 2}
    await forge.refuses("invalid_request: ", "read_file", path="../logs/events.jsonl", **task)


async def works_on_folders(forge: Forge) -> None:
    out = Path("out").absolute()
    built = await forge.call(
        "generate", goal="Check", mode="verify_only", files=PROJECT, out=str(out), wait_seconds=900
    )
    assert built["out"] == str(out), built
    await forge.refuses("conflict: the output folder", "export_task", task_id=built["task_id"], out=str(out))
    assert (await forge.call("export_task", task_id=built["task_id"], out=f"{out}2"))["passed"]
    assert Path("out2/calc.py").read_text() == CALC

    await forge.call("execute", dir=str(out), command="sed -i s/:// calc.py")
    checked = await forge.call("verify", dir=str(out), checks=["syntax"])
    assert not checked["passed"] and checked["report"]["checks"][0]["findings"][0]["file"] == "calc.py"
    assert (await forge.call("repair", dir=str(out)))["passed"]
    await forge.told("repair 1")
    assert (
        "+def double"
        in (await forge.call("refactor", dir=str(out), goal="Rename twice to double", dry_run=True))["diff"]
    )
    assert (out / "calc.py").read_text() == CALC

    await forge.refuses("invalid_request: give either", "verify")
    await forge.refuses('invalid_request: dir "out" is not an absolute path', "verify", dir="out")
    await forge.refuses("invalid_request: dry_run goes with dir", "repair", task_id=built["task_id"], dry_run=True)
    for own in "HOME", "FORGE_DATA_DIR":
        await forge.refuses("forbidden: ", "execute", dir=os.environ[own], command="true")


async def main() -> None:
    is_local = sys.argv[1] == "stdio"
    async with connect("auto") as forge:
        await offers_its_tools(forge, is_local)
        await refuses_bad_input(forge)
        await cancels(forge)
        await lets_a_task_outlast_its_call(forge)
        if is_local:
            await works_on_folders(forge)
        else:
            await works_on_a_task(forge)
            await forge.refuses("invalid_request: dir is for a folder", "execute", dir=os.getcwd(), command="true")
    async with connect("legacy") as forge:
        await offers_its_tools(forge, is_local)
        if is_local:
            await cancels(forge)
            task_id = (await forge.call("list_tasks", status="completed"))["tasks"][0]["task_id"]
            assert (await forge.call("verify", task_id=task_id, wait_seconds=900))["passed"]
        else:
            await refuses_bad_input(forge)


asyncio.run(main())

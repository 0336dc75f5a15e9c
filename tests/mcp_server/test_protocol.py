"""The wire, the start and the end."""

import json
import os
import shlex
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from mcp_server.agent import connect

HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "test", "version": "1"},
}


@contextmanager
def started(repo):
    """A server that has had its handshake, and a function that sends it a request."""

    def send(method, params=None, **fields):
        message = {"jsonrpc": "2.0", "method": method, "params": params or {}, **fields}
        server.stdin.write(json.dumps(message).encode() + b"\n")
        server.stdin.flush()

    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = ["git", "graph", "mcp"]
    with subprocess.Popen(command, cwd=repo.path, start_new_session=True, **pipes) as server:
        send("initialize", HELLO, id=0)
        assert reply(server)["result"]["serverInfo"]["name"] == "gitgraph"
        send("notifications/initialized")
        yield server, send


def reply(server):
    message = json.loads(server.stdout.readline())
    assert message["jsonrpc"] == "2.0"
    return message


def find(symbol):
    return {"name": "find", "arguments": {"symbol": symbol}}


def session_members(leader):
    """The command lines of the running processes in a session."""
    commands = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            state, _, _, session = (process / "stat").read_text().rpartition(")")[2].split()[:4]
            if int(session) == leader and state != "Z":
                commands.append((process / "cmdline").read_bytes())
    return commands


def eventually(condition):
    for _ in range(3000):
        if condition():
            return True
        time.sleep(0.01)
    return False


@pytest.fixture
def large(repo):
    """So much source, with no snapshot, that no test sees the end of its first build."""
    body = "".join(f"def f{n}(a):\n    return f{n + 1}(a.b(a.c))\n" for n in range(1500))
    return repo.write({f"m{n}.py": f"# {n}\n{body}".encode() for n in range(300)})


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_the_client_connects_with_and_without_initialize(mode, large):
    with connect(large.path, mode=mode) as agent:
        assert (agent.client.protocol_version < "2026") == (mode == "legacy")
        assert "grep" in agent.client.instructions
        assert "callers" in agent.tools()
        assert agent.run(agent.client.list_prompts).prompts == []
        assert agent.run(agent.client.list_resources).resources == []
        assert agent.run(agent.client.list_resource_templates).resource_templates == []


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_during_a_build_probes_are_answered_and_the_end_of_input_ends_all(large):
    with started(large) as (server, send):
        send("tools/call", find("f1"), id="slow")
        assert eventually(lambda: any(b"worker" in line for line in session_members(server.pid)))
        for method in ("ping", "tools/list", "resources/list", "prompts/list"):
            send(method, id=method)
            message = reply(server)
            assert message["id"] == method and "result" in message
        rest, said = server.communicate(timeout=60)
        assert (server.returncode, said) == (0, b"")
        assert not any("result" in json.loads(line) for line in rest.splitlines())
        assert eventually(lambda: not session_members(server.pid))
    for path in large.path.glob("m*.py"):
        path.unlink()
    assert large.write({"a.py": "def f1():\n    pass\n"}).json("find", "f1")["total"] == 1


def test_stdout_holds_only_messages_through_a_refresh_a_warning_and_errors(adopted):
    (base,) = (adopted.path / ".codegraph").glob("*.zst")
    base.write_bytes(b"damaged")
    adopted.commit({"new.py": "def fresh():\n    pass\n"}, "--no-verify")
    with started(adopted) as (server, send):
        server.stdin.write(b"not json\n")
        send("tools/call", find("fresh"), id=1)
        send("tools/call", find(None), id=2)
        send("tools/call", {"name": "nothing"}, id=3)
        replies = {}
        while not {1, 2, 3} <= replies.keys():
            message = reply(server)
            replies[message["id"]] = message
        rest, said = server.communicate(timeout=60)
    assert replies[1]["result"]["structuredContent"]["total"] == 1
    assert replies[2]["result"]["isError"] is True
    assert replies[3]["error"]["code"] == -32602
    assert (server.returncode, rest) == (0, b"")
    assert b"Traceback" not in said


def test_a_client_that_stops_reading_causes_no_complaint(adopted):
    with started(adopted) as (server, send):
        server.stdout.close()
        send("ping", id=1)
        server.stdin.close()
        assert server.stderr.read() == b""
        assert server.wait(60) in (0, 141)


def test_the_set_up_is_printed_and_nothing_is_written(repo):
    everything = repo.cli("mcp", "--setup").stdout
    assert all(name in everything for name in ("Claude Code", "Cursor", "VS Code", "Codex", "grep"))
    assert "claude mcp add gitgraph -- git graph mcp\n" in everything

    for client, key in (("cursor", "mcpServers"), ("vscode", "servers")):
        lines = repo.cli("mcp", "--setup", client, "--profile", "audit").stdout.splitlines()
        arguments = json.loads(lines[1])[key]["gitgraph"]["args"]
        assert arguments == ["graph", "mcp", "--repo", "${workspaceFolder}", "--profile", "audit"]
    line = repo.cli("mcp", "--setup", "codex", "--repo", "my app").stdout.splitlines()[1]
    folder = shlex.split(line, posix=os.name != "nt")[-1].strip('"')
    assert Path(folder) == repo.path.resolve() / "my app"
    assert repo.dirt() == ""

    assert "vscode" in repo.cli("mcp", "--setup", "emacs", status=2).stderr
    assert "scout" in repo.cli("mcp", "--profile", "all", status=2).stderr
    assert "--repo" in repo.cli("mcp", "somewhere", status=2).stderr

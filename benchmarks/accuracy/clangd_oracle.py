"""Ground truth for calls in C and C++, from clangd: clangd_oracle.py REPO BUILD OUT.json.gz

BUILD holds a compile_commands.json. The format is that of make_oracle.py. Once clangd's
background index is complete, it is asked for the definition at each call in the compiled files
and in the headers that those calls lead to. A macro counts as a callee. Constructing an object
lands on its class or on the constructor. Calls through variables, in inactive preprocessor
branches, in macro bodies, or that depend on a template argument are in neither list.
"""

from __future__ import annotations

import argparse
import gzip
import json
import re
import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlparse
from urllib.request import url2pathname

from tree_sitter import Node
from tree_sitter_language_pack import get_parser

CALLS = {"call_expression": "function", "new_expression": "type"}
STEPS = {
    "field_expression": "field", "qualified_identifier": "name", "template_function": "name",
    "template_method": "name", "template_type": "name",
}  # fmt: skip
CALLABLE = {
    "function", "instance-method", "static-method", "class-method", "constructor", "macro",
    "class", "struct",
}  # fmt: skip
CLASS_KINDS = (5, 23)
Place = tuple[Path, int]


class Clangd:
    def __init__(self, repo: Path, build: Path) -> None:
        command = ["clangd", f"--compile-commands-dir={build}", "--background-index", "-j=1"]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        self.indexed = False
        self.requests = 0
        capabilities = {"offsetEncoding": ["utf-8"], "window": {"workDoneProgress": True}}
        answer = self.ask("initialize", rootUri=repo.as_uri(), capabilities=capabilities)
        self.version = " ".join(answer["serverInfo"]["version"].split()[:4])
        self.send(method="initialized", params={})

    def send(self, **message: Any) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> Any:
        assert self.process.stdout
        header = self.process.stdout.readline()
        if not header:
            raise SystemExit("clangd stopped")
        self.process.stdout.readline()
        message = json.loads(self.process.stdout.read(int(header.split(b":")[1])))
        if "method" in message and "id" in message:
            self.send(id=message["id"], result=None)
        elif message.get("method") == "$/progress":
            self.indexed |= message["params"]["value"]["kind"] == "end"
        return message

    def ask(self, method: str, **params: Any) -> Any:
        self.requests += 1
        self.send(id=self.requests, method=method, params=params)
        while "method" in (message := self.receive()) or message["id"] != self.requests:
            pass
        return message.get("result")

    def notify(self, event: str, path: Path, **document: Any) -> None:
        params = {"textDocument": {"uri": path.as_uri(), **document}}
        self.send(method=f"textDocument/{event}", params=params)

    def classes(self, qualified: str) -> list[Place]:
        name = qualified.rstrip(":").rpartition("::")[2]
        return [
            place(symbol["location"])
            for symbol in self.ask("workspace/symbol", query=name) or []
            if symbol["kind"] in CLASS_KINDS
            and f"{symbol['containerName']}::{symbol['name']}".strip(":") == qualified.strip(":")
        ]


def place(location: Any) -> Place:
    path = Path(url2pathname(urlparse(location["uri"]).path))
    return path, location["range"]["start"]["line"] + 1


def callees(path: Path, source: bytes) -> Iterator[Node]:
    pending = [get_parser("c" if path.suffix == ".c" else "cpp").parse(source).root_node]
    while pending:
        node = pending.pop()
        pending += node.named_children
        name = node.child_by_field_name(CALLS[node.type]) if node.type in CALLS else None
        while name and name.type in STEPS:
            name = name.child_by_field_name(STEPS[name.type])
        if name and name.type.endswith("identifier"):
            yield name


def resolve(clangd: Clangd, path: Path, name: Node, kinds: dict[Place, str]) -> list[Place]:
    """Where a call leads; nothing if clangd does not know, or if that is no function."""
    row, column = name.start_point
    at = {"textDocument": {"uri": path.as_uri()}, "position": {"line": row, "character": column}}
    # Without a symbol in its syntax tree, clangd would answer with a namesake.
    symbols = clangd.ask("textDocument/symbolInfo", **at)
    if not symbols or any(s["name"].partition("<")[0].encode() != name.text for s in symbols):
        return []
    places = [place(location) for location in clangd.ask("textDocument/definition", **at) or []]
    if not places or (path, row + 1) in places:
        return []
    if places[0] not in kinds:
        hover = clangd.ask("textDocument/hover", **at)
        if not hover:
            return []
        kinds[places[0]] = hover["contents"]["value"].partition(" ")[0]
    # Its index leaves out reserved names, so for those it knows no more than a prototype.
    if kinds[places[0]] == "function" and re.match(rb"_[A-Z_]", name.text or b""):
        return []
    if kinds[places[0]] == "constructor":
        for symbol in symbols:
            places += clangd.classes(symbol["containerName"] or "")
    return places if kinds[places[0]] in CALLABLE else []


@cache
def original(repo: Path, copy: Path) -> Path:
    """The source of a header that the build only copied."""
    return next((p for p in repo.rglob(copy.name) if p.read_bytes() == copy.read_bytes()), copy)


def build_oracle(repo: Path, build: Path) -> dict[str, Any]:
    commands = json.loads((build / "compile_commands.json").read_text())
    compiled = {Path(command["directory"], command["file"]).resolve() for command in commands}
    files = sorted(path for path in compiled if path.is_relative_to(repo))
    clangd = Clangd(repo, build)
    sites: set[tuple[str, int, str, str, int]] = set()
    external: set[tuple[str, int, str]] = set()
    kinds: dict[Place, str] = {}
    for path in files:
        source = path.read_bytes()
        clangd.notify("didOpen", path, languageId="cpp", text=source.decode(errors="replace"))
        while not clangd.indexed:
            clangd.receive()
        for name in callees(path, source):
            text = (name.text or b"").decode()
            site = path.relative_to(repo).as_posix(), name.start_point[0] + 1, text
            for found, line in resolve(clangd, path, name, kinds):
                target = original(repo, found) if found.is_relative_to(build) else found
                if not target.is_relative_to(repo):
                    external.add(site)
                    continue
                sites.add((*site, target.relative_to(repo).as_posix(), line))
                if target not in files:
                    files.append(target)
        clangd.notify("didClose", path)
    clangd.ask("shutdown")
    clangd.send(method="exit")
    clangd.process.wait()
    return {"indexer": clangd.version, "sites": sorted(sites), "external": sorted(external)}


def main() -> None:
    parser = argparse.ArgumentParser(description="Ask clangd where each call leads.")
    for name in ("repo", "build", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--source", default="", help="how to obtain the sources again")
    args = parser.parse_args()
    oracle = {"source": args.source, **build_oracle(args.repo.resolve(), args.build.resolve())}
    args.out.write_bytes(gzip.compress(json.dumps(oracle).encode(), mtime=0))
    print({key: len(oracle[key]) for key in ("sites", "external")})


if __name__ == "__main__":
    main()

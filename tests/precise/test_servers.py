import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from gitgraph._git.repository import Repository
from gitgraph._precise.model import UNNAMED, ToolError, Workspace
from gitgraph._precise.servers import asking, connection, servers
from gitgraph._reporter import Reporter
from gitgraph._text import source_lines
from programs import require

LANGUAGES = {
    ".c": "c", ".cc": "cpp", ".cu": "cuda", ".go": "go", ".h": "c-header", ".lua": "lua",
    ".m": "objc", ".py": "python",
}  # fmt: skip


def workspace(repo, seconds=120, without=()):
    def lines(path):
        return source_lines((repo.path / path).read_bytes())

    def uses(path):
        return [
            (number, name)
            for number, line in enumerate(lines(path), 1)
            if not re.search(rb"\bdef |^func |^(local )?function ", line)
            for name in re.findall(r"(\w+)[(\]]", line.decode())
        ]

    scratch = repo.path.parent / "scratch"
    scratch.mkdir(exist_ok=True)
    languages = {
        path: LANGUAGES[Path(path).suffix]
        for path in repo.git("ls-files", "-z").split("\0")
        if Path(path).suffix in LANGUAGES and path not in without
    }
    place = (Repository(str(repo.path)), str(repo.path), str(scratch))
    return Workspace(*place, languages, lines, uses, seconds, Reporter())


def tool(space, name):
    return next(server for server in servers(space.repository) if server.name == name)


def leads(repo, name, warnings=None, **options):
    """{"path:line name": "path:line name" or "outside"}. The server must leave no file."""
    space = workspace(repo, **options)
    before = sorted(repo.path.rglob("*"))
    server = tool(space, name)
    assert server.lack(space) is None
    warn = ([] if warnings is None else warnings).append
    documents = server.run(space, sorted(space.languages), warn)
    assert sorted(repo.path.rglob("*")) == before
    defined, used = {}, {}
    for document in documents():
        for line, start, end, symbol, defines in document.occurrences:
            assert symbol.startswith(UNNAMED)
            text = space.lines(document.path)[line - 1][start:end].decode()
            if defines:
                defined[symbol] = f"{document.path}:{line} {text}"
            else:
                used[f"{document.path}:{line} {text}"] = symbol
    return {use: defined.get(symbol, "outside") for use, symbol in used.items()}


def script(repo, *arguments):
    command = [sys.executable, str(Path(__file__).with_name("scripted_server.py")), *arguments]
    repo.git("config", "gitgraph-server.scripted.command", shlex.join(command))
    repo.git("config", "gitgraph-server.scripted.languages", "python")


@pytest.fixture
def project(repo):
    repo.commit(
        {
            "app.py": """
                def near(): pass
                "😀é"; far(); near(); unknown(); twice(); print()
            """,
            "lib é.py": '"😀é"; def far(): pass\ndef twice(): pass\n',
            "other.py": "def twice(): pass\n",
        }
    )
    return repo


WHOLE = {
    "app.py:2 far": "lib é.py:1 far",
    "app.py:2 near": "app.py:1 near",
    "app.py:2 print": "outside",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_columns_are_converted_and_only_single_answers_are_kept(project, encoding):
    script(project, "none", encoding)
    assert leads(project, "scripted") == WHOLE


@pytest.mark.parametrize("loading", ["announced", "silent", "busy", "chatty"])
def test_nothing_is_kept_from_a_server_that_is_still_loading(project, loading):
    script(project, loading)
    assert leads(project, "scripted") == WHOLE


def test_a_server_that_never_settles_fails(project):
    script(project, "fickle")
    with pytest.raises(ToolError, match="scripted timed out"):
        leads(project, "scripted", seconds=3)


def test_a_definition_in_an_edited_file_is_not_called_outside(project, monkeypatch):
    monkeypatch.setattr(asking, "_DOUBTFUL_SECONDS", 0)
    script(project, "none")
    found = leads(project, "scripted", without=["lib é.py"])
    assert found.keys() == {"app.py:2 near", "app.py:2 print"}


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("crash", "scripted stopped before it had answered\n  out of luck"),
        ("banner", "not the protocol: b'Welcome"),
        ("json", "not the protocol"),
        ("shape", "wrong shape"),
        ("refuse", "no definition at all\n  no project"),
    ],
)
def test_a_broken_server_fails_with_its_reason(project, monkeypatch, fault, message):
    monkeypatch.setattr(asking, "_DOUBTFUL_SECONDS", 0)
    script(project, fault)
    with pytest.raises(ToolError, match=message):
        leads(project, "scripted")


def test_a_request_has_a_limit(project, monkeypatch):
    monkeypatch.setattr(connection, "REQUEST_SECONDS", 1)
    script(project, "hang")
    with pytest.raises(ToolError, match="scripted did not answer"):
        leads(project, "scripted")


@pytest.mark.skipif(sys.platform == "win32", reason="asks ps")
def test_a_run_has_a_limit_that_ends_the_servers_children(project):
    script(project, "hang")
    with pytest.raises(ToolError, match="scripted timed out"):
        leads(project, "scripted", seconds=4)
    child = (project.path.parent / "child").read_text()
    listed = subprocess.run([require("ps"), "-o", "stat=", "-p", child], capture_output=True)
    assert listed.stdout.strip()[:1] in (b"", b"Z")


def test_the_users_servers_come_first_and_a_missing_one_says_so(project):
    project.git("config", "gitgraph-server.mine.command", "no-such-server --stdio")
    project.git("config", "gitgraph-server.mine.languages", "c")
    space = workspace(project)
    first = servers(space.repository)[0]
    assert (first.name, first.tier, first.languages) == ("mine", 2, ("c",))
    assert "no-such-server was not found" in first.lack(space)


C_PROJECT = {
    "include/lib/api.h": "int work(int);\nint port(void);\n#define TWICE(x) ((x) * 2)\n",
    "src/work.c": """
        #include <lib/api.h>
        int work(int n) { return n ? work(n - 1) : 0; }
    """,
    "src/unix.c": "int port(void) { return 1; }\n",
    "src/windows.c": "int port(void) { return 2; }\n",
    "app/main.c": """
        #include <stdlib.h>
        #include <lib/api.h>
        int main(void) {
            /* 😀é */ return work(TWICE(abs(port())));
            /* work() */
        #ifdef EXTRA
            work(2);
        #endif
        }
    """,
}
C_LEADS = {
    "app/main.c:4 work": "src/work.c:2 work",
    "app/main.c:4 TWICE": "include/lib/api.h:3 TWICE",
    "app/main.c:4 abs": "outside",
    "src/work.c:2 work": "src/work.c:2 work",
}


def test_clangd_with_no_build_finds_definitions_and_picks_no_rival(repo):
    require("clangd")
    repo.commit(C_PROJECT)
    warnings = []
    assert leads(repo, "clangd", warnings) == C_LEADS
    assert len(warnings) == 1 and "guessed" in warnings[0]


@pytest.mark.parametrize("folder", [".", "build", "out/debug"])
def test_clangd_follows_the_build(repo, folder):
    require("clangd")
    repo.commit({**C_PROJECT, ".gitignore": "build\n.cache\n"})
    commands = [
        {"directory": str(repo.path), "file": file, "command": f"cc -DEXTRA -Iinclude -c {file}"}
        for file in ("app/main.c", "src/work.c", "src/unix.c")
    ]
    if folder == "out/debug":
        repo.git(
            "config", "gitgraph-server.clangd.command", f"clangd --compile-commands-dir={folder}"
        )
        repo.git("config", "gitgraph-server.clangd.languages", "c c-header")
    repo.write({f"{folder}/compile_commands.json": json.dumps(commands)})
    warnings = []
    assert leads(repo, "clangd", warnings) == {
        **C_LEADS,
        "app/main.c:4 port": "src/unix.c:1 port",
        "app/main.c:7 work": "src/work.c:2 work",
    }
    assert len(warnings) == 1 and "src/windows.c" in warnings[0]


def test_a_damaged_compilation_database_is_named(repo):
    repo.commit({"a.c": "int a;\n", "compile_commands.json": "[{"})
    space = workspace(repo)
    with pytest.raises(ToolError, match=r"compile_commands\.json cannot be read"):
        tool(space, "clangd").run(space, ["a.c"], print)


def test_clangd_tells_overloads_apart_unless_the_file_does_not_compile(repo):
    require("clangd")
    repo.commit(
        {
            "box.h": "struct Box {\n  void put(int);\n  void put(char *);\n};\n",
            "box.cc": '#include "box.h"\nvoid Box::put(int) {}\nvoid Box::put(char *) {}\n',
            "app.cc": '#include "box.h"\nvoid f(Box b, char *s) {\n  b.put(s);\n  b.put(1);\n}\n',
            "bad.cc": '#include "box.h"\nvoid g(Box b) {\n  Text s;\n  b.put(s);\n}\n',
        }
    )
    warnings = []
    assert leads(repo, "clangd", warnings) == {
        "app.cc:3 put": "box.cc:3 put",
        "app.cc:4 put": "box.cc:2 put",
    }
    assert "bad.cc" in warnings[-1]


def test_clangd_reads_objective_c_and_cuda(repo):
    require("clangd")
    repo.commit(
        {
            "dog.h": "@interface Dog\n- (void)bark;\n@end\n",
            "dog.m": '#import "dog.h"\n@implementation Dog\n- (void)bark {}\n@end\n',
            "walk.m": '#import "dog.h"\nvoid walk(Dog *dog) {\n  [dog bark];\n}\n',
            "sum.cu": """
                __device__ int add(int a) { return a; }
                __global__ void sum(int *to) {
                    *to = add(1);
                }
            """,
        }
    )
    found = leads(repo, "clangd")
    assert found["walk.m:3 bark"] == "dog.m:3 bark"
    assert found["sum.cu:3 add"] == "sum.cu:1 add"


def test_gopls_with_a_module_in_a_subfolder(repo):
    require("gopls")
    require("go")
    repo.commit(
        {
            "svc/go.mod": "module example.test/svc\n\ngo 1.20\n",
            "svc/store/store.go": """
                package store

                type Store struct{}

                func /* 😀 */ New() *Store { return nil }
                func (s *Store) Get() string { return "" }
            """,
            "svc/main.go": """
                package main

                import "errors"
                import "example.test/svc/store"

                func main() {
                    /* 😀é */ s := store.New()
                    _ = errors.New(s.Get())
                }
            """,
        }
    )
    assert leads(repo, "gopls") == {
        "svc/main.go:7 New": "svc/store/store.go:5 New",
        "svc/main.go:8 Get": "svc/store/store.go:6 Get",
        "svc/main.go:8 New": "outside",
    }


def test_lua_language_server(repo):
    require("lua-language-server")
    repo.commit(
        {
            "lib/store.lua": """
                local M = {}
                function M.get() end
                M.put = function () end
                function M:size() end
                return M
            """,
            "main.lua": """
                local store = require "lib.store"
                local s = "😀é"; store.get()
                store.put()
                print(store:size())
                local fetch = store.get
                fetch()
                s.unknown()
            """,
        }
    )
    assert leads(repo, "lua-language-server") == {
        "main.lua:2 get": "lib/store.lua:2 get",
        "main.lua:3 put": "lib/store.lua:3 put",
        "main.lua:4 size": "lib/store.lua:4 size",
        "main.lua:4 print": "outside",
    }


def test_precise_edges_come_from_clangd_while_another_server_fails(repo):
    require("clangd")
    repo.commit({**C_PROJECT, "a.sh": "a() { :; }\na\n"})
    script(repo.adopt(), "crash")
    repo.git("config", "gitgraph-server.scripted.languages", "bash")
    runs = repo.json("precise", "--language", "c,c-header,bash", status=None)["runs"]
    assert {run["tool"]: run["status"] for run in runs} == {"clangd": "ok", "scripted": "failed"}
    assert "app/main.c::main" in repo.callers("src/work.c::work", "precise")

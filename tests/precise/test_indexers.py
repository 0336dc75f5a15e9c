"""The real indexers, on tiny projects."""

import os

import pytest

from programs import require

PYTHON = """
from {module} import Box, Other
def use(box: Box):
    return "é😀", box.{method}()
"""
BOXES = "class Box:\n    def {0}(self): ...\nclass Other:\n    def {0}(self): ...\n"
GO = """
package {name}

type Opener interface {{ {name}Open() }}
type Box struct{{}}

func (Box) {name}Open() {{}}
func Use(b Box) {{ _ = "é😀"; b.{name}Open() }}
"""


def files_of(repo):
    """Everything in the work tree, ignored or not, but for the snapshot."""
    paths = (path.relative_to(repo.path) for path in repo.path.rglob("*") if path.is_file())
    ours = (".git", ".codegraph")
    return {path: (repo.path / path).read_bytes() for path in paths if path.parts[0] not in ours}


def index(repo, tool, files):
    """Commit the tool's results, and return what it had to say."""
    require(tool)
    repo.commit(files)
    before = files_of(repo.adopt())
    (run,) = [run for run in repo.json("precise")["runs"] if run["tool"] == tool]
    assert run["status"] == "ok", run
    assert files_of(repo) == before
    repo.commit()
    return run["messages"]


def test_python_with_no_manifest_and_in_subfolders(repo, tmp_path):
    files = {
        "boxes.py": b"\xef\xbb\xbf" + BOXES.format("open").replace("\n", "\r\n").encode(),
        "app.py": PYTHON.format(module="boxes", method="open"),
        "lib/pyproject.toml": "[tool.pyright]\ninclude = ['nothing']\n",
        "lib/src/kit/__init__.py": "",
        "lib/src/kit/parts.py": BOXES.format("shut"),
        "lib/tests/check.py": PYTHON.format(module="kit.parts", method="shut"),
        "service/setup.py": "",
        "service/main.py": PYTHON.format(module="kit.parts", method="shut"),
    }
    assert index(repo, "scip-python", files) == []
    clone = repo.clone(tmp_path / "clone")
    assert clone.callers("Box.open", "precise") == ["app.py::use"]
    assert sorted(clone.callers("Box.shut", "precise")) == [
        "lib/tests/check.py::use",
        "service/main.py::use",
    ]
    assert clone.json("precise")["stored"] == 0

    clone.write({"app.py": files["app.py"] + "# edited\n"})
    assert clone.callers("Box.open", "resolved") == ["app.py::use"]
    assert len(clone.callers("Box.shut", "precise")) == 2


def test_python_modules_of_one_name_are_kept_apart(repo):
    files = {"one/setup.py": "", "two/setup.py": ""}
    folders = ("", "one/", "two/", "scripts/", "one/tools/")
    for folder in folders:
        files[f"{folder}boxes.py"] = BOXES.format("open")
        files[f"{folder}app.py"] = PYTHON.format(module="boxes", method="open")
    index(repo, "scip-python", files)
    calls = [row for row in repo.export() if row.get("kind") == "calls"]
    assert {(row["from"], row["to"]) for row in calls if row["confidence"] != "guess"} == {
        (f"{folder}app.py::use", f"{folder}boxes.py::Box.open") for folder in folders
    }


def test_typescript_with_no_manifest_and_in_subfolders(repo, tmp_path):
    use = 'import {{ Box }} from "{0}";\nexport function use(b: Box) {{ "é😀"; b.{1}(); }}\n'
    files = {
        "box.ts": "\ufeffexport class Box { open() {} }\r\n",
        "app.tsx": use.format("./box", "open"),
        "old.js": 'import { Box } from "./box";\nexport function old() { new Box().open(); }\n',
        "web/package.json": '{"name": "web"}',
        "web/tsconfig.json": """
            {"include": ["src"], "compilerOptions": {"baseUrl": ".", "paths": {"@/*": ["src/*"]}}}
        """,
        "web/src/box.ts": "export class Box { shut() {} }\n",
        "web/src/app.ts": use.format("@/box", "shut"),
        "web/test/check.ts": use.format("../src/box", "shut"),
        "broken/tsconfig.json": "{ nonsense",
        "broken/app.ts": use.format("../box", "open"),
    }
    (warning,) = index(repo, "scip-typescript", files)
    assert warning.startswith("in broken: scip-typescript failed")
    clone = repo.clone(tmp_path / "clone")
    assert sorted(clone.callers("Box.open", "precise")) == [
        "app.tsx::use",
        "broken/app.ts::use",
        "old.js::old",
    ]
    assert sorted(clone.callers("Box.shut", "precise")) == [
        "web/src/app.ts::use",
        "web/test/check.ts::use",
    ]
    assert clone.json("precise")["stored"] == 0


def test_go_modules_of_which_one_is_broken(repo):
    files = {
        "go.mod": """
            module example.test/a
            go 1.18
            require example.test/b v0.0.0
            replace example.test/b => ./b
        """,
        "a.go": GO.format(name="A"),
        "far.go": 'package A\nimport B "example.test/b"\nfunc Far() { B.Box{}.BOpen() }\n',
        "b/go.mod": "module example.test/b\ngo 1.18\n",
        "b/b.go": GO.format(name="B"),
        "c/go.mod": "nonsense\n",
        "c/c.go": GO.format(name="C"),
    }
    assert index(repo, "scip-go", files)[0].startswith("in c: scip-go failed")
    assert repo.callers("Box.AOpen", "precise") == ["a.go::Use"]
    assert sorted(repo.callers("Box.BOpen", "precise")) == ["b/b.go::Use", "far.go::Far"]
    assert repo.callers("Box.COpen", "resolved") == ["c/c.go::Use"]


@pytest.mark.skipif(os.name == "nt", reason="uses shell scripts")
def test_a_rust_analyzer_that_does_not_run_counts_as_missing(repo, tmp_path, monkeypatch):
    for name in ("rust-analyzer", "cargo", "rustc"):
        (tmp_path / name).write_text("#!/bin/sh\nexit 1\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    repo.commit({"Cargo.toml": '[package]\nname = "a"\n', "src/lib.rs": "fn f() {}\n"})
    (run,) = repo.adopt().json("precise", "--language", "rust")["runs"]
    assert run["status"] == "missing"
    assert "rustup component add rust-analyzer" in run["messages"][0]

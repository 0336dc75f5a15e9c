"""What Go's fixtures cannot say: calls through interfaces, edits, and broken files."""

import random

from annotated import FIXTURES, read_fixture


def fixture_files(name):
    return read_fixture(FIXTURES / "go" / f"{name}.txt")[0]


def test_a_fresh_clone_shows_calls_through_interfaces(repo, tmp_path):
    repo.commit(fixture_files("interfaces"))
    repo.adopt()
    clone = repo.clone(tmp_path / "clone")
    for method, via in {
        "Disk.Get": ["api/api.go::Getter.Get"],
        "Logged.Get": ["api/api.go::Getter.Get"],
        "writer.Put": ["api/api.go::Store.Put"],
        "Disk.Flush": ["disk/local.go::flush.flusher.Flush"],
        "Other.Get": [],
    }.items():
        answer = clone.graph.callers(f"disk/methods.go::{method}")
        assert ([result.via for result in answer], answer.parsed) == (via, 0), method


def test_edits_give_the_same_graph_as_a_new_build(repo, tmp_path):
    files = fixture_files("interfaces")
    repo.commit(files)
    before = repo.export()
    for step, (path, old, new) in enumerate([
        ("api/api.go", b"\tPut(Key)\n", b"\tPut(Key)\n\tFlush()\n"),
        ("disk/local.go", b"\ttype flusher", b"\ttype early struct{ n int }\n\ttype flusher"),
        ("disk/aliased.go", b"struct{ named }", b"struct{}"),
        ("disk/methods.go", b"(k string)", b"(k api.Key)"),
        ("go.mod", b"example.com/m", b"example.com/other"),
    ]):  # fmt: skip
        files[path] = files[path].replace(old, new)
        after = repo.write({path: files[path]}).export()
        assert after != before, path
        assert after == repo.export_from_nothing(tmp_path / f"fresh{step}"), path
        before = after


def test_broken_files_are_read_in_part(repo):
    rng = random.Random(7)
    files = {}
    for name in ("definitions", "generics", "interfaces", "modules", "receivers"):
        for path, source in fixture_files(name).items():
            for copy in range(3):
                cut = rng.randrange(len(source))
                junk = rng.choice([b"", b"(", b"}", b"[", b"func ", b"\xff"])
                files[f"{name}{copy}/{path}"] = source[:cut] + junk + source[cut + 5 * 9**copy :]
    listed = {r["path"] for r in repo.write(files).export() if r["type"] == "symbol"}
    assert listed >= {path for path in files if path.endswith(".go")}

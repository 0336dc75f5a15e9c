"""A reader that follows docs/format.md and uses none of gitgraph's code, tried on real snapshots.

It takes the operators and kinds from the page itself, so the page cannot fall behind unnoticed.
"""

import json
import re
import struct
from itertools import accumulate, islice
from pathlib import Path
from typing import NamedTuple

import msgpack
import pytest
import zstandard
from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest, xxh32_intdigest

PROJECT = Path(__file__).resolve().parent.parent
SAMPLE = PROJECT / "tests/formats/1"
PAGE = (PROJECT / "docs/format.md").read_text(encoding="utf-8")
OPERATORS = {
    int(number): (name, letters)
    for number, name, letters in re.findall(r"(?m)^\| (\d+) \| `([A-Z_]+)` \| `?([edns*]*)", PAGE)
}
KINDS = {
    int(number): name
    for number, name in re.findall(r"(\d+) `(\w+)`", PAGE.split("### Kinds")[1].split("###")[0])
}


class Record(NamedTuple):
    blob: str
    extractor: str
    note: str
    names: list
    roles: list
    body: bytes


def frame(data):
    return msgpack.unpackb(zstandard.ZstdDecompressor().decompress(data))


def order(count, salt):
    return sorted(range(count), key=lambda i: xxh32_intdigest(struct.pack("<I", i), salt))


class SnapshotFile:
    def __init__(self, data):
        *start, layout, first, checksum = struct.unpack_from("<II2sBBIQ", data)
        assert start == [0x184D2A57, 16, b"gg", 1]
        assert checksum == xxh3_64_intdigest(data[24:])
        head, rest = frame(data[24 : 24 + first]), data[24 + first :]
        if layout == 1:
            labels, numbers, blobs, counts, sizes = head
            assert sum(sizes) == len(rest)
            ends = zip(accumulate(sizes), sizes, strict=True)
            frames = [frame(rest[end - size : end]) for end, size in ends]
            self.blocks, self.shards = frames[: len(counts)], frames[len(counts) :]
            assert [len(block) for block in self.blocks] == [3 * count for count in counts]
            contents = [part for block in self.blocks for part in block]
        else:
            assert (layout, rest) == (2, b"")
            self.salt, labels, numbers, blobs, contents = head
        self.records = []
        for slot, number in enumerate(numbers):
            width = len(blobs) // len(numbers)
            extractor, _, note = labels[number].partition(" ")
            text, roles, body = contents[3 * slot : 3 * slot + 3]
            names = text.decode().split("\0") if body else []
            places = order(len(names), self.salt) if layout == 2 else range(len(names))
            rows = sorted(zip(places, names, roles, strict=True))
            names, roles = [row[1] for row in rows], [row[2] for row in rows]
            blob = blobs[slot * width : (slot + 1) * width].hex()
            self.records.append(Record(blob, extractor, note, names, roles, body))

    def slots(self, name, role):
        shard, bucket = divmod(
            xxh32_intdigest(name.encode(), role) % (2048 * len(self.shards)), 2048
        )
        lengths, steps = self.shards[shard]
        skipped = sum(lengths[:bucket])
        return list(accumulate(steps[skipped : skipped + lengths[bucket]]))


def signed(number):
    return -(number + 1) // 2 if number % 2 else number // 2


class Body:
    def __init__(self, record):
        columns = [iter(column) for column in msgpack.unpackb(record.body)]
        header, kinds, lines, shapes, strings, operators, operands, uses, targets, owners = columns
        self._names, self._unseen, self._counter = record.names, iter(record.names), 0
        self.language = self._string(header)
        self.tags, *self.rows = [
            [self._string(header) for _ in range(next(header))] for _ in range(next(header) + 1)
        ]
        self.definitions = list(self._definitions(kinds, lines, strings, shapes))
        self.expressions = [("UNKNOWN",)]
        for operator in operators:
            name, letters = OPERATORS[operator]
            if "*" in letters:
                letters = letters.replace("*", "e" * next(operators))
            self.expressions.append((name, *[self._operand(x, operands, strings) for x in letters]))
        self.references = list(self._references(uses, owners, targets))
        assert self._counter == len(self.expressions) - 1
        assert not [value for column in columns for value in column]

    def _string(self, column):
        code = next(column)
        return self._names[code - 1] if code else next(self._unseen)

    def _pointer(self, column):
        code = next(column)
        if code % 2:
            return (code - 1) // 2
        self._counter += code // 2 + 1
        return self._counter

    def _operand(self, letter, operands, strings):
        if letter == "s":
            return self._string(strings)
        code = next(operands)
        if letter == "e":
            return self.expressions[code - 1 if code else -1]
        return self.definitions[code]["name"] if letter == "d" else code

    def _definitions(self, kinds, lines, strings, shapes):
        line = 0
        for step in lines:
            line += signed(step)
            kind, flags, parent, parameters, bases, generics = islice(kinds, 6)
            yield {
                "name": self._string(strings),
                "kind": KINDS[kind],
                "flags": flags,
                "parent": parent,
                "lines": [line - next(lines), line, line + next(lines)],
                "parameters": [[self._string(strings), next(kinds)] for _ in range(parameters)],
            }
            for _ in range(1 + parameters + bases + generics):
                self._pointer(shapes)

    def _references(self, uses, owners, targets):
        line = owner = 0
        for code in uses:
            line += code >> 4
            if code & 8:
                owner += signed(next(owners))
            yield line, owner, code & 7, self.expressions[self._pointer(targets)]


def read_snapshot(folder):
    paths = [*folder.glob("graph*.zst"), *folder.glob("delta/*.zst")]
    return {r.blob: r for path in paths for r in SnapshotFile(path.read_bytes()).records}


def real_sources(count):
    paths = sorted((PROJECT / "gitgraph").rglob("*.py"))
    paths = paths[:: len(paths) // count]
    return {path.relative_to(PROJECT).as_posix(): path.read_bytes() for path in paths}


def adopt_with_delta(repo):
    """Some of gitgraph's own source, with a tenth of the files in a delta."""
    sources = real_sources(60)
    late = {name: sources.pop(name) for name in list(sources)[::10]}
    repo.commit(sources)
    repo.adopt().commit(late)
    assert len(repo.deltas()) == 1


def blobs_of(repo):
    rows = [row.split() for row in repo.git("ls-files", "-s", "*.py").splitlines()]
    return {path: blob for _, blob, _, path in rows}


def test_the_reader_finds_what_gitgraph_exports(repo):
    adopt_with_delta(repo)
    records = read_snapshot(repo.path / ".codegraph")
    symbols, sites = set(), set()
    for path, blob in blobs_of(repo).items():
        body = Body(records[blob])
        assert body.language == "python"
        symbols |= {
            (path, d["name"], d["kind"], *d["lines"][1:])
            for d in body.definitions
            if d["kind"] not in ("import", "export", "extension", "type_parameter")
        }
        sites |= {(path, line) for line, _, use, _ in body.references if use in (1, 2, 5, 6)}

    exported = repo.export()
    fields = ("path", "name", "kind", "line", "end_line")
    shown = {tuple(row[f] for f in fields) for row in exported if row["type"] == "symbol"}
    assert len(shown) > 500
    assert symbols == shown
    # A read can run a descriptor or `__getattr__`.
    written = [row for row in exported if row["kind"] == "calls" and row.get("how") != "implicit"]
    calls = {(row["path"], row["line"]) for row in written}
    assert len(calls) > 500
    assert calls <= sites


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
def test_the_example_reads_as_the_page_says(repo, object_format):
    repo.git("init", "-q", f"--object-format={object_format}", "inner")
    repo.path /= "inner"
    repo.commit({"store.py": "class Store:\n    def get(self): ...\n"})
    source = "from store import Store\ndef main():\n    x = Store(); x.get()\n"
    repo.adopt().commit({"app.py": source})
    body = Body(read_snapshot(repo.path / ".codegraph")[blobs_of(repo)["app.py"]])
    calls = [(line, owner, callee) for line, owner, use, callee in body.references if use == 1]
    store = calls[0][2]
    assert "Store" in store
    main = [d["name"] for d in body.definitions].index("main")
    assert calls == [(3, main, store), (3, main, ("MEMBER", ("CALL", store), "get"))]


def test_the_index_leads_to_every_record_with_the_name(repo):
    repo.commit(real_sources(120))
    base = SnapshotFile((repo.adopt().path / ".codegraph/graph.zst").read_bytes())
    assert len(base.blocks) > 1
    assert len(base.shards) > 1
    for slot, record in enumerate(base.records):
        for name, roles in zip(record.names, record.roles, strict=True):
            assert all(slot in base.slots(name, role) for role in (1, 2, 4) if roles & role)


def test_a_delta_is_named_salted_and_ordered_as_the_page_says(adopted):
    adopted.commit({f"m{number}.py": f"def f{number}(): ...\n" for number in range(9)})
    (path,) = adopted.path.glob(".codegraph/delta/*")
    assert path.name == xxh3_64_hexdigest(path.read_bytes()) + ".zst"
    delta = SnapshotFile(path.read_bytes())
    keys = [f"{record.blob} {record.extractor}" for record in delta.records]
    assert delta.salt == xxh32_intdigest("".join(sorted(keys)).encode())
    assert keys == [sorted(keys)[place] for place in order(9, delta.salt)]


def test_the_reader_decodes_the_sample():
    records = read_snapshot(SAMPLE)
    expected = json.loads((SAMPLE / "expected.json").read_bytes()).values()
    assert records.keys() == {file["blob"] for file in expected}
    for file in expected:
        record = records[file["blob"]]
        assert (record.extractor, record.note) == (file["extractor"], file["note"])
        body = Body(record) if record.body else None
        assert (body.definitions if body else []) == file["definitions"]
        assert json.loads(json.dumps(body.references if body else [])) == file["references"]


def test_the_same_sources_give_the_same_bytes(repo, tmp_path, monkeypatch):
    snapshots = []
    for seed, copy in enumerate([repo, repo.create(tmp_path / "some other/place")], 1):
        monkeypatch.setenv("PYTHONHASHSEED", str(seed))
        adopt_with_delta(copy)
        snapshots.append(copy.git("ls-tree", "-r", "HEAD", ".codegraph"))
    assert snapshots[0] == snapshots[1]

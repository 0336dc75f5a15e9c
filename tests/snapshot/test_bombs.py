"""Small files that ask for much memory or time are refused, in a process that has little."""

import struct
import sys

import msgpack
import pytest
import zstandard

from gitgraph._facts.codec import encode
from gitgraph._facts.model import Definition, Facts, Op, Use
from gitgraph._facts.record import Content
from gitgraph._snapshot.base import BASE_PATH
from gitgraph._snapshot.directory import pack_entries
from gitgraph._snapshot.envelope import BASE, DELTA, compress, seal
from snapshot.packs import as_base, frame, plant, records_in

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limits")

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (400 << 20, resource.RLIM_INFINITY))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from gitgraph._cli import main
sys.exit(main())
"""


def capped(repo, *arguments, **options):
    return repo.run(sys.executable, "-c", CAPPED, *arguments, **options)


def array(count):
    return struct.pack(">BI", 0xDD, count)


def zeros(*, stated):
    stream = zstandard.ZstdCompressor(level=1).compressobj(size=1 << 30 if stated else -1)
    return b"".join([stream.compress(bytes(1 << 20)) for _ in range(1024)]) + stream.flush()


FRAMES = {
    "a gigabyte": lambda: zeros(stated=True),
    "a gigabyte of unstated size": lambda: zeros(stated=False),
    "arrays that only claim their size": lambda: compress(array(900_000) * 500 + bytes(900_000), 1),
    "empty arrays": lambda: compress(array(7_000_000) + b"\x90" * 7_000_000, 1),
    "empty maps": lambda: compress(array(7_000_000) + b"\x80" * 7_000_000, 1),
    "short strings": lambda: compress(array(7_900_000) + b"\xa2ab" * 7_900_000, 1),
    "numbers": lambda: compress(array(4) + (array(7_000_000) + b"\xe0" * 7_000_000) * 4, 1),
    "nested numbers": lambda: compress((array(2_000_001) + b"\xe0" * 2_000_000) * 15 + b"\0", 1),
}


@pytest.mark.parametrize("kind", FRAMES)
def test_a_frame_that_explodes(adopted, kind):
    data = FRAMES[kind]()
    delta = f".codegraph/delta/{'0' * 16}.zst"
    plant(adopted, {BASE_PATH: seal(BASE, [data]), delta: seal(DELTA, [data])})
    done = capped(adopted, "callers", "helper")
    assert ("main" in done.stdout, done.stderr.count("warning")) == (True, 1)


def test_a_base_of_many_large_blocks_is_never_in_memory_at_once(adopted):
    model = records_in(adopted)[0]
    records = [model._replace(key=(f"{i:040x}", model.key[1])) for i in range(48)]
    frames = [frame([b"a", b"\1", bytes(11 << 20)])] * 48 + [frame([[0] * 2048, []])]
    directory = [*pack_entries(records), [1] * 48, [len(data) for data in frames]]
    large = seal(BASE, [frame(directory), *frames])
    adopted.write({"O": b"", "A": large, "B": as_base(records[:1])[BASE_PATH]})
    capped(adopted, "merge-driver", "O", "A", "B")
    assert (adopted.path / "A").read_bytes() == large


def chain(operator, width, length):
    """A variable and a call whose expression is `length` deep, and `width` wide at each level."""
    facts = Facts("python")
    facts.expressions.append((Op.NAME, "helper", 0))
    facts.expressions += [(operator, *[i] * width) for i in range(1, length)]
    facts.definitions.append(Definition("<module>", "module", 0, 1, 1, 1))
    facts.definitions.append(Definition("helper", "variable", 0, 1, 1, 1, 2, length))
    facts.references.append((Use.CALL, 1, 1, 0))
    return facts


def too_deep():
    content = encode(chain(Op.APPLY, 1, 2))
    columns = msgpack.unpackb(content.body)
    columns[5] += [Op.APPLY, 0] * 5000
    columns[6] += [0] * 5000
    columns[3][-1] += 2 * 5000
    return content._replace(body=msgpack.packb(columns))


CONTENTS = {
    "names": lambda: Content(b"ab\0" * 2_900_000 + b"helper", b"\3" * 2_900_001, b"\x90"),
    "depth": too_deep,
}


@pytest.mark.parametrize("kind", CONTENTS)
def test_a_record_that_explodes(adopted, kind):
    content = CONTENTS[kind]()
    plant(adopted, as_base([record._replace(content=content) for record in records_in(adopted)]))
    done = capped(adopted, "callers", "helper")
    assert ("main" in done.stdout, done.stderr.count("warning")) == (True, 1)


@pytest.mark.parametrize("operator", [Op.UNION, Op.FIRST, Op.TUPLE, Op.APPLY, Op.CALL, Op.FUNCTION])
def test_an_expression_with_countless_paths_through_it_does_not_hang(adopted, operator):
    content = encode(chain(Op.TUPLE, 8, 39))
    columns = msgpack.unpackb(content.body)
    columns[5] = [Op.NAME, *[operator, 8 if operator in (Op.UNION, Op.FIRST, Op.TUPLE) else 7] * 38]
    content = content._replace(body=msgpack.packb(columns))
    plant(adopted, as_base([record._replace(content=content) for record in records_in(adopted)]))
    assert "helper" in capped(adopted, "export", "--format", "jsonl").stdout
    assert capped(adopted, "callers", "app.py::helper", status=None).returncode in (0, 1)
    capped(adopted, "verify", status=1)


@pytest.mark.parametrize("form", ["(@, @, @, @, @, @)", "Pair[@, @]", "(@.count, @.index, @)"])
def test_locals_that_each_hold_the_last_one_many_times_do_not_hang(repo, form):
    steps = [f"a{i + 1} = {form.replace('@', f'a{i}')}" for i in range(35)]
    uses = [f"(a{i} if flag else a{i - 1})[0].run()" for i in (12, 17, 35)]
    body = "\n    ".join(["a0 = Pair()", *steps, *uses, "(a0, a0)[1].run()"])
    repo.commit({"app.py": f"class Pair:\n    def run(self): ...\ndef f(flag):\n    {body}\n"})
    assert "app.py:43: f: (a0, a0)[1].run()" in capped(repo, "callers", "Pair.run").stdout

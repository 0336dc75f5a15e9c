"""Seeded mutations under a true checksum. FUZZ_SEED tries others."""

import os
import random
from collections import Counter

import msgpack
import pytest

from gitgraph import Graph
from gitgraph._errors import DamagedError
from gitgraph._facts.codec import decode, encode
from gitgraph._facts.describe import interface, qualified_names, signature
from gitgraph._facts.model import KINDS, OPERANDS, operands
from gitgraph._facts.record import terms
from gitgraph._snapshot.base import BASE_PATH, Base
from gitgraph._snapshot.envelope import HEADER_BYTES, read_header, seal
from gitgraph._snapshot.reading import open_pack
from snapshot.packs import as_base, as_delta, extract, plant, put_together, take_apart

SEED = int(os.environ.get("FUZZ_SEED", "1"))
SOURCES = {
    "lib.py": """from typing import Callable, Generic, TypeVar
__all__ = ["helper", "Store"]
T = TypeVar("T")
def helper(first: int | None = None, *rest, **named) -> "Store[Item]": return Store()
class Item:
    @property
    def size(self) -> tuple[int, "Item"]: return 1, self
class Store(Item, Generic[T]):
    def __init__(self, make: Callable[[int], T]): self.items = [make(1)]; super().size
    def get(self) -> T: return type(self)(make=lambda n: helper(n)).items[0]
""",
    "app.py": """import lib as other
from lib import *
alias = helper
async def main(stores: list[Store[other.Item]]):
    for store in stores:
        _, item = store.get().size
    def inner(): return alias().get()
    return helper() or await inner()
""",
}
NUMBERS = (0, 1, 2, 3, 7, 21, 23, 255, 2**24, 2**32 - 1, 2**32, 2**64 - 1, -1, -(2**63))
STRANGERS = (None, True, 1.5, "", "python/1", "a b", b"", b"\0", b"\xff", [], [[]], {}, {"a": 1})


def mutate_bytes(rng, data):
    at = rng.randrange(len(data) + 1)
    return data[:at] + rng.randbytes(rng.choice((0, 1, 1, 4))) + data[at + rng.choice((0, 1, 1)) :]


def mutate(rng, value):
    """`value` with one thing in it changed."""
    if rng.random() < 0.04:
        return rng.choice(STRANGERS)
    if isinstance(value, bytes):
        return mutate_bytes(rng, value)
    if isinstance(value, int):
        return rng.choice((abs(value - 1), value // 2, rng.randrange(24), rng.choice(NUMBERS)))
    if not isinstance(value, list) or not value:
        return rng.choice(STRANGERS)
    at = rng.randrange(len(value))
    copies = rng.choices((0, 1, 2), (1, 14, 1))[0]
    return value[:at] + [mutate(rng, value[at])] * copies + value[at + 1 :]


def pack(rng, records):
    return rng.choice((as_base, as_delta))(records)


def in_the_envelope(rng, records):
    ((path, data),) = pack(rng, records).items()
    header = read_header(data)
    if rng.random() < 0.3:
        return {path: mutate_bytes(rng, data[:HEADER_BYTES]) + data[HEADER_BYTES:]}
    body, cut = mutate_bytes(rng, data[HEADER_BYTES:]), header.directory_bytes
    return {path: seal(header.layout, [body[:cut], body[cut:]])}


def in_a_frame(rng, records):
    ((path, data),) = pack(rng, records).items()
    layout, arrays = take_apart(data)
    at = rng.randrange(len(arrays))
    changed = mutate(rng, arrays[at])
    arrays[at] = changed if at or isinstance(changed, list) else [changed]
    return {path: put_together(layout, arrays)}


def in_a_record(rng, records):
    first, *rest = rng.sample(records, len(records))
    content = first.content
    if rng.random() < 0.15:
        content = content._replace(names=mutate_bytes(rng, content.names))
    else:
        content = content._replace(body=msgpack.packb(mutate(rng, msgpack.unpackb(content.body))))
    return (as_base if content.names != first.content.names else as_delta)(
        [first._replace(content=content), *rest]
    )


def in_the_facts(rng, records):
    """Well-formed nonsense, which gets past the reader and into the linker."""
    first, *rest = rng.sample(records, len(records))
    facts = decode(first.content)
    definitions, expressions = facts.definitions, facts.expressions
    names = [d.name for d in definitions] + ["", ".", "..", "*", "lib", "index", "list"]

    def operand(letter, before):
        limits = {"e": before, "d": len(definitions), "n": rng.choice((3, 2**32))}
        return rng.choice(names) if letter == "s" else rng.randrange(limits[letter])

    for _ in range(rng.randint(1, 6)):
        at, operator = rng.randrange(1, len(expressions)), rng.randrange(len(OPERANDS))
        letters = OPERANDS[operator].replace("*", "e" * rng.randrange(3))
        expressions[at] = (operator, *[operand(letter, at) for letter in letters])
        definition = rng.choice(definitions[1:])
        field, value = rng.choice(
            [
                ("kind", rng.choice(KINDS)),
                ("flags", rng.randrange(1 << 14)),
                ("name", rng.choice(names)),
                ("value", operand("e", len(expressions))),
                ("bases", (operand("e", len(expressions)),)),
                ("generics", (operand("e", len(expressions)),)),
            ]
        )
        setattr(definition, field, value)
    facts.references = [(min(r[0], 1) if r[0] == 2 else r[0], *r[1:]) for r in facts.references]
    if rng.random() < 0.2:
        facts.entries = [tuple(rng.sample(names, rng.randrange(3)))]
    if rng.random() < 0.1:
        facts.language = rng.choice(names)
    return pack(rng, [first._replace(content=encode(facts)), *rest])


def read_everything(data):
    opened = open_pack(data)
    for slot, record in enumerate(opened.records()):
        if isinstance(opened, Base):
            opened.lists(slot, terms(record.content))
        facts = decode(record.content)
        qualified_names(facts), interface(facts)
        for definition in facts.definitions:
            signature(facts, definition)
        for number, node in enumerate(facts.expressions):
            assert all(value < number for letter, value in operands(node) if letter == "e")


@pytest.mark.parametrize("mutation", [in_the_envelope, in_a_frame, in_a_record])
def test_the_reader_raises_only_its_own_error(repo, mutation):
    rng, records, outcomes = random.Random(SEED), extract(repo, list(SOURCES.values())), Counter()
    for _ in range(1000):
        (data,) = mutation(rng, records).values()
        try:
            read_everything(data)
            outcomes["read"] += 1
        except DamagedError:
            outcomes["refused"] += 1
    assert outcomes["read"] and outcomes["refused"]


@pytest.mark.parametrize("mutation", [in_the_envelope, in_a_frame, in_a_record, in_the_facts])
def test_an_answer_is_right_or_verify_objects(repo, mutation):
    repo.commit(SOURCES)
    rng, records = random.Random(SEED), extract(repo, list(SOURCES.values()))
    truth = repo.graph.callers("lib.py::helper").results, repo.export()
    for _ in range(int(os.environ.get("FUZZ_QUESTIONS", "15"))):
        repo.git("rm", "-rfq", "--ignore-unmatch", ".codegraph")
        repo.write({BASE_PATH: as_base([])[BASE_PATH]} | mutation(rng, records)).git("add", "-A")
        for cache in (repo.path / ".git/gitgraph").glob("*"):
            cache.unlink()
        warnings = []
        graph = Graph(repo.path, on_warning=warnings.append)
        answers = graph.callers("lib.py::helper").results, list(graph.export())
        assert len(warnings) <= 1
        assert answers == truth or not graph.verify().ok
        graph.compact()


def test_a_caller_with_no_name_still_has_an_id(repo):
    text = "def caller(): callee()\ndef callee(): ...\n"
    (record,) = extract(repo, [text])
    facts = decode(record.content)
    facts.definitions[1].name = ""
    plant(repo, {"a.py": text} | as_base([record._replace(content=encode(facts))]))
    assert "a.py::<anonymous>" in [row.get("from") for row in repo.export()]

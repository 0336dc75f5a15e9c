"""Snapshots that earlier releases wrote must stay readable. Never regenerate a sample.

Nothing here compares a sample with what today's extractors find, so those are free to change.
"""

import json
from pathlib import Path

import pytest

from gitgraph._facts.codec import decode
from gitgraph._facts.model import KINDS, OPERANDS, Op, operands
from gitgraph._snapshot.envelope import FORMAT_VERSION
from gitgraph._snapshot.reading import open_pack
from test_format import KINDS as DOCUMENTED_KINDS
from test_format import OPERATORS as DOCUMENTED_OPERATORS

OPERATOR_NAMES = {number: name for name, number in vars(Op).items() if name.isupper()}


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def sample(request):
    return Path(__file__).parent / str(request.param)


def spelled(facts, expression):
    node = facts.expressions[expression]
    parts = [OPERATOR_NAMES[node[0]]]
    for letter, operand in operands(node):
        if letter == "e":
            parts.append(spelled(facts, operand))
        else:
            parts.append(facts.definitions[operand].name if letter == "d" else operand)
    return parts


def described(record):
    file = {"blob": record.key[0], "extractor": record.key[1], "note": record.note}
    if not record.content.body:
        return {**file, "definitions": [], "references": []}
    facts = decode(record.content)
    file["definitions"] = [
        {
            "name": d.name,
            "kind": d.kind,
            "flags": d.flags,
            "parent": d.parent,
            "lines": [d.start_line, d.line, d.end_line],
            "parameters": [[name, takes] for name, _, takes in d.parameters],
        }
        for d in facts.definitions
    ]
    file["references"] = [
        [line, owner, use, spelled(facts, expression)]
        for use, expression, line, owner in facts.references
    ]
    return file


def test_a_sample_decodes_as_it_always_did(sample):
    packs = [open_pack(path.read_bytes()) for path in sample.rglob("*.zst")]
    found = {record.key[0]: described(record) for pack in packs for record in pack.records()}
    expected = json.loads((sample / "expected.json").read_bytes())
    assert found == {file["blob"]: file for file in expected.values()}


def test_a_repository_with_a_sample_is_whole_and_answers(sample, repo):
    repo.write({path.name: path.read_bytes() for path in sample.glob("sources/*.py")})
    repo.commit(
        {f".codegraph/{p.relative_to(sample)}": p.read_bytes() for p in sample.rglob("*.zst")}
    )
    for name, file in json.loads((sample / "expected.json").read_bytes()).items():
        assert repo.git("rev-parse", f"HEAD:{name}").strip() == file["blob"]
    status = repo.graph.status()
    assert (status.adopted, status.deltas, status.damaged) == (True, 1, [])
    assert repo.callers("Shelf.get") == ["app.py::main.fetch", "store.py::Store.première"]


def test_the_page_lists_every_kind_and_operator():
    operators = {number: (name, OPERANDS[number]) for number, name in OPERATOR_NAMES.items()}
    assert operators == DOCUMENTED_OPERATORS
    assert dict(enumerate(KINDS)) == DOCUMENTED_KINDS

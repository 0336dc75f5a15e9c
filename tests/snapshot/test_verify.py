import pytest

from gitgraph import UsageError
from gitgraph._facts.record import Content
from gitgraph._snapshot.base import BASE_PATH
from snapshot.packs import (
    as_base,
    as_delta,
    extract,
    plant,
    put_together,
    read,
    records_in,
    take_apart,
)

CALLING = "import lib\n\n\ndef extra():\n    lib.helper()\n"
SILENT = "def extra(): ...\n"


def forgery(repo, text=CALLING):
    """A record for `text` that hides its call."""
    true, false = extract(repo, [text, SILENT])
    return false._replace(key=true.key)


def faults(repo, **options):
    return [(fault.file, fault.path) for fault in repo.graph.verify(**options).faults]


def assert_reparse_repairs(repo):
    repo.cli("compact", "--reparse")
    repo.git("commit", "-qm", "Repair")
    assert faults(repo) == []
    assert "app.py::main" in repo.callers("helper")


def test_a_true_snapshot_passes(adopted):
    adopted.commit({"extra.py": CALLING, "broken.py": "def (:\n", "binary.py": b"\0\1\2"})
    assert (adopted.json("verify")["checked"], faults(adopted)) == (5, [])
    assert adopted.graph.verify(since="HEAD~").checked == 3
    assert adopted.graph.verify(since="HEAD").checked == 0
    with pytest.raises(UsageError, match="nowhere"):
        adopted.graph.verify(since="nowhere")


@pytest.mark.parametrize("layout", ["base", "delta"])
@pytest.mark.parametrize("what", ["record", "note"])
def test_a_forgery_is_caught_and_repaired(adopted, layout, what):
    forged = forgery(adopted)
    if what == "note":
        forged = forged._replace(note="binary", content=Content())
    files = as_base([*records_in(adopted), forged]) if layout == "base" else as_delta([forged])
    plant(adopted, {"extra.py": CALLING, **files})
    assert adopted.callers("helper") == ["app.py::main"]
    assert faults(adopted) == faults(adopted, since="HEAD~") == [(*files, "extra.py")]
    done = adopted.cli("verify", status=1)
    assert "extra.py" in done.stdout + done.stderr
    assert_reparse_repairs(adopted)
    assert adopted.callers("helper") == ["app.py::main", "extra.py::extra"]


def test_a_true_record_does_not_excuse_a_false_one(adopted):
    adopted.commit({"extra.py": CALLING})
    files = as_delta([forgery(adopted)])
    adopted.write(files).git("add", "-A")
    assert faults(adopted, since="HEAD") == [(*files, "extra.py")]


def test_a_forged_index_of_names_is_caught(adopted):
    layout, arrays = take_apart(read(adopted, BASE_PATH))
    arrays[-1] = [[0] * len(arrays[-1][0]), []]
    plant(adopted, {BASE_PATH: put_together(layout, arrays)})
    assert faults(adopted, since="HEAD~") == [(BASE_PATH, None)]
    assert_reparse_repairs(adopted)


def test_a_renamed_delta_is_caught(adopted):
    adopted.commit({"extra.py": CALLING})
    (path,), other = adopted.deltas(), f".codegraph/delta/{'0' * 16}.zst"
    plant(adopted, {other: read(adopted, path), path: None})
    assert faults(adopted, since="HEAD~") == [(other, None)]
    assert_reparse_repairs(adopted)


def test_a_record_that_was_planted_before_its_blob_is_caught_when_that_comes(adopted):
    files = as_delta([forgery(adopted)])
    plant(adopted, files)
    verdict = adopted.graph.verify(since="HEAD~")
    assert (verdict.ok, verdict.unchecked) == (True, 1)
    adopted.commit({"extra.py": CALLING})
    assert faults(adopted, since="HEAD~") == [(*files, "extra.py")]


def test_a_record_of_a_file_that_is_too_large_to_check_does_not_pass(adopted):
    text = CALLING + "#" * (10 << 20) + "\n"
    forged = forgery(adopted)
    adopted.write({"extra.py": text.encode()})
    blob = adopted.git("hash-object", "extra.py").strip()
    files = as_delta([forged._replace(key=(blob, forged.key[1]))])
    plant(adopted, files)
    assert faults(adopted) == [(*files, "extra.py")]
    assert_reparse_repairs(adopted)


def test_records_of_other_releases_are_named_and_not_used(adopted):
    forged = forgery(adopted)
    files = as_delta([forged._replace(key=(forged.key[0], "python/999"))])
    plant(adopted, {"extra.py": CALLING, **files})
    verdict = adopted.graph.verify()
    assert (verdict.ok, verdict.unchecked, "python/999" in verdict.notes[0]) == (True, 1, True)
    assert "extra.py::extra" in adopted.callers("helper")

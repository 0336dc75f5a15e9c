import random

import pytest

from gitgraph import GitgraphError
from gitgraph._snapshot.base import BASE_PATH, encode_base, part_path
from gitgraph._snapshot.delta import delta_path
from gitgraph._snapshot.envelope import DELTA, HEADER_BYTES, compress, decompress, seal
from gitgraph._snapshot.folding import MAX_DELTAS, to_fold
from snapshot.packs import (
    as_delta,
    extract,
    pile_up,
    plant,
    put_together,
    read,
    records_in,
    take_apart,
)


def test_nothing_is_folded_up_to_the_limit(adopted):
    pile_up(adopted, MAX_DELTAS)
    report = adopted.graph.update()
    assert (adopted.graph.status().due, report.staged, report.removed) == (None, [], [])


def test_large_deltas_wait_for_the_small_ones_to_catch_up():
    small = {f"small-{i}": 1000 for i in range(70)}
    sizes = small | {"medium": 100_000, "large": 900_000}
    assert set(to_fold(sizes)) == {*small, "medium"}
    assert to_fold({f"full-{i}": 5 << 20 for i in range(70)}) == []


def test_a_record_is_rewritten_only_a_few_times():
    rng, sizes, added, rewritten = random.Random(1), {}, 0, 0
    for number in range(10_000):
        sizes[f"new-{number}"] = size = rng.randrange(200, 6000)
        added += size
        if folded := to_fold(sizes):
            sizes[f"fold-{number}"] = size = sum(sizes.pop(path) for path in folded)
            rewritten += size
        assert len(sizes) <= MAX_DELTAS
    assert rewritten < 7 * added


@pytest.mark.parametrize("command", ["update", "compact"])
def test_dead_records_go_and_a_second_run_changes_nothing(adopted, command):
    pile_up(adopted, 70)
    plant(adopted, {f"piled_{i}.py": None for i in range(10)})
    assert adopted.graph.status().due == "update"
    run = getattr(adopted.graph, command)
    assert (len(run().removed), len(records_in(adopted))) == (70, 62)
    staged = adopted.git("write-tree")
    assert (run().staged, adopted.git("write-tree")) == ([], staged)
    adopted.git("commit", "-qm", command)
    status = adopted.graph.status()
    assert (adopted.dirt(), status.fresh, status.due, run().parsed) == ("", True, None, 0)


@pytest.mark.parametrize("command", ["update", "compact"])
def test_live_records_of_other_releases_are_kept(adopted, command):
    texts = {"a.py": "a = 1\n", "b.future": "b = 1\n", "secret.future": "c = 1\n", "gone.py": "d\n"}
    tags = ("python/999", "future/1", "future/1", "python/999")
    records = extract(adopted, list(texts.values()))
    records = [r._replace(key=(r.key[0], tag)) for r, tag in zip(records, tags, strict=True)]
    del texts["gone.py"]
    adopted.write(texts | as_delta(records) | {".codegraph/config.toml": 'exclude = ["secret.*"]'})
    pile_up(adopted, 70)
    getattr(adopted.graph, command)()
    assert [record in records_in(adopted) for record in records] == [True, True, False, False]


def test_a_conflict_in_the_settings_is_left_to_the_user(adopted):
    for branch in ("left", "right"):
        adopted.git("checkout", "-qb", branch, "main")
        adopted.commit({".codegraph/config.toml": f'exclude = ["{branch}"]\n'})
    adopted.git("merge", "left", status=1)
    with pytest.raises(GitgraphError, match=r"config\.toml has a merge conflict"):
        adopted.graph.update()


def test_a_base_in_several_parts(adopted, tmp_path):
    filler = "".join(f"def filler_{i}(): helper()\n" for i in range(4000))
    adopted.commit({f"m{i}.py": f"from lib import helper\n{filler}# {i}\n" for i in range(3)})
    adopted.graph.compact()
    parts = list(encode_base(records_in(adopted), part_bytes=1))
    plant(adopted, {part_path(number): data for number, data in enumerate(parts, 1)})
    assert len(parts) >= 3
    clone = adopted.clone(tmp_path / "clone")
    assert clone.json("find", "filler_7")["index"]["parsed"] == 0
    assert len(clone.graph.find("filler_7").results) == 3
    assert (clone.graph.verify().ok, clone.graph.compact().staged) == (True, [])
    plant(adopted, {part_path(2): b"junk"})
    report = adopted.graph.update()
    assert (report.parsed, report.staged) == (1, [BASE_PATH])
    assert report.removed == [part_path(number) for number in range(2, len(parts) + 1)]


def test_an_equal_base_from_another_zstd_is_not_rewritten(adopted):
    other = put_together(*take_apart(read(adopted, BASE_PATH)))
    assert other != read(adopted, BASE_PATH)
    plant(adopted, {BASE_PATH: other})
    assert (adopted.graph.update().staged, adopted.graph.compact().staged) == ([], [])


def test_a_fold_does_not_rewrite_the_only_live_delta(adopted):
    text = "".join(f"def function_{i}(): ...\n" for i in range(50))
    (data,) = as_delta(extract(adopted, [text])).values()
    other = seal(DELTA, [compress(decompress(data[HEADER_BYTES:]), -5)])
    pile_up(adopted, 70)
    dead = {f"piled_{i}.py": None for i in range(70)}
    plant(adopted, dead | {"new.py": text, delta_path(other): other})
    report = adopted.graph.update()
    assert (report.staged, len(report.removed)) == ([], 70)


def test_nothing_is_rewritten_where_dropping_dead_deltas_is_enough(adopted):
    pile_up(adopted, 70)
    plant(adopted, {f"piled_{i}.py": None for i in range(40)})
    report = adopted.graph.update()
    assert (report.staged, len(report.removed)) == ([], 40)
    adopted.git("commit", "-qm", "Update")
    status = adopted.graph.status()
    assert (status.fresh, status.due, status.deltas) == (True, None, 30)


def test_one_change_made_twice_with_different_zstd_merges(adopted, tmp_path):
    text = "".join(f"def function_{i}(): ...\n" for i in range(50))
    (data,) = as_delta(extract(adopted, [text])).values()
    other = seal(DELTA, [compress(decompress(data[HEADER_BYTES:]), -5)])
    host = adopted.clone(tmp_path / "host")
    for branch, delta in (("left", data), ("right", other)):
        host.git("checkout", "-qb", branch, "main")
        plant(host, {"new.py": text, delta_path(delta): delta})
    host.git("merge", "left")
    assert (len(host.deltas()), host.graph.verify().ok) == (2, True)
    assert len(host.graph.find("function_7").results) == 1


def test_a_merge_does_not_bring_deleted_code_back(adopted, tmp_path):
    for branch, files in (("left", {"lib.py": "x = 1\n"}), ("right", {"new.py": "y = 1\n"})):
        adopted.git("checkout", "-qb", branch, "main")
        adopted.commit(files)
    host = adopted.clone(tmp_path / "host")
    host.git("merge", "origin/left")
    assert host.graph.find("helper").status == "not_found"
    assert host.export() == host.export_from_nothing(tmp_path / "fresh")


def test_an_edit_adds_one_small_file_that_reviews_do_not_show(adopted):
    pile_up(adopted, 60)
    adopted.graph.compact()
    adopted.git("commit", "-qm", "Compact")
    adopted.commit({"lib.py": "def helper():\n    return 2\n"})
    (delta,) = adopted.deltas()
    assert adopted.git("show", "--numstat", "--format=") == f"-\t-\t{delta}\n1\t1\tlib.py\n"
    assert len(read(adopted, delta)) < 250
    assert adopted.git("check-attr", "linguist-generated", delta).endswith(": set\n")


def test_update_tidies_what_a_killed_compact_wrote_and_did_not_stage(adopted):
    adopted.commit({"extra.py": "def extra(): ...\n"})
    adopted.graph.compact()
    base = (adopted.path / ".codegraph/graph.zst").read_bytes()
    adopted.git("reset", "-q", "--hard")
    adopted.write({".codegraph/graph.zst": base, ".codegraph/graph-2.zst": base})
    assert adopted.graph.update().staged == []
    assert adopted.dirt() == ""

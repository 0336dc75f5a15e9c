import pytest


def diverge(repo, command):
    """Two branches that each write a base of their own."""
    start = repo.git("rev-parse", "HEAD").strip()
    for branch, files in (("left", {"left.py": "def left(): ...\n"}), ("right", {"app.py": None})):
        repo.git("checkout", "-qb", branch, start)
        repo.commit({**files, f"{branch}_too.py": f"name = {branch!r}\n"})
        repo.cli(command)
        repo.git("commit", "-qm", command)


@pytest.mark.parametrize("how", ["merge", "rebase"])
def test_two_rewritten_bases_merge(adopted, tmp_path, how):
    diverge(adopted, "compact")
    adopted.git(how, "left")
    assert (adopted.dirt(), adopted.graph.status().fresh) == ("", True)
    assert adopted.graph.find("main").status == "not_found"
    assert adopted.export() == adopted.export_from_nothing(tmp_path / "fresh")


def test_two_new_bases_merge(repo):
    repo.commit({"app.py": "def main(): ...\n"})
    diverge(repo, "init")
    repo.git("merge", "left")
    assert repo.graph.status().fresh


def test_without_the_driver_update_settles_the_conflict(adopted):
    diverge(adopted, "compact")
    adopted.cli("uninstall")
    adopted.git("merge", "left", status=1)
    adopted.cli("update")
    adopted.git("commit", "--no-edit")
    assert (adopted.dirt(), adopted.graph.status().fresh) == ("", True)


def test_a_damaged_side_gives_way_and_two_are_a_conflict(adopted):
    base = (adopted.path / ".codegraph/graph.zst").read_bytes()
    adopted.write({"O": b"", "A": b"junk", "B": base, "C": b"junk"})
    adopted.cli("merge-driver", "O", "A", "B")
    assert (adopted.path / "A").read_bytes() == base
    assert "compact" in adopted.cli("merge-driver", "O", "C", "O", status=1).stderr

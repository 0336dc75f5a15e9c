import pytest

from gitgraph import UsageError


def test_a_revision_is_answered_from_git_and_disturbs_nothing(adopted, tmp_path):
    adopted.commit({"app.py": "import lib\n\ndef later():\n    lib.helper()\n"})
    clone = adopted.clone(tmp_path / "clone").write({"app.py": "edited = 1\n"})
    assert clone.graph.callers("helper").total == 0
    for rev, caller, text in (
        ("HEAD", "app.py::later", "lib.helper()"),
        ("HEAD~", "app.py::main", "return helper()"),
        ("HEAD~2", "app.py::main", "return helper()"),  # older than the snapshot
    ):
        answer = clone.json("callers", "helper", "--rev", rev)
        assert [(site["id"], site["text"]) for site in answer["results"]] == [(caller, text)]
        assert answer["index"]["parsed"] == 0
    again = clone.graph.callers("helper")
    assert (again.total, again.parsed, again.linked) == (0, 0, 0)
    assert clone.dirt() == " M app.py\n"


def test_an_unknown_revision_is_wrong_usage(adopted):
    for rev in ("nowhere", "--output=x", "HEAD:lib.py"):
        assert "not a revision" in adopted.cli("find", "helper", f"--rev={rev}", status=2).stderr


@pytest.mark.parametrize("rev", ["^HEAD", "HEAD\0", 7])
def test_so_is_what_git_would_misread(adopted, rev):
    for question in (adopted.graph.find, adopted.graph.log):
        with pytest.raises(UsageError, match="not a revision"):
            question("helper", rev=rev)

"""A server that lives long answers for the work tree as it is now."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from mcp_server.agent import connect

ROUNDS = int(os.environ.get("WRITE_AND_ASK_ROUNDS", "20"))


def calling(name):
    return f"from lib import helper\n\n\ndef {name}():\n    return helper()\n"


def test_each_write_is_in_the_next_answer(adopted):
    with connect(adopted.path) as agent:
        names = {"app.py": "main"}
        for turn in range(ROUNDS):
            # Edits of the same size, files in new folders, and deletions.
            path = ("app.py", "app.py", f"new{turn}/deep/a.py", f"new{turn - 1}/deep/a.py")[
                turn % 4
            ]
            if turn % 4 == 3:
                del names[path]
                adopted.write({path: None})
            else:
                names[path] = f"f{turn:05}"
                adopted.write({path: calling(names[path])})
            assert agent.callers("helper") == sorted(names.values()), turn


def test_checkout_reset_and_pull_are_in_the_next_answer(adopted, tmp_path):
    clone = adopted.clone(tmp_path / "clone")
    with connect(clone.path) as agent:
        assert agent.callers("helper") == ["main"]
        adopted.commit({"more/new.py": calling("pulled")})
        clone.git("pull", "-q")
        assert agent.callers("helper") == ["main", "pulled"]
        clone.git("checkout", "-q", "HEAD~")
        assert agent.callers("helper") == ["main"]
        assert agent.callers("helper", rev="main") == ["main", "pulled"]
        clone.git("checkout", "-q", "main")
        clone.write({"app.py": calling("edited")})
        assert agent.callers("helper") == ["edited", "pulled"]
        clone.git("reset", "-q", "--hard", "HEAD~")
        assert agent.callers("helper") == ["main"]


@pytest.mark.parametrize("size", [0, 100])
def test_two_servers_outlast_commits_and_a_truncated_cache(adopted, size):
    def commit():
        for number in range(3):
            adopted.commit({f"m{number}.py": calling(f"m{number}")})

    def keep_asking(agent):
        while not commits.done():
            assert "main" in agent.callers("helper")

    with connect(adopted.path) as one, connect(adopted.path) as two, ThreadPoolExecutor() as pool:
        commits = pool.submit(commit)
        list(pool.map(keep_asking, (one, one, two)))
        commits.result()
        expected = ["m0", "m1", "m2", "main"]
        assert one.callers("helper") == two.callers("helper") == expected

        cache = [path for path in (adopted.path / ".git/gitgraph").rglob("*") if path.is_file()]
        assert cache
        for path in cache:
            os.truncate(path, min(size, path.stat().st_size))
        assert one.callers("helper") == two.callers("helper") == expected
        adopted.write({"late.py": calling("late")})
        assert one.callers("helper") == two.callers("helper") == ["late", *expected]

import random
import shutil
import sys

import pytest

from gitgraph._questions.retrieval.ranking import rank
from gitgraph._questions.retrieval.tracing import load_history
from sandbox import PROJECT


def functions(**bodies):
    return "\n\n".join([f"def {name}():\n    return {body}\n" for name, body in bodies.items()])


def ranking(repo, task, rev=None):
    """The score and reasons of each name, best first."""
    found = repo.graph._asker.ask(lambda context: rank(context, task, rev=rev), rev)
    return {c.symbol.name: (round(c.score, 9), c.reasons) for c in found}


def changes(repo, rev=None):
    """The names that each commit changed, newest first."""

    def read(context):
        history = load_history(context, rev)
        return [{context.symbol(number).name for number in some} for some in history.symbols]

    return repo.graph._asker.ask(read, rev)


@pytest.fixture
def project(repo):
    repo.commit({"core.py": functions(alpha=1, gamma=1, omega=1), "net.py": functions(timeout=1)})
    repo.commit({"core.py": functions(alpha=1, gamma=2, omega=1)}, message="Mend the timeout")
    repo.commit({"core.py": functions(alpha=2, gamma=2, omega=1)}, message="Paint it green")
    return repo


def test_with_no_commits_a_named_symbol_leads_and_its_neighbours_follow(repo):
    source = functions(load_user="fetch()", fetch=1, page="load_user()", users="'load user'")
    repo.write({"app.py": source + "\n\n" + functions(other=1)})
    found = ranking(repo, "Cache load_user")
    assert next(iter(found)) == "load_user"
    assert found["load_user"][1][0] == "named in the task"
    assert "used by load_user" in found["fetch"][1]
    assert found["fetch"][0] > found["other"][0]
    assert all(0 < score < 1 for score, _ in found.values())


def test_a_similar_subject_brings_a_symbol_that_has_none_of_the_words(project):
    found = ranking(project, "Mend the timeout again")
    commit = project.git("rev-parse", "HEAD~")[:8]
    assert f"in similar commit {commit}" in found["gamma"][1]
    assert found["gamma"][0] > found["alpha"][0]
    assert "omega" not in found


def test_nonsense_gets_nothing(project):
    assert ranking(project, "zebra quux") == {}


def test_a_revision_knows_no_later_commit(project):
    assert changes(project) == [{"alpha"}, {"gamma"}]
    assert changes(project, "HEAD~") == [{"gamma"}]
    assert changes(project, "HEAD^{tree}") == []


def test_history_follows_renames_and_uncommitted_edits(project):
    odd = 'a "b"\tü.py' if sys.platform != "win32" else "a ü.py"
    project.git("mv", "core.py", odd)
    project.commit()
    project.write({odd: functions(new=0, newer=0, alpha=2, gamma=2, omega=1)})
    assert changes(project) == [{"alpha"}, {"gamma"}]


def test_history_follows_a_staged_rename_that_was_edited_since(project):
    project.git("mv", "core.py", "[kernel].py")
    project.write({"[kernel].py": functions(new=0, alpha=2, gamma=2, omega=1)})
    assert changes(project) == [{"alpha"}, {"gamma"}]


def test_random_edits_are_traced_to_their_functions(repo):
    chance = random.Random(8)
    bodies = {f"f{n}": [f"x = {n}00"] for n in range(6)}
    edited = []
    for step in range(25):
        names = chance.sample(sorted(bodies), 2)
        for name in names:
            at = chance.randrange(len(bodies[name]))
            lines = [f"{name}_{step} = {n}" for n in range(chance.randrange(1, 4))]
            bodies[name][at : at + chance.randrange(3)] = lines
        parts = [[f"def {name}():", *body, f"return {name}"] for name, body in bodies.items()]
        repo.commit({"a.py": "".join(["\n    ".join(part) + "\n" for part in parts])})
        edited.insert(0, set(names))
    assert changes(repo) == edited[:-1]


def test_an_updated_cache_ranks_as_a_new_one(project):
    task = "Mend the timeout"
    before = ranking(project, task)
    project.git("reset", "-q", "--hard", "HEAD~2")
    project.commit({"core.py": functions(alpha=1, gamma=1, omega=3), "a.py": functions(mend=1)})
    updated = ranking(project, task)
    assert changes(project) == [{"omega", "mend"}]
    for cache in (project.path / ".git/gitgraph").glob("history*.db"):
        cache.write_bytes(b"x" * 8192)
    assert ranking(project, task) == updated != before
    shutil.rmtree(project.path / ".git/gitgraph")
    assert ranking(project, task) == updated


def test_a_shallow_clone_uses_what_it_has(project, tmp_path):
    clone = project.clone(tmp_path / "shallow", "--depth=2")
    assert changes(clone) == [{"alpha"}]
    clone.git("fetch", "-q", "--unshallow")
    assert changes(clone) == [{"alpha"}, {"gamma"}]


def test_a_partial_clone_fetches_nothing(project, tmp_path):
    project.git("config", "uploadpack.allowFilter", "true")
    clone = project.clone(tmp_path / "partial", "--filter=blob:none")
    packs = sorted((clone.path / ".git/objects/pack").iterdir())
    assert next(iter(ranking(clone, "timeout"))) == "timeout"
    assert sorted((clone.path / ".git/objects/pack").iterdir()) == packs


def test_the_evaluation_sees_nothing_of_the_commit_that_it_asks_about(repo):
    repo.commit({"a.py": functions(alpha=1, gamma=1)})
    repo.commit({"a.py": functions(alpha=2, gamma=1)}, message="Double alpha")
    repo.commit({"a.py": functions(alpha=2, gamma="walrus")}, message="Walrus")
    output = repo.run(sys.executable, PROJECT / "benchmarks/context.py", ".").stdout
    assert "2 commits" in output
    assert "\ncontext | 50% | 50.0% |" in output


def test_many_tests_do_not_crowd_out_the_code_unless_they_are_asked_for(repo):
    tests = functions(**{f"test_reset_link_{n}": "'reset link'" for n in range(300)})
    repo.write({"tests/test_auth.py": tests, "auth.py": functions(expiry="'link'")})
    assert next(iter(ranking(repo, "Shorten the reset link"))) == "expiry"
    assert next(iter(ranking(repo, "Test the reset link"))).startswith("test_")

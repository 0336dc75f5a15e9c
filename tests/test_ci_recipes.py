"""The last step of each recipe, run by bash in a shallow clone as a CI job would."""

import yaml

from sandbox import PROJECT, Repo


def run_recipe(name, repo, status=0):
    (job,) = yaml.safe_load((PROJECT / "hooks" / name).read_text())["jobs"].values()
    return repo.run("bash", "-e", "-c", job["steps"][-1]["run"], status=status)


def test_upkeep_pushes_what_was_missing_and_then_nothing(adopted, tmp_path):
    adopted.commit({"late.py": "def late(): ...\n"}, "--no-verify")
    adopted.clone(tmp_path / "host", "--bare")
    host = Repo(tmp_path / "host")
    assert not host.graph.status().fresh
    run_recipe("github-upkeep.yml", host.clone(tmp_path / "job", "--depth=1"))
    assert host.graph.status().fresh
    head = host.git("rev-parse", "HEAD")
    run_recipe("github-upkeep.yml", host.clone(tmp_path / "next", "--depth=1"))
    assert host.git("rev-parse", "HEAD") == head


def test_upkeep_fails_when_it_cannot_push(adopted, tmp_path):
    adopted.commit({"late.py": "def late(): ...\n"}, "--no-verify")
    # Git refuses a push to a branch that is checked out.
    run_recipe("github-upkeep.yml", adopted.clone(tmp_path / "job", "--depth=1"), status=1)


def test_verify_passes_an_honest_change_and_fails_a_damaged_one(adopted, tmp_path):
    adopted.commit({"new.py": "def new(): ...\n"})
    done = run_recipe("github-verify.yml", adopted.clone(tmp_path / "honest", "--depth=2"))
    assert "Checked 1 record" in done.stdout
    adopted.commit({adopted.deltas()[0]: b"junk"}, "--no-verify")
    run_recipe("github-verify.yml", adopted.clone(tmp_path / "damaged", "--depth=2"), status=1)

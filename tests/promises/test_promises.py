"""Programs written against a release keep working, and what it stored opens whole.

Each file in releases/ was written by `record.py` under that release. Never edit one.
"""

import json

import pytest

from promises.record import RELEASES
from promises.stored import contents, restore_sample
from promises.surface import OBSERVERS, broken, keys

RECORDED = {path.stem: json.loads(path.read_bytes()) for path in sorted(RELEASES.glob("*.json"))}
every_release = pytest.mark.parametrize("release", RECORDED.values(), ids=RECORDED)


@pytest.mark.parametrize("part", OBSERVERS)
def test_the_surface_is_still_there(part, repo):
    found = OBSERVERS[part](repo)
    faults = [
        fault for name, release in RECORDED.items() for fault in broken(release[part], found, name)
    ]
    assert not faults, "\n".join(faults)


def check_whole(repo, sample):
    stored, found = dict(sample["contents"]), contents(repo)
    for growing in stored.keys() & {"symbols", "precise edges", "observed calls", "findings"}:
        assert set(stored.pop(growing)) - set(found[growing]) == set(), growing
    assert {key: found[key] for key in stored} == stored
    assert repo.graph.status().damaged == []


@every_release
def test_what_was_stored_opens_whole(release, repo):
    restore_sample(repo, release["stored"])
    parsed = repo.graph.find("check").parsed
    status = repo.graph.status()
    assert status.adopted and status.deltas
    # Only a file whose extractor has a new version is parsed again.
    assert parsed == len(status.missing)
    check_whole(repo, release["stored"])


@every_release
def test_upkeep_loses_nothing_that_was_stored(release, repo):
    restore_sample(repo, release["stored"])
    for upkeep in (repo.graph.update, repo.graph.compact):
        upkeep()
        repo.commit({}, "--allow-empty")
        assert repo.graph.status().fresh
        assert repo.graph.verify().faults == []
        check_whole(repo, release["stored"])


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [
        ({"a": 1}, {"a": 2, "b": 1}, True),
        ({"a": None, "b": []}, {"a": "x", "b": [{"c": 1}]}, True),
        ({"a": 1}, {"ab": 1}, False),
        ({"a": 1}, {"a": "1"}, False),
        ({"a": []}, {"a": "x"}, False),
        ({"a": [{"b": 1}]}, {"a": []}, False),
    ],
)
def test_an_answer_may_only_gain_keys(old, new, kept):
    assert (broken(keys(old), keys(new)) == []) == kept


def test_a_new_required_argument_and_a_lost_command_are_breaks():
    promised = {"find": {"required": ["symbol"]}, "show": {}}
    assert broken(promised, {"find": {"required": []}, "show": {}, "new": {}}) == []
    assert broken(promised, {"find": {"required": ["symbol", "kind"]}}) == [
        "/find/required now has kind",
        "/show is gone",
    ]

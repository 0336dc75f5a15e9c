from snapshot.packs import pile_up
from snapshot.simulation import Team


def test_a_team_that_folds_at_the_same_time_never_conflicts(tmp_path):
    counts = Team(tmp_path, seed=3, prepare=lambda repo: pile_up(repo, 62)).run(commits=24)
    assert counts["folds beside another unmerged one"] >= 2
    assert all(counts[f"branches merged by {how}"] for how in ("merge", "squash", "rebase"))
    assert counts["files that those clones parsed"] > 0

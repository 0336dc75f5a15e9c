"""Replay a repository's last commits, and check the index against one built from nothing.

    python benchmarks/replay.py REPO [--commits 100]

At each commit, the updated graph must equal a new one, and a work tree that is only ever linked
lazily must give the same callers as a fully linked one.
"""

import argparse
import random
import shutil
import sys
from pathlib import Path

from scratch import sealed_folder

# isort: split
from sandbox import Repo

QUESTIONS = 8


def replay(source: Path, commits: int, folder: Path) -> int:
    """The number of differences."""
    updated, lazy, new = (Repo(source).clone(folder / name) for name in ("updated", "lazy", "new"))
    history = updated.git("rev-list", "--first-parent", "--reverse", f"-{commits}", "HEAD").split()
    dice, differences, asked = random.Random(0), 0, 0
    for commit in history:
        for repo in (updated, lazy, new):
            repo.git("checkout", "-q", "--detach", commit)
        shutil.rmtree(new.path / ".git/gitgraph", ignore_errors=True)
        records = new.export()
        if updated.export() != records:
            print(f"{commit}: the updated graph differs")
            differences += 1
        called = sorted({r["to"] for r in records if r["type"] == "edge" and r["kind"] == "calls"})
        for symbol in dice.sample(called, min(QUESTIONS, len(called))):
            asked += 1
            ours, theirs = (repo.graph.callers(symbol, limit=0).results for repo in (lazy, new))
            if ours != theirs:
                print(f"{commit}: the lazy callers of {symbol} differ")
                differences += 1
    print(f"{len(history)} commits, {asked} questions, {differences} differences")
    return differences


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", type=Path)
    parser.add_argument("--commits", type=int, default=100)
    options = parser.parse_args()
    with sealed_folder() as folder:
        sys.exit(bool(replay(options.repo.resolve(), options.commits, folder)))


if __name__ == "__main__":
    main()

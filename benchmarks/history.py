"""How much the snapshot adds to a repository's packed history.

    python benchmarks/history.py ../flask

Replays the last first-parent commits of REPO twice: plainly, and through the hook, with a commit of
`update` or `compact` whenever `status` says that one is due. REPO is only read.
"""

import argparse
import subprocess
from collections import Counter
from itertools import pairwise
from pathlib import Path

from scratch import sealed_folder

# isort: split
from sandbox import Repo


def packed_bytes(repo: Repo, revision: str) -> int:
    """All that `revision` reaches, packed afresh with git's default settings."""
    command = ["git", "pack-objects", "-q", "--revs", "--stdout", "--threads=1"]
    command += ["--no-reuse-object", "--delta-base-offset"]
    request = f"{revision}\n".encode()
    return len(subprocess.check_output(command, cwd=repo.path, input=request))


def start(source: Path, folder: Path, commit: str) -> Repo:
    """A repository whose only commit has the files of `commit`."""
    Repo(folder.parent).git("clone", "-q", "--shared", "--no-checkout", source, folder)
    repo = Repo(folder)
    repo.git("symbolic-ref", "HEAD", "refs/heads/replay-of-history")
    repo.git("read-tree", commit)
    repo.git("commit", "-q", "-C", commit)
    return repo


def replay(repo: Repo, parent: str, commit: str) -> None:
    fields = repo.git("diff-tree", "-r", "-z", "--no-renames", parent, commit).split("\0")
    rows = []
    for change, path in zip(fields[::2], fields[1::2], strict=False):
        _, mode, _, blob, _ = change.split()
        rows.append(f"{mode} {blob}\t{path}\0")
    repo.git("update-index", "-z", "--index-info", input="".join(rows))
    repo.git("commit", "-q", "--allow-empty", "--allow-empty-message", "-C", commit)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("repo", type=Path)
    parser.add_argument("--commits", type=int, default=300)
    options = parser.parse_args()
    source = options.repo.resolve()
    with sealed_folder() as folder:
        listing = ("rev-list", "--first-parent", "--reverse", f"-{options.commits + 1}", "HEAD")
        commits = Repo(source).git(*listing).split()
        plain, ours = [start(source, folder / name, commits[0]) for name in ("plain", "ours")]
        ours.adopt()
        before = [packed_bytes(repo, "HEAD") for repo in (plain, ours)]
        upkeep: Counter[str] = Counter()
        for parent, commit in pairwise(commits):
            replay(plain, parent, commit)
            replay(ours, parent, commit)
            if due := ours.graph.status().due:
                ours.cli(due)
                ours.git("commit", "-q", "-m", f"Run gitgraph {due}")
                upkeep[due] += 1
        if not ours.graph.status().fresh:
            raise SystemExit("the snapshot does not cover the last commit")
        sources = packed_bytes(plain, "HEAD") - before[0]
        snapshot = packed_bytes(ours, "HEAD") - before[1] - sources
    count, adoption = len(commits) - 1, before[1] - before[0]
    print(f"{count} commits up to {commits[-1][:10]}")
    print(f"upkeep: {upkeep['update']} of update, {upkeep['compact']} of compact")
    print(f"adopting adds     {adoption:>11,} bytes, once")
    print(f"the sources add   {sources:>11,} bytes, {sources // count:,} a commit")
    print(f"the snapshot adds {snapshot:>11,} bytes, {snapshot // count:,} a commit")
    print(f"ratio {snapshot / sources:.2f}; with adopting, {(snapshot + adoption) / sources:.2f}")


if __name__ == "__main__":
    main()

"""The same steps in two repositories, one with gitgraph and one without, compared after each."""

import os
import shlex

from sandbox import Repo

FOLDER = ".codegraph/"
LIB = "def helper():\n    return 1\n"


def calling(*names):
    """A module whose functions all call `helper`."""
    return "from lib import helper\n" + "".join(f"\n\ndef {n}():\n    helper()\n" for n in names)


FILES = {
    "lib.py": LIB,
    "a.py": calling("a"),
    "b.py": calling("b"),
    "inside/c.py": calling("c"),
    "outside/d.py": calling("d"),
    "README.md": "A project.\n",
}


def set_hook(repo, name, body):
    path = repo.path / repo.git("rev-parse", "--git-path", f"hooks/{name}").strip()
    path.write_text(f"#!/bin/sh\n{body}\n", newline="\n")
    path.chmod(0o755)


def _work_tree(repo):
    files = {}
    for folder, folders, names in os.walk(repo.path):
        folders[:] = [name for name in folders if name not in (".git", ".codegraph")]
        for name in set(names) - {".git", ".pre-commit-config.yaml"}:
            with open(os.path.join(folder, name), "rb") as file:
                lines = file.readlines()
            # Conflict markers name commits, whose ids differ.
            files[os.path.relpath(file.name, repo.path)] = [
                line[:7] if line[:7] in (b"<" * 7, b">" * 7) else line for line in lines
            ]
    return files


def _state(repo, leftovers):
    # A status that refreshed the index would mend what the next step should trip over.
    status = repo.git("--no-optional-locks", "status", "--porcelain=v2", "-uall").splitlines()
    if leftovers:
        added = ("? ", "1 A. ")
        status = [r for r in status if not (r.startswith(added) and FOLDER + "delta/" in r)]
    return status, _work_tree(repo)


def _history(repo):
    log = repo.git("log", "--topo-order", "--format=%s", "--raw", "--no-abbrev", "--no-renames")
    return [line for line in log.splitlines() if line and FOLDER not in line]


class Twins:
    def __init__(self, ours, plain):
        self.ours, self.plain = ours, plain
        self.both = (ours, plain)

    @classmethod
    def create(cls, folder, *options):
        twins = cls(*[Repo.create(folder / name, *options) for name in ("ours", "plain")])
        for repo in twins.both:
            repo.commit(FILES, message="start")
        twins.ours.adopt()
        twins.plain.git("commit", "--allow-empty", "-qm", "Adopt gitgraph")
        return twins

    def beside(self, suffix):
        return Twins(*[Repo(f"{repo.path}{suffix}") for repo in self.both])

    def clone(self, *options):
        for repo in self.both:
            repo.git("config", "uploadpack.allowFilter", "true")
            repo.clone(f"{repo.path}-clone", *options)
        clones = self.beside("-clone")
        clones.ours.graph.install()
        return clones

    def do(self, *steps, status=0, leftovers=False, quiet=True, **options):
        """A step is files to write, or git's arguments, with {} for the repository's own path.

        `leftovers` allows the delta of a commit that was aborted or undone.
        """
        for step in steps:
            for repo in self.both:
                if isinstance(step, dict):
                    repo.write(step)
                    continue
                words = [word.replace("{}", repo.path.as_posix()) for word in shlex.split(step)]
                done = repo.run("git", *words, status=status, **options)
                assert not quiet or "gitgraph: " not in done.stderr, done.stderr
                assert "gitgraph did not run" not in done.stderr
            if not isinstance(step, dict):
                assert _state(self.ours, leftovers) == _state(self.plain, False), step
        return self

    def commit(self, files, message="change"):
        for repo in self.both:
            repo.write(files).git("add", "--", *files)
        return self.do(f"commit -m {message}")

    def check(self, callers, fresh=True):
        """The histories agree, `helper` has these callers, and the snapshot covers HEAD."""
        assert _history(self.ours) == _history(self.plain)
        found = [symbol.partition("::")[2] for symbol in self.ours.callers("lib.py::helper")]
        assert sorted(found) == sorted(callers.split())
        assert self.ours.graph.status().fresh == fresh
        assert self.ours.graph.verify().ok

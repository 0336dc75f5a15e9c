"""A seeded team on real git. Its host merges as a merge button does: no driver, no hooks.

People edit their own files and their own line of shared ones, so the sources never conflict,
but merges do make content that no hook has seen.
"""

import random
import re
from collections import Counter

from sandbox import Repo
from snapshot.packs import recorded_blobs

PEOPLE = ("ann", "bob", "cyd", "dee")
SHARED = ("shared_a.py", "shared_b.py", "shared_c.py")
_CHECK_EVERY = 5


def source_blobs(repo):
    rows = [row.split() for row in repo.git("ls-tree", "-r", "HEAD").splitlines()]
    return {row[3]: row[2] for row in rows if row[3].endswith(".py")}


class Person:
    def __init__(self, name, repo, rng):
        self.name, self.repo, self.rng = name, repo, rng
        self.has_branch = self.has_folded = False
        self.versions = {}
        self.serial = 0

    def _function(self, name):
        module = self.rng.choice(SHARED).removesuffix(".py")
        self.serial += 1
        call = f"{module}.{self.rng.choice(PEOPLE)}()"
        return f"def {name}(step_{self.serial}=None): import {module}; return {call}"

    def edit(self):
        folder, rng = self.repo.path, self.rng
        own = sorted(path.name for path in folder.glob(f"{self.name}_*.py"))
        actions = ("add", "share", "grow", "comment", "revert", "rename", "delete")
        action = rng.choices(actions, (3, 4, 5, 2, 2, 1, 1))[0] if own else "add"
        self.serial += 1
        new = f"{self.name}_{self.serial}"
        if action == "add":
            self.repo.write({f"{new}.py": self._function(new) + "\n"})
            return
        path = rng.choice(SHARED if action == "share" else own)
        text = (folder / path).read_text()
        if action == "share":
            changes = {path: re.sub(rf"def {self.name}\(.*", self._function(self.name), text)}
        elif action == "rename":
            changes = {path: None, f"{new}.py": text}
        elif action == "delete":
            changes = {path: None}
        elif action == "revert":
            changes = {path: rng.choice(self.versions.get(path, [text]))}
        else:
            added = self._function(new) if action == "grow" else f"# {new}"
            changes = {path: f"{text}{added}\n"}
        self.versions.setdefault(path, []).append(text)
        self.repo.write(changes)


class Team:
    def __init__(self, folder, seed, prepare=None):
        """`prepare(repo)` may add history before people clone."""
        self.folder, self.rng = folder, random.Random(seed)
        self.counts = Counter()
        founder = Repo.create(folder / "founder")
        shared = "".join(
            f"def {name}(): ...\n# Above: {name}.\n# Below: not {name}.\n" for name in PEOPLE
        )
        founder.commit({path: f"{shared}# {path}\n" for path in SHARED})
        founder.adopt()
        if prepare:
            prepare(founder)
        self.host = founder.clone(folder / "host")
        self.people = [Person(name, self._join(name), self.rng) for name in PEOPLE]
        #: Content that was committed through the hook, and content whose record a fold dropped.
        self.hooked, self.dropped = set(source_blobs(founder).values()), set()
        self.methods = []

    def _join(self, name):
        repo = self.host.clone(self.folder / name)
        repo.graph.install()
        return repo

    def run(self, commits):
        while self.counts["commits"] < commits:
            for person in self.people:
                self._work(person)
            self.counts["rounds"] += 1
            last = self.counts["commits"] >= commits
            for person in self.rng.sample(self.people, len(self.people)):
                if last or self.rng.random() < 0.7:
                    self._merge(person)
            if last or self.counts["rounds"] % _CHECK_EVERY == 0:
                self._check_a_clone()
        return self.counts

    def _work(self, person):
        repo = person.repo
        if not person.has_branch:
            repo.git("fetch", "-q")
            repo.git("checkout", "-q", "-B", person.name, "origin/main")
            person.has_branch = True
        for _ in range(self.rng.randint(1, 4)):
            before = set(source_blobs(repo).values())
            for _ in range(self.rng.choice((1, 1, 2, 3))):
                person.edit()
            repo.commit(None, "--allow-empty")
            self.hooked |= set(source_blobs(repo).values()) - before
            self.counts["commits"] += 1
        status = repo.graph.status()
        assert status.fresh, status.missing
        if status.due:
            self._fold(person)
        assert repo.dirt() == ""

    def _fold(self, person):
        repo = person.repo
        before = recorded_blobs(repo)
        assert repo.json("update")["removed"]
        repo.git("commit", "-q", "-m", "Fold the deltas")
        dropped = before - recorded_blobs(repo)
        assert dropped.isdisjoint(source_blobs(repo).values())
        self.dropped |= dropped
        self.counts["folds"] += 1
        others = [other for other in self.people if other is not person]
        self.counts["folds beside another unmerged one"] += any(o.has_folded for o in others)
        person.has_folded = True

    def _merge(self, person):
        """A conflict makes git fail, and the run with it."""
        host = self.host
        self.methods = self.methods or self.rng.sample(("merge", "squash", "rebase"), 3)
        method = self.methods.pop()
        host.git("fetch", "-q", person.repo.path, f"+{person.name}:proposed")
        if method == "merge":
            host.git("merge", "-q", "--no-ff", "--no-edit", "proposed")
        elif method == "squash":
            host.git("merge", "-q", "--squash", "proposed")
            host.git("commit", "-q", "--allow-empty", "-m", "Squashed")
        else:
            host.git("rebase", "-q", "main", "proposed")
            host.git("checkout", "-q", "-B", "main")
        assert host.dirt() == ""
        self.counts[f"branches merged by {method}"] += 1
        person.has_branch = person.has_folded = False

    def _check_a_clone(self):
        self.counts["clones checked"] += 1
        name = f"clone-{self.counts['clones checked']}"
        clone = self._join(name)
        blobs, missing = source_blobs(clone), clone.graph.status().missing
        assert all(blobs[p] not in self.hooked or blobs[p] in self.dropped for p in missing)
        assert clone.json("find", "ann")["index"]["parsed"] == len(missing)
        assert clone.export() == clone.export_from_nothing(self.folder / f"{name}-from-nothing")
        assert clone.graph.verify().ok
        self.counts["files in those clones"] += len(blobs)
        self.counts["files that those clones parsed"] += len(missing)
        clone.commit({"NOTES.txt": "Any commit heals.\n"})
        healed = clone.clone(self.folder / f"{name}-healed")
        assert healed.json("find", "ann")["index"]["parsed"] == 0

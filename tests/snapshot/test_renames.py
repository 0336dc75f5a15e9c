"""If git took a new delta for a rename of a folded one, a merge would conflict."""

import hashlib
import random
import subprocess

from snapshot.packs import as_delta, extract

#: The number of pairs, of records in each delta, and of functions in each record.
SHAPES = {
    "tiny": (700, 1, 0),
    "typical": (900, 1, 25),
    "several files": (370, 5, 12),
    "large fold": (20, 100, 12),
    "one huge file": (10, 1, 4000),
}


def source(rng, functions):
    def name():
        return rng.choice(("get", "set", "load", "make")) + f"_{rng.randrange(functions * 6)}"

    bodies = [
        f"def {name()}({name()}):\n"
        + "".join(f"    {name()}.{name()}({name()}())\n" for _ in range(rng.randint(1, 5)))
        for _ in range(functions)
    ]
    return f"value_{rng.randrange(10**6)} = 1\n" + "".join(bodies)


def edited(rng, record):
    return record._replace(key=(rng.randbytes(20).hex(), record.key[1]))


def nearly_equal_pairs(repo, rng):
    """The closest that deltas get: a comment changed in one file, so only a blob id differs."""
    for shape, (pairs, files, functions) in SHAPES.items():
        pool = extract(repo, [source(rng, functions) for _ in range(max(files, pairs // 10))])
        for _ in range(pairs):
            records = [edited(rng, record) for record in rng.sample(pool, files)]
            yield shape, as_delta(records), as_delta([edited(rng, records[0]), *records[1:]])


def renames(repo, pairs):
    """A commit for each delta, in place of the one before. Gives the shapes that git paired."""
    stream = []
    for shape, *deltas in pairs:
        for delta in deltas:
            ((path, data),) = delta.items()
            head = f"commit refs/heads/main\ncommitter T <t@example.com> 0 +0000\ndata {len(shape)}"
            change = f"deleteall\nM 100644 inline {path}\ndata {len(data)}"
            stream.append(f"{head}\n{shape}\n{change}\n".encode() + data + b"\n")
    subprocess.run(["git", "fast-import", "--quiet"], cwd=repo.path, input=b"".join(stream))
    assert int(repo.git("rev-list", "--count", "main")) == 2 * len(pairs)
    return repo.git("log", "-M50%", "--diff-filter=R", "--format=%s", "main").splitlines()


def test_git_pairs_none_of_2000_nearly_equal_deltas(repo):
    pairs = list(nearly_equal_pairs(repo, random.Random(1)))
    assert len(pairs) == 2000
    assert renames(repo, pairs) == []


def test_nor_deltas_of_generated_code_with_few_names(repo):
    rng = random.Random(1)
    lines = [f"{a}.{b}()" + "\n" * gap for a in "abc" for b in "abc" for gap in range(1, 9)]
    pool = extract(repo, ["".join(rng.choices(lines, k=count)) for count in (2000, 5000, 9000)])
    pairs = [
        ("few names", as_delta([edited(rng, record)]), as_delta([edited(rng, record)]))
        for record in pool * 50
    ]
    assert renames(repo, pairs) == []


def test_git_does_pair_binary_files_that_are_alike(repo):
    data = hashlib.shake_128(b"seed").digest(2000)
    assert renames(repo, [("alike", {"a.zst": data}, {"b.zst": data + b"!"})]) == ["alike"]

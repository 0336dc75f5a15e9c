"""The examples in docs/python.md run, on the files that it shows."""

import doctest
import re

import gitgraph
from sandbox import PROJECT


def test_the_examples(repo, monkeypatch):
    manual = PROJECT / "docs/python.md"
    files = re.findall(r"```python\n(# (\S+)\n.*?)```", manual.read_text("utf-8"), re.DOTALL)
    repo.commit({name: source for source, name in files})
    monkeypatch.chdir(repo.path)
    failed, attempted = doctest.testfile(str(manual), module_relative=False, encoding="utf-8")
    assert attempted and not failed


def test_it_names_all_that_is_public():
    manual = (PROJECT / "docs/python.md").read_text("utf-8")
    for name in gitgraph.__all__:
        assert re.search(rf"[`.]{getattr(gitgraph, name).__name__}[`(]", manual), name
    for method in dir(gitgraph.Graph):
        assert method.startswith("_") or re.search(rf"[`.]{method}[`(]", manual), method

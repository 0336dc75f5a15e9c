"""What a release stores for its users: each kind of record and of settings, and outcomes."""

import base64
import sys

LOG = ".git/gitgraph-outcomes.jsonl"
SETTINGS = """\
include = ["shop", "web", "*.lua", "*.bzl", "main.py"]
exclude = ["shop/vendor/*", "*_pb2.py", "!shop/vendor/ours.py"]

[suffixes]
".bzl" = "python"

[limits]
max_file_bytes = 1_000
parse_seconds = 30.5
hook_seconds = 60
"""
RULES = """\
[[layers]]
order = ["shop/", ["main.py", "web/"]]
why = "Upside down, so that it is broken."
tests = true

[[forbidden]]
from = "web/page.ts"
to = ["web/view.ts"]
outside = ["requests"]

[[acyclic]]
paths = "shop/"
between = "folders"
"""
IN_BASE = {
    ".codegraph/config.toml": SETTINGS,
    ".codegraph/rules.toml": RULES,
    ".codegraph/tests.toml": 'include = ["*.lua", "web/"]\nexclude = ["web/page.ts"]\n',
    "shop/cart.py": "class Cart:\n    def add(self, item):\n        return check(item)\n\n\n"
    "class GiftCart(Cart):\n    def add(self, item):\n        return super().add(item)\n\n\n"
    "def check(item):\n    return item\n",
    "shop/vendor/theirs.py": "def theirs():\n    pass\n",
    "shop/vendor/ours.py": "def ours():\n    pass\n",
    "shop/cart_pb2.py": "def generated():\n    pass\n",
    "shop/large.py": "def large():\n    pass\n" + "#\n" * 500,
    "other/outside.py": "def outside():\n    pass\n",
    "rules.bzl": "def rule():\n    pass\n",
    "tool.lua": "local function a() end\nfunction b() a() end\n",
    "web/view.ts": "export class View {\n  draw() {}\n}\n",
}
IN_DELTA = {
    "main.py": "from shop.cart import Cart, GiftCart\n\n\n"
    "def buy():\n    Cart().add(1)\n    max([GiftCart()], key=id).add(2)\n",
    "web/page.ts": 'import { View } from "./view";\n\n'
    "export function show(views: { [K in 'a' | 'b']: View }) {\n"
    "  new View().draw();\n  views.a.draw();\n}\n",
}


def contents(repo):
    """Return what the stored files mean, in terms that a better extractor only adds to."""
    graph, found = repo.graph, {"symbols": [], "precise edges": []}
    for r in graph.export():
        if r["type"] == "symbol":
            found["symbols"].append(r["id"])
        elif r["type"] == "edge" and r["confidence"] == "precise":
            found["precise edges"].append(f"{r['path']}:{r['line']} {r['kind']} {r['to']}")
    status = graph.status()
    return found | {
        "observed calls": [f"{c.path}:{c.line}" for c in graph.callers("check") if c.observed],
        "findings": [f"{f.path}:{f.line} {f.rule}" for f in graph.check(all=True)],
        "tests": sorted({symbol.path for symbol in graph.outline(".", tests=True)}),
        "files": sorted({symbol.partition("::")[0] for symbol in found["symbols"]}),
        "skipped": [entry.path for entry in status.skipped],
        "precise shares": {name: share for name, share in status.precise.items() if share},
        "outcomes": [[o.task, o.marks, o.edited] for o in graph.outcomes()],
    }


def write_sample(repo):
    """Return the files that this installation writes, with what they mean. It needs the SCIP
    indexers of Python and TypeScript."""
    repo.commit(IN_BASE)
    for step in (["init"], ["precise", "--language", "python,typescript"], ["compact"]):
        repo.cli(*step)
    repo.commit()
    repo.commit(IN_DELTA)
    repo.cli("precise", "--language", "python,typescript")
    repo.cli("trace", "--", sys.executable, "-B", "-c", "import main; main.buy()")
    repo.commit()
    repo.cli("outcome", "Größe prüfen", "--built", "--accepted", "--edited", "check,Cart.add")
    repo.cli("outcome", "Try again", "--failed")
    files = {name: (repo.path / name).read_bytes() for name in [*repo.git("ls-files").split(), LOG]}
    return {
        "text": {name: data.decode() for name, data in files.items() if name[-4:] != ".zst"},
        "base64": {n: base64.b64encode(d).decode() for n, d in files.items() if n[-4:] == ".zst"},
        "contents": contents(repo),
    }


def restore_sample(repo, sample):
    repo.write({name: text.encode() for name, text in sample["text"].items()})
    repo.commit({name: base64.b64decode(text) for name, text in sample["base64"].items()})

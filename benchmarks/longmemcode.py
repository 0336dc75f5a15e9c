"""Answer LongMemCode's scenarios from a repository's graph, and score the answers.

    python benchmarks/longmemcode.py SCENARIOS REPO --package "SCHEME MANAGER NAME VERSION"

With `-` for SCENARIOS, it is an adapter for the benchmark's own runner: a query on each line of
the input, an answer on each line of the output. docs/longmemcode.md has the method.
"""

import argparse
import json
import posixpath
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from typing import Any

from gitgraph import GitgraphError, Graph

Record = dict[str, Any]

#: Other categories count towards the raw score only.
WEIGHTS = {
    "Completion": 32,
    "BugFix": 22,
    "ApiDiscovery": 14,
    "Refactor": 12,
    "TestGen": 10,
    "FeatureAdd": 10,
}
FUNCTIONS = ("function", "method", "constructor")
TYPES = ("class", "interface", "struct", "enum", "type")
CONSTRUCTOR = "`<init>`"
GO_TEST = re.compile(r"(Test|Benchmark|Fuzz|Example)(?![a-z])")
LAST_NAME = re.compile(r"([^/#.(\[`]+)`?(?:\(\+?\d*\)\.|[#./\]])$")


class Adapter:
    """The exported graph, under the ids that an indexer gives. Guesses are left out."""

    def __init__(self, records: Iterable[Record], package: str, root: str, implied: bool) -> None:
        records = list(records)
        self._package = package
        self._root = root.strip("/") + "/" if root else ""
        self._symbols = {r["id"]: r for r in records if r["type"] == "symbol"}
        self._precise = any("scip" in symbol for symbol in self._symbols.values())
        self._ids: dict[str, str | None] = {}
        self._overloads: Counter[str] = Counter()
        self._kinds: dict[str, str] = {}
        #: For each question, the answers by subject.
        self._answers: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        symbols = [
            symbol
            for symbol in self._symbols.values()
            if symbol["language"] in ("go", "java") and symbol["path"].startswith(self._root)
        ]
        for symbol in symbols:
            self._add_symbol(symbol)
        for symbol in symbols if implied else ():
            self._add_implied(symbol)
        for record in records:
            if record["type"] == "edge" and record["confidence"] != "guess":
                self._add_edge(record)

    def answer(self, query: Record) -> list[str]:
        operation, kind = query["op"], query.get("kind")
        if operation == "lookup" and query.get("bare_name"):
            found = self._answers["lookup"][query["name"]]
        elif operation == "lookup":
            found = {query["name"]} if query["name"] in self._kinds else set()
        elif operation == "file_symbols":
            found = self._answers[operation][query["file_path"]]
        elif operation == "implementors":
            found = self._below(query["sym_stable_id"])
        elif operation in ("callers", "callees", "contained_by"):
            found = self._answers[operation][query["sym_stable_id"]]
        else:
            raise ValueError(f"the operation {operation!r} is not supported")
        return sorted(name for name in found if kind in (None, self._kinds.get(name)))

    def _below(self, base: str) -> set[str]:
        found: set[str] = set()
        pending = [base]
        while pending:
            fresh = self._answers["implementors"][pending.pop()] - found
            found |= fresh
            pending += fresh
        return found - {base}

    def _path(self, symbol: Record) -> str:
        return str(symbol["path"]).removeprefix(self._root)

    def _namespace(self, symbol: Record, suffix: str = "") -> str:
        folder = posixpath.dirname(self._path(symbol))
        if symbol["language"] == "java":
            return f"{self._package} {folder}/"
        module = self._package.split()[2]
        return f"{self._package} `{posixpath.join(module, folder).rstrip('/')}{suffix}`/"

    def _id(self, symbol: Record) -> str | None:
        if symbol["id"] not in self._ids:
            if symbol["kind"] == "module":
                name: str | None = f"file:{self._path(symbol)}"
            elif self._precise:
                # A class also stands for the constructor that the compiler adds to it.
                name = min(symbol.get("scip", ()), key=len, default=None)
            else:
                name = self._spell(symbol)
            self._ids[symbol["id"]] = name
        return self._ids[symbol["id"]]

    def _spell(self, symbol: Record) -> str | None:
        """The id that an indexer would give, from the path and the name."""
        parent = self._symbols.get(symbol["parent"])
        start = self._id(parent) if parent else self._namespace(symbol)
        if not start or (parent and parent["kind"] not in TYPES):
            return None
        if symbol["kind"] not in FUNCTIONS:
            return f"{start}{symbol['name']}{'#' if symbol['kind'] in TYPES else '.'}"
        start += CONSTRUCTOR if symbol["kind"] == "constructor" else symbol["name"]
        earlier = self._overloads[start] if symbol["language"] == "java" else 0
        self._overloads[start] += 1
        return f"{start}(+{earlier})." if earlier else f"{start}()."

    def _define(self, name: str, kind: str, path: str | None, container: str | None) -> None:
        self._kinds[name] = kind
        for bare in bare_names(name):
            self._answers["lookup"][bare].add(name)
        # The benchmark's callers are the edges of every kind that end at a symbol: a file has one
        # from each of its definitions, and a member has one from its container.
        if path:
            self._answers["file_symbols"][path].add(name)
            self._answers["callers"][f"file:{path}"].add(name)
        if container:
            self._answers["contained_by"][container].add(name)
            self._answers["callers"][name].add(container)

    def _add_symbol(self, symbol: Record) -> None:
        if not (name := self._id(symbol)):
            return
        path, kind, parent = self._path(symbol), symbol["kind"], self._symbols.get(symbol["parent"])
        if kind == "module":
            self._define(name, "file", path, None)
            if symbol["language"] == "go":
                self._define(self._namespace(symbol), "module", path, None)
            return
        coarse = "function" if kind in FUNCTIONS else "struct" if kind in TYPES else kind
        self._define(name, coarse, path, self._id(parent) if parent else self._namespace(symbol))
        for parameter in type_parameters(symbol):
            self._define(f"{name}[{parameter}]", "struct", path, name)
        for other in set(symbol.get("scip", ())) - {name}:
            self._define(other, "function" if other.endswith(").") else coarse, path, name)

    def _add_implied(self, symbol: Record) -> None:
        """What a toolchain generates by a fixed rule, and no source file declares."""
        if not (name := self._id(symbol)):
            return
        if symbol["language"] == "java" and symbol["kind"] in ("class", "enum"):
            self._define(f"{name}{CONSTRUCTOR}().", "function", self._path(symbol), name)
        is_test = symbol["path"].endswith("_test.go") and GO_TEST.match(symbol["name"])
        if is_test and symbol["kind"] == "function":
            runner = self._namespace(symbol, ".test")
            self._define(runner, "module", None, None)
            for function in ("init", "main"):
                self._define(f"{runner}{function}().", "function", None, runner)
            self._link(runner, name)

    def _link(self, source: str, target: str) -> None:
        self._answers["callers"][target].add(source)
        self._answers["callees"][source].add(target)

    def _add_edge(self, edge: Record) -> None:
        source, target = self._symbols[edge["from"]], self._symbols[edge["to"]]
        start, end = self._ids.get(source["id"]), self._ids.get(target["id"])
        if edge["kind"] in ("implements", "inherits", "overrides") and start and end:
            self._answers["implementors"][end].add(start)
            if edge["kind"] == "overrides":
                self._link(end, start)  # a call of the base method may run the override
        if not end or not (user := self._user(source)):
            return
        self._link(user, end)
        if source["language"] == "go" and self._namespace(source) != self._namespace(target):
            self._link(user, self._namespace(target))
        if target["kind"] == "constructor" and (owner := self._ids.get(target["parent"])):
            self._link(user, owner)
        if edge["kind"] == "calls" and (default := f"{end}{CONSTRUCTOR}().") in self._kinds:
            self._link(user, default)

    def _user(self, symbol: Record) -> str | None:
        """The benchmark credits a use to the function, type or package around it."""
        while symbol["kind"] not in (*FUNCTIONS, *TYPES) or not self._ids.get(symbol["id"]):
            if not symbol["parent"]:
                is_go = symbol["language"] == "go"
                return self._namespace(symbol) if is_go else f"file:{self._path(symbol)}"
            symbol = self._symbols[symbol["parent"]]
        return self._ids[symbol["id"]]


def type_parameters(symbol: Record) -> list[str]:
    """They follow the name, but a Java method's come before its result."""
    signature = symbol["signature"] or ""
    if symbol["language"] != "java" or symbol["kind"] in TYPES:
        signature = signature.removeprefix(symbol["name"])
    if not signature.startswith(("<", "[")):
        return []
    names, depth = [], 0
    for mark, name in re.findall(r"([][<>,]) ?(\w*)", signature):
        depth += (mark in "<[") - (mark in ">]")
        if not depth:
            break
        if depth == 1 and mark in "<[,":
            names.append(name)
    return names


def bare_names(name: str) -> set[str]:
    """A symbol goes by its own name, and by that with the types around it: `Type#method`."""
    last = LAST_NAME.search(name)
    if not last or name.startswith("file:"):
        return set()
    return {last[1], name[: last.end(1)].rpartition("/")[2].replace("`", "")}


def wanted(expected: Record) -> list[str]:
    if "stable_id" in expected:
        return [expected["stable_id"]]
    return list(expected["required"] if expected["kind"] == "contains" else expected["stable_ids"])


def score(expected: Record, results: list[str]) -> float:
    kind, ids, got = expected["kind"], wanted(expected), set(results)
    if kind in ("exact_symbol", "in_top_k"):
        return float(ids[0] in results[: expected.get("k", 5) if kind == "in_top_k" else 1])
    if kind == "contains":
        return fmean(name in got for name in ids) if ids else 1.0
    if kind == "exact_set":
        return 2 * len(got & set(ids)) / (len(got) + len(set(ids))) if got or ids else 1.0
    raise ValueError(f"there is no rule to score {kind!r}")


def totals(scores: list[tuple[str, float]]) -> tuple[float, float]:
    """The raw and the weighted accuracy of scores by category."""
    present = sorted(WEIGHTS.keys() & {category for category, _ in scores})
    means = [fmean(value for category, value in scores if category == name) for name in present]
    return fmean(value for _, value in scores), fmean(means, [WEIGHTS[name] for name in present])


def miss_kind(query: Record, missing: str) -> str:
    """Why an id may be absent, as far as its shape and that of the subject tell."""
    names = (query.get("sym_stable_id", ""), missing)
    if any(name.startswith("local ") for name in names):
        return "local symbol"
    if any(name.endswith("]") for name in names):
        return "type parameter"
    if any(".test`/" in name for name in names):
        return "generated test package"
    return f"other, in {query['op']}"


def report(adapter: Adapter, scenarios: list[Record], verbose: bool) -> None:
    scores = []
    lost: dict[str, float] = defaultdict(float)
    returned = required = 0
    for scenario in scenarios:
        query, expected = scenario["query"], scenario["expected"]
        results = adapter.answer(query)
        value = score(expected, results)
        scores.append((scenario["category"], value))
        returned, required = returned + len(results), required + len(wanted(expected))
        if value < 1:
            missing = sorted(set(wanted(expected)) - set(results)) or ["(results too many)"]
            for name in missing:
                lost[miss_kind(query, name)] += (1 - value) / len(missing) / len(scenarios)
            if verbose:
                print(json.dumps({"query": query, "score": value, "missing": missing}))
    raw, weighted = totals(scores)
    passed = sum(value == 1 for _, value in scores)
    print(f"raw {raw:.2%}, weighted {weighted:.2%}; {passed} of {len(scores)} scenarios in full")
    print(f"{returned:,} ids returned for {required:,} expected")
    for kind, share in sorted(lost.items(), key=lambda item: -item[1]):
        print(f"{share:7.2%} lost: {kind}")


def serve(adapter: Adapter) -> None:
    for line in filter(str.strip, sys.stdin):
        try:
            response: Record = {"results": adapter.answer(json.loads(line)["query"])}
        except (KeyError, TypeError, ValueError) as error:
            response = {"results": [], "error": repr(error)}
        print(json.dumps({**response, "cost_usd": 0.0}), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("scenarios", help="a scenario file, or - to answer queries on the input")
    parser.add_argument("repository")
    parser.add_argument("--package", required=True, help="the first four words of the SCIP symbols")
    parser.add_argument("--root", default="", help="the folder that the scenarios' paths start in")
    parser.add_argument("--implied", action="store_true", help="add what toolchains generate")
    parser.add_argument("-v", "--verbose", action="store_true", help="print each miss")
    options = parser.parse_args()
    if len(options.package.split()) != 4:
        parser.error("--package takes four words: scheme, manager, name and version")
    try:
        records = Graph(options.repository).export()
        adapter = Adapter(records, options.package, options.root, options.implied)
        if options.scenarios == "-":
            serve(adapter)
        else:
            report(adapter, json.loads(Path(options.scenarios).read_bytes()), options.verbose)
    except (GitgraphError, OSError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()

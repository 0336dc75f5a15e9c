"""Compare a language's functions and types with those that Universal Ctags finds.

    python benchmarks/accuracy/against_ctags.py REPO LANGUAGE CTAGS_LANGUAGE [--kinds a,b] [-v]

A tag counts as found if a symbol in its file has its name and starts within two lines of it or
spans it, since Ctags tags each clause of a function. With -v, every miss is printed, so that one
can tell ours from those of Ctags. It also prints how the language's calls were linked.
For a language in DECLARATIONS, give `-` as CTAGS_LANGUAGE, and a text search stands in.
"""

import argparse
import json
import re
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gitgraph import Graph

KINDS = (
    "function,method,singletonMethod,subroutine,procedure,func,macro,class,struct,interface,trait,"
    "enum,type,module,protocol,implementation,object,record,message,service,rpc,table,view"
)
#: How a line that declares something starts. The group is its name.
DECLARATIONS = {
    "dart": r"(?:[a-z]+ )*(?:class|mixin|enum) (\w+)|(?:void|[A-Z][\w<>?]*) ([_a-z]\w*)\(",
    "dockerfile": r"(?i:from .* as) ([\w-]+)",
    "graphql": r"(?:query|mutation|subscription|fragment) (\w+)",
    "groovy": r"(?:[a-z]+ )*(?:(?:class|interface|trait|enum) (\w+)|(?:def|void) (\w+)\()",
    "scala": r"(?:[a-z]+(?:\[\w+\])? )*(?:def|class|trait|object) (\w+)",
    "solidity": r"(?:abstract )?(?:contract|interface|library|function|modifier|event) (\w+)",
    "swift": r"(?:@?[a-z]\w* )*(?:func|class(?! func| var)|struct|enum|protocol|actor) (\w+)",
    "vue": r"(?:async )?function (\w+)",
    "zig": r"(?:[a-z]+ )*fn (\w+)",
}

Tag = dict[str, Any]


def last_part(name: str) -> str:
    return re.split(r"[.:\\/]+", name.partition("{")[0].strip("\"'`: ").lower())[-1]


def by_ctags(repo: str, paths: set[str], language: str, kinds: str) -> Iterator[Tag]:
    command = ["ctags", f"--language-force={language}", "--output-format=json"]
    command += ["--fields=+nK", "--extras=-{anonymous}", "-L", "-", "-f", "-"]
    listed = "\n".join(sorted(paths))
    output = subprocess.run(
        command, input=listed, cwd=repo, text=True, capture_output=True, check=True
    )
    tags = map(json.loads, output.stdout.splitlines())
    return (tag for tag in tags if tag.get("kind") in kinds.split(","))


def by_search(repo: str, paths: set[str], language: str) -> Iterator[Tag]:
    for path in sorted(paths):
        text = Path(repo, path).read_text("utf-8", "replace")
        for number, line in enumerate(text.split("\n"), 1):
            if found := re.match(DECLARATIONS[language], line.lstrip()):
                name = found[found.lastindex or 0]
                yield {"path": path, "line": number, "kind": "declaration", "name": name}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("repo", "language", "ctags_language"):
        parser.add_argument(name)
    parser.add_argument("--kinds", default=KINDS, help="the kinds of tag to count")
    parser.add_argument("-v", action="store_true")
    options = parser.parse_args()

    spans, paths, calls = defaultdict(list), set(), defaultdict(set)
    for record in Graph(options.repo).export():
        if record["type"] == "symbol" and record["language"] == options.language:
            paths.add(record["path"])
            spans[record["path"], last_part(record["name"])].append(record)
        elif record["type"] == "edge" and record["path"] in paths:
            calls[f"{record['confidence']} {record['kind']}"].add((record["path"], record["line"]))
    print(f"{len(paths)} files, {sum(map(len, spans.values())) - len(paths)} symbols; lines with:")
    print("  " + ", ".join(f"{kind} {len(lines)}" for kind, lines in sorted(calls.items())))
    if options.ctags_language != "-":
        tags = by_ctags(options.repo, paths, options.ctags_language, options.kinds)
    elif options.language in DECLARATIONS:
        tags = by_search(options.repo, paths, options.language)
    else:
        return
    tally: Counter[bool] = Counter()
    for tag in tags:
        symbols = spans[tag["path"], last_part(tag["name"])]
        found = any(s["line"] - 2 <= tag["line"] <= s["end_line"] + 2 for s in symbols)
        tally[found] += 1
        if options.v and not found:
            print(f"missed {tag['path']}:{tag['line']}: {tag['kind']} {tag['name']}")
    print(f"found {tally[True]} of {tally.total()} ({tally[True] / max(1, tally.total()):.1%})")


if __name__ == "__main__":
    main()

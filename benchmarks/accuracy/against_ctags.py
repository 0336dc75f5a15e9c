"""Compare a language's functions and types with those that Universal Ctags finds.

    python benchmarks/accuracy/against_ctags.py REPO LANGUAGE CTAGS_LANGUAGE [--kinds a,b] [-v]

A tag counts as found if a symbol in its file has its name and starts within two lines of it or
spans it, since Ctags tags each clause of a function. With -v, every miss is printed, so that one
can tell ours from those of Ctags. It also prints how the language's calls were linked.
"""

import argparse
import json
import re
import subprocess
from collections import Counter, defaultdict

from gitgraph import Graph

KINDS = (
    "function,method,singletonMethod,subroutine,procedure,func,macro,class,struct,interface,trait,"
    "enum,type,module,protocol,implementation,object,record,message,service,rpc,table,view"
)


def last_part(name: str) -> str:
    return re.split(r"[.:\\/]+", name.partition("{")[0].strip("\"'`: ").lower())[-1]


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
    if options.ctags_language == "-":
        return
    command = ["ctags", f"--language-force={options.ctags_language}", "--output-format=json"]
    command += ["--fields=+nK", "--extras=-{anonymous}", "-L", "-", "-f", "-"]
    listed = "\n".join(sorted(paths))
    output = subprocess.run(
        command, input=listed, cwd=options.repo, text=True, capture_output=True, check=True
    )
    tally: Counter[bool] = Counter()
    for tag in map(json.loads, output.stdout.splitlines()):
        if tag.get("kind") in options.kinds.split(","):
            symbols = spans[tag["path"], last_part(tag["name"])]
            found = any(s["line"] - 2 <= tag["line"] <= s["end_line"] + 2 for s in symbols)
            tally[found] += 1
            if options.v and not found:
                print(f"missed {tag['path']}:{tag['line']}: {tag['kind']} {tag['name']}")
    print(f"found {tally[True]} of {tally.total()} ({tally[True] / max(1, tally.total()):.1%})")


if __name__ == "__main__":
    main()

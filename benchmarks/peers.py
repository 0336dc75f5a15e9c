"""Time gitgraph beside other code graphs, in one run, each on its own copy of a repository.

    python benchmarks/peers.py \\
        --on ../django django/utils/text.py::capfirst django/db/models/query.py::QuerySet.get

Give `--on REPO RARE COMMON` for each repository: RARE is the id of a symbol with a rare name, and
COMMON of one with a common name. The peers are installed with npm and pip, and run with an empty
home folder and their telemetry and update checks off. A machine's speed drifts, so with `--rounds`
the tools take turns, and a ratio is the median of the rounds' ratios.
"""

import argparse
import os
import platform
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

from ours import Ours
from timing import (
    Cost,
    Editor,
    copy_sources,
    install,
    positive,
    run,
    seal_environment,
    settle,
    timed,
    typical,
)

BUILD, UPDATE, CALLERS = "Full build", "One-file update", "Warm `callers`"
_QUESTIONS = 3
_QUIET = {
    "DO_NOT_TRACK": "1",
    "CODEGRAPH_TELEMETRY": "0",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_NO_DOWNLOAD": "1",
    "CODEGRAPH_NO_DAEMON": "1",
}


class Peer(NamedTuple):
    name: str
    package: str
    program: str
    build: str
    update: str
    callers: str

    def installed(self, tools: Path) -> Path:
        home = tools / self.name
        from_npm = self.package.startswith("@")
        program = home / ("node_modules/.bin" if from_npm else "bin") / self.program
        if not program.exists() and from_npm:
            run(tools, "npm", "install", "--prefix", home, "--no-audit", "--no-fund", self.package)
        elif not program.exists():
            run(tools, sys.executable, "-m", "venv", home)
            run(tools, home / "bin/pip", "install", self.package)
        return program


class Timing(NamedTuple):
    tool: str
    step: str
    cost: Cost
    #: The peers' step that it is set against, and how many times as long the fastest took for it.
    against: str = ""
    lead: float = 0


PEERS = (
    Peer(
        "codegraph",
        "@colbymchenry/codegraph@1.6.1",
        "codegraph",
        "init -y",
        "sync",
        "callers {name}",
    ),
    Peer(
        "code-review-graph",
        "code-review-graph==2.3.9",
        "code-review-graph",
        "build",
        "update",
        "query callers_of {name}",
    ),
    Peer(
        "graphify",
        "graphifyy==0.9.113",
        "graphify",
        "extract . --code-only",
        "extract . --code-only",
        "affected {path}::{name}()",
    ),
)


def time_peer(peer: Peer, program: Path, copy: Path, symbol: str, runs: int) -> dict[str, Cost]:
    path, _, qualified = symbol.partition("::")

    def once(command: str) -> Cost:
        words = [w.format(path=path, name=qualified.rpartition(".")[2]) for w in command.split()]
        return timed(copy, program, *words, keep=False)[0]

    settle(copy)
    costs = {BUILD: once(peer.build)}
    costs[CALLERS] = typical(once(peer.callers) for _ in range(_QUESTIONS))
    editor, updates = Editor(copy, seed=1), []
    for _ in range(runs):
        run(copy, "git", "commit", "-qm", "Edit", "--no-verify", "--", editor.edit())
        updates.append(once(peer.update))
    return costs | {UPDATE: typical(updates)}


def time_ours(ours: Ours, rare: str, common: str, deltas: int) -> Iterator[tuple[str, str, Cost]]:
    """Each step, the peers' step that it is set against, and its cost."""
    yield BUILD, BUILD, ours.build()
    yield "Fresh clone, rare name", BUILD, ours.in_a_clone(rare, 5)
    yield "Fresh clone, common name", BUILD, ours.in_a_clone(common, 3)
    path, _, name = rare.partition("::")
    task = f"{name} should accept an empty value"
    for question in (
        *[
            (kind, rare)
            for kind in ("find", "show", "callees", "refs", "explore", "similar", "log")
        ],
        *[(kind, path) for kind in ("outline", "deps")],
        *[(kind, task) for kind in ("search", "context")],
        *[(kind,) for kind in ("routes", "overview", "unused")],
    ):
        yield f"Fresh clone, `{question[0]}`", BUILD, ours.first(*question)
    yield CALLERS, CALLERS, ours.warm(rare)
    yield "First question after an edit", UPDATE, ours.after_an_edit(rare)
    yield "The hook on a one-file commit", UPDATE, ours.hook(deltas)
    yield f"Fresh clone, rare name, {deltas} deltas", BUILD, ours.in_a_clone(rare, 3)


def time_round(
    source: Path, copy: Path, programs: dict[Peer, Path], options: argparse.Namespace, *symbols: str
) -> Iterator[Timing]:
    fastest = dict[str, float]()
    for peer, program in programs.items():
        copy_sources(source, copy)
        for step, cost in time_peer(peer, program, copy, symbols[0], options.runs).items():
            fastest[step] = min(cost.seconds, fastest.get(step, cost.seconds))
            yield Timing(peer.name, step, cost)
        shutil.rmtree(copy)
    copy_sources(source, copy)
    for step, against, cost in time_ours(
        Ours(options.gitgraph, copy, 15), *symbols, options.deltas
    ):
        yield Timing("gitgraph", step, cost, against, fastest[against] / cost.seconds)
    shutil.rmtree(copy)


def print_row(rounds: tuple[Timing, ...]) -> None:
    tool, step, _, against, _ = rounds[0]
    cost, leads = typical(it.cost for it in rounds), sorted(it.lead for it in rounds)
    figures = f"{cost.seconds:.2f} s | {cost.cpu_seconds:.2f} s | {cost.peak_bytes / 1e6:,.0f} MB"
    ratio = f"1/{median(leads):.1f} (1/{leads[0]:.1f} to 1/{leads[-1]:.1f}) of {against.lower()}"
    print(f"| {tool} | {step} | {figures} | {ratio if against else ''} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--on", nargs=3, metavar=("REPO", "RARE", "COMMON"), action="append", required=True
    )
    parser.add_argument("--tools", type=Path, help="keep the installed peers in this folder")
    parser.add_argument("--gitgraph", type=Path, help="time this program, not a new wheel")
    parser.add_argument("--rounds", type=positive, default=1, help="of all tools in turn (1)")
    parser.add_argument("--runs", type=positive, default=3, help="of a peer's update (3)")
    parser.add_argument("--deltas", type=positive, default=200, help="commits of the hook (200)")
    names = [peer.name for peer in PEERS]
    parser.add_argument("--peer", choices=names, action="append", help="only these (all)")
    options = parser.parse_args()
    peers = [peer for peer in PEERS if peer.name in (options.peer or names)]
    with tempfile.TemporaryDirectory(prefix="gitgraph-peers-") as folder:
        scratch = Path(folder)
        tools = (options.tools or scratch).absolute()
        tools.mkdir(exist_ok=True)
        programs = {peer: peer.installed(tools) for peer in peers}
        options.gitgraph = options.gitgraph.absolute() if options.gitgraph else install(scratch)
        seal_environment(scratch)
        (scratch / "home").mkdir()
        os.environ.update(_QUIET, HOME=str(scratch / "home"))
        print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores")
        for source, rare, common in options.on:
            setting = Path(source).resolve(), scratch / "repository", programs, options
            rounds = [list(time_round(*setting, rare, common)) for _ in range(options.rounds)]
            print(f"\n{setting[0].name}\n")
            print("| Tool | Step | Wall | CPU | Peak memory | Of the fastest peer's |")
            print("|---|---|--:|--:|--:|---|")
            for row in zip(*rounds, strict=True):
                print_row(row)


if __name__ == "__main__":
    main()

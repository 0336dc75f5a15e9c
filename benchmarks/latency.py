"""Time a live graph's answers beside `git grep`, and try to catch it stale.

    python benchmarks/latency.py ../django
    python benchmarks/latency.py --rounds 1000

REPO is asked in place: only its cache is written. The questions are a seeded mix, in equal parts,
of `find` by name, `members` and `impls` of a class, and `callers` of a function or method, each
with a limit of 50. No question is asked twice. Needs Linux or macOS.
"""

import argparse
import asyncio
import os
import random
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from scratch import sealed_folder

from gitgraph import Graph

LIMIT = 50
GREPS = 21
Question = tuple[str, str]


def draw_questions(repo: Path, count: int, seed: int) -> list[Question]:
    symbols = [row for row in Graph(repo).export() if row["type"] == "symbol"]
    classes = [row["id"] for row in symbols if row["kind"] == "class"]
    callables = [row for row in symbols if row["kind"] in ("function", "method")]
    subjects = {
        "find": sorted({row["name"] for row in symbols if row["kind"] != "file"}),
        "members": classes,
        "callers": [row["id"] for row in callables],
        "impls": classes,
    }
    chance = random.Random(seed)
    questions = [
        (question, subject)
        for question, pool in subjects.items()
        for subject in chance.sample(pool, min(count // len(subjects), len(pool)))
    ]
    chance.shuffle(questions)
    return questions


def clocks(work: Callable[[], object]) -> tuple[float, float]:
    """Wall and CPU seconds."""
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - cpu


def time_grep(repo: Path, questions: list[Question]) -> tuple[float, float]:
    """Median wall and CPU seconds."""
    walls, cpus = [], []
    for name in [subject for question, subject in questions if question == "find"][:GREPS]:
        started, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(["git", "grep", "-nw", "-e", name], cwd=repo, capture_output=True)
        walls.append(time.perf_counter() - started)
        cpus.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2]))
    return median(walls), median(cpus)


def report(label: str, seconds: list[float], grep: float) -> None:
    middle, tail = median(seconds), sorted(seconds)[len(seconds) * 99 // 100]
    print(
        f"  {label:8} median {middle * 1e3:.3f} ms (1/{grep / middle:.0f}),"
        f" P99 {tail * 1e3:.3f} ms (1/{grep / tail:.0f}), worst {max(seconds) * 1e3:.1f} ms"
    )


def in_process(repo: Path, questions: list[Question], *, text: bool) -> None:
    with Graph(repo, live=True, text=text) as graph:
        wall, cpu = clocks(lambda: graph.refresh(link=True))
        times = [
            clocks(lambda: getattr(graph, question)(subject, limit=LIMIT))  # noqa: B023
            for question, subject in questions
        ]
    grep = time_grep(repo, questions)
    print(f"In process, fully linked, {'with' if text else 'without'} source lines")
    print(f"  refresh(link=True) with the edges on disk: {wall:.1f} s, {cpu:.1f} s of CPU")
    print(f"  git grep: {grep[0] * 1e3:.0f} ms, {grep[1] * 1e3:.0f} ms of CPU")
    report("wall", [wall for wall, _ in times], grep[0])
    report("CPU", [cpu for _, cpu in times], grep[1])
    for kind in sorted({question for question, _ in questions}):
        own = [wall for (wall, _), (q, _) in zip(times, questions, strict=True) if q == kind]
        report(kind, own, grep[0])


async def over_mcp(repo: Path, questions: list[Question]) -> None:
    from mcp import ClientSession, StdioServerParameters, stdio_client

    server = StdioServerParameters(command=sys.executable, args=["-m", "gitgraph", "mcp"], cwd=repo)
    times = []
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()
        await session.list_tools()
        for question, subject in questions:
            started = time.perf_counter()
            reply = await session.call_tool(question, {"symbol": subject, "limit": LIMIT})
            times.append(time.perf_counter() - started)
            if reply.is_error:
                sys.exit(f"{question} {subject} failed: {reply.content}")
    grep = time_grep(repo, questions)[0]
    print("MCP round trips from the server's start, with source lines and the edges on disk")
    print(f"  git grep: {grep * 1e3:.0f} ms")
    report("wall", times, grep)


def stale_answers(rounds: int) -> int:
    """Each round gives a file new content of the same size, and asks at once."""
    stale = 0
    with sealed_folder() as folder:
        root = folder / "repo"
        subprocess.run(["git", "init", "-q", root], check=True)
        (root / "lib.py").write_text("def helper(): pass\n")
        expected = {}
        with Graph(root, live=True) as graph:
            for number in range(rounds):
                # Every tenth file is new, in a new folder, and every other one is tracked.
                path, name = f"p{number // 10}/deep/app.py", f"f{number:06}"
                (root / path).parent.mkdir(parents=True, exist_ok=True)
                (root / path).write_text(f"from lib import helper\ndef {name}(): helper()\n")
                if number % 20 == 0:
                    subprocess.run(["git", "add", path], cwd=root, check=True)
                expected[path] = f"{path}::{name}"
                stale += {r.id for r in graph.callers("helper", limit=0)} != {*expected.values()}
    return stale


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("repo", type=Path, nargs="?")
    parser.add_argument("--questions", type=int, default=4000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=0, help="of writing a file and asking")
    options = parser.parse_args()
    if not options.repo and not options.rounds:
        parser.error("give a repository, or --rounds")
    if options.repo:
        questions = draw_questions(options.repo, options.questions, options.seed)
        print(f"{len(questions)} questions; {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
        in_process(options.repo, questions, text=False)
        in_process(options.repo, questions, text=True)
        asyncio.run(over_mcp(options.repo, questions[:1000]))
    if options.rounds:
        stale = stale_answers(options.rounds)
        print(f"{stale} stale answers in {options.rounds} rounds")
        sys.exit(bool(stale))


if __name__ == "__main__":
    main()

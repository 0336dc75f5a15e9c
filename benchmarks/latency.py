"""Time a live graph's answers beside `git grep`, and try to catch it stale.

    python benchmarks/latency.py ../django
    python benchmarks/latency.py ../django --rounds 1000

REPO is asked in place: only its cache is written. The questions are a seeded mix, in equal parts,
of `find` by name, `members` and `impls` of a class, and `callers` of a function or method, each
with a limit of 50. No question is asked twice. The index keeps most of what `refresh(link=True)`
works out, so only in a fresh clone is the first of its two times that of a first refresh.
Needs Linux or macOS.
With --rounds, clones of REPO are written to and asked instead, and a stale answer is a failure.
"""

import argparse
import asyncio
import os
import random
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import median

from scratch import sealed_folder

from gitgraph import Graph

LIMIT = 50
GREPS = 21
GIT_ROUNDS = 10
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
    print("MCP round trips from the server's start, with source lines and what refresh stored")
    print(f"  git grep: {grep * 1e3:.0f} ms")
    report("wall", times, grep)


def calling(name: str) -> str:
    return f"from probe_lib import probed\ndef {name}(): probed()\n"


def stale_answers(source: Path, rounds: int) -> int:
    """A real client asks a server in a clone, at once after each write and each git command."""
    from mcp_server.agent import connect
    from sandbox import Repo

    verdicts: dict[str, list[bool]] = {}
    waits: dict[str, list[float]] = {}
    with sealed_folder() as folder:
        origin = Repo(source.resolve()).clone(folder / "origin")
        origin.git("checkout", "-q", "-B", "probe")
        origin.commit({"probe_lib.py": "def probed(): pass\n"})
        repo = origin.clone(folder / "clone")
        with connect(repo.path) as agent:

            def check(after: str, names: Iterable[str]) -> None:
                started = time.perf_counter()
                answer = agent.callers("probe_lib.py::probed")
                waits.setdefault(after, []).append(time.perf_counter() - started)
                verdicts.setdefault(after, []).append(answer != sorted(names))

            check("the start", [])
            for number in range(GIT_ROUNDS):
                before, now = [f"g{number - 1:06}"] if number else [], [f"g{number:06}"]
                origin.commit({"probe/app.py": calling(now[0])})
                for command, expected in (
                    (("pull", "--ff-only"), now),
                    (("checkout", "HEAD~"), before),
                    (("checkout", "probe"), now),
                    (("reset", "--hard", "HEAD~"), before),
                    (("reset", "--hard", "origin/probe"), now),
                ):
                    repo.git(*command)
                    check(command[0], expected)
            names = {"probe/app.py": now[0]}
            for number in range(rounds):
                # Edits keep the size. Every tenth file is in a new folder; half are tracked.
                path = f"probe{number // 10}/deep/app.py"
                names[path] = f"f{number:06}"
                repo.write({path: calling(names[path])})
                if number % 20 == 0:
                    repo.git("add", path)
                check("write", names.values())
    for after, stale in verdicts.items():
        wait = median(waits[after]) * 1e3
        print(f"After {after}: {sum(stale)} stale of {len(stale)}, median {wait:.0f} ms")
    return sum(map(sum, verdicts.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("repo", type=Path)
    parser.add_argument("--questions", type=int, default=4000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=0, help="of writing a file and asking")
    options = parser.parse_args()
    if options.rounds:
        sys.exit(bool(stale_answers(options.repo, options.rounds)))
    questions = draw_questions(options.repo, options.questions, options.seed)
    print(f"{len(questions)} questions; {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    in_process(options.repo, questions, text=False)
    in_process(options.repo, questions, text=True)
    asyncio.run(over_mcp(options.repo, questions[:1000]))


if __name__ == "__main__":
    main()

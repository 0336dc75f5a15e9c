"""Time gitgraph on the Linux kernel and on a tenth of it.

    python benchmarks/scale.py ../linux-source-6.1
    python benchmarks/scale.py ../linux-source-6.1 --against ../release/bin/gitgraph

The tenth is `include/` and `kernel/`, and other folders, drawn with a fixed seed, up to a tenth of
the lines of C. With `--against PROGRAM`, only the full build of the tenth is timed, for this work
tree and then for that other installation.
"""

import argparse
import random
import shutil
import tempfile
from collections import Counter
from pathlib import Path

from ours import Ours
from timing import Cost, copy_sources, install, program, run, seal_environment

SYMBOL = "kernel/kthread.c::kthread_park"
_ALWAYS = ("include/", "kernel/")


def lines_by_folder(sources: Path) -> Counter[str]:
    lines: Counter[str] = Counter()
    for row in run(
        sources, "git", "grep", "--no-index", "-cz", "", "--", "*.c", "*.h"
    ).splitlines():
        path, _, count = row.partition("\0")
        lines[path.rpartition("/")[0] + "/"] += int(count)
    return lines


def copy_a_tenth(whole: Path, tenth: Path) -> None:
    lines = lines_by_folder(whole)
    folders = sorted(lines)
    random.Random(1).shuffle(folders)
    room = lines.total() // 10
    for folder in sorted(folders, key=lambda name: not name.startswith(_ALWAYS)):
        if lines[folder] <= room:
            room -= lines[folder]
            (tenth / folder).mkdir(parents=True, exist_ok=True)
            for path in (whole / folder).iterdir():
                if path.is_file() and not path.is_symlink():
                    shutil.copy(path, tenth / folder)


def print_row(step: str, cost: Cost) -> None:
    figures = f"{cost.seconds:.2f} s | {cost.cpu_seconds:.2f} s | {cost.peak_bytes / 1e6:,.0f} MB"
    print(f"| {step} | {figures} |", flush=True)


def measure(gitgraph: Path, repository: Path) -> float:
    """Gives the seconds of the full build for each line."""
    lines = lines_by_folder(repository).total()
    print(f"\n{lines:,} lines of C\n\n| Step | Wall | CPU | Peak memory |\n|---|--:|--:|--:|")
    ours = Ours(gitgraph, repository, 7)
    print_row("Full build", build := ours.build())
    sizes = [path.stat().st_size / 1e6 for path in repository.glob(".codegraph/*.zst")]
    print_row("`git status`", ours.git_status())
    print_row("Warm `callers`", ours.warm(SYMBOL))
    print_row("The hook on a one-file commit", ours.hook())
    print_row("Fresh clone, 0 files parsed", ours.in_a_clone(SYMBOL, runs=1))
    print(f"\nBase: {sum(sizes):.1f} MB in {len(sizes)} files, the largest {max(sizes):.1f} MB")
    return build.seconds / lines


def compare(programs: dict[str, Path], drawn: Path) -> None:
    print("| Full build of the tenth | Wall | CPU | Peak memory |\n|---|--:|--:|--:|")
    costs = []
    for name, gitgraph in programs.items():
        copy_sources(drawn, tenth := drawn.with_name("tenth"))
        costs.append(Ours(gitgraph, tenth, 1).build())
        print_row(name, costs[-1])
        shutil.rmtree(tenth)
    wall, cpu, memory = [ours / theirs for ours, theirs in zip(*costs, strict=True)]
    print(f"| Ratio | {wall:.2f} | {cpu:.2f} | {memory:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("source", type=Path, help="the kernel's sources")
    parser.add_argument("--gitgraph", type=Path, help="time this program, not a new wheel")
    parser.add_argument("--against", type=program, help="compare the tenth with this program's")
    parser.add_argument("--tenth", action="store_true", help="leave out the whole kernel")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="gitgraph-scale-") as folder:
        scratch = Path(folder)
        gitgraph = options.gitgraph.absolute() if options.gitgraph else install(scratch)
        seal_environment(scratch)
        copy_a_tenth(source := options.source.resolve(), scratch / "drawn")
        if options.against:
            compare({"This": gitgraph, "The other": options.against}, scratch / "drawn")
            return
        copy_sources(scratch / "drawn", scratch / "tenth")
        tenth = measure(gitgraph, scratch / "tenth")
        if not options.tenth:
            copy_sources(source, scratch / "whole")
            whole = measure(gitgraph, scratch / "whole")
            print(f"\nTime per line, the whole against the tenth: {whole / tenth:.2f}")


if __name__ == "__main__":
    main()

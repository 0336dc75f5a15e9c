"""Four people work, fold and merge for hundreds of commits, on real git with the real hook.

    python benchmarks/team.py --commits 400 --seed 1

It stops at the first broken promise. tests/snapshot/simulation.py says what is checked.
"""

import argparse

from scratch import sealed_folder

# isort: split
from snapshot.simulation import Team


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--commits", type=int, default=400)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with sealed_folder() as folder:
        counts = Team(folder, options.seed).run(options.commits)
    for what, count in sorted(counts.items()):
        print(f"{count:>6,} {what}")
    print("No conflicts, and each clone's graph equalled one built from nothing.")


if __name__ == "__main__":
    main()

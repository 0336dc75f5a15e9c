"""Hook managers that undo `install` when they write their own hooks, and the lasting cure."""

import os
from dataclasses import dataclass

from gitgraph._git.worktree import read_regular_file

#: Harmless for a teammate who does not have gitgraph.
COMMAND = "if command -v gitgraph >/dev/null; then gitgraph hook; fi"


@dataclass(frozen=True)
class Manager:
    #: Files at the root that show the manager is in use.
    signs: tuple[str, ...]
    threat: str
    place: str
    line: str


MANAGERS = (
    Manager(
        (".husky/pre-commit", ".husky/_/h"),
        "husky resets core.hooksPath at each `npm install`",
        "at the end of .husky/pre-commit",
        COMMAND,
    ),
    Manager(
        tuple(
            f"{stem}.{suffix}"
            for stem in ("lefthook", ".lefthook", ".config/lefthook")
            for suffix in ("yml", "yaml", "toml", "json", "jsonc")
        ),
        "lefthook rewrites the hook whenever its configuration changes",
        "under pre-commit.commands in that configuration",
        f'gitgraph: {{run: "{COMMAND}"}}',
    ),
    Manager(
        (".pre-commit-config.yaml",),
        "`pre-commit install` rewrites the hook",
        "at the end of repos in .pre-commit-config.yaml",
        "- {repo: local, hooks: [{id: gitgraph, name: gitgraph, language: system, "
        f"entry: \"sh -c '{COMMAND}'\", always_run: true, pass_filenames: false}}]}}",
    ),
)


def manager_notes(root: str) -> list[str]:
    notes = []
    for manager in MANAGERS:
        found = [read_regular_file(os.path.join(root, name), 1 << 20) for name in manager.signs]
        texts = [text for text in found if text is not None]
        if texts and not any(b"gitgraph hook" in text or b"id: gitgraph" in text for text in texts):
            notes.append(
                f"{manager.threat}, which can turn gitgraph off until the next `gitgraph install`; "
                f"to keep it on, add this line {manager.place}: {manager.line}"
            )
    return notes

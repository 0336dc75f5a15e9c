"""The `include` and `exclude` patterns, which are written as in `.gitignore`."""

from collections.abc import Iterable
from fnmatch import fnmatchcase


class Patterns:
    """Matched a folder at a time with `fnmatch`, whose time is bounded whatever the pattern."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._rules: list[tuple[bool, bool, list[str]]] = []
        for pattern in patterns:
            body = pattern.removeprefix("!").replace("\\", "/")
            anchored = "/" in body.rstrip("/")
            parts = [part for part in body.split("/") if part not in ("", ".")]
            rule = (
                not pattern.startswith("!"),
                body.endswith("/"),
                parts if anchored else ["**", *parts],
            )
            self._rules.append(rule)

    def match(self, path: str) -> bool:
        """Whether the last pattern that names the file, or a folder above it, has no `!`."""
        names = path.split("/")
        for positive, folders_only, parts in reversed(self._rules):
            depths = {0}
            for part in parts:
                if part == "**":
                    depths = set(range(min(depths), len(names) + 1))
                else:
                    depths = {
                        d + 1 for d in depths if d < len(names) and fnmatchcase(names[d], part)
                    }
                if not depths:
                    break
            if depths and (not folders_only or min(depths) < len(names)):
                return positive
        return False

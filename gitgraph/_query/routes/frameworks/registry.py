"""What was registered on which router, and the full paths that follow from the mounts."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from gitgraph._query.routes.machine import Machine
from gitgraph._query.routes.values import (
    DOUBT,
    HOLE,
    Call,
    Router,
    Site,
    Trial,
    Value,
    as_list,
    as_text,
    force,
)

ANY = "ANY"
VERBS = ("get", "post", "put", "patch", "delete", "head", "options", "trace")
MAX_PLACES = 500


class Found(NamedTuple):
    framework: str
    method: str
    path: str
    handler: Value
    site: Site
    #: For `reverse` and `url_for`.
    name: str = ""


class Mount(NamedTuple):
    parent: Router
    prefix: str
    #: It takes the place of the child's own prefix.
    replaces: bool
    trial: Trial
    in_tests: bool


def join(framework: str, prefix: str, path: str) -> str:
    if framework in ("fastapi", "django"):
        return prefix + path
    doubt = DOUBT * (DOUBT in prefix + path)
    prefix, path = prefix.replace(DOUBT, ""), path.replace(DOUBT, "")
    if path.startswith(HOLE) and not prefix:
        return path + doubt
    joined = f"{prefix.rstrip('/')}/{path.lstrip('/')}" if path else prefix
    return (joined.rstrip("/") if framework in ("express", "nestjs") else joined) + doubt


def method_name(value: Value) -> str:
    """From a string, or a constant such as `http.MethodGet`."""
    word = getattr(value, "last", None) or as_text(value).replace(DOUBT, "")
    word = word.lower().removeprefix("method")
    known = word in (*VERBS, "any", "websocket") or (isinstance(value, str) and word.isalpha())
    return word.upper() if known else "?"


def method_names(value: Value) -> list[str]:
    return [method_name(force(item)) for item in as_list(value)]


class Registry:
    def __init__(self, machine: Machine, frameworks: set[str]) -> None:
        self.machine = machine
        self.frameworks = frameworks
        self._routes: list[tuple[Router, Found, Trial]] = []
        self._mounts: dict[Router, list[Mount]] = defaultdict(list)
        self._places: dict[Router, list[str]] = {}

    def add(
        self,
        router: Router,
        methods: list[str],
        path: str,
        handler: Value,
        call: Call,
        name: str = "",
    ) -> None:
        for method in methods:
            found = Found(router.framework, method, path, handler, call.site, name)
            self._routes.append((router, found, self.machine.trial))

    def mount(
        self, parent: Router, child: Router, prefix: str, call: Call, *, replaces: bool = False
    ) -> None:
        machine = self.machine
        calls = [call, *[outer for _, outer in machine.stack]]
        in_tests = any(machine.in_tests(each.site.file) for each in calls)
        self._mounts[child].append(Mount(parent, prefix, replaces, machine.trial, in_tests))

    def _prefixes(self, router: Router) -> list[str]:
        if router not in self._places:
            self._places[router] = [HOLE]  # for a router that is mounted in itself
            mounts = [m for m in self._mounts[router] if self.machine.counts(m.trial)]
            # Where a test mounts a router says nothing, if the product does so too.
            mounts = [m for m in mounts if not m.in_tests] or mounts
            kind, places = router.framework, []
            for mount in mounts:
                own = "" if mount.replaces else router.prefix
                for outer in self._prefixes(mount.parent):
                    places.append(join(kind, join(kind, outer, mount.prefix), own))
            places = list(dict.fromkeys(places))
            if len(places) > MAX_PLACES:
                self.machine.notes.add(
                    f"a router is mounted in over {MAX_PLACES} places; the rest are {{?}}"
                )
                places[MAX_PLACES:] = [HOLE]
            self._places[router] = places or [
                join(kind, "" if router.is_root else HOLE, router.prefix)
            ]
        return self._places[router]

    def routes(self) -> Iterator[Found]:
        for router, found, trial in self._routes:
            if self.machine.counts(trial):
                for prefix in self._prefixes(router):
                    yield found._replace(path=join(router.framework, prefix, found.path))

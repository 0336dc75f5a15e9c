"""A route as every framework reports it."""

from typing import Any, NamedTuple

#: In a path: a part that could not be worked out, and a default that may be set otherwise.
HOLE, DOUBT = "\0", "\1"
#: The method of a route that takes them all.
ANY = "ANY"
#: The file of a route that only another revision has.
NOWHERE = -1


class Endpoint(NamedTuple):
    path: str
    #: In capitals; ANY, or "?" if it is unknown.
    method: str
    framework: str
    #: The handler; if `handler` is not "symbol", the symbol around the registration.
    symbol: int
    #: "symbol", "inline" or "unknown".
    handler: str
    #: Where it is registered.
    file: int
    line: int
    #: What a request may call it by in place of its path, as in `reverse("name")`.
    name: str = ""
    #: Only a test, which `file` and `line` are in, gives this path to a handler of the product.
    staged: bool = False
    #: The start of `path` that `Framework.route_prefix` gave. Tests leave it out.
    prefix: str = ""
    #: So many of the last segments of `path` are defaults, which a request may leave out.
    defaults: int = 0

    @property
    def shortened(self) -> list[str]:
        return [self.path.rsplit("/", n + 1)[0] or "/" for n in range(self.defaults)]

    @property
    def shown(self) -> str:
        return self.path.replace(DOUBT, "").replace(HOLE, "{?}") or "/"

    @property
    def confidence(self) -> str:
        unsure = HOLE in self.path or DOUBT in self.path or self.method == "?"
        return "guess" if unsure or self.handler == "unknown" else "resolved"

    @property
    def identity(self) -> object:
        return self.path, self.method, self.line


class Routes(NamedTuple):
    endpoints: list[Endpoint]
    #: The paths of files that could not be read in full, each with the reason.
    unread: list[tuple[str, str]]
    #: What else the answer leaves out.
    notes: list[str]


#: `Routes` as a cache keeps them, with plain rows.
Explored = tuple[list[Any], list[tuple[str, str]], list[str]]


class Caller(NamedTuple):
    """A call that may send a request, and the symbol that it stands in."""

    symbol: int
    file: int
    line: int

"""Bounded inference whose results do not depend on the order of the questions."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, TypeVarTuple

from gitgraph._link.project import File, Project, Symbol

#: How many definitions, imports or base types one inference may pass through in a row.
MAX_HOPS = 28

_T = TypeVar("_T")
_M = TypeVar("_M", bound="Memo")
_Arguments = TypeVarTuple("_Arguments")
#: A result, the fuel that it needed, and the group of its looks.
_Entry = tuple[Any, int, int]


class Memo:
    """Cutting a cycle where it is first noticed would make answers depend on which file was
    linked first, and a lazy answer differ from a full one. So nothing detects cycles. Each hop
    spends fuel, a result is a function of its key and the fuel left, and one that never ran dry
    is reused whenever there is as much fuel as it needed."""

    def __init__(self, project: Project, hops: int = MAX_HOPS) -> None:
        self.project = project
        self._recorder = project.recorder
        #: The values of expressions within the current hop.
        self.frame: dict[Any, Any] = {}
        self._hops = self._fuel = self._lowest = hops
        self._settled: dict[Hashable, _Entry] = {}
        self._cut_short: dict[Hashable, _Entry] = {}

    def begin(self) -> None:
        """Start on a file: the recorder then collects what its edges depend on."""
        self.frame = {}
        self._fuel = self._lowest = self._hops
        self._recorder.current = set()

    @property
    def ran_dry(self) -> bool:
        """Whether the current hop has led into a cycle, or a chain too long to follow."""
        return self._lowest < 0

    def within(self, other: "Memo", compute: Callable[[], _T]) -> _T:
        """Return `compute()`, which runs in another linker of the project, on this one's fuel."""
        outer = (other.frame, other._fuel, other._lowest)
        other.frame, other._fuel, other._lowest = {}, self._fuel, self._fuel
        result, lowest = compute(), other._lowest
        other.frame, other._fuel, other._lowest = outer
        self._lowest = min(self._lowest, lowest)
        return result

    def memoized(
        self,
        key: Hashable,
        compute: Callable[[], _T],
        on_exhaustion: _T,
        reads: File | Symbol | None = None,
    ) -> _T:
        """Return `compute()`, once for each key, as one hop; `on_exhaustion` if none is left.

        Every result that is kept between files must be kept here, or what it read is not
        recorded for the files that reuse it. `reads` is the definition or file that `compute`
        looks into directly, not through `project`.
        """
        fuel = self._fuel
        entry = self._settled.get(key)
        if entry is None or entry[1] > fuel:
            entry = self._work_out(key, compute, 1, reads) if fuel else (on_exhaustion, 1, 0)
        if fuel - entry[1] < self._lowest:
            self._lowest = fuel - entry[1]
        self._recorder.current.add(entry[2])
        result: _T = entry[0]
        return result

    def reused(self, key: Hashable, compute: Callable[..., _T], *arguments: object) -> _T:
        """Return `compute(*arguments)`, once for each key. It is no hop, so it only saves time."""
        fuel = self._fuel
        entry = self._settled.get(key)
        if entry is None or entry[1] > fuel:
            entry = self._work_out(key, compute, 0, None, arguments)
        if fuel - entry[1] < self._lowest:
            self._lowest = fuel - entry[1]
        self._recorder.current.add(entry[2])
        result: _T = entry[0]
        return result

    def _work_out(
        self,
        key: Hashable,
        compute: Callable[..., object],
        hops: int,
        reads: File | Symbol | None,
        arguments: tuple[object, ...] = (),
    ) -> _Entry:
        fuel, recorder = self._fuel, self._recorder
        if entry := self._cut_short.get((key, fuel)):
            return entry
        outer = (self.frame, self._lowest, recorder.current)
        self.frame, recorder.current = {}, {reads.dependency} if reads else set()
        self._fuel = self._lowest = fuel - hops
        result = compute(*arguments) if arguments else compute()
        entry = (result, fuel - self._lowest, recorder.group(recorder.current))
        if self._lowest < 0:
            self._cut_short[key, fuel] = entry
        else:
            self._settled[key] = entry
        self._fuel = fuel
        self.frame, self._lowest, recorder.current = outer
        return entry

    def named_by_place(
        self, sort: str, name: str, place: Callable[[Symbol], str | None]
    ) -> dict[str, list[Symbol]]:
        """Return the symbols called `name` by their `place`, such as a package, without those that
        have none. The result is kept for each `sort`, so one sort must have one `place`."""

        def compute() -> dict[str, list[Symbol]]:
            groups: dict[str, list[Symbol]] = {}
            for symbol in self.project.named(name):
                if (where := place(symbol)) is not None:
                    groups.setdefault(where, []).append(symbol)
            return groups

        return self.memoized((sort, name), compute, {})


def reused(method: Callable[[_M, *_Arguments], _T]) -> Callable[[_M, *_Arguments], _T]:
    """Have `Memo.reused` keep a method's results. It must not be one that `likely` narrows."""

    @wraps(method)
    def kept(self: _M, *arguments: *_Arguments) -> _T:
        return self.reused((method, arguments), method, self, *arguments)

    return kept

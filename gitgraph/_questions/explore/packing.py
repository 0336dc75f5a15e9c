"""Fitting a flow into a budget: first its chain, then the source of its main steps."""

import json
from collections.abc import Callable, Sequence

from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._questions import unread
from gitgraph._questions.decisions.ties import notes_on
from gitgraph._questions.explore.excerpts import around, code_lines, numbered
from gitgraph._questions.explore.links import Links
from gitgraph._questions.explore.walk import Tree, way_to
from gitgraph._questions.retrieval.tokens import count_cautiously
from gitgraph._results.exploration import Exploration, Step
from gitgraph._wording import first_few

#: The part of the budget that the chain may take. JSON spends several times as much on a step.
_CHAIN = {"text": 0.42, "json": 0.8}
#: More steps than one for so many tokens would bury the main ones.
_TOKENS_A_STEP, _TOKENS_A_SOURCE = 75, 160
#: A function of so few lines is shown whole from the start.
_SHORT = 12
_NAMED = 6


class Packer:
    def __init__(
        self, reader: IndexReader, links: Links, tree: Tree, notes: Sequence[str], form: str
    ) -> None:
        self._reader, self._links, self._tree = reader, links, tree
        self._notes, self._form = list(notes), form
        self._chosen: list[SymbolRow] = []
        self._sources: dict[SymbolRow, str] = {}

    def pack(self, ranked: Sequence[SymbolRow], budget: int) -> Exploration:
        order = list(dict.fromkeys([s for symbol in ranked for s in way_to(self._tree, symbol)]))
        least = len(way_to(self._tree, ranked[0]))
        self._take(
            order[: max(least, budget // _TOKENS_A_STEP)],
            least,
            lambda: self._cost() <= budget * _CHAIN[self._form],
        )
        self._notes += self._limits()
        self._take(self._chosen, 0, lambda: self._cost() <= budget)
        while self._notes and self._cost() > budget:
            self._notes.pop(0)
        self._add_sources(self._chosen[: max(budget // _TOKENS_A_SOURCE, 1)], budget)
        return self._answer()

    def _take(self, order: list[SymbolRow], least: int, fits: Callable[[], bool]) -> None:
        """Choose the longest start of `order` that fits."""
        most = len(order)
        while least < most:
            middle = (least + most + 1) // 2
            self._chosen = order[:middle]
            least, most = (middle, most) if fits() else (least, middle - 1)
        self._chosen = order[:least]

    def _add_sources(self, symbols: list[SymbolRow], budget: int) -> None:
        """Give each function the lines around its steps, and then the best ones all their lines."""
        self._reader.sources.load({symbol.file for symbol in symbols})
        code = {symbol: code_lines(self._reader, symbol) for symbol in symbols}
        briefs, wholes = {}, {}
        for symbol, lines in code.items():
            inner = [s for s in symbols if s.file == symbol.file and s.line > symbol.line]
            apart = {n for s in inner for n in code[s] if n > s.line}
            own = {number: line for number, line in lines.items() if number not in apart}
            links = self._links.known.get(symbol, ())
            steps = {link.line for link in links if link.target in self._chosen}
            brief = own if len(own) <= _SHORT else around(own, steps)
            wholes[symbol] = numbered(own, lines)
            briefs[symbol] = numbered(brief, lines) if len(brief) > 1 or brief == own else ""
        spent = self._cost()
        for sources, ceiling in (
            (briefs, (spent + 3 * budget) / 4),
            (wholes, budget),
            (briefs, budget),
        ):
            for symbol, source in sources.items():
                before = self._sources.get(symbol, "")
                if spent < spent + count_cautiously(source) - count_cautiously(before) <= ceiling:
                    self._sources[symbol] = source
                    if (cost := self._cost()) <= ceiling:
                        spent = cost
                    else:
                        self._sources[symbol] = before

    def _limits(self) -> list[str]:
        """Return the notes on the chosen steps, the most needed last."""
        reader, chosen = self._reader, self._chosen
        notes = unread.among(reader, {symbol.file for symbol in chosen})
        vague = [*dict.fromkeys([n for s in chosen for n in sorted(self._links.vague.get(s, ()))])]
        if vague:
            names = first_few(vague, _NAMED)
            notes.append(f"not followed, for too many candidates: {names}")
        notes.append("calls of unknown values and of other packages are not followed")
        notes += notes_on(reader, chosen)
        return [*notes, "for more, explore or show a step, or raise the budget"]

    def _cost(self) -> int:
        answer = self._answer()
        printed = answer.to_text() if self._form == "text" else json.dumps(answer.to_json()) + "\n"
        return count_cautiously(printed)

    def _answer(self) -> Exploration:
        tree, chosen = self._tree, set(self._chosen)
        below: dict[SymbolRow | None, list[SymbolRow]] = {}
        for symbol in self._chosen:
            below.setdefault(tree[symbol].parent, []).append(symbol)
        steps = []
        seen: set[SymbolRow] = set()
        earlier: set[SymbolRow] = set()
        pending = [(symbol, 0) for symbol in reversed(below.get(None, []))]
        while pending:
            symbol, depth = pending.pop()
            link, onward = tree[symbol].link, self._links.known.get(symbol, ())
            earlier = earlier if depth else set(seen)
            seen.add(symbol)
            joined = [k.target for k in onward if k.target in earlier and symbol not in below]
            steps.append(
                Step(
                    id=symbol.id,
                    name=symbol.name,
                    kind=symbol.kind,
                    path=symbol.path,
                    line=symbol.line,
                    confidence="guess" if link.guessed else "resolved",
                    depth=depth,
                    how=link.how or None,
                    unfollowed=len({k.line for k in onward if k.target not in chosen}) or None,
                    joins=joined[0].qualified if joined else None,
                    source=self._sources.get(symbol) or None,
                )
            )
            children = sorted(below.get(symbol, ()), key=lambda s: (tree[s].link.line, s.place))
            pending += [(child, depth + 1) for child in reversed(children)]
        view = self._reader.view
        return Exploration(
            results=steps,
            total=len(tree),
            notes=self._notes,
            parsed=view.parsed,
            linked=len(view.linked),
            skipped=view.get("skipped"),
        )

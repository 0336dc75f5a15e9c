"""From spans to the links between services."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from typing import NamedTuple

from gitgraph._facts.edges import Confidence
from gitgraph._facts.model import FUNCTION_KINDS
from gitgraph._frameworks.routing import table
from gitgraph._frameworks.routing.endpoints import ANY, Endpoint
from gitgraph._frameworks.routing.links import request_links
from gitgraph._frameworks.routing.matching import request_shape, route_shape, route_shapes, score
from gitgraph._frameworks.services.points import styles
from gitgraph._index.line_owners import line_owners
from gitgraph._index.reader import EdgeRow, IndexReader, SymbolRow
from gitgraph._tracing.findings import Findings
from gitgraph._tracing.otlp import Place, Span, SpanId
from gitgraph._wording import count

#: How many calls may lie between the code of a span and the line that sends its request.
_MAX_STEPS = 4


class _Code(NamedTuple):
    symbol: SymbolRow
    #: 0 if the span names no line of it.
    line: int = 0


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _only(symbols: set[SymbolRow], *hints: str) -> SymbolRow | None:
    """Return the one symbol, or the one whose id has the first hint that tells them apart."""
    for hint in filter(None, map(_letters, hints)):
        symbols = {symbol for symbol in symbols if hint in _letters(symbol.id)} or symbols
    return next(iter(symbols)) if len(symbols) == 1 else None


class SpanMatcher:
    def __init__(self, reader: IndexReader, spans: Mapping[SpanId, Span]) -> None:
        self._reader, self._spans = reader, spans
        self._found = Findings(reader)
        self._code = cache(self._code_of)
        self._senders: dict[SpanId, _Code | None] = {}

    def match(self) -> Findings:
        found, links, unknown = self._found, set[tuple[_Code, SymbolRow]](), set[Place]()
        for span in self._spans.values():
            if code := self._code(span.place):
                found.ran.add(code.symbol)
                links.update([(sender, code.symbol) for sender in self._senders_of(span)])
            elif span.place.receives:
                unknown.add(span.place)
        for sender, handler in links:
            self._link(sender, handler)
        # No test is known to have run them, and any may.
        found.shared.update(found.ran)
        if unknown:
            first = min(unknown)
            name = first.route or first.path or first.rpc_method or first.function
            found.notes.append(
                f"found no single handler for {count(len(unknown), 'kind')} of request, such as "
                f"{' '.join(filter(None, (first.method, name)))!r} of the service {first.service!r}"
            )
        return found

    def _senders_of(self, span: Span) -> Iterator[_Code]:
        """Yield the code that sent the request or the messages that a span took."""
        if not span.place.receives:
            # A framework's span may say nothing of the code, and leave that to its child.
            parent = self._spans.get(span.parent)
            if not parent or not parent.place.receives or self._code(parent.place):
                return
            span = parent
        yield from filter(None, map(self._sender, [span.parent, *span.links]))

    def _sender(self, start: SpanId) -> _Code | None:
        """Return the nearest code at or above a span, within its service."""
        walked, at, code = [], start, None
        while at not in self._senders and (span := self._spans.get(at)):
            self._senders[at] = None  # which also ends a circle of parents
            walked.append(at)
            if (code := self._code(span.place)) or span.place.receives:
                break
            at = span.parent
        code = code or self._senders.get(at)
        self._senders.update(dict.fromkeys(walked, code))
        return code

    def _link(self, sender: _Code, handler: SymbolRow) -> None:
        """Confirm the static link from the sender, or from what it calls, or else add one."""
        reader = self._reader
        static = [
            edge
            for edge in reader.edges_into([handler.number], ("requests", "calls"), by_name=False)
            if edge.how and edge.confidence != Confidence.OBSERVED
        ]
        level = {sender.symbol.number}
        for _ in range(_MAX_STEPS + 1):
            near = [edge for edge in static if edge.source in level]
            near = [edge for edge in near if edge.line == sender.line] or near
            if len({edge.source for edge in near}) == 1:
                return self._found.confirm(min(near, key=lambda edge: edge.line))
            if near or not static:
                break
            level = {edge.target for number in level for edge in self._calls(number)}
        line = sender.line or sender.symbol.line
        is_route = handler.number in request_links(reader).handlers
        return self._found.add(sender.symbol, line, handler, "requests" if is_route else "calls")

    def _calls(self, number: int) -> list[EdgeRow]:
        reader = self._reader
        with reader.linker_only():
            edges = reader.edges_from(reader.symbol(number).file, ("calls",), source=number)
        return [edge for edge in edges if edge.is_sure]

    def _code_of(self, place: Place) -> _Code | None:
        if code := self._written(place):
            return code
        handler = place.receives and (self._by_route(place) or self._by_procedure(place))
        return _Code(handler) if handler else None

    def _file(self, path: str) -> int | None:
        """Return the file of a path, which has the folders of the machine or image that ran it."""
        parts = path.replace("\\", "/").split("/")
        for start in range(len(parts)):
            tail = "/" + "/".join(parts[start:])
            files = [n for n, its in self._by_name.get(parts[-1], ()) if f"/{its}".endswith(tail)]
            if files:
                return files[0] if len(files) == 1 else None
        return None

    @cached_property
    def _by_name(self) -> dict[str, list[tuple[int, str]]]:
        files = defaultdict(list)
        for file in self._reader.files.values():
            if file.is_code:
                files[file.path.rpartition("/")[2]].append((file.number, file.path))
        return files

    def _written(self, place: Place) -> _Code | None:
        """Return the function that a span's `code` attributes name."""
        reader = self._reader
        *owners, name = re.split(r"[.:\\/#]+", f"{place.namespace}.{place.function}")
        file = self._file(place.file) if place.file else None
        line = int(place.line) if place.line.isdecimal() and len(place.line) < 10 else 0
        named = {s for s in reader.named(name) if s.kind in FUNCTION_KINDS} if name else set()
        if file:
            at = line_owners(reader).at(file, line)
            # With no name to agree on, a library's file may only be called like one of ours.
            is_ours = not name and place.file.replace("\\", "/").endswith(at.path)
            if at in named or (is_ours and at.kind in FUNCTION_KINDS):
                return _Code(at, line)
            named = {symbol for symbol in named if symbol.file == file}
        elif owner := _letters(owners[-1]):  # or else it may be a library's function of that name
            named = {symbol for symbol in named if owner in _letters(symbol.id)}
        else:
            named = {symbol for symbol in named if symbol.path.endswith(place.file.split("/")[-1])}
        symbol = _only(named, *reversed(owners), place.service)
        if symbol and not symbol.start_line <= line <= symbol.end_line:
            line = 0
        return _Code(symbol, line) if symbol else None

    @cached_property
    def _routes(self) -> list[Endpoint]:
        routes = table.routes(self._reader, tests=False).endpoints
        return [route for route in routes if route.handler != "unknown"]

    def _by_route(self, place: Place) -> SymbolRow | None:
        routes = [r for r in self._routes if r.method in (ANY, place.method) or not place.method]
        if place.route:
            shape = route_shape(place.route)
            routes = [route for route in routes if shape in route_shapes(route.path)]
        else:
            request = request_shape(place.path)
            fits = [
                (fit, route)
                for route in (routes if place.path else ())
                for shape in route_shapes(route.path)
                if (fit := score(shape, request)) is not None
            ]
            best = max(fits, default=(None,))[0]
            routes = [route for fit, route in fits if fit == best]
        return _only({self._reader.symbol(route.symbol) for route in routes}, place.service)

    def _by_procedure(self, place: Place) -> SymbolRow | None:
        """Return the method that serves a remote procedure, in the spelling of its language."""
        reader = self._reader
        service, _, name = f"{place.rpc_service}/{place.rpc_method}".strip("/").rpartition("/")
        named = {
            symbol
            for spelling in (styles(name) if name else ())
            for symbol in reader.named(spelling)
            if symbol.kind in FUNCTION_KINDS and not reader.is_test(symbol.path, symbol.qualified)
        }
        served = {
            reader.symbol(edge.target)
            for edge in reader.edges_into([symbol.number for symbol in named], ("calls",))
            if edge.how.lower() == place.rpc_system != ""
        }
        owner = service.rpartition(".")[2]
        stem = _letters(owner).removesuffix("service")
        own = {symbol for symbol in named if stem and stem in _letters(symbol.id)}
        return _only(served or own, place.service, owner, "impl", "server")

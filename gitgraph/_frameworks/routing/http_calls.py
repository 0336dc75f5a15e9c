"""Calls that seem to send a request, with what is known of its method and path."""

import re
from typing import NamedTuple

from gitgraph._frameworks.interpreter.machine import Machine
from gitgraph._frameworks.interpreter.values import (
    DOUBT,
    HOLE,
    NAMED,
    UNKNOWN,
    Call,
    Member,
    Outside,
    Site,
    Value,
    as_text,
    force,
)
from gitgraph._frameworks.routing import candidates
from gitgraph._frameworks.routing.dispatch import Dispatcher
from gitgraph._frameworks.routing.endpoints import Explored
from gitgraph._frameworks.routing.interpreted import explore, route_readers
from gitgraph._frameworks.routing.registry import VERBS, method_name
from gitgraph._index.line_owners import line_owners
from gitgraph._index.reader import IndexReader

_CLIENT = re.compile(
    rf"(?i){candidates.CLIENT_WORDS}|\bky\b"
    r"|\bgot\b|\b(?:ac|c|s|app|server|instance|service)\.\w+$|jquery|\$|xhr"
)
_VERB = re.compile(r"(?i)(get|post|put|patch|delete|head|options)(?:For\w+|Form|JSON)?")
_PLAIN = {"urlopen": "?", "open": "?", "del": "DELETE", "websocket_connect": "WEBSOCKET"}
_FETCHES = ("fetch", "$fetch", "useFetch", "ofetch", "axios", "ky", "got")
_GENERAL = (
    "request",
    "Request",
    "stream",
    "NewRequest",
    "NewRequestWithContext",
    "exchange",
    "uri",
)
_BASES = ("baseURL", "base_url", "baseUrl", "prefixUrl")


class Request(NamedTuple):
    method: str
    path: str
    site: Site


def _is_path(value: Value) -> bool:
    return isinstance(value, str) and value.lstrip(HOLE + DOUBT).startswith(("/", "http", NAMED))


def _base(callee: Outside) -> str:
    for name, call in callee.calls():
        options = call.arguments[0] if call.arguments else None
        for table in (call.keywords, options if isinstance(options, dict) else {}):
            for key in _BASES:
                if key in table:
                    return as_text(table[key])
        if name in ("baseUrl", "rootUri") or (name == "create" and isinstance(options, str)):
            return as_text(options)
    return ""


class _RequestObserver(Dispatcher):
    """Notes requests. Routers are still followed, so that registering is not taken for one."""

    def __init__(self, machine: Machine) -> None:
        super().__init__(machine, route_readers(machine.reader))
        self._requests: list[Request] = []

    def is_urgent(self, name: str, call: Call) -> bool:
        table = next((t for t in call.arguments if isinstance(t, dict) and "url" in t), None)
        if table and ("method" in table or _VERB.fullmatch(name)):
            # As generated clients do it. Their runtime is not worth following.
            method = method_name(force(table.get("method", name)))
            self._note(method, HOLE + as_text(table["url"]), call)
            return False
        is_known = _VERB.fullmatch(name) or name in _GENERAL + _FETCHES
        given = call.arguments[:3] if is_known or name in self.machine.builders else []
        return any(
            _is_path(text := force(a)) or (isinstance(text, str) and "/" in text) for a in given
        )

    def _is_lost_router(self, callee: Outside) -> bool:
        return False

    def called(self, callee: Outside | Member, call: Call) -> Value:
        name = callee.name if isinstance(callee, Member) else callee.last
        if name in ("reverse", "reverse_lazy", "url_for", "url_path_for") and call.arguments:
            return f"{NAMED}{as_text(call.get(0))}?"
        if isinstance(callee, Member):
            return super().called(callee, call)
        if name == "urljoin":
            return as_text(call.get(0)).rstrip("/") + "/" + as_text(call.get(1)).lstrip("/")
        is_java = self.machine.language(call.site.file) == "java"
        known = _VERB.fullmatch(name) or name in _PLAIN or name in _GENERAL + _FETCHES + ("ajax",)
        is_client = (
            _CLIENT.search(callee.name)
            or name in _FETCHES
            or (is_java and (not callee.origin or name == "uri" or "For" in name))
        )
        if known and is_client and not self.machine.decorating:
            self._request(callee, call)
        return super().called(callee, call)

    def _request(self, callee: Outside, call: Call) -> None:
        name, given = callee.last, [force(argument) for argument in call.arguments[:3]]
        options = call.keywords | next((table for table in given if isinstance(table, dict)), {})
        methods = [method_name(v) for v in given[:2] if name in (*_GENERAL, "open")]
        for step, earlier in callee.calls() if name == "uri" else ():
            methods.append(method_name(earlier.get(0) if step == "method" else step))
        paths = [v for v in given if _is_path(v)] if name in (*_GENERAL, "open") else given[:1]
        path = force(options.get("url", options.get("path", UNKNOWN)))
        path = path if not paths or isinstance(paths[0], dict) else paths[0]
        if not isinstance(path, str):
            return
        if verb := _VERB.fullmatch(name):
            method = verb[1].upper()
        elif "method" in options:
            method = method_name(force(options["method"]))
        elif name in _FETCHES:
            is_open = HOLE in options or any(isinstance(v, Outside) for v in given[1:])
            method = "?" if is_open else "GET"
        else:
            method = next((m for m in methods if m.lower() in VERBS), _PLAIN.get(name, "?"))
        base = "" if path.startswith(("http", NAMED)) else _base(callee)
        if base or (not _is_path(path) and "/" in path and path[0] != HOLE):
            path = f"{(base or HOLE).rstrip('/')}/{path.lstrip('/')}"
        self._note(method, path, call)

    def _note(self, method: str, path: str, call: Call) -> None:
        """Note a request at the call that brought in the path, not at a wrapper."""
        if _is_path(path):
            outer = [
                c for _, c in self.machine.stack if any(_is_path(force(a)) for a in c.arguments)
            ]
            self._requests.append(Request(method, path.replace(DOUBT, ""), [*outer, call][0].site))

    def requests(self) -> list[Request]:
        for found in self.declared(lambda reader, kind: reader.class_requests(kind)):
            path = found.path.replace(DOUBT, "")
            self._requests.append(Request(found.method, path, found.handler.site))
        return list(dict.fromkeys(self._requests))


def requests(reader: IndexReader) -> Explored:
    """Return a row for each request: its method and path, then the fields of a `Caller`."""

    def work(machine: Machine) -> list[tuple[object, ...]]:
        observer, owners = _RequestObserver(machine), line_owners(reader)
        machine.explore(lambda wrappers: candidates.handing_paths(reader, wrappers))
        return [(r.method, r.path, owners.at(*r.site).number, *r.site) for r in observer.requests()]

    return explore(reader, candidates.requesting(reader), work)

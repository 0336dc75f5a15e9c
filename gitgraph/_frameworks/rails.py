"""Rails' routes, as `ActionDispatch::Routing::Mapper` draws them."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from gitgraph._frameworks.routing.endpoints import ANY, HOLE, Endpoint
from gitgraph._frameworks.routing.route_files import (
    Call,
    Closure,
    Constant,
    RouteFileFramework,
    RouteFiles,
    Word,
    as_list,
    as_text,
    entries,
)
from gitgraph._index.reader import EdgeRow, IndexReader, SymbolRow
from gitgraph._inflection import camel_case, plural, singular

_VERBS = ("get", "post", "put", "patch", "delete", "options")
#: The routes of a resource: where each lies, its method and its action.
_STANDARD = (
    ("collection", "get", "index"), ("collection", "post", "create"), ("new", "get", "new"),
    ("member", "get", "edit"), ("member", "get", "show"), ("member", "patch", "update"),
    ("member", "put", "update"), ("member", "delete", "destroy"),
)  # fmt: skip
#: These actions add nothing to the path of their resource.
_CANONICAL = ("index", "create", "new", "show", "update", "destroy")
_PLACES = ("collection", "member", "new")
_RESOURCE_OPTIONS = ("as", "controller", "path", "only", "except", "param", "concerns")
_INHERITED = ("controller", "action", "to", "via", "shallow", "only", "except", "format")
#: Their blocks draw no routes.
_INERT = ("redirect", "direct", "resolve", "lambda", "proc")
_API_ONLY = re.compile(r"(?m)^\s*config\.api_only\s*=\s*true")


class _Resource(NamedTuple):
    path: str
    #: What its members add to the path, and what that is called in nested routes.
    member: str
    nested: str
    is_shallow: bool


class _Scope(NamedTuple):
    path: str = ""
    shallow_path: str = ""
    module: str = ""
    resource: _Resource | None = None
    #: "resource" right inside its block, and otherwise "nested", one of _PLACES, or "".
    level: str = ""


def _normalized(path: str) -> str:
    """Return a path as Rails prints it, but without the optional format."""
    path = re.sub("/+", "/", f"/{path}".removesuffix("(.:format)")).rstrip("/")
    path = re.sub(r"/(\(+)/?", r"\1/", path)
    if re.fullmatch(r"(\(+[^)]+\))(\(+/:[^)]+\))*", path):
        path = re.sub(r"^(\(+)/", r"/\1", path)
    return path or "/"


class _Mapper(RouteFiles):
    def start(self, files: list[int]) -> None:
        self._concerns: dict[str, Closure] = {}
        self._mounts: dict[str, str] = {}
        paths = {file: self.reader.path(file) for file in files}
        # An application comes before its engines, and draws most other files itself.
        for file in sorted(files, key=lambda f: ("/routes/" in paths[f], paths[f].count("/"))):
            if file not in self.loaded:
                self._root = paths[file].rpartition("config/routes")[0]
                settings = self.reader.file_at(f"{self._root}config/application.rb")
                self._is_api = settings and _API_ONLY.search(
                    self.reader.sources.source(settings.number)
                )
                self._scope, self._inherited = _Scope(HOLE), dict[str, Any]()
                self.load(file)

    def unbound(self, name: str) -> Any:
        return Constant(name.lstrip(":")) if name.lstrip(":")[:1].isupper() else None

    @contextmanager
    def _within(self, options: dict[str, Any] | None = None, **changes: Any) -> Iterator[None]:
        outer = self._scope, self._inherited
        self._scope = self._scope._replace(**changes)
        self._inherited = {**self._inherited, **(options or {})}
        yield
        self._scope, self._inherited = outer

    def called(self, call: Call) -> Any:
        receiver, name, given = call.receiver, call.name, list(call.arguments)
        has_block = given and isinstance(given[-1], Closure)
        block = given.pop() if has_block else None
        options = dict(given.pop() if given and isinstance(given[-1], dict) else {})
        options = {**self._inherited.get("with_options", {}), **options, **call.keywords}
        if isinstance(receiver, Constant):
            if name in ("draw", "append", "prepend"):
                self._draw(receiver.name, block)
            return receiver
        if receiver is not self:
            return self._on_value(receiver, name, block)
        names = [item for argument in given for item in as_list(argument)]
        if name in (*_VERBS, "match", "root"):
            self._verb(name, names, options, call.line)
        elif name in ("resources", "resource"):
            for resource in names:
                self._resource(as_text(resource), name == "resource", options, block, call.line)
        elif name == "mount":
            self._mount(names, options, call.line)
        elif name == "concern" and names:
            self._concerns[as_text(names[0])] = block or names[-1]
        elif name == "concerns":
            for concern in names:
                self.invoke(self._concerns.get(as_text(concern)), options)
        elif name == "draw" and names:
            file = self.reader.file_at(f"{self._root}config/routes/{as_text(names[0])}.rb")
            if file and file.has_facts:
                self.load(file.number)
        elif name in ("devise_for", "use_doorkeeper", "mount_devise_token_auth_for"):
            self.notes.add(f"the routes that {name} adds are not listed")
        elif name not in _INERT:
            self._block(name, [as_text(n) for n in names if n is not False], options, block)
        return None

    def _on_value(self, value: Any, name: str, block: Closure | None) -> Any:
        for key, item in entries(value) if block else ():
            is_pair = isinstance(value, dict)
            self.invoke(block, *([key, item] if is_pair else as_list(item)))
        if name == "to_s" and isinstance(value, str):
            return str(value)
        return value if name in ("freeze", "to_sym") else None

    def _draw(self, owner: str, block: Closure | None) -> None:
        is_engine = owner.endswith("Engine")
        path = self._mounts.get(owner, HOLE) if is_engine else ""
        module = ""
        if is_engine and self._isolates():
            module = "/".join(owner.split("::")[:-1])
        with self._within(path=path, shallow_path=path, module=module):
            self.invoke(block)

    def _isolates(self) -> bool:
        own = [s.file for s in self.reader.named("Engine") if s.path.startswith(self._root)]
        return any("isolate_namespace" in text for _, text in self.reader.sources.each(own))

    def _block(self, name: str, names: list[str], options: dict[str, Any], block: Any) -> None:
        path = "/".join(names)
        if name in _PLACES or name == "nested":
            with self._at(name):
                self.invoke(block)
        elif name == "namespace":
            options = {"module": path, "path": path, **options}
            with self._nested(), self._scoped(options):
                self.invoke(block)
        elif name == "with_options":
            with self._within({name: options}):
                self.invoke(block, self)
        else:
            own = {
                "scope": {**options, "path": path} if names else options,
                "controller": {"controller": path},
                "shallow": {"shallow": True},
                "defaults": options,
            }
            with self._scoped(own.get(name, {})):
                self.invoke(block)

    def _scoped(self, options: dict[str, Any]) -> Any:
        scope = self._scope
        texts = {k: "" if v is False else as_text(v) for k, v in options.items()}
        path = texts.get("path", "")
        shallow = texts.get("shallow_path", "" if scope.level == "nested" else path)
        inherited = {key: options[key] for key in _INHERITED if key in options}
        if isinstance(names := options.get("path_names"), dict):
            inherited |= {f"path of {action}": as_text(name) for action, name in names.items()}
        return self._within(
            inherited,
            path=f"{scope.path}/{path}",
            shallow_path=f"{scope.shallow_path}/{shallow}",
            module=posixpath.join(scope.module, texts.get("module", "")),
        )

    def _at(self, level: str) -> Any:
        """Enter the collection, a member, the new record, or what is nested in the resource."""
        scope, resource = self._scope, self._scope.resource
        if resource is None:
            return self._within()
        new = self._inherited.get("path of new", "new")
        end = {"member": resource.member, "nested": resource.nested, "new": new}.get(level, "")
        is_shallow = resource.is_shallow and level in ("member", "nested")
        start = scope.shallow_path if is_shallow else scope.path
        return self._within(path=f"{start}/{resource.path}/{end}", level=level)

    def _nested(self) -> Any:
        return self._at("nested") if self._scope.level == "resource" else self._within()

    def _resource(
        self, name: str, is_one: bool, options: dict[str, Any], block: Any, line: int
    ) -> None:
        outer = {key: value for key, value in options.items() if key not in _RESOURCE_OPTIONS}
        with self._nested(), self._scoped(outer):
            limits = options if options.keys() & {"only", "except"} else self._inherited
            actions = {action for _, _, action in _STANDARD} - ({"index"} if is_one else set())
            actions -= {"new", "edit"} if self._is_api else set()
            if isinstance(only := limits.get("only"), str | list):
                actions = set(map(as_text, as_list(only)))
            actions -= set(map(as_text, as_list(limits.get("except"))))
            parameter = as_text(options.get("param", "id"))
            nested = f":{singular(as_text(options.get('as') or name))}_{parameter}"
            resource = _Resource(
                name if options.get("path", False) is False else as_text(options["path"]),
                *(("", "") if is_one else (f":{parameter}", nested)),
                is_shallow=bool(self._inherited.get("shallow")) and not is_one,
            )
            controller = options.get("controller", plural(name) if is_one else name)
            with self._within({"controller": controller}, resource=resource, level="resource"):
                self.invoke(block)
                for concern in as_list(options.get("concerns")):
                    self.invoke(self._concerns.get(as_text(concern)), {})
                for level, verb, action in _STANDARD:
                    if action in actions:
                        self._verb(verb, [Word(action)], {"on": level}, line)

    def _verb(self, verb: str, paths: list[Any], options: dict[str, Any], line: int) -> None:
        resource = self._scope.resource
        level = as_text(options.get("on", ""))
        if verb == "root":
            options, paths = {"to": paths[0], **options} if paths else options, ["/"]
            level = "collection" * (self._scope.level == "resource")
        elif not paths:
            paths = [key for key in options if not isinstance(key, Word)][:1]
            to = options[paths[0]] if paths else None
            is_controller = isinstance(to, str) and "#" not in to
            key = "action" if isinstance(to, Word) else "controller" if is_controller else "to"
            options = {**options, key: to}
        if not level and resource and self._scope.level == "resource":
            level = "nested" if resource.member else "member"
        options = {**self._inherited, **options}
        via = options.get("via") if verb == "match" else "get" if verb == "root" else verb
        with self._at(level) if level else self._within():
            for path in paths:
                whole, handler = self._route(path, options)
                for method in as_list(via):
                    method = as_text(method).upper().replace(HOLE, "?")
                    self._add(whole, ANY if method == "ALL" else method, handler, line)

    def _route(self, written: Any, options: dict[str, Any]) -> tuple[str, tuple[int, str] | None]:
        name = path = as_text(written)
        if isinstance(written, Word):
            is_canonical = self._scope.level in _PLACES and name in _CANONICAL
            path = "" if is_canonical else options.get(f"path of {name}", name)
        if options.get("path", False) is not False:
            path = as_text(options["path"])
        to = options.get("to", "")
        plain = name.removesuffix("(.:format)")
        if to == "" and "action" not in options and re.fullmatch(r"/?[-\w]+/[-\w/]+", plain):
            to = "#".join(plain.lstrip("/").replace("-", "_").rsplit("/", 1))
        whole = _normalized(f"{self._scope.path}/{path}")
        whole += ".:format" * (options.get("format") is True and ":format" not in whole)
        if not isinstance(to, str):
            return whole, None
        controller, _, action = to.rpartition("#")
        controller = controller or as_text(options.get("controller"))
        action = action or as_text(options.get("action", name.replace("-", "_")))
        return whole, self._handler(posixpath.join(self._scope.module, controller), action)

    def _handler(self, controller: str, action: str) -> tuple[int, str] | None:
        """Return an action's method, or else its controller, which may still render a template."""
        reader, controller = self.reader, controller.lstrip("/")
        names = [camel_case(part) for part in f"{controller}_controller".split("/")]
        wanted = ".".join(names)
        classes = [s for s in reader.named(names[-1]) if s.qualified == wanted]
        # The project's own inflections may spell a class otherwise, but not its file.
        file = reader.file_at(f"{self._root}app/controllers/{controller}_controller.rb")
        if file and file.has_facts:
            symbols = reader.symbols_in(file.number)
            classes = [s for s in symbols if s.name.lower() == names[-1].lower()] or classes
        for owner in classes[:1]:
            method = self.method(owner, action)
            return (method, "symbol") if method else (owner.number, "unknown")
        return None

    def _add(self, path: str, method: str, handler: tuple[int, str] | None, line: int) -> None:
        handler = handler or (self.reader.symbols_in(self.file)[0].number, "unknown")
        path = path[1:] if path.startswith(f"/{HOLE}") else path
        self.endpoints.append(Endpoint(path, method, "rails", *handler, self.file, line))

    def _mount(self, given: list[Any], options: dict[Any, Any], line: int) -> None:
        engine, at = given[0] if given else None, options.get("at")
        if not given:
            engine, at = next(iter(options.items()), (None, None))
        name = engine.name if isinstance(engine, Constant) else as_text(engine)
        path = self._mounts[name] = _normalized(f"{self._scope.path}/{as_text(at)}")
        own = [s for s in self.reader.named("Engine") if s.qualified == name.replace("::", ".")]
        if not own:
            self._add(f"{path.rstrip('/')}/{HOLE}", ANY, None, line)


class Rails(RouteFileFramework):
    name = "rails"
    route_files = _Mapper
    paths = r"(?:^|/)config/routes(?:/.+)?\.rb$"

    def edges_into(self, reader: IndexReader, symbol: SymbolRow) -> list[EdgeRow] | None:
        is_method = symbol.kind == "method" and not symbol.path.startswith("app/models/")
        return None if is_method or "controller" in symbol.path else []

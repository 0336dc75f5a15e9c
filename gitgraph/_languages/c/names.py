"""Looking names up in classes, namespaces and the files that are included."""

from gitgraph._facts.model import FUNCTION_KINDS, TYPE_KINDS, Flag
from gitgraph._languages.c.flags import (
    CONDITIONAL,
    CONST,
    ENCLOSED,
    GENERATED,
    HIDDEN_NAMESPACE,
    OPERATOR,
    SPECIALIZED,
    UNUSUAL,
    USING,
)
from gitgraph._languages.c.includes import (
    CIncludes,
    Path,
    best,
    is_header,
    namespace_path,
    nearness,
)
from gitgraph._languages.c.standard import LIBRARY, OTHER_PLATFORM
from gitgraph._link.project import File, Symbol
from gitgraph._link.sieve import FEW, Sieve
from gitgraph._link.values import (
    ANYTHING,
    NOTHING,
    LookupAs,
    Tag,
    Value,
    ValueKind,
    Values,
    either,
    outside,
)

#: The tag of a function value that is only a guess.
MAYBE = Tag.CUSTOM
#: The tag of an object that is `const`.
CONSTANT = Tag.CUSTOM + 1
MAX_CANDIDATES = 32
#: A name that is not included is only guessed at if the files that define it define this many
#: names. Generated headers of registers repeat a hundred thousand macros each.
_MAX_BULK = 30_000
_TYPES = TYPE_KINDS | {"type", "import"}
_STANDARD: Path = ("std",)


def is_operator(name: str) -> bool:
    return name.startswith(OPERATOR) and not name.isidentifier()


def _namespace(path: Path) -> Values:
    return (Value(ValueKind.MODULE, name="::".join(path)),)


def _path(module: Value) -> Path:
    return tuple(module.name.split("::")) if module.name else ()


class CNames(CIncludes):
    def home(self, symbol: Symbol) -> Path | None:
        """The namespace that has a symbol as a member; None for the member of a type."""
        parent = symbol.parent
        if parent.kind == "enum" and not parent.flags & ENCLOSED:
            parent = parent.parent
        if parent.kind == "extension":
            if symbol.kind in ("method", "constructor") and not self.view(symbol.file).namespaces:
                return None
            named = [value for value in self.value_of(parent) if value.kind == ValueKind.MODULE]
            return _path(named[0]) if named else None
        return namespace_path(parent) if parent.kind in ("module", "namespace") else None

    def namesakes(self, name: str) -> list[Symbol]:
        def compute() -> list[Symbol]:
            return _nameable(self.project.named(name, fields=False))

        return self.memoized(("namesakes", name), compute, [])

    def namesakes_in(self, owner: str, name: str) -> list[Symbol]:
        """Return the namesakes; of many, only those inside something called `owner`."""
        namesakes = self.namesakes(name)
        if len(namesakes) <= FEW:
            return namesakes

        def compute() -> Sieve[Symbol]:
            return Sieve(namesakes, [(s.parent.name, s.parent.parent.name) for s in namesakes])

        sieve: Sieve[Symbol] = self.memoized(("by owner", name), compute, Sieve((), ()))
        return sieve.having(owner)

    def visible(self, file: File, name: str) -> list[Symbol]:
        """The namesakes that a file has or includes. No other file is loaded for them."""
        project = self.project
        if not (paths := project.paths_defining(name, fields=False)):
            return []
        found: list[Symbol] | None = self.frame.get((file, name))
        if found is None:
            view = self.view(file)
            seen = [path for path in paths if path == file.path or self.shows(view, path)]
            found = self.frame[file, name] = _nameable(project.named_in(seen, name, fields=False))
        return self.likely(found, file)

    def globals(self, name: str, *, types: bool) -> dict[Path, list[Symbol]]:
        """What has this name in each namespace of the project."""

        def compute() -> dict[Path, list[Symbol]]:
            return self._by_home(self.namesakes(name), types=types)

        return self.memoized(("globals", name, types), compute, {})

    def _by_home(self, symbols: list[Symbol], *, types: bool) -> dict[Path, list[Symbol]]:
        found: dict[Path, list[Symbol]] = {}
        for symbol in symbols:
            if types and (symbol.kind not in _TYPES or symbol.parent.kind == "extension"):
                continue
            if symbol.kind != "macro" and (home := self.home(symbol)) is not None:
                found.setdefault(home, []).append(symbol)
        return found

    def name(self, file: File, scope: Symbol, name: str, want: int) -> Values:
        is_plain = scope.kind == "function" and not scope.parent.index and not scope.members
        if not is_plain or file.facts.language != "c":
            return self._name(file, scope, name, want)
        # In C, all the functions of a file see the same names.
        key = (file, name, want, scope.flags & GENERATED)
        if key not in self.frame:
            self.frame[key] = self._name(file, scope, name, want)
        found: Values = self.frame[key]
        return found

    def _name(self, file: File, scope: Symbol, name: str, want: int) -> Values:
        if is_operator(name):
            return outside()  # its operands decide
        if name == "std" and want == LookupAs.TYPE:
            return _namespace(_STANDARD)
        macros = self._macros(file, scope, name, want) if want != LookupAs.TYPE else []
        expanded = tuple([Value(ValueKind.FUNCTION, macro) for macro in macros])
        if any(not macro.flags & CONDITIONAL for macro in macros):
            return expanded
        found, spaces = self._in_types(scope, name, want)
        found = found or self._in_namespaces(file, scope, spaces, name, want)
        if macros and not found and LIBRARY.fullmatch(name):
            return tuple([v._replace(tag=MAYBE) if _is_unusual(v) else v for v in expanded])
        return (expanded + found) or self._unseen(file, scope, spaces, name, want)

    def _macros(self, file: File, scope: Symbol, name: str, want: int) -> list[Symbol]:
        if scope.kind == "macro" and scope.name == name:
            return []
        found = [s for s in self.visible(file, name) if s.kind == "macro"]
        return [macro for macro in found if want == LookupAs.CALLEE or not macro.flags & ENCLOSED]

    def _in_types(self, scope: Symbol, name: str, want: int) -> tuple[Values, list[Path]]:
        """A member of the types around a scope; else the namespaces around it, inmost first."""
        path, is_const = namespace_path(scope), scope.flags & CONST
        while scope.index and scope.kind != "namespace":
            if scope.kind == "extension":
                for value in self.value_of(scope):
                    inner = _path(value) if value.kind == ValueKind.MODULE else ()
                    inner = namespace_path(value.symbol) if value.symbol else inner
                    path = max(path, inner, key=len)
            is_type = scope.kind in TYPE_KINDS or scope.kind == "extension"
            for this in self.this(scope) if is_type and scope.file.facts.language != "c" else ():
                if this.symbol and (found := self._in_type(this, name, want, bool(is_const))):
                    return found, []
            scope = scope.parent
        return NOTHING, [path[:length] for length in range(len(path), -1, -1)]

    def _in_type(self, this: Value, name: str, want: int, is_const: bool) -> Values:
        assert this.symbol is not None
        members = self.likely(self.lookup(this.symbol, name), (this.symbol, False))
        if want == LookupAs.TYPE:
            members = [member for member in members if member.kind in _TYPES]
        if members:
            return self.values_of_symbols(
                members, want, this._replace(tag=CONSTANT) if is_const else this
            )
        for value in (this, *self.ancestors(this.symbol)):
            if value.symbol and value.symbol.name == name:
                return (Value(ValueKind.TYPE, value.symbol, value.arguments),)
            if value.symbol and value.symbol.parent.kind in TYPE_KINDS and value is this:
                around = Value(ValueKind.OBJECT, value.symbol.parent)
                if value.symbol.parent.members.get(name):
                    return self._in_type(around, name, want, False)
        return NOTHING

    def _used(self, file: File, scope: Symbol) -> dict[Path, list[Path]]:
        """The namespaces that directives make visible in each namespace."""

        def compute() -> dict[Path, list[Path]]:
            view = self.view(file)
            local = self.project.declared(scope, USING) if scope.kind != "namespace" else []
            used: dict[Path, list[Path]] = {}
            for directive in [*self._imports(file).get(USING, ()), *local]:
                self.project.depend_on(directive.file)
                written = _written_path(directive)
                around = namespace_path(directive)
                options = [around[:length] + written for length in range(len(around), -1, -1)]
                target = next((path for path in options if path in view.namespaces), written)
                used.setdefault(around, []).append(target)
            return {path: sorted(set(targets)) for path, targets in used.items()}

        return self.memoized(("used", scope), compute, {})

    def _in_namespaces(
        self, file: File, scope: Symbol, spaces: list[Path], name: str, want: int
    ) -> Values:
        used = self._used(file, scope if USING in scope.members else file.root)
        for space in spaces:
            paths = [space]
            for path in paths:
                paths += [other for other in used.get(path, ()) if other not in paths]
            if found := self._declared_in(file, scope, paths, name, want):
                return found
        if name in self.prelude.root.members and any(_STANDARD in paths for paths in used.values()):
            return self.builtin_name(name, want)
        return NOTHING

    def _declared_in(
        self, file: File, scope: Symbol, paths: list[Path], name: str, want: int
    ) -> Values:
        view = self.view(file)
        if want == LookupAs.TYPE:
            for path in paths:
                if (*path, name) in view.namespaces:
                    return _namespace((*path, name))
        seen = self._by_home(self.visible(file, name), types=want == LookupAs.TYPE)
        symbols = [symbol for path in paths for symbol in seen.get(path, ())]
        if view.imports and not (symbols and want == LookupAs.TYPE):
            aliases = self._imports(file).get(name, ())
            symbols += [alias for alias in aliases if namespace_path(alias) in paths]
        return self._chosen(file, scope, symbols, want)

    def _imports(self, file: File) -> dict[str, list[Symbol]]:
        """The `using` declarations and directives that a file sees; no index of names has them."""

        def compute() -> dict[str, list[Symbol]]:
            found: dict[str, list[Symbol]] = {}
            for alias in sorted(self.view(file).imports, key=lambda s: (s.file.path, s.index)):
                found.setdefault(alias.name, []).append(alias)
            return found

        return self.memoized(("imports", file), compute, {})

    def _chosen(self, file: File, scope: Symbol, symbols: list[Symbol], want: int) -> Values:
        if scope.kind == "type":
            symbols = [symbol for symbol in symbols if symbol.kind != "type"]
        if want == LookupAs.CALLEE and file.facts.language == "c":
            symbols = [symbol for symbol in symbols if symbol.kind not in _TYPES]
        if len(symbols) < 2:
            return self.values_of_symbols(symbols, want)
        symbols = best(symbols, lambda s: not s.flags & SPECIALIZED or s.kind in FUNCTION_KINDS)
        symbols = best(
            symbols, lambda s: (s.kind in _TYPES) == (want == LookupAs.TYPE) or s.kind == "import"
        )
        if all(symbol.kind in _TYPES for symbol in symbols):
            symbols = best(symbols, lambda s: s.kind != "type" or not s.flags & Flag.SECONDARY)
            symbols = best(symbols, lambda s: not s.flags & UNUSUAL)
            symbols = best(symbols, lambda s: not OTHER_PLATFORM.search(s.file.path))
        return self.values_of_symbols(symbols, want)

    def _unseen(
        self, file: File, scope: Symbol, spaces: list[Path], name: str, want: int
    ) -> Values:
        """A name that nothing included declares: the includer's, or one that needs no header."""
        if file.facts.language == "c" and self.project.count_of_names(name) > _MAX_BULK:
            return ANYTHING
        everywhere = self.globals(name, types=want == LookupAs.TYPE)
        if file.entries(HIDDEN_NAMESPACE):
            seen = [s for group in everywhere.values() for s in group if self.sees(file, s.file)]
            if found := self._chosen(file, scope, seen, want):
                return found
        near = next((everywhere[space] for space in spaces if space in everywhere), [])
        borrows = is_header(file) or scope.kind == "macro"
        if want == LookupAs.TYPE:
            found = self._unseen_type(file, scope, near, name)
            is_macro = any(s.kind == "macro" for s in self.namesakes(name))
            return found or (ANYTHING if is_macro or everywhere else outside(name))
        macros = [s for s in self.namesakes(name) if s.kind == "macro" and s is not scope]
        candidates = [
            s for s in near if s.kind not in _TYPES or file.facts.language != "c"
        ] + macros
        if len(candidates) > MAX_CANDIDATES:
            return ANYTHING
        shared = [s for s in candidates if _is_external(s)]
        lent = [s for s in candidates if s not in shared and self.sees(s.file, file)]
        headed = [s for s in candidates if is_header(s.file) and s not in shared]
        if LIBRARY.fullmatch(name):
            unsure = [s for s in shared + lent if s.kind in FUNCTION_KINDS]
        elif borrows and (sure := lent or shared or headed) and len({s.file for s in sure}) < 3:
            return self._chosen(file, scope, sure, want)
        elif shared and want == LookupAs.CALLEE and not self.view(file).incomplete:
            return self._chosen(file, scope, shared, want)
        else:
            unsure = shared + lent + headed
        if unsure and all(symbol.kind in FUNCTION_KINDS for symbol in unsure):
            return tuple([Value(ValueKind.FUNCTION, symbol, tag=MAYBE) for symbol in unsure])
        is_expanded = scope.kind == "macro" or scope.flags & GENERATED
        if unsure or (is_expanded and not LIBRARY.fullmatch(name)):
            return ANYTHING
        return ANYTHING if self._may_inherit(scope) else outside(name)

    def _unseen_type(self, file: File, scope: Symbol, near: list[Symbol], name: str) -> Values:
        """A type that is only declared here."""
        if LIBRARY.fullmatch(name):
            return NOTHING
        near = [s for s in near if s.kind != "type" or scope.kind != "type"]
        near = [
            s for s in near if s.file.facts.language != "swift" or file.facts.language == "objc"
        ]
        near = best(near, lambda s: nearness(s.file.path, file.path))[:MAX_CANDIDATES]
        # An opaque type is defined in one source file, which shares a header with its users.
        shared = self.view(file).files if len(near) == 1 and near[0].kind != "type" else 0
        near = [
            s
            for s in near
            if is_header(s.file)
            or self.sees(s.file, file)
            or (shared & self.view(s.file).files and not s.flags & Flag.PRIVATE)
        ]
        return self._chosen(file, scope, near, LookupAs.TYPE)

    def _may_inherit(self, scope: Symbol) -> bool:
        """Whether a name may be a member of a class around it that is not fully known."""
        while scope.index:
            if scope.kind in TYPE_KINDS or (scope.kind == "extension" and scope.definition.value):
                for this in self.this(scope):
                    line = self.ancestors(this.symbol) if this.symbol else ANYTHING
                    if any(value.kind == ValueKind.UNKNOWN for value in line):
                        return True
            scope = scope.parent
        return False

    def qualified(self, file: File, module: Value, name: str, want: int) -> Values:
        """Resolve `module::name` as a file sees it."""
        path = _path(module)
        if path[:1] == _STANDARD:
            return self.builtin_name(name, want)
        paths = [path, *self._used(file, file.root).get(path, ())]
        if not path and want != LookupAs.TYPE and self._macros(file, file.root, name, want):
            return self.name(file, file.root, name, want)
        if found := self._declared_in(file, file.root, paths, name, want):
            return found
        if not path:
            return self._unseen(file, file.root, paths, name, want)
        everywhere = self.globals(name, types=want == LookupAs.TYPE)
        symbols = everywhere.get(path) or self.hidden(file, name, want)
        symbols = [s for s in symbols if is_header(s.file) or not s.flags & Flag.PRIVATE]
        if found := self._chosen(file, file.root, symbols, want):
            return found
        # It may be in an inline namespace, or have come in by a `using` that is not included.
        seen = [s for group in everywhere.values() for s in group if self.sees(file, s.file)]
        guesses = [
            Value(ValueKind.FUNCTION, s, tag=MAYBE) for s in seen if s.kind in FUNCTION_KINDS
        ]
        return either([tuple(guesses), ANYTHING])

    def hidden(self, file: File, name: str, want: int) -> list[Symbol]:
        """What may be in any namespace, since a macro opens the one around it."""
        groups = self.globals(name, types=want == LookupAs.TYPE).values()
        found = [s for group in groups for s in group if s.file.entries(HIDDEN_NAMESPACE)]
        return [symbol for symbol in found if self.sees(file, symbol.file)]

    def qualified_by_outsider(self, file: File, name: str, want: int) -> Values:
        return self._chosen(file, file.root, self.hidden(file, name, want), want)

    def own_members(self, symbol: Symbol, name: str) -> list[Symbol]:
        declared = self.project.declared(symbol, name)
        found = [s for s in declared if s.kind not in ("constructor", "type_parameter")]
        if declared or not symbol.in_project or symbol.kind == "type_parameter":
            return found
        return self.memoized(("outliers", symbol, name), lambda: self._outliers(symbol, name), [])

    def _outliers(self, owner: Symbol, name: str) -> list[Symbol]:
        """Return the members that are not the class's children: those of its enums, and classes
        that are defined outside it."""
        self.project.depend_on(owner.file)
        if owner.file.facts.language == "c" or name == owner.name:
            return []
        return [
            symbol
            for symbol in self.namesakes_in(owner.name, name)
            if (symbol.kind == "enum_member" and symbol.parent.parent is owner)
            or (symbol.parent.name == owner.name and self.owner_of(symbol) is owner)
        ]


def _nameable(symbols: list[Symbol]) -> list[Symbol]:
    return [
        s for s in symbols if s.kind not in ("extension", "namespace") and not s.flags & GENERATED
    ]


def _is_unusual(value: Value) -> bool:
    return bool(value.symbol and value.symbol.flags & UNUSUAL)


def _is_external(symbol: Symbol) -> bool:
    return symbol.kind in ("function", "method", "variable") and not symbol.flags & Flag.PRIVATE


def _written_path(directive: Symbol) -> Path:
    names: list[str] = []
    facts, expression = directive.file.facts, directive.definition.value
    while (key := facts.key(expression)).isidentifier():
        names.append(key)
        expression = facts.expressions[expression][1]
        if not isinstance(expression, int):
            break
    return tuple(reversed(names))

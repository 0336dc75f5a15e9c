"""The names of what a file uses of other people's code.

Linking forgets most of them, since no edge leads there. This goes over the same expressions again
and asks the linker only what each part is, so that linking pays nothing for it.
"""

from collections.abc import Iterable
from typing import NamedTuple

from gitgraph._facts.model import ALIAS_KINDS, FUNCTION_KINDS, Expression, Op
from gitgraph._facts.numbers import without_number
from gitgraph._link.linker import STAR, Linker
from gitgraph._link.project import File, Symbol
from gitgraph._link.values import ANYTHING, LookupAs, Value, ValueKind, Values

#: Stands for the owner of a member, where nothing is known of it.
UNKNOWN_OWNER = "?"
#: Follows a function's name where it stands for what that returns.
RESULT = "()"
_MAX_STEPS, _MAX_NAMES = 24, 8
_MEMBERS = (Op.MEMBER, Op.TYPE_MEMBER)
_NAMES = (Op.DEF, Op.NAME, Op.TYPE_NAME)


class Named(NamedTuple):
    name: str
    is_sure: bool = True
    #: Only the language's prelude gave the name, so it lacks its package.
    is_builtin: bool = False

    def member(self, name: str) -> "Named":
        return self._replace(name=f"{self.name}.{name}" if self.name else name)

    def doubted(self) -> "Named":
        return self._replace(is_sure=False)


def _described(symbol: Symbol) -> Named:
    return Named(without_number(symbol.file.qualified_names[symbol.index]), is_builtin=True)


class OutsideNames:
    def __init__(self, linker: Linker) -> None:
        self._linker = linker
        self._known: dict[tuple[File, int, int, bool, int], list[Named]] = {}

    def of(self, file: File, expression: int, want: int, *, renamed: bool) -> list[Named]:
        """Return what an expression names. With `renamed`, also through the project's variables."""
        self._linker.begin()
        return self._named(file, expression, want, renamed, _MAX_STEPS)

    def _named(self, file: File, at: int, want: int, renamed: bool, steps: int) -> list[Named]:
        key = (file, at, want, renamed, steps)
        if key not in self._known:
            found = self._find(file, at, want, renamed, steps - 1) if at and steps > 0 else []
            self._known[key] = list(dict.fromkeys(found))[:_MAX_NAMES]
        return self._known[key]

    def _find(self, file: File, at: int, want: int, renamed: bool, steps: int) -> list[Named]:
        node = file.expressions[at]
        operator = node[0]
        if operator in (Op.APPLY, Op.FLOWING, Op.UNION, Op.FIRST):
            parts = node[1:] if operator in (Op.UNION, Op.FIRST) else node[1:2]
            return [n for part in parts for n in self._named(file, part, want, renamed, steps)]
        if operator not in (Op.MODULE, *_MEMBERS, *_NAMES):
            return []
        values = self._linker.resolve_expression(file, at, want)
        found = self._held(values, want, steps) if renamed else []
        others = tuple([value for value in values if not value.in_project])
        if operator == Op.MODULE:
            packages = [value for value in values if self._is_package(value, file)]
            return self._module(node[1], (*others, *packages)) if others or packages else []
        if not others:
            return found
        if operator in _MEMBERS:
            more = self._member(file, at, others, want, steps)
        else:
            more = self._through(self._aliases(file, at), want, steps)
            more = more or self._plain(file.facts.key(at), others)
        # Beside a symbol of the project, what is not known is only the linker's doubt about that.
        return found + [named for named in more if named.is_sure or len(others) == len(values)]

    def _held(self, values: Values, want: int, steps: int) -> list[Named]:
        variables = [v.symbol for v in values if v.kind == ValueKind.VARIABLE and v.in_project]
        return [
            named
            for symbol in variables
            if symbol and symbol.kind not in FUNCTION_KINDS
            for named in self._named(symbol.file, symbol.definition.value, want, True, steps)
            if named.is_sure
        ]

    def _module(self, path: str, values: Values) -> list[Named]:
        value = values[0]
        if not path or path.startswith("."):
            return []
        if value.kind == ValueKind.MODULE and (not value.symbol or self._is_ours(value.name)):
            return []  # a folder or a package of the project
        if value.receiver and self._is_our_namespace(path):
            return []
        if value.kind == ValueKind.EXTERNAL_NAME:
            return [Named(value.name or path)]
        return [Named(path, value.kind != ValueKind.UNKNOWN)]

    def _is_package(self, value: Value, file: File) -> bool:
        """Return whether a value is a package with no file, carried by the file that names it."""
        is_carried = value.kind == ValueKind.MODULE and value.symbol is file.root
        return is_carried and bool(value.name) and not self._linker.MODULES_ARE_VALUES

    def _is_ours(self, package: str) -> bool:
        folders = self._linker.project.paths.folders_named(package.rpartition(".")[2])
        return any(f"/{folder}".endswith("/" + package.replace(".", "/")) for folder in folders)

    def _is_our_namespace(self, path: str) -> bool:
        project = self._linker.project
        namesakes = [*project.named(path), *project.named(path.rpartition(".")[2])]
        blocks = [symbol for symbol in namesakes if symbol.kind == "namespace"]
        return any(without_number(b.file.qualified_names[b.index]) == path for b in blocks)

    def _aliases(self, file: File, at: int) -> list[Symbol]:
        """Return the imports that give a name its meaning."""
        node = file.expressions[at]
        if node[0] == Op.DEF:
            symbols = [file.symbols[node[1]]]
        else:
            scope = file.symbols[node[2]]
            while not (symbols := self._linker.project.declared(scope, node[1])) and scope.index:
                scope = scope.parent
        return [symbol for symbol in symbols if symbol.kind in ALIAS_KINDS]

    def _through(self, aliases: Iterable[Symbol], want: int, steps: int) -> list[Named]:
        return [
            named
            for alias in aliases
            for named in self._named(alias.file, alias.definition.value, want, False, steps)
        ]

    @staticmethod
    def _plain(written: str, values: Values) -> list[Named]:
        found = []
        for value in values:
            if value.kind == ValueKind.UNKNOWN:
                found.append(Named(written, is_sure=False))
            elif value.symbol and value.symbol.index:
                found.append(_described(value.symbol))
            elif value.kind == ValueKind.EXTERNAL_NAME and value.name:
                owner = value.receiver.name if value.receiver else ""
                is_short = owner and value.receiver and value.receiver.kind == value.kind
                found.append(Named(f"{owner}.{value.name}" if is_short else value.name))
        return found

    def _member(self, file: File, at: int, values: Values, want: int, steps: int) -> list[Named]:
        linker, node = self._linker, file.expressions[at]
        _, before, name = node
        if node[0] == Op.MEMBER:
            receivers = linker.written_receiver(file, node)
        else:
            receivers = linker.evaluate(file, before, LookupAs.TYPE)
        receivers = tuple([r for r in receivers if r.symbol or r.name not in linker.EMPTY_TYPES])
        site = file.expressions[before]
        if site[0] == Op.TUPLE and site[1:] and all(r.kind != ValueKind.TUPLE for r in receivers):
            before = site[1]  # the receiver is stored with what else chooses the member
        found: list[Named] = []
        for receiver in receivers or ANYTHING:
            kind, symbol = receiver.kind, receiver.symbol
            if kind == ValueKind.MODULE:
                bare = receiver._replace(symbol=None) if self._is_package(receiver, file) else None
                found += self._exported(bare or receiver, name, values, want, steps)
            elif kind == ValueKind.TUPLE and file.expressions[before][0] == Op.TUPLE:
                found += self._plain(name, values)  # a bare name, with what chooses its meaning
            elif symbol and symbol.in_project:
                found += self._inherited(symbol, name, values, want)
            else:
                owners = self._owners(file, before, receiver, len(receivers) == 1, steps)
                found += [owner.member(name) for owner in owners]
        return found

    def _exported(
        self, module: Value, name: str, values: Values, want: int, steps: int
    ) -> list[Named]:
        """Return what a module or a namespace hands on."""
        project, symbol = self._linker.project, module.symbol
        if symbol is None or not symbol.in_project:
            known = [named for named in self._plain(name, values) if named.is_sure]
            whole = Named(f"{module.name}.{name}".lstrip("."))
            return [whole if named.name.endswith(name) else named for named in known]
        aliases = [s for s in project.declared(symbol, name) if s.kind in ALIAS_KINDS]
        found = self._through(aliases, want, steps)
        found = found or [n for n in self._plain(name, values) if n.is_sure and n.name != name]
        stars = [] if found else self._through(project.declared(symbol, STAR), want, steps)
        return found or [Named(f"{star.name}.{name}", len(stars) == 1) for star in stars]

    def _inherited(self, owner: Symbol, name: str, values: Values, want: int) -> list[Named]:
        """Return what a member may be that a type of the project does not define."""
        linker = self._linker
        line = [base for base in linker.ancestors(owner) if not base.in_project]
        bases = [Named(base.name) for base in line if base.name and not base.symbol]
        is_sure = len(bases) == 1 and want == LookupAs.CALLEE and ANYTHING[0] not in line
        if ANYTHING[0] in values and linker.project.named(name):
            is_sure = False  # it may be an heir's
        if not bases:
            return [n for n in self._plain(name, values) if n.is_builtin]
        return [base.member(name)._replace(is_sure=is_sure) for base in bases]

    def _owners(
        self, file: File, at: int, receiver: Value, is_only: bool, steps: int
    ) -> list[Named]:
        """Return the names of a receiver from outside, or of its type."""
        if file.expressions[at] == (Op.MODULE, ""):
            return [Named("")]  # the global namespace
        if receiver.kind not in (ValueKind.OBJECT, ValueKind.EXTERNAL_OBJECT):
            found = self._named(file, at, LookupAs.VALUE, True, steps)
            return found or self._returned(file, at, steps) or [Named(UNKNOWN_OWNER, False)]
        if receiver.symbol or "." not in receiver.name:
            # The import has the package, which the linker's own name for the type lacks.
            written = self._types(file, at, steps) if is_only else []
            if len(written) == 1 and written[0].is_sure:
                return [written[0]._replace(is_builtin="." not in written[0].name)]
        if receiver.symbol:
            return [_described(receiver.symbol)]
        is_builtin = receiver.name.isidentifier()
        return [Named(receiver.name or UNKNOWN_OWNER, bool(receiver.name), is_builtin)]

    def _returned(self, file: File, at: int, steps: int) -> list[Named]:
        """Return the outside functions whose result an expression is. Its type is not known."""
        file, node = self._origin(file, at, (Op.FLOWING, Op.ITEM), steps)
        if node[0] != Op.CALL:
            return []
        return [
            Named(named.name + RESULT, False, named.is_builtin)
            for named in self._named(file, node[1], LookupAs.CALLEE, True, steps)
            if named.is_sure and "." in named.name
        ]

    def _types(self, file: File, at: int, steps: int) -> list[Named]:
        """Return the type of an object, as it is written where the object is declared or made."""
        file, node = self._origin(file, at, (Op.FLOWING, Op.FIRST), steps)
        if node[0] == Op.INSTANCE:
            return self._named(file, node[1], LookupAs.TYPE, True, steps)
        callees = (
            self._linker.evaluate(file, node[1], LookupAs.CALLEE) if node[0] == Op.CALL else ()
        )
        is_type = len(callees) == 1 and callees[0].kind == ValueKind.TYPE
        return self._named(file, node[1], LookupAs.CALLEE, True, steps) if is_type else []

    def _origin(
        self, file: File, at: int, passed: tuple[int, ...], steps: int
    ) -> tuple[File, Expression]:
        """Follow an expression through variables, and through the operators that are `passed`."""
        for _ in range(steps):
            node = file.expressions[at]
            is_name = node[0] in (*_MEMBERS, *_NAMES)
            holders = self._linker.resolve_expression(file, at) if is_name else ()
            held = holders[0].symbol if len(holders) == 1 else None
            if node[0] in passed and len(node) > 1:
                at = node[1]
            elif held and held.in_project and holders[0].kind == ValueKind.VARIABLE:
                file, at = held.file, held.definition.value
            else:
                break
        return file, file.expressions[at]

"""R: functions by assignment, R6 and reference classes, S3 and S4 methods, and packages."""

import re

from tree_sitter import Node

from gitgraph._facts.describe import generic_functions
from gitgraph._facts.model import FUNCTION_KINDS, UNKNOWN, Flag, Op, Reference, Use
from gitgraph._languages._captures import Match, Region
from gitgraph._languages._queries import QueryExtractor
from gitgraph._languages._scoped import ScopedLinker
from gitgraph._languages._scripts import dialect_of, fixed_tail
from gitgraph._link.project import File, Symbol, enclosing_folders, join
from gitgraph._link.values import ANYTHING, Is, Value, Values, Want, outside

_LISTS = ("list", "c", "structure")


class RExtractor(QueryExtractor):
    def definition(self, match: Match, region: Region) -> Region | None:
        if "member" in match.captures and self.out.definitions[region.owner].kind != "class":
            # Outside a class or list it is a callback, as in `tryCatch(error = function...)`.
            call = match.node.parent and match.node.parent.parent
            callee = call and call.child_by_field_name("function")
            if not callee or self.text(callee) not in _LISTS:
                self._named.add(match.captures["name"][0].id)
                return None
        if match.detail != "method":
            return super().definition(match, region)
        # A method gives its name to no scope, and can be reached from anywhere.
        defined = set(region.defined)
        inner = super().definition(match, region)
        region.defined = defined
        if inner:
            self.out.definitions[inner.owner].flags &= ~Flag.LOCAL
        return inner

    def import_path(self, match: Match) -> str:
        if match.node.type == "string":
            return fixed_tail(self.text(match.node))
        pieces = []
        for argument in self.parts(match.node.child_by_field_name("arguments")):
            value = argument.child_by_field_name("value")
            if value and not argument.child_by_field_name("name"):
                pieces.append(self.text(value) if value.type == "string" else "${}")
        return fixed_tail("/".join(pieces).replace('/"/', '/"'))

    def value(self, node: Node, region: Region, hops: int, *, plain: bool = False) -> int:
        if node.type == "identifier" or (plain and len(self.text(node).split()) == 1):
            return self.name(self.spelling(node), node, region, hops)
        return super().value(node, region, hops) if node.id in self._results else UNKNOWN

    def use(self, match: Match) -> None:
        super().use(match)
        if match.subject != "call" or {"receiver", "module"} & set(match.captures):
            return
        name, call = self.spelling(match.node), match.node.parent
        # A call passes over a local that turns out to hold no function.
        bound = self.binding(name, match.node, self._regions[match]) or []
        if any(map(self.may_be_data, bound)):
            self.refer(Use.CALL, self.make(Op.MEMBER, UNKNOWN, name), match.node)
        around = call and call.parent
        operator = around and around.child_by_field_name("operator")
        assigned = around and around.child_by_field_name("lhs") == call
        if operator and assigned and operator.type in ("<-", "=", "<<-"):
            self.refer(Use.CALL, self.make(Op.NAME, f"{name}<-", self.owner), match.node)

    def may_be_data(self, local: Match) -> bool:
        """Any variable, and a parameter that is somewhere used without being called."""
        parameter = local.node.parent
        listed = parameter and parameter.parent
        if local.subject != "parameter" or not listed or not listed.parent:
            return True
        name = re.escape(self.text(local.node))
        body = self.source[listed.end_byte : listed.parent.end_byte].decode(errors="replace")
        return bool(re.search(rf"(?<![\w.$]){name}(?![\w.]|\s*\()", body))


class RLinker(ScopedLinker):
    DIALECT = dialect_of("r")

    def in_scope(self, scope: Symbol, name: str, want: int) -> Values:
        found = super().in_scope(scope, name, want)
        return tuple([v for v in found if not v.symbol or v.symbol.kind != "method"])

    def visible(self, file: File, name: str) -> list[Symbol]:
        """A package's code is in its folder `R`; tests also share their helpers."""
        folders = [join(folder, "R") for folder in enclosing_folders(file.folder)]
        return [
            symbol
            for symbol in super().visible(file, name)
            if symbol.kind != "method"
            if symbol.file.folder in folders
            or symbol.file.path.startswith(
                (join(file.folder, "helper"), join(file.folder, "setup"))
            )
        ]

    def module(self, file: File, path: str) -> Values:
        """Which package is the project's own is not known, so `package::name` may be a guess."""
        if "/" in path or path.lower().endswith(".r"):
            return super().module(file, path)
        return outside(path) if file.folder.rpartition("/")[2] == "R" else ANYTHING

    def member(self, receiver: Value, name: str, want: int = Want.VALUE) -> Values:
        if name == "new" and receiver.kind == Is.TYPE:
            return super().member(receiver, name, want) if want != Want.CALLEE else (receiver,)
        return super().member(receiver, name, want)

    def spellings(self, symbol: Symbol) -> list[str]:
        created = symbol.kind == "class" or symbol.name == "initialize"
        return [symbol.name, "new"] if created else [symbol.name]

    def targets(self, values: Values, file: File, reference: Reference) -> Values:
        if file.facts.reference_key(reference) != "new":
            return values
        classes = [value.symbol for value in values if value.kind == Is.TYPE and value.symbol]
        initializers = [found for symbol in classes for found in self.lookup(symbol, "initialize")]
        return values + self.meaning(initializers, Want.CALLEE)

    def relations(self, symbol: Symbol) -> list[tuple[str, Symbol, Symbol]]:
        """`area.circle`, or a `setMethod`, is reached through the generic `area`."""
        found = super().relations(symbol)
        if symbol.kind in FUNCTION_KINDS and not symbol.parent.index:
            names = [symbol.name[:at] for at, letter in enumerate(symbol.name) if letter == "."]
            generics = [g for n in names if n for g in self.project.named(n) if _dispatches(g)]
            if symbol.kind == "method":
                generics += [g for g in self.project.named(symbol.name) if _dispatches(g)]
            found += [("overrides", symbol, generic) for generic in generics]
        return found


def _dispatches(symbol: Symbol) -> bool:
    return symbol.kind == "function" and symbol.index in generic_functions(symbol.file.facts)


extract = RExtractor.extract

"""A file as the rules read it: its facts, its linker, its text, and its syntax if need be."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from importlib.util import find_spec
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from gitgraph._facts.checks import Checks
from gitgraph._facts.conventions import matches
from gitgraph._facts.model import Reference, Use
from gitgraph._facts.numbers import index_of, module_of
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._languages import conventions_of, language_of, load
from gitgraph._link.project import File, Symbol
from gitgraph._questions.check.verdicts import SURE, Verdict, Weight

if TYPE_CHECKING:
    from tree_sitter import Node, Tree

#: A longer line is generated, and looking for each name in it would take quadratic time.
_MAX_LINE = 2000
_HEADER_LINES = 12


@cache
def checks_of(tag: str) -> Checks:
    """Return what a language declares for `check`; for most, that is nothing."""
    module = language_of(tag).extractor.partition(".")[0] + ".checks"
    checks: Checks = Checks()
    if not language_of(tag).manifest and find_spec(f"gitgraph._languages.{module}"):
        checks = load(f"{module}:CHECKS")
    return checks


class Call(NamedTuple):
    positional: int
    labels: tuple[str, ...]
    #: It may have any further arguments.
    is_open: bool
    #: It spreads a list, which only a parameter that collects can take.
    needs_collector: bool = False
    #: Where its arguments are written.
    lines: range = range(0)


class Examined:
    def __init__(self, reader: IndexReader, number: int) -> None:
        self.reader = reader
        self.number = number
        self.row = reader.file(number)
        self.path = self.row.path
        self.checks = checks_of(self.row.tag)
        self.facts = reader.graph.facts(number, whole=True)
        self.linker, root = reader.graph.symbol(module_of(number))
        self.file: File = root.file
        self.is_lax = self.lax(self.file)

    def verdict(
        self,
        line: int,
        rule: str,
        key: str,
        subject: str,
        message: str = "",
        weight: Weight = SURE,
        target: Symbol | None = None,
    ) -> Verdict:
        text = self.reader.sources.text(self.number, line)
        named = self.reader.graph.identify(target.number) if target and message else None
        return Verdict(self.path, line, rule, key, subject, text, message, weight, named)

    def symbol(self, row: SymbolRow) -> Symbol:
        """Return one of its symbols as the linker has it."""
        return self.file.symbols[index_of(row.number)]

    def references(self, keys: set[str] | None) -> Iterator[tuple[Reference, int, str]]:
        """Yield the written references with these keys, each with what it names and its key."""
        facts = self.facts
        for reference in facts.references if keys is None else facts.references_among(keys):
            use, expression = reference[:2]
            key = facts.reference_key(reference) if use <= Use.INHERIT else ""
            if key and (keys is None or key in keys):
                named = facts.expressions[expression][1] if use == Use.INVOKE else expression
                yield reference, named, key

    # The text of any file of the project

    def lax(self, file: File) -> bool:
        return matches(self.checks.lax_paths, file.path)

    def has(self, pattern: str, file: File) -> bool:
        """Return whether a pattern is in a file, which it may be if the file is partly unread."""

        def search() -> bool:
            is_partial = bool(self.reader.file(file.number).note)
            return is_partial or matches(pattern, self.reader.sources.source(file.number))

        return self.reader.in_memory(f"has {file.number} {pattern}", search)

    def source(self, symbol: Symbol, last: int | None = None) -> str:
        first, end = symbol.definition.start_line, symbol.definition.end_line
        return self.reader.sources.source(symbol.file.number, first, min(last or end, end))

    def head(self, symbol: Symbol) -> str:
        """Return a definition's text from its annotations to the line of its name."""
        return self.source(symbol, symbol.definition.line)

    def header(self, symbol: Symbol) -> str:
        """Return a type's text before its members."""
        members = self.linker.project.children(symbol)
        starts = [m.definition.start_line for m in members if m.kind != "type_parameter"]
        line = symbol.definition.line
        last = min([line + _HEADER_LINES, *[max(start - 1, line) for start in starts]])
        sources, number = self.reader.sources, symbol.file.number
        above = sources.source(number, symbol.definition.start_line, line - 1)
        return above + "\n" + re.split(r"\{|:\s*\n", sources.source(number, line, last))[0]

    def is_rewritten(self, symbol: Symbol) -> bool:
        is_type = not symbol.definition.parameters and symbol.definition.bases
        return matches(self.checks.rewritten, self.header(symbol) if is_type else self.head(symbol))

    # Its own syntax

    @cached_property
    def _lines(self) -> list[bytes]:
        return self.reader.sources.source(self.number).encode().split(b"\n")

    @cached_property
    def _tree(self) -> "Tree":
        from gitgraph._syntax.grammars import parser_for

        language = language_of(self.facts.language)
        return parser_for(language.grammar or language.name).parse(b"\n".join(self._lines))

    def words(self, line: int, name: str) -> Iterator["Node"]:
        """Yield the tokens that spell a name on a line."""
        text = b"".join(self._lines[line - 1 : line])
        # A file that the extractor could not wholly read may be one that hangs its parser.
        if len(text) > _MAX_LINE or self.row.note or not self.checks.argument_lists:
            return
        word = rb"(?<![\w$])" + re.escape(name.encode(errors="replace")) + rb"(?![\w$])"
        case = re.IGNORECASE if conventions_of(self.row.tag).ignores_case else 0
        for found in re.finditer(word if name else rb"\S(?=\s*$)", text, case):
            start, end = (line - 1, found.start()), (line - 1, found.end())
            node = self._tree.root_node.descendant_for_point_range(start, end)
            if node and (not name or node.text == found[0]):
                yield node

    def calls(self, line: int, name: str) -> list[Call]:
        """Return the calls of a name on a line, whose arguments the facts do not have."""
        lists = filter(None, map(self._arguments, self.words(line, name)))
        return [self._call(arguments) for arguments in lists if not arguments.has_error]

    def arguments(self, line: int, name: str) -> list[list["Node"]]:
        """Return for each call of a name on a line its arguments, up to any that is spread."""
        return [
            list(takewhile(lambda node: not matches(self.checks.spread, _text(node)), _given(each)))
            for each in filter(None, map(self._arguments, self.words(line, name)))
        ]

    def _arguments(self, name: "Node") -> "Node | None":
        """Return the list of arguments that follows a name."""
        checks, node = self.checks, name
        while node.parent:
            after = node.next_sibling
            if after is None:
                node = node.parent
            elif after.type in checks.type_arguments or after.type in ("?.", "::"):
                node = after
            else:
                # Some grammars have nodes around the list.
                while after.type not in checks.argument_lists and after.child_count:
                    after = after.children[0]
                is_list = after.type in checks.argument_lists and _text(after)[:1] == "("
                return after if is_list else None
        return None

    def _call(self, arguments: "Node") -> Call:
        checks = self.checks
        if arguments.type == checks.token_list:
            return _token_call(arguments)
        if any(child.type.endswith("_clause") for child in arguments.named_children):
            return Call(1, (), is_open=False)  # the brackets are a comprehension's own
        given = _given(arguments)
        texts = [text for text in map(_text, given) if not matches(checks.spread, text)]
        labels = [m[1] for text in texts if checks.label and (m := re.match(checks.label, text))]
        around = arguments.parent
        later = [arguments.next_named_sibling, around and around.next_named_sibling]
        later += [around.parent.next_named_sibling] if around and around.parent else []
        is_open = (
            len(texts) < len(given)
            or (len(given) == 1 and given[0].type in checks.several_values)
            or any(node and _trails(node, checks) for node in later)
        )
        needs_collector = checks.spreads_only_to_collector and len(texts) < len(given)
        lines = range(arguments.start_point[0] + 1, arguments.end_point[0] + 2)
        return Call(len(texts) - len(labels), tuple(labels), is_open, needs_collector, lines)

    def is_excused(self, line: int, name: str) -> bool:
        """Return whether the authors expect a line to fail, or have provided for it."""
        nearby = self.reader.sources.source(self.number, line - 1, line).split("\n")
        above = (
            nearby[0] if len(nearby) > 1 and re.match(r"\s*(?:#|//|/\*|\{/\*)", nearby[0]) else ""
        )
        if matches(self.checks.suppression, f"{above}\n{nearby[-1]}"):
            return True
        if not self.checks.guards:
            return False
        node: Node | None = next(self.words(line, name), None) or next(self.words(line, ""), None)
        while node:
            guard = self.checks.guards.get(node.type)
            if guard and re.match(guard, _text(node)):
                return True
            node = node.parent
        return False


def _text(node: "Node") -> str:
    return (node.text or b"").decode(errors="replace")


def _given(arguments: "Node") -> list["Node"]:
    return [c for c in arguments.named_children if not c.is_extra and "comment" not in c.type]


def _trails(node: "Node", checks: Checks) -> bool:
    return any(each.type in checks.trailing_arguments for each in (node, *node.children[:1]))


def _token_call(tokens: "Node") -> Call:
    """Count the arguments in unparsed input, unless some of its commas may part other things."""
    inner = [token for token in tokens.children[1:-1] if not token.is_extra]
    if any(_text(token)[:1] in ("|", "<", "$", "#") or token.type == ".." for token in inner):
        return Call(0, (), is_open=True)
    commas = sum(token.type == "," for token in inner[:-1])
    return Call(commas + bool(inner), (), is_open=False)

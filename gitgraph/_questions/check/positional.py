"""Literals that give a type's fields by their order, and give too few or too many."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from gitgraph._facts.model import TYPE_KINDS
from gitgraph._facts.numbers import without_number
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._questions.changes.comparison import Comparison
from gitgraph._questions.check.examined import Examined, checks_of
from gitgraph._questions.check.verdicts import Verdict
from gitgraph._wording import count

if TYPE_CHECKING:
    from tree_sitter import Node


def miscounted_literals(comparison: Comparison) -> Iterator[Verdict]:
    reader, types = comparison.reader, dict[int, SymbolRow]()
    for change in comparison.changes:
        if not checks_of(change.symbol.tag).fields_word:
            continue
        # A field that came or went changes its type, though no line of the type's own need change.
        name = without_number(change.symbol.qualified).partition(".")[0]
        if change.symbol.kind in ("field", *TYPE_KINDS):
            named = [it for it in reader.named(name) if it.path == change.symbol.path]
            types |= {it.number: it for it in named if it.kind in TYPE_KINDS}
    for declared in types.values():
        yield from _of_named(reader, declared)
    for path in comparison.after:
        if (source := reader.file_at(path)) and checks_of(source.tag).fields_word:
            yield from _of_unnamed(Examined(reader, source.number))


def _of_named(reader: IndexReader, declared: SymbolRow) -> Iterator[Verdict]:
    folder = declared.path.rpartition("/")[0]
    near = [it for it in reader.named(declared.key) if it.path.rpartition("/")[0] == folder]
    if sum(it.kind in (*TYPE_KINDS, "type") for it in near) > 1:
        return  # a build or a scope chooses among them
    files = {declared.file: (home := Examined(reader, declared.file))}
    words = home.words(declared.line, home.checks.fields_word)
    start = next((word for word in words if _declared_name(word) == declared.name), None)
    fields = home.checks.field_count(start) if start and home.checks.field_count else None
    edges = reader.edges_into([declared.number], by_name=False) if fields is not None else ()
    for number, line in sorted({(e.file, e.line) for e in edges if e.is_sure and not e.how}):
        file = files[number] = files.get(number) or Examined(reader, number)
        names = list(file.words(line, declared.name))
        # A namesake from another package may stand on the same line.
        if len(set(map(_qualifier, names))) == 1:
            for name in names:
                yield from _judged(file, name, fields, declared.name)


def _declared_name(word: "Node") -> str:
    """Return the name of the type whose own fields start here, and not those of its elements."""
    declaration = word.parent and word.parent.parent
    name = declaration and declaration.child_by_field_name("name")
    return (name.text or b"").decode(errors="replace") if name else ""


def _qualifier(name: "Node") -> bytes | None:
    dot = name.prev_sibling
    return dot.prev_sibling.text if dot and dot.type == "." and dot.prev_sibling else None


def _of_unnamed(file: Examined) -> Iterator[Verdict]:
    """Judge the literals whose type is written out before them, as in a table of tests."""
    word, counted = file.checks.fields_word, file.checks.field_count
    for line, text in enumerate(file.reader.sources.source(file.number).split("\n"), 1):
        for start in file.words(line, word) if word in text else ():
            yield from _judged(file, start, counted and counted(start), f"the {word}")


def _judged(file: Examined, written: "Node", fields: int | None, name: str) -> Iterator[Verdict]:
    literals = file.checks.positional_literals
    for literal, given in literals(written) if literals and not file.is_lax else ():
        if fields is not None and given != fields:
            message = f"{name} has {count(fields, 'field')}, and this literal gives {given}"
            yield file.verdict(literal.start_point[0] + 1, "arguments", name, name, message)

"""What Go rejects."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from gitgraph._facts.checks import Checks
from gitgraph._languages.go.packages import condition, likely_names, package_name
from gitgraph._languages.go.standard import PREDECLARED
from gitgraph._link.project import File, Symbol

if TYPE_CHECKING:
    from tree_sitter import Node

#: The standard library's top folders. A module of the project may have a path with no dot too.
_STANDARD = frozenset(
    """archive bufio bytes cmp compress container context crypto database embed encoding errors flag
    fmt go hash html image io iter log maps math mime net os path reflect regexp runtime slices sort
    strconv strings sync syscall testing text time unicode unsafe""".split()  # noqa: SIM905
)

#: The nodes that make a type of another: the field that holds it, and whether it is an element.
_TYPE_PARTS = {
    "struct_type": ("", False),
    "pointer_type": ("", False),
    "qualified_type": ("name", False),
    "generic_type": ("type", False),
    "slice_type": ("element", True),
    "array_type": ("element", True),
    "implicit_length_array_type": ("element", True),
    "map_type": ("value", True),
}


def _imported(file: File) -> dict[str, bool]:
    names = {}
    for alias, path in [row for row in file.entries("import") if len(row) == 2]:
        if alias == ".":
            names["*"] = False
        elif alias != "_" and path != "C":
            names |= dict.fromkeys([alias] if alias else likely_names(path), True)
    return names


def _import_names(file: File) -> list[str]:
    """Return those names that are known without reading their package."""
    rows = [row for row in file.entries("import") if len(row) == 2]
    return [
        alias or path.rpartition("/")[2]
        for alias, path in rows
        if alias not in (".", "_") and path != "C"
        if alias or path.partition("/")[0] in _STANDARD
        if alias or not path[-1:].isdigit() or "/v" not in path
    ]


def _results_taken(name: "Node") -> int | None:
    callee = name.parent if name.type == "field_identifier" else name
    call = callee and callee.parent
    if not call or call.type != "call_expression" or call.child_by_field_name("function") != callee:
        return None
    values = call.parent
    statement = values and values.parent
    if not values or not statement or values.named_child_count != 1:
        return None
    is_assigned = statement.type in ("short_var_declaration", "assignment_statement")
    left = statement.child_by_field_name("left")
    if not is_assigned or not left or left == values:
        return None
    return sum(child.type != "comment" for child in left.named_children)


def _field_count(word: "Node") -> int | None:
    fields = word.next_named_sibling
    if not fields or fields.type != "field_declaration_list":
        return None
    declarations = [child for child in fields.named_children if child.type == "field_declaration"]
    return sum(len(each.children_by_field_name("name")) or 1 for each in declarations)


def _positional_literals(node: "Node") -> Iterator[tuple["Node", int]]:
    """Inside a literal of a slice, an array or a map, those of its elements may name no type."""
    depth = 0
    while (outer := node.parent) and outer.type != "composite_literal":
        if outer.type not in _TYPE_PARTS:
            return
        part, is_collection = _TYPE_PARTS[outer.type]
        if part and outer.child_by_field_name(part) != node:
            return
        node, depth = outer, depth + is_collection
    bodies = [outer.child_by_field_name("body")] if outer else []
    for _ in range(depth):
        values = [each.named_children[-1] for body in bodies for each in _elements(body)]
        bodies = [v.named_children[-1] if v.type == "literal_element" else v for v in values]
    for body in bodies:
        elements = _elements(body)
        if body and elements and all(each.type == "literal_element" for each in elements):
            yield body, len(elements)


def _elements(body: "Node | None") -> list["Node"]:
    children = body.named_children if body and body.type == "literal_value" else []
    return [child for child in children if child.type != "comment"]


def _clash(ours: Symbol, our_source: str, theirs: Symbol, their_source: str) -> bool:
    files = ours.file, theirs.file
    if ours.name in ("_", "init", "main") or package_name(files[0]) != package_name(files[1]):
        return False
    # A folder of scripts is never built as a whole, and go skips files with these starts.
    is_apart = package_name(files[0]) == "main" or any(
        condition(file) or file.path.rpartition("/")[2].startswith(("_", ".")) for file in files
    )
    return files[0] is files[1] or not is_apart


CHECKS = Checks(
    lax_paths=r"(?:^|/)testdata/",
    finds_all_callees=True,
    argument_lists=("argument_list",),
    spread=r"\.\.\.$",
    spreads_only_to_collector=True,
    several_values=("call_expression",),
    passes_receiver=True,
    value_takes="same",
    standard_contracts={
        "error": "Error",
        "fmt.Stringer": "String",
        "io.Reader": "Read",
        "io.Writer": "Write",
        "io.Closer": "Close",
        "http.Handler": "ServeHTTP",
        "http.RoundTripper": "RoundTrip",
        "sort.Interface": "Len Less Swap",
        "heap.Interface": "Len Less Swap Push Pop",
    },
    fields_word="struct",
    field_count=_field_count,
    positional_literals=_positional_literals,
    by_products=r"(?:^|/)_[^/]*$|\.cgo\d\.",
    open_module="",
    open_types="",
    builtins=PREDECLARED,
    imported=_imported,
    must_be_used=_import_names,
    results_taken=_results_taken,
    clash=_clash,
    open_scope=r'(?m)^\s*(?:import\s+)?\.\s+"|^import "C"',
)

"""Names, members and imports that lead nowhere, judged from one state of the sources."""

import posixpath
import re
from collections.abc import Collection, Iterator

from gitgraph._facts.checks import Checks
from gitgraph._facts.conventions import matches
from gitgraph._facts.model import MODULE_KEY, TYPE_KINDS, Expression, Op, Reference, Use
from gitgraph._facts.numbers import without_number
from gitgraph._facts.record import DEFINED, USED
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._index.text_search import text_search
from gitgraph._languages import conventions_of
from gitgraph._link.linker import STAR
from gitgraph._link.project import Symbol
from gitgraph._link.values import LookupAs, Value, ValueKind, Values
from gitgraph._questions.check.examined import Examined
from gitgraph._questions.check.verdicts import DOUBTFUL, SURE, Verdict, Weight

RULE = "missing-name"
_WANTED = {Use.CALL: LookupAs.CALLEE, Use.INVOKE: LookupAs.CALLEE, Use.INHERIT: LookupAs.TYPE}
#: More files than this are not read to see whether one of them assigns a member.
_MAX_ASSIGNERS = 40

_Fault = tuple[str, Weight]
#: What the change removed: each name, with that of its type, or the path of its file or folder.
Gone = Collection[tuple[str, str]]


def names(
    file: Examined, keys: set[str] | None, gone: Gone, *, is_edited: bool
) -> Iterator[Verdict]:
    """Yield a fault for each of these names that its file, module or type is known to lack."""
    if file.row.note:
        return
    judged: dict[tuple[int, int], _Fault | None] = {}
    faults: dict[tuple[int, str], _Fault] = {}
    for reference, expression, key in file.references(keys):
        use, _, line, _ = reference
        node = file.facts.expressions[expression]
        if (use, expression) not in judged:
            judged[use, expression] = _fault(file, reference, expression, gone)
        if fault := judged[use, expression]:
            name = node[1] if key == MODULE_KEY else key
            # A default import or an operator is not written out.
            text = file.reader.sources.source(file.number, line, line)
            if has_word(text, name) or (use, key) == (Use.IMPORT, file.checks.default_export):
                faults.setdefault((line, key), fault)
    unbound = file.checks.unbound if is_edited and not file.is_lax else None
    if unbound and not file.has(file.checks.open_scope, file.file):
        for line, name in unbound(file.reader.sources.source(file.number)):
            faults[line, name] = f"{name!r} is neither defined nor imported", SURE
    for (line, key), (message, weight) in faults.items():
        if not file.is_excused(line, key):
            yield file.verdict(line, RULE, key, key, message, weight)


def owner_name(symbol: SymbolRow) -> str:
    """Return the name of what a symbol is defined in; "" at the top of its file."""
    around = without_number(symbol.qualified).removesuffix(symbol.name)
    return around.rpartition(".")[0].rpartition(".")[2]


def is_standard(checks: Checks, name: str) -> bool:
    """Return whether a name is there with no definition or import."""
    return name in (checks.builtins or ()) or matches(checks.global_names, name)


def wanted(use: int) -> int:
    return _WANTED.get(use, LookupAs.VALUE)


def has_word(text: str, word: str) -> bool:
    return word in text and bool(re.search(rf"(?<![\w$]){re.escape(word)}(?![\w$])", text))


def is_definition(value: Value, name: str) -> bool:
    """Return whether a bare name was found, and not just taken for a package's or a global's."""
    if value.kind == ValueKind.MODULE:
        return value.symbol is None
    return value.symbol is not None or value.name not in ("", name)


def _is_nowhere(values: Values) -> bool:
    return all(value.kind == ValueKind.UNKNOWN for value in values)


def _fault(file: Examined, reference: Reference, expression: int, gone: Gone) -> _Fault | None:
    use, node, linker = reference[0], file.facts.expressions[expression], file.linker
    while node[0] == Op.APPLY:
        node = file.facts.expressions[expression := node[1]]
    if node[0] == Op.DEF:
        return None
    values = linker.resolve_expression(file.file, expression, wanted(use))
    if node[0] == Op.MEMBER and node[2] == file.checks.default_export and len(values) == 1:
        return _lost_default(file, values[0], gone)
    if any(value.symbol or value.kind == ValueKind.MODULE for value in values):
        return None
    if node[0] == Op.MODULE:
        return _lost_module(file, node[1]) if values else None
    if node[0] in (Op.NAME, Op.TYPE_NAME):
        return _lost_name(file, reference, node, values, gone)
    if node[0] not in (Op.MEMBER, Op.TYPE_MEMBER) or not _is_nowhere(values):
        return None
    if not _is_nowhere(linker.targets(values, file.file, reference)):
        return None
    want = LookupAs.TYPE if node[0] == Op.TYPE_MEMBER else LookupAs.VALUE
    receivers = linker.evaluate(file.file, node[1], want)
    if len(receivers) != 1:
        return None
    [receiver], name = receivers, node[2]
    if receiver.kind == ValueKind.MODULE:
        return _lost_export(file, receiver, name, gone)
    is_type = receiver.kind in (ValueKind.TYPE, ValueKind.OBJECT) and receiver.in_project
    if is_type and receiver.symbol and not file.is_lax:
        return _lost_member(file, receiver.symbol, name, gone, is_called=use != Use.READ)
    return None


# Modules


def _all_places(reader: IndexReader) -> set[str]:
    """Return every folder and every file of whatever language, also without each suffix."""
    paths = {*text_search(reader).files.versions, *[file.path for file in reader.files.values()]}
    return paths | {path[: cut.start()] for path in paths for cut in re.finditer(r"[./]", path)}


def may_exist(file: Examined, place: str) -> bool:
    """Return whether there is a file that the graph does not show, or one may be generated."""
    reader = file.reader
    repository = reader.view.repository
    if place.startswith("..") or place in reader.in_memory("places", lambda: _all_places(reader)):
        return True
    if any(place.startswith(other.path + "/") for other in reader.unread_files()):
        return True
    candidate = place + posixpath.splitext(file.path)[1]
    if matches(conventions_of(file.row.tag).generated_paths, candidate):
        return True
    literal = {"GIT_LITERAL_PATHSPECS": "0"}
    arguments = ("check-ignore", "--no-index", "--", f"./{candidate}", f"./{place}/", f"./{place}")
    process = repository.start(*arguments, environment=literal)
    return bool(process.communicate()[0])


def _lost_module(file: Examined, path: str) -> _Fault | None:
    checks = file.checks
    place = checks.import_place(file.file.folder, path) if checks.import_place else None
    if place is None and checks.package_separator:
        package, _, last = path.rpartition(checks.package_separator)
        found = file.linker.module(file.file, package) if package.strip(".") else ()
        if len(found) == 1 and found[0].symbol and not is_open(file, found[0].symbol, set()):
            place = posixpath.join(found[0].name, last)
    if place is None or file.has(checks.bundle, file.file) or may_exist(file, place):
        return None
    is_private = posixpath.basename(place).startswith("_")  # as what is compiled often is
    return f"there is no module {path!r}", DOUBTFUL if is_private else SURE


def is_open(file: Examined, module: Symbol, seen: set[Symbol]) -> bool:
    """Return whether a module may have names that the graph does not show."""
    seen.add(module)
    if file.has(file.checks.open_module, module.file):
        return True
    return any(
        not value.symbol
        or not value.in_project
        or (value.symbol not in seen and is_open(file, value.symbol, seen))
        for star in file.linker.project.declared(module, STAR)
        for value in file.linker.aliased(star, LookupAs.VALUE) or (Value(ValueKind.UNKNOWN),)
    )


def _lost_default(file: Examined, value: Value, gone: Gone) -> _Fault | None:
    """Without a default export, the linker takes the module itself for it."""
    module = value.symbol if value.kind == ValueKind.MODULE else None
    if not module or (module.file.path, file.checks.default_export) not in gone:
        return None
    if file.has(file.checks.open_module, module.file):
        return None
    return f"{module.file.path} no longer has a default export", SURE


def _has_plain_exports(file: Examined, module: Symbol) -> bool:
    """Return whether a module is open only by statements that the graph understands."""
    if not file.checks.plain_exports or file.linker.project.declared(module, STAR):
        return False
    rest, plain = re.subn(file.checks.plain_exports, "export ", _text(file, module))
    return bool(plain) and not matches(file.checks.open_module, rest)


def _lost_export(file: Examined, module: Value, name: str, gone: Gone) -> _Fault | None:
    symbol, conventions = module.symbol, conventions_of(file.row.tag)
    if symbol is None:
        if not conventions.folder_is_scope or not _is_whole(file, module.name):
            return None
        return f"{module.name or '.'} has no {name!r}", _unless_generated(file)
    where = symbol.name if symbol.index else symbol.file.path
    was_there = (symbol.file.path, name) in gone
    if not symbol.in_project or (file.lax(symbol.file) and not was_there) or name.startswith("__"):
        return None
    if symbol.index and file.checks.open_types != "^":
        return None  # a namespace can have many blocks
    if is_open(file, symbol, set()) and not (was_there and _has_plain_exports(file, symbol)):
        return (f"{where} no longer has {name!r}", DOUBTFUL) if was_there else None
    if symbol.file.path.endswith(conventions.package_file or "\0"):
        if may_exist(file, posixpath.join(symbol.file.folder, name)):
            return None
        if name.startswith("_") and not was_there:
            return f"{where} has no {name!r}", DOUBTFUL
    if not was_there:
        if symbol.file is not file.file and has_word(_text(file, symbol), name):
            return None if file.checks.is_dynamic else (f"{where} has no {name!r}", DOUBTFUL)
        if file.checks.is_dynamic and _is_assigned(file, name):
            return None
    return f"{where} has no {name!r}", SURE


def _text(file: Examined, symbol: Symbol) -> str:
    return file.reader.sources.source(symbol.file.number)


def _is_whole(file: Examined, folder: str) -> bool:
    """Return whether all the files of a folder were read."""
    return all(posixpath.dirname(other.path) != folder for other in file.reader.unread_files())


def _unless_generated(file: Examined) -> Weight:
    """Return SURE unless git ignores some file of the folder's language, which may define it."""
    reader, suffix = file.reader, posixpath.splitext(file.path)[1]

    def ignores_sources() -> bool:
        files = text_search(reader).files
        line = re.compile(rb"(?m)^[^#!\n].*" + re.escape(suffix.encode()) + rb"\s*$")
        return any(
            not matches(file.checks.by_products, found.decode(errors="replace"))
            for _, data in files.texts(files.named(".gitignore"))
            for found in line.findall(data)
        )

    return DOUBTFUL if reader.in_memory(f"ignores {suffix}", ignores_sources) else SURE


# Types


def is_closed(file: Examined, owner: Symbol) -> bool:
    """Return whether all the members of a type are in the graph."""
    if owner.kind not in TYPE_KINDS - {"type_parameter"}:
        return False
    linker = file.linker
    inert = conventions_of(file.row.tag).inert_bases if file.checks.is_dynamic else ()
    ancestors = [v for v in linker.ancestors(owner) if v.short_name not in inert[:1]]
    return all(value.in_project for value in ancestors) and not any(
        file.has(file.checks.open_types, holder.file)
        or file.is_rewritten(holder)
        or file.lax(holder.file)
        for holder in (owner, *[value.symbol for value in ancestors if value.symbol])
    )


def _is_assigned(file: Examined, name: str) -> bool:
    """Return whether some file may give an object or a module a member of this name."""
    users = file.reader.graph.files_with(USED, name)
    pattern = re.compile(rf"\.{re.escape(name)}\b\s*(?:[,:].*)?=(?!=)|[\"']{re.escape(name)}[\"']")
    return len(users) > _MAX_ASSIGNERS or any(
        pattern.search(file.reader.sources.source(user)) for user in users
    )


def _lost_member(
    file: Examined, owner: Symbol, name: str, gone: Gone, *, is_called: bool
) -> _Fault | None:
    checks, linker = file.checks, file.linker
    if name in checks.root_members.split() or name.startswith("__") or not name.isidentifier():
        return None
    if linker.lookup(owner, name):
        return None
    message = f"{owner.name} has no {name!r}"
    holders = [owner.name, *[value.short_name for value in linker.ancestors(owner)]]
    if any((holder, name) in gone for holder in holders):
        return message, SURE
    if name in checks.added_members.split():
        return None
    # A subtype may have it, and the code may know that it holds one.
    if file.reader.graph.files_with(DEFINED, name) or not is_closed(file, owner):
        return None
    if checks.is_dynamic:
        if _is_assigned(file, name):
            return None
        # A class that is mixed into others may use what their other bases have.
        heirs = file.reader.edges_into([owner.number], ("inherits",), by_name=False)
        is_mixin = heirs or "mixin" in owner.name.lower()
        return None if is_mixin else (message, SURE if is_called else DOUBTFUL)
    if conventions_of(file.row.tag).folder_is_scope:
        is_whole = _is_whole(file, owner.file.folder)
        return (message, _unless_generated(file)) if is_whole else None
    return message, SURE


def _lost_name(
    file: Examined, reference: Reference, node: Expression, values: Values, gone: Gone
) -> _Fault | None:
    checks, name = file.checks, node[1]
    if file.is_lax or any(v.kind != ValueKind.UNKNOWN and v.name != name for v in values):
        return None
    scope, owners = file.file.symbols[reference[3]], []
    while scope.index:
        owners += [scope] * (scope.kind in TYPE_KINDS)
        scope = scope.parent
    implicit = owners if file.linker.IMPLICIT_THIS else []
    holders = [file.path, *[owner.name for owner in implicit]]
    holders += [value.short_name for owner in implicit for value in file.linker.ancestors(owner)]
    in_folder = conventions_of(file.row.tag).folder_is_scope
    holders += [file.file.folder] * in_folder
    message = f"{name!r} is not defined"
    if is_standard(checks, name) or name in file.file.root.members or checks.unbound:
        return None
    if any((holder, name) in gone for holder in holders):
        return message, SURE if checks.builtins is not None or _is_nowhere(values) else DOUBTFUL
    # Anything but a call may be a package, or a type that is there without an import.
    is_call = reference[0] in (Use.CALL, Use.INVOKE) and node[0] == Op.NAME
    if checks.builtins is None or not is_call or file.has(checks.open_scope, file.file):
        return None
    if name in checks.root_members.split() or not all(is_closed(file, o) for o in implicit):
        return None
    if not _is_whole(file, file.file.folder):
        return None
    return message, _unless_generated(file) if in_folder else SURE

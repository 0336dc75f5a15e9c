"""The conventions of JavaScript and TypeScript."""

import posixpath
import re
from collections.abc import Iterator

from gitgraph._facts.conventions import (
    TOP_LEVEL_PROGRAM,
    Conventions,
    Definition,
    Entry,
    Exposure,
    Notation,
    Product,
    SourceFile,
    table_at,
)

_DECLARATION = re.compile(
    r"\s*(?:(?:export|async|abstract)\s+)*(?:function|class|const|let|var|type|interface|enum)\b"
)
_BUILT = re.compile(r"^(?:dist|lib|build|out)/(?:(?:cjs|esm|types)/)?")
_SUFFIXES = (".ts", ".tsx", ".mts", ".js", ".mjs", ".cjs", ".jsx")


_EXPORT_LIST = re.compile(
    r"(?m)^(?:export\s*(?:type\s*)?|(module\.exports)\s*=\s*)\{([\w$\s,]*)\}"
    r";?[ \t\r]*$(?!\s*from\b)"
)
_ENTRY = re.compile(r"(?:^|(?<=,))\s*(?:type\s+)?([\w$]+)(?=\s*(?:,|\Z))")
_LABEL = re.compile(r"(?m)^([\w$]+)\.displayName\s*=")


def _listings(file: SourceFile) -> dict[str, set[int]]:
    """Return, for each name in a list of exports, its line there and that of its `displayName`."""
    text = file.text
    places = [
        (found.start(2) + entry.start(1), entry[1])
        for found in _EXPORT_LIST.finditer(text)
        # Another name may stand for it in text that is not parsed.
        for renamed in [set(re.findall(r"([\w$]+)\s+as\s", found[2]))]
        for entry in _ENTRY.finditer(found[2])
        if entry[1] not in renamed
    ]
    lines: dict[str, set[int]] = {name: set() for _, name in places}
    places += [(label.start(), label[1]) for label in _LABEL.finditer(text) if label[1] in lines]
    line, done = 1, 0
    for at, name in sorted(places):
        line, done = line + text.count("\n", done, at), at
        lines[name].add(line)
    return lines


def _has_commonjs_list(file: SourceFile) -> bool:
    return any(found[1] for found in _EXPORT_LIST.finditer(file.text))


def _is_expression(definition: Definition) -> bool:
    """Return whether the name is only a label, as in `listen(function ready() {})`."""
    if not _DECLARATION.match(definition.head.rpartition("\n")[2]):
        return definition.kind in ("function", "class") or "exports" not in definition.head
    return definition.above.rstrip().endswith((*"(,=:?&|[", "=>"))


def _ambient_lines(file: SourceFile) -> set[int]:
    """Return the lines in `declare global` and its like, which add to types from elsewhere."""
    lines, inside = set(), False
    for number, text in enumerate(file.text.split("\n") if "declare " in file.text else (), 1):
        if re.match(r"[\w}]", text):
            inside = text.startswith("declare ")
        if inside:
            lines.add(number)
    return lines


def _is_implicitly_used(definition: Definition) -> bool | None:
    if definition.line in definition.file.once(_ambient_lines):
        return True
    if definition.is_member:
        return None
    return "default" in definition.modifiers or _is_expression(definition)


def _doubt(definition: Definition) -> str | None:
    parent = definition.parent
    if parent and parent.meets_outside_type:
        return "a framework may call it by reflection"
    if definition.is_member and not (definition.is_private or (parent and parent.kind == "class")):
        return "its object may be handed to other code"
    return None


def _is_passed_on(file: SourceFile) -> bool:
    """Return whether another module offers all the names of this one."""
    return file.is_imported_at(r"export\s*\*")


def _is_withheld(file: SourceFile) -> bool:
    """Return whether a file that is not published has a package's manifest above it at all."""
    parts = file.path.split("/")
    return any(file.exists("/".join([*parts[:n], "package.json"])) for n in range(len(parts)))


def _is_handed_on(file: SourceFile) -> bool:
    """Return whether code gets the module as an object, whose members it need not name."""
    return file.is_imported_at(r"import\.meta\.glob|\brequire[.(]|\bimport\s*\(")


def _exposure(definition: Definition) -> Exposure | None:
    file = definition.file
    if re.search(r"\bexports\b", definition.head) or (
        definition.name in file.once(_listings) and file.once(_has_commonjs_list)
    ):
        return "visible"
    if file.once(_is_passed_on):
        return "exported" if file.is_published or not file.once(_is_withheld) else "visible"
    if not file.is_published:
        return None
    return "exported" if posixpath.basename(file.path).startswith(("index.", "mod.")) else "visible"


def _in_markup(name: str, qualified: str) -> list[str]:
    if not re.search("[a-z][A-Z]", name):
        return []
    return [re.sub("(?<=[a-z0-9])(?=[A-Z])", "-", name).lower()]


def _source_of(target: object, folder: str, product: Product) -> str | None:
    """Return the file that a path in a package's manifest names, or is built from."""
    if not isinstance(target, str):
        return None
    stem = posixpath.splitext(posixpath.normpath(target))[0]
    stems = (posixpath.join("src", _BUILT.sub("", stem)), stem)
    sources = [posixpath.join(folder, stem + suffix) for stem in stems for suffix in _SUFFIXES]
    return next((source for source in sources if source in product.paths), None)


def _declared_entries(product: Product) -> Iterator[Entry]:
    import json

    for manifest, text in product.manifests("package.json"):
        try:
            package = table_at(json.loads(text))
        except (ValueError, RecursionError):
            continue
        folder, name = posixpath.dirname(manifest), str(package.get("name", ""))
        for command, target in (table_at(package, "bin") or {name: package.get("bin")}).items():
            if path := _source_of(target, folder, product):
                yield Entry(path, 1, "command", command)
        if package.keys() & {"main", "module", "exports"}:
            for target in (package.get("main"), package.get("module"), "index.js"):
                if path := _source_of(target, folder, product):
                    yield Entry(path, 1, "library", name)
                    break


CONVENTIONS = Conventions(
    line_comment="//",
    notation=Notation(quotes="\"'`"),
    front_files=("index", "mod"),
    test_paths=r"(?:^|/)(?:spec/|setupTests\.)|\.cy\.\w+$",
    generated_paths=r"[.-]min\.js$",
    declaration_paths=r"\.d\.[cm]?ts$",
    main_kinds=(),
    program_line=r"if\s*\(?\s*(?:require\.main\s*===?|import\.meta\.main)",
    program_paths=rf"{TOP_LEVEL_PROGRAM}\.[cm]?[jt]sx?$",
    declared_entries=_declared_entries,
    import_statement=r"^\s*(?:import|export)\b",
    types_only_import=r"^\s*(?:import|export)\s+type\b",
    implicit_names=r"(?:constructor|default|toString|toJSON|valueOf|then|handleEvent|GET|POST"
    r"|PUT|PATCH|DELETE|HEAD|OPTIONS|get(?:Static|ServerSide)P\w+"
    r"|generate(?:Metadata|StaticParams)|(?:de)?activate)$",
    is_implicitly_used=_is_implicitly_used,
    listings=_listings,
    loaded_paths=r"(?:^|/)(?:pages|routes|layouts|api|plugins|middleware|migrations|scripts|bin"
    r"|public|static)/|(?:^|/)[.+][^/]*(?:/|$)|(?:^|/)(?:main|server|app|root|App)\.\w+$"
    r"|(?:^|/)src/index\.|^index\.|(?:^|[/.-])(?:config|conf|stor(?:y|ies)|setup|worker|sw"
    r"|client|server|preload|ios|android|native|web|prod)\.\w+$",
    nested_functions_are_statements=True,
    is_dynamic=True,
    is_handed_on=_is_handed_on,
    doubt=_doubt,
    is_private_member=lambda member: "private" in member.modifiers or member.name[:1] == "#",
    manifest_names=r"package\.json|jsr\.json|deno\.json",
    manifest_publishes=r'"(?:main|module|exports|types|typings|files)"\s*:',
    manifest_withholds=r'"private"\s*:\s*true',
    exposure=_exposure,
    spellings=_in_markup,
    private_name_scope=r"\.tsx?$",
)

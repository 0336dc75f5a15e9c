"""What the users of a language take for granted, and no file states.

Questions know no language: they ask its `Conventions`. A pattern is a regular expression, and the
empty one matches nothing. What no pattern can say is a function of a `Definition` or a `Product`.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

_T = TypeVar("_T")

#: A library offers it; or other code could reach it, though nothing says that it is meant to.
Exposure = Literal["exported", "visible"]
#: The kinds of symbol that hold a value.
DATA_KINDS = ("field", "enum_member", "property", "constant", "variable")
#: A file that is named for a class of tests.
TEST_CLASSES = r"(?:^|/)(?:Test[A-Z][^/]*|[^/]*[a-z0-9](?:Tests?|TestCase|IT))\.\w+$"
#: The path, without a suffix, at which an application in a scripting language usually starts.
TOP_LEVEL_PROGRAM = r"^(?:(?:apps|packages)/[^/]+/)?(?:src/|server/)?(?:main|server|app)"
#: Well-known bases from outside, with all the ordinary names by which they use an heir.
_SMALL_BASES = {
    **dict.fromkeys(["Serializable", "Cloneable", "RandomAccess", "Record", "Sendable"], ""),
    **dict.fromkeys(["NamedTuple", "TypedDict", "Protocol", "Equatable", "Enum"], ""),
    **dict.fromkeys(["AutoCloseable", "Closeable"], "close"),
    "Comparable": "compareTo",
    "Runnable": "run",
    "Throwable": "getMessage getLocalizedMessage getCause fillInStackTrace message name cause",
    "IDisposable": "Dispose",
    "IEquatable": "Equals",
    "IComparable": "CompareTo",
}


def matches(pattern: str, text: str) -> bool:
    """Return whether a pattern of `Conventions` is found in the text."""
    return bool(pattern and re.search(pattern, text))


def table_at(manifest: object, *keys: str) -> dict[str, Any]:
    """Return the table under these keys of a parsed manifest, or an empty one."""
    for key in keys:
        manifest = manifest.get(key) if isinstance(manifest, dict) else None
    return manifest if isinstance(manifest, dict) else {}


class SourceFile(Protocol):
    """A file of code."""

    @property
    def path(self) -> str: ...

    @property
    def text(self) -> str: ...

    @property
    def importers(self) -> Iterable["SourceFile"]: ...

    def is_imported_at(self, line: str, path: str = "") -> bool:
        """Return whether it is imported as a whole, where these patterns are found."""

    @property
    def is_published(self) -> bool:
        """Whether it lies under a manifest that publishes a package."""

    @property
    def is_library(self) -> bool:
        """Whether it is published, and no program starts in a file with its suffix."""

    def exists(self, path: str) -> bool:
        """Return whether the repository has a file at this path."""

    def once(self, work: "Callable[[SourceFile], _T]") -> _T:
        """Return `work(self)`, worked out only once. A rule that reads the whole file uses it."""


class Definition(Protocol):
    """A symbol with its source text."""

    name: str
    qualified: str
    kind: str
    flags: int
    line: int
    #: It is defined inside another symbol.
    is_nested: bool

    @property
    def file(self) -> SourceFile: ...

    @property
    def parent(self) -> "Definition | None": ...

    @property
    def is_member(self) -> bool:
        """Whether it belongs to a type or an object, not to a function or a namespace."""

    @property
    def is_private(self) -> bool: ...

    @property
    def head(self) -> str:
        """From its annotations to the line of its name, without comments."""

    @property
    def above(self) -> str:
        """The few lines before its comments and annotations."""

    @property
    def modifiers(self) -> set[str]:
        """The words before its name."""

    @property
    def body(self) -> str:
        """From the line of its name to its last."""

    @property
    def outermost_name(self) -> str:
        """That of the top-level symbol which holds it, or its own."""

    @property
    def namesake_folders(self) -> Collection[str]:
        """The names of all folders above the files that define or declare its name."""

    @property
    def meets_outside_type(self) -> bool:
        """Whether this type, or one that it is mixed into, has a base that is not in the graph."""


class Product(Protocol):
    """The repository without its tests, examples, vendored and generated code."""

    @property
    def paths(self) -> Collection[str]:
        """Those of its files of code."""

    def manifests(self, name: str) -> Iterator[tuple[str, bytes]]:
        """Yield the path and text of each file of this name, the shallowest first."""

    def line_of(self, path: str, qualified: str) -> int:
        """Return the line of a symbol, or 1 if the file has none of that name."""


class Entry(NamedTuple):
    """An entry point that a manifest, a framework or the layout of a package gives."""

    path: str
    line: int
    kind: Literal["application", "command", "job", "library", "program"]
    name: str
    #: False if only the layout suggests it, as it may for a helper among the project's scripts.
    is_declared: bool = True


class Notation(NamedTuple):
    """How the head of a definition is written, so that its signature can be cut out."""

    #: A function's result, or a variable's type, stands before its name.
    type_first: bool = False
    #: Patterns for what ends the head of a function and of a type, besides `{`, `=` and `;`.
    function_end: str = ""
    type_end: str = ""
    quotes: str = "\"'"


def _nothing(_: object) -> None:
    return None


def _none_of(_: object) -> tuple[()]:
    return ()


def usual_exposure(definition: Definition) -> Exposure | None:
    """Return the exposure of what is not private, where a library offers all such names."""
    return "exported" if definition.file.is_library else "visible"


class Conventions(NamedTuple):
    """`_languages/<language>/conventions.py` has one, as `CONVENTIONS`."""

    # Syntax and scope

    #: What starts a comment that runs to the end of its line. "//" implies "/* */" as well.
    line_comment: str = ""
    #: How the comments start that the compiler reads, so that editing one is a change.
    directive_comments: tuple[bytes, ...] = ()
    #: Without one, a signature is only the outline that the facts give.
    notation: Notation | None = None
    #: The function `area.circle` overrides the function `area`.
    dotted_methods: bool = False
    #: The files of a folder see each other's names with no import.
    folder_is_scope: bool = False
    #: A type implements an interface without naming it.
    structural_interfaces: bool = False
    #: Functions of one name are different functions, not alternatives that a build chooses among.
    has_overloads: bool = False
    #: A pattern for the first line of a type that may only add to one from outside the project.
    reopening: str = ""
    #: A pattern for the paths of templates, to which the fields that they read are handed.
    template_paths: str = ""
    #: The names, without a suffix, of a file that stands for its folder.
    front_files: tuple[str, ...] = ()

    # Which files are the product. Names that mean the same in every language are not listed.

    #: A pattern for the paths of tests.
    test_paths: str = ""
    #: A pattern for the qualified names of tests that stand in a file of the product.
    test_symbols: str = ""
    #: A pattern for the paths of tests that load their whole folder with no import, and the
    #: top-level functions that then run.
    folder_tests: str = ""
    load_time_names: tuple[str, ...] = ()
    #: A pattern for a folder below which all is product, whatever it is called.
    product_root: str = ""
    #: The file that makes its folder a package, which the product may ship under the name `test`.
    package_file: str = ""
    #: Below a folder of one of these names, `example` is part of a namespace.
    namespace_roots: tuple[str, ...] = ()
    #: Patterns for the paths of generated files, and for a banner in their first lines.
    generated_paths: str = ""
    generated_banner: str = ""
    #: A pattern for the paths of files that only describe what is defined or used elsewhere.
    declaration_paths: str = ""

    # Entry points

    main_names: tuple[str, ...] = ("main", "Main", "WinMain", "wWinMain", "wmain")
    #: The kinds of symbol at which such a name starts a program. A script has none.
    main_kinds: tuple[str, ...] = ("function",)
    #: Patterns for the start of a line at which a program starts, and for the path of a program.
    program_line: str = ""
    program_paths: str = ""
    #: A pattern for the paths of modules, which a `#!` line does not make programs.
    module_paths: str = ""
    #: A pattern for the paths of programs that only serve the project's own upkeep.
    chore_paths: str = ""
    declared_entries: Callable[[Product], Iterable[Entry]] = _none_of

    # Import cycles

    #: False where they are forbidden, or the rule.
    cycles_matter: bool = True
    #: Patterns for the first line of the statement around an import, and for such a line if the
    #: import is for types alone.
    import_statement: str = ""
    types_only_import: str = ""

    # What is used without being named

    #: A pattern for the start of the names that the language or its library calls.
    implicit_names: str = ""
    #: A pattern for a line, among the comments above a definition, that hands it to other code.
    export_directive: str = ""
    #: A pattern for the last line of an annotation that spans several.
    annotation_end: str = ""
    #: The annotations that hand a definition to nobody, between spaces.
    inert_annotations: str = ""
    #: The bases that call nothing of a subclass by an ordinary name; "*" if none does.
    inert_bases: tuple[str, ...] = ("Object", "Exception")
    #: Patterns for code that takes a type without naming it: in a type's body, a call of the
    #: receiver's type, and a use that hands it or its heirs on; anywhere, a call of any object's.
    own_type_call: str = ""
    own_type_value: str = ""
    any_type_call: str = ""
    #: What follows a type's name to list its heirs.
    heirs_query: str = ""
    #: The ordinary names by which the base with a dotted name uses an heir; None if not known.
    base_members: Callable[[str], list[str] | None] | None = None
    #: Whether the language uses this definition, though neither its name nor a modifier says so.
    #: None leaves it to the bases of its type.
    is_implicitly_used: Callable[[Definition], bool | None] = _nothing
    #: For top-level names, the lines of their file that only export or label them.
    listings: Callable[[SourceFile], dict[str, set[int]] | None] = _nothing
    #: Where files are imported by path, a pattern for those that tools tend to load with no import.
    loaded_paths: str = ""
    #: A function in a function is a statement. Elsewhere it may be the value of the outer one.
    nested_functions_are_statements: bool = False
    #: A tool can load a file by its path and look names up in it, or call methods by their names.
    is_dynamic: bool = False
    #: Text that shows such a file to be run as a script, not loaded.
    script_mark: str = ""
    #: Whether a whole module is handed to other code, as a value.
    is_handed_on: Callable[[SourceFile], bool | None] = _nothing
    #: Why a definition may be in use although its name stands nowhere.
    doubt: Callable[[Definition], str | None] = _nothing

    # Visibility

    #: Whether a nested definition is private, where its flags and modifiers do not tell.
    is_private_member: Callable[[Definition], bool] | None = None
    #: Patterns for the name of a package's manifest, for its text if the package is published
    #: (by default it is), and for its text if it is an application all the same.
    manifest_names: str = ""
    manifest_publishes: str = "^"
    manifest_withholds: str = ""
    #: A pattern for the names of other files that show their folder to be a project by itself.
    project_files: str = ""
    #: How far code outside the repository can use a definition that is not private.
    exposure: Callable[[Definition], Exposure | None] = usual_exposure

    # How a name is written elsewhere

    #: What templates, compilers and other languages make of a symbol's name and qualified name.
    spellings: Callable[[str, str], Iterable[str]] | None = None
    ignores_case: bool = False
    #: Where a top-level name can be used with no import, if that is sure. A bare name in another
    #: such place, which defines it too, does not mean ours.
    name_scope: Literal["file", "folder"] | None = None
    #: A pattern for the paths of files that are such a scope for their private names.
    private_name_scope: str = ""

    def may_call(self, base: str, member: str) -> bool:
        """Return whether code that knows an outside base may use a member of its heir."""
        if self.base_members and (members := self.base_members(base)) is not None:
            return member in members or member.endswith("_")
        base = base.rpartition(".")[2]
        if base in self.inert_bases or "*" in self.inert_bases:
            return False
        known = _SMALL_BASES.get(base)
        if known is None and re.fullmatch(r"\w*(?:Exception|Error)", base):
            known = _SMALL_BASES["Throwable"]
        return known is None or member in known.split()

"""What a language's compiler or runtime rejects, as far as `check` needs to know."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from gitgraph._facts.model import Definition, Flag

if TYPE_CHECKING:
    from tree_sitter import Node


class Slot(NamedTuple):
    """A parameter, as a call sees it."""

    name: str
    required: bool = True
    by_position: bool = True
    by_name: bool = True
    #: It takes all further arguments of its kind.
    collects: bool = False


def is_abstract(member: Definition, holder: Definition, source: str) -> bool:
    """Return whether a member is declared abstract, which is the usual way to require it."""
    return bool(member.flags & Flag.ABSTRACT)


class Checks(NamedTuple):
    """`_languages/<language>/checks.py` has one, as `CHECKS`. What it leaves out is not checked.

    A pattern is a regular expression, and the empty one matches nothing. A definition's head is
    its text from its annotations to the line of its name.
    """

    #: A pattern for the paths of files in which nothing is enforced.
    lax_paths: str = ""
    #: A pattern for a comment, on a line or above it, by which its authors expect an error there.
    suppression: str = ""
    #: Patterns for the start of the nodes around code that may fail on purpose, by node type.
    guards: dict[str, str] = {}  # noqa: RUF012
    #: Gives the line and cause of a source's syntax error, told whether our grammar found one too.
    syntax_error: Callable[[str, bool], tuple[int, str] | None] | None = None
    #: An object may have more than its type says, and a call may reach any override.
    is_dynamic: bool = False
    #: The linker is known to find every overload, so that a call that is new can be surely wrong.
    #: Otherwise that takes a call that used to fit.
    finds_all_callees: bool = False

    # Calls

    #: The facts have each call's arguments, and `Linker.accepts` can rule a function out by them.
    judges_types: bool = False
    #: The types of the nodes that hold the arguments, and of those that may stand before them.
    argument_lists: tuple[str, ...] = ()
    type_arguments: tuple[str, ...] = ("type_arguments", "type_argument_list")
    #: The type of the node in which a macro's input is left unparsed.
    token_list: str = ""
    #: Patterns for the text of an argument that stands for any number, and for a label before one.
    spread: str = ""
    label: str = ""
    spreads_only_to_collector: bool = False
    #: The types of an only argument that may stand for several, and of one after the brackets.
    several_values: tuple[str, ...] = ()
    trailing_arguments: tuple[str, ...] = ()
    #: The words by which a constructor is called without its name.
    constructor_words: tuple[str, ...] = ()
    #: A method that is called on its type is given its receiver first, though that is no parameter.
    passes_receiver: bool = False
    #: A function ignores arguments that it has no parameter for.
    ignores_extra_arguments: bool = False
    #: An argument can be left out where its parameter's type may turn out to be this one.
    omissible_type: str = ""
    #: Corrects a function's slots from its source, for what the facts do not say.
    slots: Callable[[Sequence[Slot], str], Sequence[Slot]] | None = None
    #: Gives the slots of a constructor that is made from a type's source, or None.
    made_constructor: Callable[[str], Sequence[Slot] | None] | None = None
    #: A function that is handed on as a value must take the `same` number as its new type says,
    #: or need no more than it is `given`.
    value_takes: Literal["same", "given"] | None = None
    #: A pattern for the head of a definition that a decorator or macro may have changed.
    rewritten: str = ""

    # Types

    #: Whether a concrete type must implement this member of one of its bases, given its source.
    is_required: Callable[[Definition, Definition, str], bool] | None = None
    #: What the standard library's interfaces require, between spaces, by the end of their names.
    standard_contracts: dict[str, str] = {}  # noqa: RUF012
    #: A pattern for the whole name of something in the standard library.
    standard_name: str = ""
    #: Give the expressions that are declared to be of the type whose name is at a node, and the
    #: members of an expression that writes out a whole object, or else None.
    declared_values: "Callable[[Node], Iterable[Node]] | None" = None
    literal_members: "Callable[[Node], set[str] | None] | None" = None
    #: For literals that list all of a type's fields in order: the word that starts the fields; how
    #: many follow that word at a node; and each literal of the type that is named or started at a
    #: node, with how many values it has.
    fields_word: str = ""
    field_count: "Callable[[Node], int | None] | None" = None
    positional_literals: "Callable[[Node], Iterable[tuple[Node, int]]] | None" = None
    #: A constructor has the name of its type.
    names_constructors: bool = False
    #: A pattern for the head of a type that need not, where no flag says so.
    abstract_type: str = r"\babstract\b"
    #: A pattern for the word in a type's header after which its bases supply no members.
    contract_clause: str = ""
    #: Only a type that names an interface answers for it, even an abstract one.
    implements_at_once: bool = False
    #: A block implements one interface, with all that it requires and nothing else.
    implements_in_blocks: bool = False
    #: A pattern for the head of a method that must override something.
    override_marker: str = ""
    #: An override takes the `same` number as its base, needs no more than its base is `given`,
    #: or accepts `every` call of its base. With overloads, the linker decides.
    override_takes: Literal["same", "given", "every"] | None = None
    #: Patterns for the head of an interface that must require just one method, and for a line that
    #: has a lambda, which can stand for any such interface.
    single_method_marker: str = ""
    lambda_mark: str = ""
    #: The members that every object has, between spaces.
    root_members: str = ""
    #: A pattern for a line at which a macro may make the member NAME.
    defining_line: str = ""
    #: The members that a library's generic type may add to one of the project.
    added_members: str = ""

    # Names

    #: Patterns for the text of a file whose module, or whose types, may have unwritten members.
    #: Without the pattern, all may.
    open_module: str = "^"
    open_types: str = "^"
    #: A pattern for the lines of a `.gitignore` that name by-products, which define nothing.
    by_products: str = ""
    #: The names that need no definition. With None, any name may be one.
    builtins: Collection[str] | None = None
    #: A pattern for further names that need none, so that a project may drop its own of that name.
    global_names: str = ""
    #: A pattern for the text of a file in which a bare name may come from anywhere.
    open_scope: str = ""
    #: Gives the line and name of each use of something that a file neither defines nor imports,
    #: where the facts leave those out.
    unbound: Callable[[str], Iterable[tuple[int, str]]] | None = None
    #: Gives the path without a suffix that an import in a folder must lead to, or else None.
    import_place: Callable[[str, str], str | None] | None = None
    #: A pattern for the text of a file whose imports lead into the file itself.
    bundle: str = ""
    #: What stands between the parts of an import path, where a part is a folder of a package.
    package_separator: str = ""

    #: Gives the names that a file imports, each with whether it can surely come from nowhere
    #: else. Those that need no import are left out, and "*" stands for any name.
    imported: "Callable[[Any], dict[str, bool]] | None" = None
    #: Gives those of them that it is an error not to use.
    must_be_used: "Callable[[Any], list[str]] | None" = None
    #: A build may supply names to all files.
    has_globals: bool = False
    #: The name of the export that an import need not write out.
    default_export: str = ""
    #: A pattern for the parts of a text that `open_module` matches, though all they do is known.
    plain_exports: str = ""

    # Declarations

    #: A pattern for the head of a member that no other file can use. Then `static` counts too.
    private_marker: str = ""
    #: Patterns for the text of a function: one that is async, with NAME for its name; one that
    #: gives something to await all the same; and a method with no parameter for its object.
    async_head: str = ""
    promising: str = ""
    no_receiver: str = ""
    #: Gives how many results the call of the name at a node is assigned to, or else None.
    results_taken: "Callable[[Node], int | None] | None" = None
    #: Whether two symbols of one name in one folder, each with its source, exclude each other.
    clash: "Callable[[Any, str, Any, str], bool] | None" = None

    # Stored and sent data

    #: Gives what must never change of a field, such as its "number", from its name and source.
    wire_format: Callable[[str, str], dict[str, str]] | None = None

"""The ways in which a symbol may be used although no edge shows it."""

from collections.abc import Iterator

from gitgraph._facts.conventions import matches
from gitgraph._facts.model import FUNCTION_KINDS, Flag
from gitgraph._frameworks.table import used_by_framework
from gitgraph._index.incoming import uses
from gitgraph._index.patterns import pattern
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._index.text_search import text_search
from gitgraph._languages import language_of
from gitgraph._questions.completeness import mentions
from gitgraph._questions.completeness.as_values import escapes, is_constructor
from gitgraph._questions.completeness.declarations import Declaration
from gitgraph._questions.completeness.outside import look_into_all, outside_callers
from gitgraph._wording import count, places

#: `callers` leaves a larger repository unsearched, since that would take seconds.
MAX_SEARCHED_FILES = 30_000
#: In a larger one it searches only if the answer would otherwise be complete.
_ALWAYS_SEARCHED_FILES = 2_000
_TEST_NAME = pattern(r"(?i)test|\w*Tests?$")
#: The standard libraries call these on any object that has them.
_DUCK_METHODS = pattern(
    r"(?:read(?:line|lines|into|able|1)?|write(?:lines)?|writable|seek(?:able)?|tell|a?close|flush"
    r"|fileno|isatty|keys|find_spec|send|throw)$"
)


def prepare(reader: IndexReader, *symbols: SymbolRow, documents: bool) -> None:
    """Make in one pass the searches that judging these symbols is sure to need."""
    named = [_named(reader, symbol) for symbol in symbols if not symbol.is_file]
    searches = [search for s in named for search in mentions.searches_for(s, documents=documents)]
    text_search(reader).run(searches)


def prepare_all(reader: IndexReader) -> None:
    """Do ahead what judging the callers of any function would do in many files."""
    from gitgraph._questions.completeness.reflection import prepare_clues

    files = [file.number for file in reader.files.values() if file.is_code]
    functions = [s for file in files for s in reader.symbols_in(file) if s.kind in FUNCTION_KINDS]
    # A test is in doubt for being one, and mostly so are the other members of its type.
    tests = {symbol.number: symbol.parent for symbol in functions if _may_be_test(reader, symbol)}
    suites = set(tests.values()) - {0}
    others = [s for s in functions if s.number not in tests and s.parent not in suites]
    named = [_named(reader, s) for s in (functions if _is_always_searched(reader) else others)]
    searches = [search for s in named for search in mentions.searches_for(s, documents=False)]
    text_search(reader).run_ahead(searches)
    prepare_clues(reader, others)
    reader.cached("looked into all", lambda: look_into_all(reader, others))


def _is_always_searched(reader: IndexReader) -> bool:
    files = len(text_search(reader).files.versions)
    return files <= min(_ALWAYS_SEARCHED_FILES, MAX_SEARCHED_FILES)


def is_searched(reader: IndexReader) -> bool:
    """Return whether the repository is small enough for every question to search its text."""
    return len(text_search(reader).files.versions) <= MAX_SEARCHED_FILES


def _named(reader: IndexReader, symbol: SymbolRow) -> SymbolRow:
    """Return the symbol whose name text would have: for a constructor, its type."""
    owner = reader.find_symbol(symbol.parent) if is_constructor(symbol) and symbol.parent else None
    return owner or symbol


def doubts(reader: IndexReader, symbol: SymbolRow, *, listing_all: bool) -> list[str]:
    """Return why edges may not show every use of a symbol; nothing if no reason is known.

    With `listing_all` the answer has references and mentions too, and not only calls.
    """
    if symbol.is_file:
        return ["a file may also be loaded by its path"]
    if not listing_all and not _is_always_searched(reader):
        with reader.linker_only():
            known = [*escapes(reader, symbol, listing_all=False), *hooks(reader, symbol)]
        if not is_searched(reader):
            unsearched = f"only `refs` searches the text of more than {MAX_SEARCHED_FILES:,} files"
            return [*known, unsearched]
        if known:
            return [*known, "`refs` also lists where its name stands in templates and strings"]
    prepare(reader, symbol, documents=listing_all)
    found = escapes(reader, symbol, listing_all=listing_all)
    return unshown(reader, symbol, found, listing_all=listing_all)


def unshown(
    reader: IndexReader, symbol: SymbolRow, found: list[str], *, listing_all: bool = False
) -> list[str]:
    """Return the reasons `found` so far, and the ways in that no edge of any kind shows."""
    found = [*found, *hooks(reader, symbol)]
    named = _named(reader, symbol)
    unexplained = [
        (mention.path, mention.line)
        for mention in mentions.mentions(reader, named, documents=listing_all)
        if 0 <= mention.rank <= mentions.PATH
        if mention.rank < mentions.PATH or not (listing_all or _is_in_code(reader, mention.path))
    ]
    if unexplained and listing_all and named is symbol:
        found.append(f"{count(len(unexplained), 'mention')} of its name may or may not be a use")
    elif unexplained:
        what = "its name" if named is symbol else "the name of its type"
        found.append(f"{what} also stands in {places(unexplained)}")
    # These are the dearest, and one reason spares them.
    if not found and (outside := outside_callers(reader, symbol, mixed=True)):
        found.append(f"{outside}, and those calls are not listed")
    if not found and (place := _looked_up(reader, named)):
        found.append(f"it may be looked up by name at {place}")
    if not found and is_constructor(symbol) and (place := _created_unnamed(reader, symbol)):
        found.append(f"its type may be taken without its name at {place}")
    if unread := text_search(reader).files.unread:
        found.append(f"{count(len(unread), 'file')} could not be searched, such as {min(unread)}")
    return found


def _is_in_code(reader: IndexReader, path: str) -> bool:
    file = reader.file_at(path)
    return bool(file and file.is_code and not language_of(file.tag).is_data)


def _created_unnamed(reader: IndexReader, constructor: SymbolRow) -> str | None:
    from gitgraph._questions.completeness.unnamed_types import unnamed_creations

    return next(unnamed_creations(reader, constructor), None)


def _looked_up(reader: IndexReader, symbol: SymbolRow) -> str | None:
    from gitgraph._questions.completeness.reflection import Reflection

    return Reflection(reader).seek(symbol)


def hooks(reader: IndexReader, symbol: SymbolRow) -> Iterator[str]:
    """Yield why code that is not in the graph may use a symbol, if it may."""
    if outside := outside_callers(reader, symbol):
        yield f"{outside}, and those calls are not listed"
        return
    own = Declaration(reader.sources, symbol)
    parent = reader.find_symbol(symbol.parent) if symbol.parent else None
    is_member = bool(symbol.parent) and not (parent and parent.kind in FUNCTION_KINDS)
    is_open = is_member and "private" not in own.modifiers
    if own.is_handed_on:
        yield "a decorator or an annotation may hand it to other code"
    elif own.is_main:
        yield "a program starts at it"
    elif not is_constructor(symbol) and own.is_called_by_convention(reader):
        yield "the language or a framework may use it by convention"
    elif reader.cached(f"loaded {symbol.number}", lambda: used_by_framework(reader, symbol)):
        yield "a framework may use it by convention"
    elif own.conventions.loaded_paths and _awaits_loading(reader, own):
        yield "nothing imports it, so a tool may load its file"
    elif is_open and parent and Declaration(reader.sources, parent).is_handed_out(reader):
        yield "a decorator or an annotation may hand its type to other code"
    elif is_open and own.conventions.is_dynamic and _may_fit_protocol(reader, own):
        yield "outside code may call a method of this name on an object that it is handed"
    elif _may_be_test(reader, symbol):
        yield "a test runner may find it"


def _may_be_test(reader: IndexReader, symbol: SymbolRow) -> bool:
    return bool(_TEST_NAME.match(symbol.name)) and reader.is_test(symbol.path)


def _awaits_loading(reader: IndexReader, own: Declaration) -> bool:
    """Return whether it is an export that no other file names, of the kind that tools look for."""
    symbol = own.symbol
    is_offered = not symbol.flags & Flag.PRIVATE and matches(
        own.conventions.loaded_paths, symbol.path
    )
    if symbol.parent or not (is_offered or "default" in reader.names(symbol.number)):
        return False
    return all(edge.file == symbol.file for edge, _ in uses(reader, symbol))


def _may_fit_protocol(reader: IndexReader, own: Declaration) -> bool:
    """Return whether outside code may call a member by its name. Calls here explain many names."""
    if own.symbol.kind != "method" or own.name.startswith("_"):
        return False
    if _DUCK_METHODS.match(own.name):
        return True
    return own.has_protocol_name and not any(
        any(uses(reader, own.symbol, by_name=by_name)) for by_name in (False, True)
    )

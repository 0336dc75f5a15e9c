"""Which of the files that are not wholly in the graph can matter to an answer."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from gitgraph._index.incoming import names_in_uses
from gitgraph._index.reader import IndexReader, SourceFile, SymbolRow
from gitgraph._languages import language_of

_NAMED_FILES = 3
#: Beyond these, files are named without a look at what they mention.
_MAX_SEARCHED_FILES, _MAX_WORDS = 50, 5000
_WORD = r"[^\W\d]+"


def unread_note(files: list[tuple[str, str]]) -> list[str]:
    """Return a note on paths, each given with the reason why it is not wholly in the graph."""
    if not files:
        return []
    named = "; ".join([f"{path} ({why})" for path, why in sorted(files)[:_NAMED_FILES]])
    count = "1 file" if len(files) == 1 else f"{len(files):,} files"
    more = "; ..." * (len(files) > _NAMED_FILES)
    return [f"{count} could not be read in full: {named}{more}"]


def _words(reader: IndexReader, file: int) -> str:
    def read() -> str:
        words = set(re.findall(_WORD, reader.sources.source(file).lower()))
        return f" {' '.join(words)} " if len(words) <= _MAX_WORDS else ""

    return reader.cached(f"words {file}", read)


def prepare(reader: IndexReader) -> None:
    """Read now the files whose words `around` may need."""
    files = reader.unread_files()
    counts = Counter([file.family for file in files])
    for file in files:
        if file.has_facts and counts[file.family] <= _MAX_SEARCHED_FILES:
            _words(reader, file.number)


def _may_mention(reader: IndexReader, file: int, names: Collection[str]) -> bool:
    words = _words(reader, file)
    return not words or any(
        all(f" {word} " in words for word in re.findall(_WORD, name.lower())) for name in names
    )


def _note(files: Iterable[SourceFile]) -> list[str]:
    return unread_note([(file.path, file.note) for file in files])


def anywhere(reader: IndexReader) -> list[str]:
    """Return the note for an answer to which any file can add."""
    return _note(reader.unread_files())


def among(reader: IndexReader, files: Collection[int]) -> list[str]:
    """Return the note for an answer that is drawn from these files alone."""
    return _note([file for file in reader.unread_files() if file.number in files])


def around(
    reader: IndexReader, symbols: Iterable[SymbolRow], names: Collection[str] | None = None
) -> list[str]:
    """Return the note for an answer to which any file of these symbols' languages can add.

    Given `names`, the file must mention one. Only partly read files are searched for them, since
    the rest may be huge.
    """
    families = sorted({language_of(tag).family for tag in {symbol.tag for symbol in symbols}})

    def of_families() -> list[SourceFile]:
        return [f for f in reader.unread_files() if f.family in families or not (f.tag or names)]

    files = reader.in_memory(f"unread in {families} {bool(names)}", of_families)
    if names and len(files) <= _MAX_SEARCHED_FILES:
        files = [f for f in files if not f.has_facts or _may_mention(reader, f.number, names)]
    return _note(files)


def for_users(reader: IndexReader, symbol: SymbolRow, *, any_name: bool = False) -> list[str]:
    """Return the note on the files that may use a symbol.

    Before anything is deleted for having no users, `any_name` has every doubt named.
    """
    if not reader.view.get("skipped"):
        return []
    names = None if any_name or symbol.is_file else names_in_uses(reader, symbol)
    return around(reader, [symbol], names)

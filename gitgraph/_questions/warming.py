"""What `refresh(link=True)` works out ahead of the questions."""

from collections.abc import Iterator

from gitgraph._facts.model import FUNCTION_KINDS, TYPE_KINDS
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._index.resident_reader import ResidentReader
from gitgraph._index.text_search import text_search
from gitgraph._questions import unread
from gitgraph._questions.completeness import judgement
from gitgraph._questions.completeness.verdict import doubts
from gitgraph._questions.sites import with_requests


def warm_up(reader: IndexReader) -> None:
    """Link everything. For a live graph, also judge whether each function's callers are all known,
    which rests on the whole repository. The index keeps that until a file changes."""
    reader.warm_up()
    if not isinstance(reader, ResidentReader):
        return
    if judgement.is_searched(reader):
        search = text_search(reader)
        search.cached("judged", lambda: _judge_all(reader))
        search.note_words()
    reader.finish_warming()


def _judge_all(reader: ResidentReader) -> None:
    judgement.prepare_all(reader, _functions(reader, "Reading"))
    for symbol in _functions(reader, "Judging"):
        doubts(reader, symbol)
        with_requests(reader, symbol, ())
    for file in reader.files.values():
        for symbol in reader.symbols_in(file.number) if file.is_code else ():
            if symbol.kind in TYPE_KINDS:
                unread.around(reader, [symbol], reader.names(symbol.number))


def _functions(reader: ResidentReader, activity: str) -> Iterator[SymbolRow]:
    """Yield the functions but the tests, which are many, and quick to judge."""
    files = [file for file in reader.files.values() if file.is_code]
    for done, file in enumerate(files, 1):
        reader.reporter.progress(activity, done, len(files))
        reader.graph.make_room()
        reader.begin_question()
        for symbol in reader.symbols_in(file.number):
            if symbol.kind in FUNCTION_KINDS and not judgement.may_be_test(reader, symbol):
                yield symbol

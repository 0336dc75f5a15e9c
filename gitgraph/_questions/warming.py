"""What `refresh(link=True)` works out ahead of the questions."""

import gc

from gitgraph._facts.model import FUNCTION_KINDS
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._index.resident_reader import ResidentReader
from gitgraph._questions.completeness import judgement


def warm_up(reader: IndexReader) -> None:
    """Link everything. For a live graph, also do the part of judging whether an answer is complete
    that reads many files."""
    reader.warm_up()
    if not isinstance(reader, ResidentReader):
        return
    if judgement.is_searched(reader):
        judgement.prepare_all(reader, _functions(reader))
    if not reader.is_warm:
        reader.is_warm = True
        # Or the collector would go through all that was loaded during later questions, thrice.
        gc.collect()


def _functions(reader: IndexReader) -> list[SymbolRow]:
    """Return the functions, but for tests and the members of their types, which a runner calls."""
    found = []
    for file in reader.files.values():
        symbols = reader.symbols_in(file.number) if file.is_code else []
        functions = [symbol for symbol in symbols if symbol.kind in FUNCTION_KINDS]
        tests = {symbol for symbol in functions if judgement.may_be_test(reader, symbol)}
        suites = {test.parent for test in tests if test.parent}
        found += [s for s in functions if s not in tests and s.parent not in suites]
    return found

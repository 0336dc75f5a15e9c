"""What `refresh(link=True)` works out ahead of the questions."""

import gc

from gitgraph._facts.numbers import module_of
from gitgraph._index.reader import IndexReader
from gitgraph._index.resident_reader import ResidentReader
from gitgraph._questions import unread
from gitgraph._questions.completeness import judgement


def warm_up(reader: IndexReader) -> None:
    """Link everything. For a live graph, also do the part of judging whether an answer is complete
    that reads many files."""
    reader.warm_up()
    if not isinstance(reader, ResidentReader):
        return
    if judgement.is_searched(reader):
        judgement.prepare_all(reader)
    if not reader.is_warm:
        unread.prepare(reader)
        # This reads the product's routes, since any function may turn out to be a handler.
        reader.edges_into([module_of(file) for file in list(reader.graph.rows)[:1]], ("requests",))
        reader.is_warm = True
        # Or the collector would go through all that was loaded during later questions, thrice.
        gc.collect()

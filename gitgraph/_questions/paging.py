"""Cutting results into pages, and putting an answer together."""

import marshal
import zlib
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, TypeVar

from gitgraph._errors import UsageError
from gitgraph._index.reader import IndexReader
from gitgraph._questions import unread
from gitgraph._results.questions import Answer, Result

if TYPE_CHECKING:
    from gitgraph._questions.filters import Filter


class _Item(Protocol):
    @property
    def identity(self) -> object:
        """What tells it from other results. It does not depend on the cache."""


_T = TypeVar("_T", bound=_Item)


class Page(NamedTuple):
    #: 0 for all.
    limit: int
    cursor: str | None
    #: With one, each item also needs the number of its `symbol`, and a `confidence`.
    filter: "Filter | None" = None
    depth: int = 1


def check_limit(page: Page) -> None:
    if not isinstance(page.limit, int) or page.limit < 0:
        raise UsageError(f"the limit must be 0 (for all) or more, not {page.limit!r}")


def offset_of(page: Page, version: str) -> int:
    """Return the place of a page's first result, among results of this `version`."""
    if not page.cursor:
        return 0
    offset, _, theirs = str(page.cursor).partition("-")
    if not (offset.isascii() and offset.isdecimal() and len(offset) < 12 and len(theirs) == 8):
        raise UsageError(f"{page.cursor!r} is not a cursor; pass the `next` of an answer")
    if theirs != version:
        raise UsageError("the results have changed since that cursor; ask again without it")
    return int(offset)


def answer(
    reader: IndexReader,
    page: Page,
    items: Sequence[_T],
    describe: Callable[[Sequence[_T]], list[Result]],
    status: Literal["ok", "not_found", "ambiguous"] = "ok",
    **fields: Any,
) -> Answer:
    """Return a page. Its cursor has a hash of all results, so that no page skips or repeats one.

    The field `found` is their number, if the question itself has filtered them.
    """
    check_limit(page)
    view, found = reader.view, fields.pop("found", len(items))
    if page.filter and status == "ok":
        items = [item for item in items if page.filter.passes(reader, item)]
    notes = list(fields.pop("notes", ()))
    if hidden := found - len(items):
        notes.append(f"the filters hide {hidden:,} of {found:,}")
    # A question about a symbol knows which files can matter, and has named them itself.
    unexplained = not found and "symbol" not in fields and view.get("skipped")
    if unexplained and not any("not be read in" in note for note in notes):
        notes += unread.anywhere(reader)
    paged = page.cursor or 0 < page.limit < len(items)
    identities = [item.identity for item in items] if paged else []
    # Later formats of marshal write equal values differently, as they share objects or not.
    version = f"{zlib.crc32(marshal.dumps(identities, 2)):08x}"
    start = offset_of(page, version)
    end = start + page.limit if page.limit else len(items)
    return Answer(
        status=status,
        results=describe(items[start:end]),
        total=len(items),
        hidden=hidden,
        notes=notes,
        next=f"{end}-{version}" if end < len(items) else None,
        parsed=view.parsed,
        linked=len(view.linked),
        skipped=view.get("skipped"),
        **fields,
    )

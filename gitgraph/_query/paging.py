"""Cutting results into pages, and putting an answer together."""

import zlib
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from gitgraph._answers import Answer, Result
from gitgraph._errors import UsageError
from gitgraph._query.context import Context


class _Item(Protocol):
    @property
    def identity(self) -> object:
        """What tells it from other results. It does not depend on the cache."""


_T = TypeVar("_T", bound=_Item)


class Page(NamedTuple):
    #: 0 for all.
    limit: int
    cursor: str | None


def answer(
    context: Context,
    page: Page,
    items: Sequence[_T],
    describe: Callable[[Sequence[_T]], list[Result]],
    status: Literal["ok", "not_found", "ambiguous"] = "ok",
    **fields: Any,
) -> Answer:
    """A cursor carries a hash of all the results, so that no page silently skips or repeats one."""
    if not isinstance(page.limit, int) or page.limit < 0:
        raise UsageError(f"the limit must be 0 (for all) or more, not {page.limit!r}")
    paged = page.cursor or 0 < page.limit < len(items)
    identities = [item.identity for item in items] if paged else []
    version = f"{zlib.crc32(ascii(identities).encode()):08x}"
    start = 0
    if page.cursor:
        offset, _, theirs = str(page.cursor).partition("-")
        if not (offset.isascii() and offset.isdecimal() and len(offset) < 12 and len(theirs) == 8):
            raise UsageError(f"{page.cursor!r} is not a cursor; pass the `next` of an answer")
        if theirs != version:
            raise UsageError("the results have changed since that cursor; ask again without it")
        start = int(offset)
    end = start + page.limit if page.limit else len(items)
    view = context.view
    return Answer(
        status=status,
        results=describe(items[start:end]),
        total=len(items),
        next=f"{end}-{version}" if end < len(items) else None,
        parsed=view.parsed,
        linked=len(view.linked),
        skipped=view.get("skipped"),
        **fields,
    )

"""A file as a view lists it."""

from typing import NamedTuple

from gitgraph._facts.record import PARTLY


class FileRow(NamedTuple):
    blob: str
    tag: str
    pack: int
    record: int
    note: str
    precise_pack: int = 0
    #: 0 if the file has none.
    precise_record: int = 0

    @property
    def has_facts(self) -> bool:
        return not self.note or self.note.startswith(PARTLY)

"""What Ruby rejects."""

import re
from collections.abc import Sequence

from gitgraph._facts.checks import Checks, Slot


def _slots(slots: Sequence[Slot], source: str) -> Sequence[Slot]:
    """Tell keywords from positions, and leave out the block."""
    header = source.partition(")")[0] if re.match(r".*\(", source) else source.partition("\n")[0]
    found = []
    for slot in slots:
        name = re.escape(slot.name)
        if keyword := re.search(rf"(?<![\w:]){name}:\s*([^\s,)]?)", header):
            found.append(Slot(slot.name, required=not keyword[1], by_position=False))
        elif not re.search(rf"&{name}\b", header):
            found.append(slot if slot.collects else slot._replace(by_name=False))
    return found


CHECKS = Checks(
    guards={"call": r"(?s)assert_raise|expect\b.*raise_error"},
    is_dynamic=True,
    argument_lists=("argument_list",),
    # Keywords may also be one hash, so a call with any is not counted.
    spread=r"^[*&]|^\.\.\.|^[\w\"']+:(?!:)|=>",
    slots=_slots,
    defining_line=r"^(?!def |return |(?:before|after|around)_|validate)\w+[ (](?:.*[\s\[])?:NAME\b",
    rewritten=r"\.\.\.",
)

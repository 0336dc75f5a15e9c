"""What Kotlin rejects."""

import re

from gitgraph._facts.checks import Checks
from gitgraph._facts.model import Definition

_BODY = re.compile(r"\)[^()]*[{=]|\bget\(")


def _is_required(member: Definition, holder: Definition, source: str) -> bool:
    if holder.kind == "interface" and member.kind in ("method", "field", "property"):
        return not _BODY.search(source)
    return member.kind != "class" and bool(
        re.search(r"\babstract\s+[\w ]*?(?:fun|va[lr])\b", source)
    )


CHECKS = Checks(
    argument_lists=("value_arguments",),
    spread=r"^\*",
    label=r"^(\w+)\s*=(?!=)",
    trailing_arguments=("annotated_lambda",),
    rewritten=r"\b(?:expect|by)\s",
    is_required=_is_required,
    abstract_type=r"\b(?:abstract|sealed)\b",
    override_marker=r"\boverride\s",
    root_members="equals hashCode toString copy",
)

"""What C# rejects."""

from gitgraph._facts.checks import Checks
from gitgraph._facts.model import Definition, Flag


def _is_required(member: Definition, holder: Definition, source: str) -> bool:
    if member.flags & Flag.ABSTRACT:
        return True
    has_body = "=>" in source or not source.rstrip().endswith((";", "; }"))
    is_plain = member.kind in ("method", "property") and not member.flags & Flag.STATIC
    return holder.kind == "interface" and is_plain and not has_body


CHECKS = Checks(
    argument_lists=("argument_list",),
    label=r"^(\w+)\s*:(?!:)",
    constructor_words=("base", "this"),
    # A source generator may write the other part.
    rewritten=r"\bpartial\b",
    is_required=_is_required,
    override_marker=r"\boverride\s",
    root_members="Equals GetHashCode ToString GetType",
    # What a project declares there fills in for an older runtime.
    global_names=r"^System\.",
)

"""What PHP rejects."""

from gitgraph._facts.checks import Checks
from gitgraph._facts.model import Definition, Flag


def _is_required(member: Definition, holder: Definition, source: str) -> bool:
    is_method = member.kind == "method"
    return is_method and (holder.kind == "interface" or bool(member.flags & Flag.ABSTRACT))


CHECKS = Checks(
    guards={"compound_statement": r"(?s)[^{]*\{[^{]*expectException"},
    argument_lists=("arguments",),
    spread=r"^\.\.\.",
    label=r"^(\w+)\s*:(?!:)",
    ignores_extra_arguments=True,
    is_required=_is_required,
    contract_clause=r"\b(?:implements|interface)\b",
    override_marker=r"#\[\\?Override\b",
    override_takes="every",
    # What PHP has gained since 5.5, and projects filled in before.
    global_names=r"^(?:array_(?:is_list|key_first|key_last|find|find_key|any|all|first|last|column)"
    r"|str_(?:contains|starts_with|ends_with|increment|decrement)|is_(?:countable|iterable)"
    r"|get_(?:debug_type|resource_id)|random_(?:bytes|int)|json_(?:validate|last_error_msg)"
    r"|password_(?:hash|verify|needs_rehash)|mb_\w+|hash_equals|boolval|intdiv|fdiv|hrtime"
    r"|enum_exists|spl_object_id|preg_last_error_msg|Stringable|Attribute|JsonException"
    r"|(?:Value|Type|UnhandledMatch)?Error)$",
)

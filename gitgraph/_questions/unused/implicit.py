"""What a language, a framework or a tool may use without naming it."""

import re

from gitgraph._facts.conventions import DATA_KINDS
from gitgraph._facts.model import TYPE_KINDS, Flag
from gitgraph._frameworks.table import used_by_framework
from gitgraph._questions.unused.source import DefinitionSource

_SETTINGS = re.compile(r"(?:^|[/_.])(?:settings|conf|config)(?:[/_.]|$)")


def is_entry(definition: DefinitionSource) -> bool:
    """Return whether it is run or registered from outside, which keeps its holders alive."""
    return definition.is_main or (
        definition.is_annotated
        and (definition.is_nested or _framework_uses(definition) is not False)
    )


def _framework_uses(definition: DefinitionSource) -> bool | None:
    return used_by_framework(definition.file.sources.reader, definition.symbol)


def _is_hook_by_its_look(definition: DefinitionSource) -> bool:
    return bool(
        definition.kind == "constructor"
        or definition.flags & Flag.CONSTRUCTOR
        or definition.is_called_by_convention(definition.file.sources.reader)
        or "override" in definition.modifiers
        or definition.is_generated
    )


def is_known_by_its_look(definition: DefinitionSource) -> bool:
    """Return whether it is spared, whatever the edges to it and to its type."""
    return (
        definition.exposure == "exported"
        or _is_hook_by_its_look(definition)
        or is_entry(definition)
    )


def is_hook(definition: DefinitionSource) -> bool:
    """Return whether the language, or a base from outside, uses it."""
    if _is_hook_by_its_look(definition):
        return True
    # Whoever loads a class by a string calls what it likes, but for what is private.
    is_hook, is_open = _is_hook_of_its_type(definition), not definition.is_private
    if is_hook != is_open and definition.is_member:
        is_loaded = definition.file.sources.heritage.is_named_in_string(definition.symbol.parent)
        return is_open if is_loaded else is_hook
    return is_hook


def _is_hook_of_its_type(definition: DefinitionSource) -> bool:
    conventions, heritage = definition.file.conventions, definition.file.sources.heritage
    if (is_used := _framework_uses(definition)) is not None:
        return is_used
    if (is_used := conventions.is_implicitly_used(definition)) is not None:
        return is_used
    if not definition.is_nested or definition.is_private:
        return False
    return bool(definition.parent and definition.parent.is_annotated) or any(
        map(heritage.meets_outside_type, heritage.holders(definition.symbol))
    )


def doubt(definition: DefinitionSource) -> str | None:
    """Return why it may be in use although its name stands nowhere."""
    kind, conventions = definition.kind, definition.file.conventions
    member, private = definition.is_member, definition.is_private
    if member and kind in DATA_KINDS and not (private and definition.flags & Flag.STATIC):
        return "data can be read without its name"
    if kind == "enum_member":
        return "a value can be used without its name"
    if kind in DATA_KINDS and re.search(r"[\w>]\(|\b(?:new|await)\b", definition.body):
        return "the call that gives its value may matter"
    if kind in TYPE_KINDS and definition.file.sources.heritage.has_bases(definition.symbol.number):
        return "it may be found through its base"
    return conventions.doubt(definition) or (
        _dynamic_doubt(definition) if conventions.is_dynamic and not private else None
    )


def _dynamic_doubt(definition: DefinitionSource) -> str | None:
    file = definition.file
    if definition.is_member and definition.has_protocol_name:
        return "it may satisfy an interface from outside"
    if definition.is_nested or definition.name[0] == "_":
        return None
    if definition.kind in DATA_KINDS and _SETTINGS.search(file.path):
        return "it may be a setting"
    if not (file.is_script or file.is_imported_by_product):
        return "the product does not import its file, which a tool may load"
    if file.once(file.conventions.is_handed_on):
        return "its module is handed to other code"
    return None

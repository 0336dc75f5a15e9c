"""The readers, and how the extractor shows its constructs to those that a file may concern."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import import_module
from itertools import repeat

from tree_sitter import Node

from gitgraph._languages.python.flow import PythonFlow
from gitgraph._languages.python.readers import fields
from gitgraph._languages.python.readers.reader import Function, Reader, Required, parse_call
from gitgraph._syntax.scope import Scope

#: Each reader as "module:class", with the signs that a file must all have to be shown to it. Its
#: module is not loaded before that. A sign is any of some regular expressions, each of which starts
#: with plain text: one with `|` at its start takes many times as long to search for.
_READERS = {
    "django:Declarations": [[rb"django", rb"rest_framework", rb"AUTH_USER_MODEL", rb"sender="]],
    "django:Queries": [
        [rb"django", rb"\.(?:objects\b|filter\(|order_by\()", rb"_set\.", rb"update_fields"]
    ],
    "keys:Keys": [
        [rb"django", rb"rest_framework", rb"cleaned_data", rb"validated_data", rb"model_dump\("]
    ],
    "mapped:Relationships": [[rb"lationship\((?<=[rR]elationship\()", rb"update=\{"]],
    "mapped:Validators": [[rb"@(?:\w+\.)*(?:field_serializer|(?:field_)?validator|validates)\("]],
    "mocks:Patches": [[rb"patch(?:\.object)?\(", rb"\.(?:set|del)attr\("]],
    "pytest:Fixtures": [[rb"def test", rb"fixture"]],
    "tasks:Tasks": [[rb"\.(?:(?:delay|apply_async)(?:_on_commit)?|si?|signature)\("]],
    "templates:Contexts": [
        [rb"\.(?:html?|txt|xml|svg|ics|vcf|eml|mjml|j2|jinja2?)[\"']", rb"View\)"],
        [
            rb"render", rb"template", rb"View\)", rb"inclusion_tag",
            rb"\.html[\"'],\s*(?:\{|context|ctx)", rb"(?i:render|template|tmpl)",
        ],
    ],
    "templates:Extensions": [
        [rb"Library\(", rb"register\.", rb"template_(?:filter|global)", rb"\.(?:filters|globals)\b"]
    ],
}  # fmt: skip
_compiled = cache(re.compile)


def _has_sign(source: bytes, sign: list[bytes]) -> bool:
    return any(map(re.Pattern.search, map(_compiled, sign), repeat(source)))


def _concerned(source: bytes) -> Iterator[type[Reader]]:
    for reader, signs in _READERS.items():
        for sign in signs:
            if not _has_sign(source, sign):
                break
        else:
            yield _loaded(reader)


@cache
def _loaded(reader: str) -> type[Reader]:
    module, _, name = reader.partition(":")
    found: type[Reader] = getattr(import_module(f"{__package__}.{module}"), name)
    return found


class Readers:
    def __init__(self, walker: PythonFlow) -> None:
        self._walker = walker
        self._keywords = fields.Keywords(walker)
        self._active = [reader(walker) for reader in _concerned(walker.source)]
        self._of_assignments = self._having("assignment")
        self._of_dictionaries = self._having("dictionary")
        self._of_subscripts = self._having("subscript")
        self._of_functions = self._having("function")
        self._of_types = self._having("type")
        #: By name, the readers that are shown a call.
        self._of_calls: dict[str, list[Reader]] = {}

    def _having(self, method: str) -> list[Reader]:
        return [reader for reader in self._active if method in reader.READS]

    def call(self, node: Node, value: int, callee: int, name: str) -> int:
        """Return a call's value, which a framework may know better than the extractor."""
        walker, readers = self._walker, self._of_calls.get(name)
        if readers is None:
            readers = self._of_calls[name] = [self._keywords] if fields.takes_fields(name) else []
            for reader in self._active:
                if reader.CALLS is None or name in reader.CALLS:
                    readers.append(reader)
        if not readers:
            return value
        if readers[-1] is self._keywords and walker.source.find(b"=", *node.byte_range) < 0:
            return value
        if walker.is_peeking and not any(name in reader.WITH_VALUES for reader in self._active):
            return value
        call = parse_call(walker, node, callee)
        for reader in readers:
            if known := reader.call(call):
                value = walker.out.first(known, value)
        return value

    def assignment(self, target: Node, right: Node, value: int) -> None:
        for reader in () if self._walker.is_peeking else self._of_assignments:
            reader.assignment(target, right, value)

    def dictionary(self, node: Node) -> None:
        for reader in () if self._walker.is_peeking else self._of_dictionaries:
            reader.dictionary(node)

    def subscript(self, node: Node) -> None:
        container = self._walker.subscripted
        for reader in self._of_subscripts if container and not self._walker.is_peeking else ():
            reader.subscript(node, container)

    def function(
        self, index: int, decorators: Sequence[Node], parameters: list[Required], scope: Scope
    ) -> None:
        if self._of_functions:
            calls = list(map(self._keywords.decorator, decorators))
            function = Function(index, calls, parameters, scope)
            for reader in self._of_functions:
                reader.function(function)

    def type(self, index: int, decorators: Sequence[Node]) -> None:
        calls = list(map(self._keywords.decorator, decorators)) if self._of_types else []
        for reader in self._of_types:
            reader.type(index, calls)

    def finish(self) -> None:
        for reader in self._active:
            reader.finish()

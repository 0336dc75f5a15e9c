"""The keys that name fields in the data of forms, serializers and Pydantic's models."""

from tree_sitter import Node

from gitgraph._facts.model import UNKNOWN, Op
from gitgraph._languages.python import spaces
from gitgraph._languages.python.readers.reader import Call, Function, Reader

#: The attributes of a form or a serializer that are keyed by its fields.
_KEYED = frozenset({
    "cleaned_data", "validated_data", "fields", "base_fields", "errors", "initial", "initial_data",
    "data",
})  # fmt: skip
_BY_KEY = ("get", "pop", "setdefault", "getlist")
#: The parameters that are given a serializer's data, by method.
_GIVEN = {"create": ["validated_data"], "update": ["validated_data"], "validate": ["attrs", "data"]}


class Keys(Reader):
    CALLS = frozenset({*_BY_KEY, "add_error", "has_error"})

    def _name(self, space: str, subject: int, key: Node | None) -> None:
        for name, node in self.walker.literal_names(key) if key and subject else ():
            self.use(self.within(space, name, subject), node)

    def _key(self, container: int, key: Node | None) -> None:
        expressions = self.out.expressions
        node = expressions[container]
        if node[0] == Op.FIRST:  # a parameter, with its fallback
            node = expressions[node[1]]
        if node[0] == Op.MEMBER and node[2] in _KEYED:
            self._name(spaces.FORM_FIELDS, node[1], key)
        elif node[0] == Op.CALL and (method := expressions[node[1]])[0] == Op.MEMBER:
            if method[2] == "model_dump":
                self._name(spaces.KEYWORDS, method[1], key)
            elif method[2] in ("clean", "validate") and expressions[method[1]][0] == Op.SUPER:
                self._name(spaces.FORM_FIELDS, self.make(Op.THIS, expressions[method[1]][1]), key)

    def subscript(self, node: Node, container: int) -> None:
        key, written = map(node.child_by_field_name, ("subscript", "value"))
        if written and written.type == "identifier" and self.walker.text(written).endswith("form"):
            self._name(spaces.FORM_FIELDS, container, key)
        else:
            self._key(container, key)

    def call(self, call: Call) -> int:
        if call.receiver and call.name in _BY_KEY:
            self._key(call.receiver, call.argument(0, ""))
        elif call.receiver and call.name in ("add_error", "has_error"):
            self._name(spaces.FORM_FIELDS, call.receiver, call.argument(0, "field"))
        return UNKNOWN

    def function(self, function: Function) -> None:
        method = self.out.definitions[function.place]
        if method.kind != "method" or not method.name.startswith(("clean_", "validate_", *_GIVEN)):
            return
        bases = [self.out.facts.key(base) for base in self.out.definitions[method.parent].bases]
        this = self.make(Op.THIS, method.parent)
        start, _, field = method.name.partition("_")
        if bases and field and start in ("clean", "validate") and function.parameters:
            self.use(self.within(spaces.FORM_FIELDS, field, this), function.parameters[0][1])
        if any(base.endswith("Serializer") for base in bases):
            for name in _GIVEN.get(method.name, ()):
                self.bind(function, name, self.make(Op.MEMBER, this, "validated_data"))

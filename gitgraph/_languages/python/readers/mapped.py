"""The strings that name fields and classes in SQLAlchemy, SQLModel and Pydantic."""

from tree_sitter import Node

from gitgraph._facts.model import UNKNOWN, Op
from gitgraph._languages.python import spaces
from gitgraph._languages.python.readers.reader import Call, Function, Reader

_VALIDATING = ("field_validator", "field_serializer", "validator", "validates")


class Validators(Reader):
    def function(self, function: Function) -> None:
        holder = self.out.definitions[function.place].parent
        for call in function.decorators if holder else ():
            for node in call.positional if call.name in _VALIDATING else ():
                if (name := self.string(node)).isidentifier():
                    self.use(self.within(spaces.KEYWORDS, name, self.make(Op.THIS, holder)), node)


class Relationships(Reader):
    """Those of SQLAlchemy and SQLModel, and the fields that Pydantic is told to update."""

    CALLS = frozenset({"model_validate", "model_copy", "relationship"})

    def assignment(self, target: Node, right: Node, value: int) -> None:
        index = self.walker.variables.get((self.walker.owner, self.walker.text(target)))
        call = self.parsed(right) if index else None
        if index and call and call.name.lower() == "relationship":
            other = call.argument(-1, "back_populates")
            if other and (name := self.string(other)).isidentifier():
                self.use(
                    self.within(spaces.KEYWORDS, name, self.out.definitions[index].value), other
                )

    def call(self, call: Call) -> int:
        if call.name in ("model_validate", "model_copy") and call.receiver:
            for name, key, _ in self.pairs(call.argument(-1, "update")):
                if name.isidentifier():
                    self.use(self.within(spaces.KEYWORDS, name, call.receiver), key)
        target = call.argument(0, "argument") if call.name == "relationship" else None
        if target is None:
            return UNKNOWN
        name = self.string(target).rpartition(".")[2]
        if name.isidentifier():
            model = self.use(self.within(spaces.MAPPED_CLASSES, name), target)
        else:
            model = self.peek(target)
        # Only the foreign keys tell whether it holds one object or many.
        one = self.out.wrap(Op.INSTANCE, model)
        return one and self.out.union([one, self.walker.builtin("list", one)])

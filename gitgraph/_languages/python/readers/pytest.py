"""pytest's fixtures, and the parameters and strings that ask for them."""

import re

from gitgraph._facts.model import UNKNOWN, Flag, Op
from gitgraph._languages.python import spaces
from gitgraph._languages.python.readers.reader import Call, Function, Reader


class Fixtures(Reader):
    CALLS = frozenset({"usefixtures", "getfixturevalue"})

    def function(self, function: Function) -> None:
        definition, asker = self.out.definitions[function.place], self.make(Op.DEF, function.place)
        asks, given = definition.name.startswith("test"), {"self", "cls"}
        for call in function.decorators:
            if call.name in ("fixture", "yield_fixture"):
                name, asks = self.string(call.argument(-1, "name")) or definition.name, True
                self.out.register(spaces.FIXTURES, name, asker, definition.line)
            elif call.name == "parametrize" and "indirect" not in call.keywords:
                for names, _ in self.strings(call.argument(0, "argnames")):
                    given.update(re.findall(r"\w+", names))
        asks = asks and not definition.flags & Flag.LOCAL
        for name, node, _ in function.parameters if asks else ():
            if name not in given:
                fixture = self.use(self.within(spaces.FIXTURES, name, asker), node)
                self.bind(function, name, self.make(Op.OPERATE, fixture, spaces.FIXTURE_VALUE))

    def call(self, call: Call) -> int:
        fixture = UNKNOWN
        for node in call.positional:
            if (name := self.string(node)).isidentifier():
                asker = self.make(Op.DEF, self.walker.owner)
                fixture = self.use(self.within(spaces.FIXTURES, name, asker), node)
        return self.out.wrap(Op.OPERATE, fixture, spaces.FIXTURE_VALUE)

"""The attributes that a test replaces by name."""

from gitgraph._facts.model import UNKNOWN, Op
from gitgraph._languages.python import spaces
from gitgraph._languages.python.readers.reader import Call, Reader

_MAX_NAMES = 20


class Patches(Reader):
    CALLS = frozenset({"patch", "object", "setattr", "delattr"})

    def call(self, call: Call) -> int:
        maker = self.out.facts.key(call.receiver or UNKNOWN)
        by_object = (maker, call.name) == ("patch", "object") or (
            call.receiver is not None and call.name in ("setattr", "delattr")
        )
        target = call.argument(0, "target") if by_object or call.name == "patch" else None
        if target is None:
            return UNKNOWN
        names = self.string(target).split(".")
        if 1 < len(names) <= _MAX_NAMES and all(map(str.isidentifier, names)):
            holder = self.make(Op.MODULE, names[0])
            for name in names[1:-1]:
                holder = self.make(Op.MEMBER, holder, name)
            self.use(self.within(spaces.PATCHED, names[-1], holder), target)
        elif by_object and (attribute := call.argument(1, "attribute")):
            for name, node in self.walker.literal_names(attribute):
                self.use(self.within(spaces.PATCHED, name, self.peek(target)), node)
        return UNKNOWN

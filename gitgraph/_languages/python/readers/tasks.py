"""Celery's tasks, which a queue calls on behalf of whoever starts them."""

from gitgraph._facts.model import UNKNOWN, Use
from gitgraph._languages.python import spaces
from gitgraph._languages.python.readers.reader import Call, Reader

_STARTS = (
"delay", "apply_async", "delay_on_commit", "apply_async_on_commit", "s", "si", "signature"
)  # fmt: skip


class Tasks(Reader):
    CALLS = frozenset(_STARTS)

    def call(self, call: Call) -> int:
        if call.receiver:
            function = call.node.child_by_field_name("function")
            if function and (name := self.out.facts.key(call.receiver)):
                self.use(self.within(spaces.TASK, name, call.receiver), function, Use.CALL)
        return UNKNOWN

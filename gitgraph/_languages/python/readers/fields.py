"""Fields that a constructor's keywords name."""

from gitgraph._facts.model import UNKNOWN
from gitgraph._languages.python import spaces
from gitgraph._languages.python.readers.reader import Call, Reader


def takes_fields(callee: str) -> bool:
    """Return whether the keywords of a call with this name may be fields."""
    return callee[0].isupper() or callee == "filter_by"


class Keywords(Reader):
    """`Job(name=...)` uses the field, where the class has no constructor of its own."""

    def call(self, call: Call) -> int:
        subject = call.receiver if call.name == "filter_by" else call.callee
        for name, node in call.keywords.items() if subject else ():
            self.use(self.within(spaces.KEYWORDS, name, subject), node)
        return UNKNOWN

"""What the Go extractor and linker agree on."""

from gitgraph._facts.model import Flag

#: `type A B`, which unlike an alias is a type of its own, with its own methods.
DISTINCT = Flag.CUSTOM
#: The hidden block that holds the fields of a struct type without a name.
ANONYMOUS = Flag.CUSTOM << 1
#: A field that is written as just its type.
EMBEDDED = Flag.CUSTOM << 2


def is_exported(name: str) -> bool:
    return name[:1].isupper()

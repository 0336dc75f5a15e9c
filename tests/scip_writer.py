"""Writes SCIP indexes byte by byte, so that tests do not share the reader's schema."""


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, value):
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    value = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(value)) + value


def occurrence(numbers, symbol, defines=False, typed=False):
    if typed:
        parts = b"".join(field(n, value) for n, value in enumerate(numbers, 1) if value)
        place = field(8 if len(numbers) == 3 else 9, parts)
    else:
        place = field(1, b"".join(map(varint, numbers)))
    return field(2, place + field(2, symbol) + field(3, int(defines)))


def relationship(symbol, other, flag=3):
    return field(3, field(1, symbol) + field(4, field(1, other) + field(flag, 1)))


def document(path, *parts, text="", encoding=0):
    return field(2, field(1, path) + b"".join(parts) + field(5, text) + field(6, encoding))


def index(*documents, tool="own", root=""):
    return field(1, field(2, field(1, tool)) + field(3, root)) + b"".join(documents)

"""The SCIP wire format: just the fields that are read, and one document at a time."""

import os
from collections.abc import Iterator
from functools import cache
from typing import Any, BinaryIO

from gitgraph._precise.model import ToolError

_METADATA, _DOCUMENT = 1, 2
_VARINT, _SIZED = 0, 2
_FIXED_SIZES = {1: 8, 5: 4}
#: Message -> field -> its number and type. A star marks a repeated one.
_SCHEMA = {
    "Tool": {"name": (1, "string")},
    "Metadata": {"tool": (2, "Tool"), "project_root": (3, "string")},
    "OneLine": {"line": (1, "int32"), "start": (2, "int32"), "end": (3, "int32")},
    "Lines": {
        "line": (1, "int32"),
        "start": (2, "int32"),
        "end_line": (3, "int32"),
        "end": (4, "int32"),
    },
    "Occurrence": {
        "range": (1, "*int32"),
        "symbol": (2, "bytes"),
        "roles": (3, "int32"),
        "one_line": (8, "OneLine"),
        "lines": (9, "Lines"),
    },
    "Relationship": {"symbol": (1, "bytes"), "is_implementation": (3, "bool")},
    "Information": {"symbol": (1, "bytes"), "relationships": (4, "*Relationship")},
    "Document": {
        "path": (1, "bytes"),
        "occurrences": (2, "*Occurrence"),
        "symbols": (3, "*Information"),
        "text": (5, "bytes"),
        "encoding": (6, "int32"),
    },
}


@cache
def _message_class(name: str) -> Any:
    from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

    field_type = descriptor_pb2.FieldDescriptorProto
    file = descriptor_pb2.FileDescriptorProto(name="scip.proto", package="scip", syntax="proto3")
    for message_name, fields in _SCHEMA.items():
        message = file.message_type.add(name=message_name)
        for field_name, (number, kind) in fields.items():
            field = message.field.add(name=field_name, number=number)
            field.label = field_type.LABEL_REPEATED if "*" in kind else field_type.LABEL_OPTIONAL
            kind = kind.lstrip("*")
            if kind in _SCHEMA:
                field.type, field.type_name = field_type.TYPE_MESSAGE, f".scip.{kind}"
            else:
                field.type = getattr(field_type, f"TYPE_{kind.upper()}")
    pool = descriptor_pool.DescriptorPool()
    pool.AddSerializedFile(file.SerializeToString())
    return message_factory.GetMessageClass(pool.FindMessageTypeByName(f"scip.{name}"))


def metadata(path: str) -> Any:
    return next(_messages(path, _METADATA, "Metadata"), _message_class("Metadata")())


def documents(path: str) -> Iterator[Any]:
    return _messages(path, _DOCUMENT, "Document")


def span(occurrence: Any) -> tuple[int, int, int] | None:
    """The line from 0, and two columns. A range over several lines shrinks to its start."""
    if occurrence.HasField("one_line"):
        typed = occurrence.one_line
        numbers = [typed.line, typed.start, typed.end]
    elif occurrence.HasField("lines"):
        typed = occurrence.lines
        numbers = [typed.line, typed.start, typed.end_line, typed.end]
    else:
        numbers = occurrence.range[:]
    if len(numbers) not in (3, 4) or min(numbers) < 0:
        return None
    line, start = numbers[:2]
    one_line = len(numbers) == 3 or numbers[2] == line
    return line, start, max(start, numbers[-1]) if one_line else start


def _messages(path: str, number: int, name: str) -> Iterator[Any]:
    from google.protobuf.message import DecodeError

    try:
        with open(path, "rb") as stream:
            for data in _fields(stream, number):
                yield _message_class(name).FromString(data)
    except (DecodeError, ValueError):
        message = f"{os.path.basename(path)} is not a SCIP index, or is cut short"
        raise ToolError(message) from None
    except OSError as error:
        raise ToolError(f"cannot read {path}: {error.strerror}") from None


def _fields(stream: BinaryIO, wanted: int) -> Iterator[bytes]:
    """The values of one top-level field. Protobuf itself would load the whole index."""
    length = os.fstat(stream.fileno()).st_size
    while stream.tell() < length:
        number, wire_type = divmod(_varint(stream), 8)
        if not number or (number in (_METADATA, _DOCUMENT) and wire_type != _SIZED):
            raise ValueError("not a field of an index")
        if wire_type == _VARINT:
            _varint(stream)
            continue
        size = _varint(stream) if wire_type == _SIZED else _FIXED_SIZES.get(wire_type)
        if size is None or size > length - stream.tell():
            raise ValueError("a field without an end")
        if number == wanted:
            yield stream.read(size)
        else:
            stream.seek(size, os.SEEK_CUR)


def _varint(stream: BinaryIO) -> int:
    value = 0
    for shift in range(0, 70, 7):
        if not (byte := stream.read(1)):
            break
        value |= (byte[0] & 0x7F) << shift
        if byte[0] < 0x80:
            return value
    raise ValueError("a number without an end")

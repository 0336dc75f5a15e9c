"""The process that parses a file and lowers it."""

import marshal

from gitgraph._extract import worker
from gitgraph._facts.record import Content
from gitgraph._languages._grammars import parser_for
from gitgraph._query.routes.syntax.go import Go
from gitgraph._query.routes.syntax.java import Java
from gitgraph._query.routes.syntax.python import Python
from gitgraph._query.routes.syntax.script import Script


def _lower(grammar: str, source: bytes) -> tuple[str, Content]:
    lowering = {"python": Python, "go": Go, "java": Java}.get(grammar, Script)()
    root = parser_for(grammar).parse(source).root_node
    program = lowering.lower(root)
    note = "syntax errors" if root.has_error else "nested too deeply" if lowering.cut else ""
    return note, Content(body=marshal.dumps(program))


def main() -> None:
    worker.main(_lower)

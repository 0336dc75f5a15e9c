"""Count the tokens of 20 structural questions about Django 5.2, by graph and by grep-and-read.

    pip install 'tokenizers>=1,<2'
    python benchmarks/tokens.py ../django

REPO is a git repository of Django 5.2. A count covers what an agent writes and what it gets back.
The tokenizer is downloaded from the Hugging Face hub, unless --tokenizer names a tokenizer.json.
docs/agents.md describes how grep answers each kind of question.
"""

import argparse
import ast
import builtins
import json
import re
import shlex
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from scratch import sealed_folder
from tokenizers import Tokenizer

READ_LINES = 50
#: The tool, the file, and the symbol in it.
QUESTIONS = [
    ("find", "django/utils/text.py", "slugify"),
    ("find", "django/db/models/query.py", "QuerySet"),
    ("find", "django/db/models/base.py", "Model.save"),
    ("show", "django/shortcuts.py", "get_object_or_404"),
    ("show", "django/db/models/query.py", "QuerySet.get"),
    ("show", "django/forms/forms.py", "BaseForm.is_valid"),
    ("outline", "django/core/paginator.py", ""),
    ("outline", "django/urls/resolvers.py", ""),
    ("members", "django/http/request.py", "QueryDict"),
    ("members", "django/db/models/fields/__init__.py", "DecimalField"),
    ("callers", "django/utils/http.py", "url_has_allowed_host_and_scheme"),
    ("callers", "django/utils/text.py", "capfirst"),
    ("callers", "django/core/signing.py", "loads"),
    ("callers", "django/db/models/sql/query.py", "Query.add_q"),
    ("callers", "django/core/paginator.py", "Paginator.page"),
    ("callees", "django/contrib/auth/__init__.py", "login"),
    ("callees", "django/db/models/base.py", "Model.save_base"),
    ("callees", "django/core/handlers/base.py", "BaseHandler._get_response"),
    ("impls", "django/core/cache/backends/base.py", "BaseCache"),
    ("impls", "django/db/migrations/operations/base.py", "Operation"),
]


class Grep:
    """An agent with `git grep` and a reader of line ranges, which never takes a wrong turn."""

    def __init__(self, repo: Any, attributes: Path) -> None:
        self._repo = repo
        self._git = ("-c", f"core.attributesFile={attributes}")
        self.transcript: list[str] = []

    def _grep(self, flags: str, pattern: str, path: str = "*.py") -> str:
        words = ("grep", flags, pattern, "--", path)
        output: str = self._repo.git(*self._git, *words, status=None)
        self.transcript += [shlex.join(("git", *words)), output]
        return output

    def _node(self, path: str, symbol: str) -> Any:
        node: Any = ast.parse((self._repo.path / path).read_bytes())
        for name in symbol.split("."):
            node = next(child for child in node.body if getattr(child, "name", None) == name)
        return node

    def find(self, path: str, symbol: str) -> None:
        owner, _, name = symbol.rpartition(".")
        if owner:
            self._grep("-nwE", f"class {owner}")
        self._grep("-nwE", f"(def|class) {name}", path if owner else "*.py")

    def show(self, path: str, symbol: str) -> None:
        self.find(path, symbol)
        node = self._node(path, symbol)
        lines = (self._repo.path / path).read_text(encoding="utf-8").splitlines(keepends=True)
        for first in range(node.lineno, node.end_lineno + 1, READ_LINES):
            self.transcript.append(f"sed -n {first},{first + READ_LINES - 1}p {path}")
            self.transcript.append("".join(lines[first - 1 : first - 1 + READ_LINES]))

    def outline(self, path: str, _symbol: str) -> None:
        self._grep("-hnE", "^ *(async def|def|class) ", path)

    def members(self, path: str, symbol: str) -> None:
        self.find(path, symbol)
        self.outline(path, symbol)

    def callers(self, _path: str, symbol: str) -> None:
        self._grep("-npE", rf"(^|[^[:alnum:]_]){symbol.rpartition('.')[2]}\(")

    def callees(self, path: str, symbol: str) -> None:
        self.show(path, symbol)
        calls = [n.func for n in ast.walk(self._node(path, symbol)) if isinstance(n, ast.Call)]
        names = {getattr(call, "attr", None) or getattr(call, "id", "") for call in calls}
        familiar = {"", *dir(builtins), *dir(dict), *dir(list), *dir(str)}
        self._grep("-nwE", f"(def|class) ({'|'.join(sorted(names - familiar))})")

    def impls(self, _path: str, symbol: str) -> None:
        seen, bases = {symbol}, {symbol}
        while bases:
            found = self._grep("-nE", rf"class \w+\((.*[ .])?({'|'.join(sorted(bases))})[,)]")
            bases = set(re.findall(r"class (\w+)\(", found)) - seen
            seen |= bases


def by_graph(agent: Any, repo: Any, tool: str, path: str, symbol: str) -> tuple[list[str], ...]:
    """The transcripts over MCP and on the command line. Like grep, it starts from the name."""
    served: list[str] = []
    printed: list[str] = []
    for subject in (symbol, f"{path}::{symbol}") if symbol else (path,):
        arguments: dict[str, Any] = {"symbol" if symbol else "path": subject}
        arguments |= {} if tool == "show" else {"limit": 0}
        result = agent.call(tool, **arguments)
        served += [tool + json.dumps(arguments), *(block.text for block in result.content)]
        words = (tool, subject, *(() if tool == "show" else ("--limit", "0")))
        done = repo.cli(*words, status=None)
        printed += [shlex.join(("git", "graph", *words)), done.stdout + done.stderr]
        if result.structured_content["status"] != "ambiguous":
            break
    if result.structured_content["status"] != "ok":
        raise SystemExit(f"{tool} {symbol or path}: {result.content[0].text}; is this Django 5.2?")
    return served, printed


def measure(folder: Path, scratch: Path, count: Callable[[list[str]], int]) -> None:
    from mcp_server.agent import connect
    from sandbox import Repo

    repo = Repo(folder).clone(scratch / "django")
    attributes = scratch / "attributes"
    attributes.write_text("*.py diff=python\n")  # so that `grep -p` names methods too
    print("| Question | MCP | Command | grep and read |\n|---|--:|--:|--:|")
    rows = []
    with connect(repo.path) as agent:
        for tool, path, symbol in QUESTIONS:
            grep = Grep(repo, attributes)
            getattr(grep, tool)(path, symbol)
            row = [*map(count, (*by_graph(agent, repo, tool, path, symbol), grep.transcript))]
            rows.append(row)
            cells = [f"**{n:,}**" if n == min(row) else f"{n:,}" for n in row]
            print(f"| `{tool} {symbol or path}` | {' | '.join(cells)} |", flush=True)
        listed = [[t.name, t.description, t.input_schema] for t in agent.tools().values()]
        fixed = count([json.dumps(listed), agent.client.instructions])
    for label, summary in (("Total", sum), ("Median", median)):
        cells = [f"{summary(column):,.0f}" for column in zip(*rows, strict=True)]
        print(f"| {label} | {' | '.join(cells)} |")
    for column, label in enumerate(("MCP", "the command")):
        print(f"\ngrep needs fewer than {label} in {sum(r[2] < r[column] for r in rows)}.", end="")
    print(f"\nThe default tools and the guidance take {fixed:,} tokens.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("repo", type=Path)
    parser.add_argument("--tokenizer", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    options = parser.parse_args()
    load = Tokenizer.from_file if Path(options.tokenizer).is_file() else Tokenizer.from_pretrained
    encode = load(options.tokenizer).compile().encode
    with sealed_folder() as scratch:
        measure(options.repo.resolve(), scratch, lambda texts: len(encode("\n".join(texts)).ids))


if __name__ == "__main__":
    main()

"""What a program can rely on in an installation, observed from outside.

Each observer returns a tree of dictionaries and lists. A later release may only add to it.
The recordings depend on the project and the command lines here, so those are shared with no other
test: add to them, and change none.
"""

import dataclasses
import inspect
import json
import os
import re
import shlex
import sys
import typing

import gitgraph
import scip_writer as scip
from mcp_server.agent import connect

SHAPES = """\
class Shape:
    def area(self):
        return 0


class Square(Shape):
    def area(self):
        return side() ** 2


def side():
    return 2


def old():
    return 1


def _idle(a):
    return a
"""
FILES = {
    "pyproject.toml": '[project]\nname = "p"\n[project.scripts]\np = "app.draw:draw"\n',
    "core/shapes.py": SHAPES,
    "core/ping.py": "from core.pong import pong\n\n\ndef ping():\n    return pong()\n",
    "core/pong.py": "from core.ping import ping\n\n\ndef pong():\n    return ping()\n",
    "app/draw.py": "from core.shapes import Shape, Square, old\n\n\n"
    "def draw(shape: Shape):\n    return Square().area() + shape.area() + old()\n",
    "app/web.py": "import flask\nimport requests\nfrom core import shapes\n\n"
    "flask.Flask('web').add_url_rule('/side', None, shapes.side)\n\n\n"
    "def fetch():\n    return requests.get('/side')\n",
    "tests/test_shapes.py": "from core.shapes import side\n\n\ndef test_side():\n    side()\n",
    "binary.py": b"\0\1\2",
    "notes.unknown": "words\n",
}
EDITED = SHAPES.replace("return 2", "return 3").replace("(a)", "(a, b)").replace("old", "new")
SIDE = "own . . . core/shapes/side()."
INDEX = scip.index(
    scip.document("core/shapes.py", scip.occurrence((10, 4, 8), SIDE, defines=True)),
    scip.document("tests/test_shapes.py", scip.occurrence((4, 4, 8), SIDE)),
)

#: The arguments of each question, which are also its command's, in order.
QUESTIONS = {
    "find": {"symbol": "area"},
    "show": {"symbol": "Square.area"},
    "outline": {"path": "core/shapes.py"},
    "members": {"symbol": "Square"},
    "search": {"text": "square area"},
    "callers": {"symbol": "Square.area"},
    "callees": {"symbol": "draw"},
    "refs": {"symbol": "Shape"},
    "impls": {"symbol": "Shape"},
    "deps": {"path": "app/draw.py"},
    "path": {"source": "draw", "target": "side"},
    "unused": {},
    "routes": {"match": "/side"},
    "impact": {},
    "diff": {"a": "HEAD"},
    "overview": {},
    "context": {"task": "draw a square"},
    "query": {"text": "MATCH (a)-[c:CALLS]->(b) RETURN a, c, b.id"},
    "status": {},
}
#: The same for the questions that take other options, or none.
OTHER_QUESTIONS = {
    "check": {},
    "log": {"symbol": "side"},
    "similar": {},
    "decisions": {},
    "explore": {"text": "draw"},
}
#: What the methods with `**options` take.
OPTIONS = {
    "limit": 1,
    "cursor": None,
    "rev": "HEAD",
    "kind": ["class", "function", "method", "module"],
    "language": "python",
    "tests": False,
    "confidence": "guess",
}
BEFORE_EDITING = """
    status --check --json
    init --json
    status --staged --check --json
    verify --json
    precise --scip .git/index.scip --json
    compact --reparse --json
    update --json
    doctor --json
    uninstall --json
    install --json
    languages --json
    hook
"""
AFTER_EDITING = """
    callers side --depth 0 --limit 1 --rev HEAD --full-name --no-tests --json
    callers side --kind function,method --path tests --language=python --tests --json
    callers side --confidence precise --rev HEAD --color always
    callers side --confidence resolved --color never
    callers side --confidence guess --color auto
    callers side --color --no-color
    callers sied --json
    callers area --json
    callers side --rev nowhere --json
    callers side --no-such-flag --json
    callers
    routes --callers --json
    impact HEAD --depth 1 --list-tests
    impact --markdown
    diff HEAD~ HEAD --json
    overview --markdown --budget 500
    context side --max-chars 900 --limit 1
    outcome task --built --tests-passed --accepted --json
    outcome task --failed --edited side --json
    map --impact --json
    export
    export --format jsonl --around side --depth 1 --all-guesses --rev HEAD
    export --format dot --output .git/out
    export --format mermaid --output .git/out
    export --format graphml --output .git/out
    export --format scip --output .git/out
    mcp --setup claude
    mcp --setup cursor
    mcp --setup vscode
    mcp --setup codex
    completion bash
    completion zsh
    completion fish
    man
    help callers
    --version
    merge-driver .codegraph/graph.zst .git/ours .codegraph/graph.zst
    no-such-command
    check --format sarif
    check --format github
    check --staged --json
    callees fetch --outside --json
    refs requests.get --json
    decisions --new 'Keep side()' --json
    decisions --json
    agents install --hook --dry-run --json
    trace --json -- python -c 'import core.shapes; core.shapes.side()'
"""
#: Prints the help of each command that it is given. A process for each would take far longer.
_HELPS = """
import os, runpy, sys
os._exit = lambda status: print(end="\\0")
for command in sys.argv[1:]:
    sys.argv[1:] = [*command.split(), "-h"]
    runpy.run_module("gitgraph", run_name="__main__")
"""
_FLAG = re.compile(
    r"^\W*?(--[a-z-]+)(?: +(-[a-zA-Z])\b)?(?: +([A-Z]+) )?.*?(\[default: .*?\])?\W*$"
)


def keys(value, path=""):
    """Return the path of each value in some JSON, with its type unless it is null."""
    if isinstance(value, dict):
        inner = [keys(item, f"{path}.{key}") for key, item in value.items()]
    elif isinstance(value, list):
        inner = [keys(item, f"{path}[]") for item in value]
    else:
        inner = []
    found = {key for paths in inner for key in paths}
    return sorted(found or [path if value is None else f"{path}: {type(value).__name__}"])


def _commit_project(repo):
    repo.commit(FILES)
    repo.commit({"core/ping.py": FILES["core/ping.py"] + "# again\n"})


def flags(repo):
    """Return each command's arguments, and its flags with their short forms and defaults."""

    def helps(commands):
        wide = os.environ | {"COLUMNS": "400", "TERMINAL_WIDTH": "400", "TERM": "dumb"}
        texts = repo.run(sys.executable, "-c", _HELPS, *commands, env=wide).stdout.split("\0")
        return dict(zip(commands, texts, strict=False))

    found, texts = {}, helps([""])
    texts |= helps(re.findall(r"^[│|] ([a-z][a-z-]+)  ", texts[""], re.M))
    for command, text in texts.items():
        usage = re.search(rf"Usage: git graph {command}(.*)", text)[1]
        arguments = usage.replace("[OPTIONS]", "").split() if command else []
        row = {"arguments": [f"{n + 1}" for n in range(len(arguments))]}
        row["required"] = [f"{n + 1}" for n, name in enumerate(arguments) if name[0] != "["]
        row["flags"] = []
        for flag, short, value, default in [
            match.groups() for line in text.splitlines() if (match := _FLAG.match(line))
        ]:
            row["flags"].append(f"{flag} VALUE" if value else flag)
            row["flags"] += [f"{flag} {detail}" for detail in (short, default) if detail]
        found[command or "git graph"] = row
    return found


def answers(repo):
    """Return the exit status and the JSON keys of some command lines, run in order."""
    found = {}

    def run(lines, label=""):
        for line in filter(None, map(str.strip, lines)):
            done = repo.cli(*shlex.split(line), status=None)
            found[line + label] = [f"exit {done.returncode}"]
            if "--json" in line or line == "export":
                records = done.stdout.splitlines() if line == "export" else [done.stdout]
                for record in map(json.loads, records):
                    found[line + label] += keys(record, record.get("type", ""))
            found[line + label] = list(dict.fromkeys(found[line + label]))

    _commit_project(repo)
    repo.write({".git/index.scip": INDEX})
    run(BEFORE_EDITING.splitlines())
    repo.commit()
    base = (repo.path / ".codegraph/graph.zst").read_bytes()
    repo.write({"core/shapes.py": EDITED, ".git/ours": base})
    questions = QUESTIONS | OTHER_QUESTIONS
    run([shlex.join([name, *given.values(), "--json"]) for name, given in questions.items()])
    run(AFTER_EDITING.splitlines())
    repo.commit({".codegraph/graph.zst": base[:-9]}, "--no-verify")
    run(["verify --json", "status --json"], " (damaged)")
    repo.write({".codegraph/config.toml": "not toml"})
    run(["find side --json"], " (bad settings)")
    return found


def tools(repo):
    """Return the tools of each MCP profile, and each tool's arguments and reply."""

    def schema(tool):
        properties = tool.input_schema["properties"]
        return {
            "arguments": [f"{name}: {kind['type']}" for name, kind in properties.items()]
            + [f"{name} = {k['default']}" for name, k in properties.items() if "default" in k],
            "required": tool.input_schema.get("required", []),
            "hints": ["read only"] if tool.annotations.read_only_hint else [],
        }

    _commit_project(repo)
    repo.write({"core/shapes.py": EDITED})
    found = {"profiles": {}}
    for options in ((), ("--profile", "scout"), ("--profile", "verify")):
        with connect(repo.path, *options) as agent:
            found["profiles"][" ".join(options) or "default"] = list(agent.tools())
    with connect(repo.path.parent, "--profile", "audit", "--repo", repo.path) as agent:
        found |= {name: schema(tool) for name, tool in agent.tools().items()}
        for name, given in (QUESTIONS | {"outcome": {"task": "task", "built": True}}).items():
            found[name]["reply"] = keys(agent.ask(name, **given))
        for name in OTHER_QUESTIONS.keys() & found.keys():
            found[name]["reply"] = keys(agent.ask(name, **OTHER_QUESTIONS[name]))
        found["find"]["refusal"] = keys(agent.call("find").structured_content)
    with connect(repo.path, "--profile", "agent") as agent:
        found["agent"] = {name: schema(tool) for name, tool in agent.tools().items()}
    return found


def _signature(function):
    row = {"arguments": [], "required": []}
    for place, p in enumerate(inspect.signature(function).parameters.values()):
        if p.kind in (p.VAR_KEYWORD, p.VAR_POSITIONAL) or p.name == "self":
            continue
        row["arguments"] += [p.name] * (p.kind is not p.POSITIONAL_ONLY)
        row["arguments"] += [f"{p.name} at {place}"] * (p.kind is not p.KEYWORD_ONLY)
        if p.default is p.empty:
            row["required"].append(p.name)
        else:
            row["arguments"].append(f"{p.name} = {p.default!r}")
    return row


def _class(kind):
    public = [base.__name__ for base in kind.__mro__ if base.__name__ in gitgraph.__all__]
    found = {"is": public + ["Exception"] * issubclass(kind, Exception)}
    if issubclass(kind, Exception):
        return found
    protocols = ("__iter__", "__len__", "__enter__", "__exit__")
    found["has"] = [name for name in dir(kind) if name[0] != "_" or name in protocols]
    if dataclasses.is_dataclass(kind):
        found["is"].append("dataclass")
        found["has"] = sorted({*found["has"], *typing.get_type_hints(kind)})
    methods = [name for name in found["has"] if inspect.isfunction(getattr(kind, name, None))]
    found["()"] = _signature(kind)
    return found | {f"{m}()": _signature(getattr(kind, m)) for m in methods if m[0] != "_"}


def python(repo):
    """Return the package's names, their signatures and fields, and what each question gives."""
    found = {"version": [type(gitgraph.__version__).__name__], "returns": {}}
    for name in gitgraph.__all__:
        value = getattr(gitgraph, name)
        if callable(value):
            found[name] = _class(value) if isinstance(value, type) else _signature(value)
    _commit_project(repo)
    for name, given in QUESTIONS.items():
        method = getattr(repo.graph, name)
        options = {}
        if isinstance(answer := method(**given), gitgraph.Answer):
            options = OPTIONS | {"within" if "path" in given else "path": "core"}
            answer = method(*given.values(), **options)
        found["returns"][name] = _class(type(answer))["is"] + [f"takes {key}" for key in options]
    for name, given in OTHER_QUESTIONS.items():
        found["returns"][name] = _class(type(getattr(repo.graph, name)(**given)))["is"]
    module = repo.run(sys.executable, "-m", "gitgraph", "--version", status=None)
    return found | {"python -m gitgraph": [f"exit {module.returncode}"]}


OBSERVERS = {observer.__name__: observer for observer in (flags, answers, tools, python)}


def broken(promised, found, path=""):
    """Return each promise that is not kept: something is gone, or is newly required."""
    if found is None:
        return [f"{path} is gone"]
    if isinstance(promised, dict):
        return [
            fault
            for key, inner in promised.items()
            for fault in broken(inner, found.get(key), f"{path}/{key}")
        ]
    if path.endswith("/required"):
        return [f"{path} now has {item}" for item in found if item not in promised]
    return [f"{path} lacks {item}" for item in promised if not _among(item, found)]


def _among(item, found):
    """Tell whether `found` has `item`. A JSON key that was null or empty may hold something now."""
    key, _, kind = item.rpartition(": ") if ": " in item else (item, "", "")
    filled = {"": (":", ".", "["), "list": ("[",), "dict": (".",)}.get(kind, ())
    return item in found or any(f.startswith(key + mark) for f in found for mark in filled)

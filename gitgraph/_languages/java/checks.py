"""What Java rejects."""

import re

from gitgraph._facts.checks import Checks, is_abstract
from gitgraph._facts.model import Op
from gitgraph._link.project import File, Symbol


def _imported(file: File) -> dict[str, bool]:
    names, implied = {}, ["java.lang", *[row[0] for row in file.entries("package") if row]]
    for symbol in file.symbols:
        if symbol.kind == "import":
            node = file.expressions[symbol.definition.value]
            holder = file.expressions[node[1]] if node[0] in (Op.MEMBER, Op.TYPE_MEMBER) else node
            package = holder[1] if holder[0] == Op.MODULE else ""
            if symbol.name == "*" or package not in implied:
                # A member of a type may be inherited as well.
                names[symbol.name] = package.islower()
    return names


def _clash(ours: Symbol, our_source: str, theirs: Symbol, their_source: str) -> bool:
    if ours.parent is not theirs.parent or ours.kind != theirs.kind:
        return False
    if ours.kind not in ("method", "constructor"):
        return ours.kind in ("field", "constant", "enum_member")
    pattern = re.compile(rf"\b{re.escape(ours.name)}\s*\(([^()@]*)\)\s*(?:\{{|throws\b|;)")
    found = [pattern.search(source) for source in (our_source, their_source)]
    types = [re.sub(r"\bfinal\s|\w+\s*(?=,|$)|\s", "", each[1]) for each in found if each]
    is_generic = ours.definition.generics or theirs.definition.generics
    return len(types) == 2 and types[0] == types[1] and not is_generic


CHECKS = Checks(
    finds_all_callees=True,
    judges_types=True,
    argument_lists=("argument_list",),
    constructor_words=("super", "this"),
    # Lombok's annotations add constructors and accessors.
    rewritten=r"@(?:\w*Constructor|Data|Value|\w*Builder|Getter|Setter|Delegate|With)\b",
    is_required=is_abstract,
    standard_contracts={
        "AutoCloseable": "close",
        "Closeable": "close",
        "Callable": "call",
        "Runnable": "run",
        "Comparable": "compareTo",
        "Comparator": "compare",
        "Consumer": "accept",
        "Function": "apply",
        "Iterable": "iterator",
        "Iterator": "hasNext next",
        "Predicate": "test",
        "Supplier": "get",
    },
    standard_name=r"^java\.",
    names_constructors=True,
    contract_clause=r"\b(?:implements|interface)\b",
    override_marker=r"@(?:java\.lang\.)?Override\b",
    single_method_marker=r"@FunctionalInterface\b",
    lambda_mark="->|::",
    root_members="equals hashCode toString getClass clone finalize notify notifyAll wait class"
    " this super length",
    open_module="",
    open_types=r"\blombok\b|@interface\b",
    builtins=(),
    # Those of `java.lang` that a project may have too.
    global_names=r"^(?:Record|Module|Package|Process|Runtime|Error|Exception|Number|Character"
    r"|Math|System|Thread|Class|Enum|Object|String|Void|Iterable|Readable|Appendable|Runnable"
    r"|AutoCloseable|Comparable|FunctionalInterface|SafeVarargs|ScopedValue|StackWalker|IO"
    r"|(?:Illegal(?:Argument|State|Access)|UnsupportedOperation|Security|Runtime|Match)Exception)$",
    imported=_imported,
    private_marker=r"\bprivate\s",
    clash=_clash,
    open_scope=r"\bimport\s+static\s+[\w.]+\.\*|\blombok\b",
)

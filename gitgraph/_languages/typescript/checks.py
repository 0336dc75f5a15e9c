"""What TypeScript rejects. JavaScript is held only to its imports."""

import posixpath
import re

from gitgraph._facts.checks import Checks
from gitgraph._facts.model import Definition, Flag, Op
from gitgraph._languages.typescript import literals
from gitgraph._languages.typescript.flags import DEFAULT, OPTIONAL
from gitgraph._languages.typescript.prelude import BUILTINS
from gitgraph._link.project import File, Symbol

_BUILT = re.compile(r"/(?:dist|build|out|node_modules|_*generated_*|\.\w+)(?:/|$)|\.gen$")
#: Further globals of browsers and of Node, for which there are packages too.
_GLOBALS = re.compile(
    r"Abort(?:Controller|Signal)|Blob|Crypto\w*|CustomEvent|DOM\w+|Event(?:Source|Target)|File"
    r"|FormData|Message(?:Channel|Event|Port)|Performance\w*|(?:Readable|Writable|Transform)Stream\w*"
    r"|(?:Body|Headers|Request|Response)In(?:it|fo)|Temporal|Text(?:De|En)coder|URLSearchParams"
    r"|WebSocket|Worker|XMLHttpRequest|AggregateError|JSX|atob|btoa|crypto|performance|setImmediate"
    r"|global|globalThis|window|navigator|Awaited|NoInfer|Omit"
)
#: A setting or a plugin can make globals of what these export.
_OFTEN_GLOBAL = re.compile(
    r"#|(?:vitest|@jest/globals|jest|mocha|jasmine|chai|bun:test|cypress|vue|vue-router|vue-i18n"
    r"|pinia|@vueuse/\w+|nuxt|h3|jquery|zx)(?:/|$)"
)


def _imported(file: File) -> dict[str, bool]:
    names = {}
    for symbol in file.symbols:
        if symbol.kind == "import" and not symbol.parent.index and symbol.name != "*":
            node = file.expressions[symbol.definition.value]
            while node[0] == Op.MEMBER:
                node = file.expressions[node[1]]
            source = node[1] if node[0] == Op.MODULE else "#"
            is_ours = source.startswith((".", "@/", "~"))
            is_global = symbol.name in BUILTINS or _GLOBALS.fullmatch(symbol.name)
            if is_ours or not is_global:
                # React's types are global too.
                is_sure = not (is_global or _OFTEN_GLOBAL.match(source) or symbol.name == "React")
                names[symbol.name] = is_sure
    return names


def _clash(ours: Symbol, our_source: str, theirs: Symbol, their_source: str) -> bool:
    start = r"(?:export )?(?:const |let |(?:async )?function\b(?s:.*)\n\}$|class )"
    is_together = ours.file is theirs.file and not (ours.parent.index or theirs.parent.index)
    return (
        is_together
        and all(s.kind in ("function", "class", "variable", "constant") for s in (ours, theirs))
        and ours.definition.line != theirs.definition.line
        and all(re.match(start, source) for source in (our_source, their_source))
    )


def _is_required(member: Definition, holder: Definition, source: str) -> bool:
    if member.flags & OPTIONAL or not re.fullmatch(r"[\w$]+", member.name):
        return False
    return holder.kind == "interface" or bool(member.flags & Flag.ABSTRACT)


def _import_place(folder: str, path: str) -> str | None:
    # With any other character, a bundler or a framework makes the module.
    if not re.fullmatch(r"\.\.?/[\w./-]*\w", path) or _BUILT.search(path):
        return None
    return posixpath.normpath(posixpath.join(folder, re.sub(r"\.[cm]?[jt]sx?$", "", path)))


CHECKS = Checks(
    lax_paths=r"\.(?:[cm]?js|jsx)$",
    suppression=r"@ts-(?:ignore|expect-error|nocheck)|\$ExpectError",
    guards={
        "call_expression": r"expectError\b",
        "try_statement": r"(?s)[^}]*\b(?:require|import)\(",
    },
    finds_all_callees=True,
    argument_lists=("arguments",),
    spread=r"^\.\.\.",
    constructor_words=("super",),
    omissible_type="void",
    value_takes="given",
    # A variable with a type of its own need not take what the function in it does.
    rewritten=r"\b(?:let|var)\s|\bconst\s+[\w$]+\s*:|(?m:^)\s*(?:\w+\s+)*[\w$#]+[?!]?\s*:.*\s=\s",
    is_required=_is_required,
    contract_clause=r"\bimplements\b",
    declared_values=literals.declared_values,
    literal_members=literals.members,
    implements_at_once=True,
    override_marker=r"\boverride\s+[\w$#*]",
    override_takes="given",
    root_members="constructor toString toLocaleString valueOf hasOwnProperty isPrototypeOf"
    " propertyIsEnumerable prototype name length call apply bind",
    added_members="children ref key",
    open_module=r"\bexports\b|\bexport\s*=|\bdeclare\s+(?:module|global)\b"
    r"|\A(?![\s\S]*(?:\bexport\b|(?m:^)import\s))",
    open_types=r"\[\w+\s*:\s*\w+\]\s*:|\bdeclare\s+module\b",
    bundle=r"\bfunction\s*[\w$]*\([\w$, ]*\brequire\b|(?m:^).{2000}",
    import_place=_import_place,
    imported=_imported,
    has_globals=True,
    global_names=rf"^(?:{'|'.join(sorted(BUILTINS))}|{_GLOBALS.pattern})$",
    default_export=DEFAULT,
    plain_exports=r"(?m)^module\.exports\s*=\s*\{[\w$\s,:]*\}|^(?:module\.)?exports\.[\w$]+\s*=",
    private_marker=r"\bprivate\s",
    clash=_clash,
    async_head=r"\basync\s+(?:function\s+)?NAME\b|\bNAME\s*=\s*async\b",
    promising=r"\bPromise\b|\.then\(",
)

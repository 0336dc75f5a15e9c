"""What Python gives to templates: their contexts, and its own filters and tags."""

import re
from collections import defaultdict
from collections.abc import Sequence

from tree_sitter import Node

from gitgraph._facts.model import FILE, UNKNOWN, Op, Use
from gitgraph._languages.python import spaces
from gitgraph._languages.python.flow import PythonFlow
from gitgraph._languages.python.readers.reader import Call, Function, Reader

_RENDERS = re.compile("render|template|tmpl|inclusion_tag", re.IGNORECASE)
_CONTEXT = re.compile(r"(?:\w+_)?(?:context|ctx)")
#: The ends of the names that Django's generic views give their templates.
_DEFAULT_NAMES = {
    "DetailView": "detail", "ListView": "list", "CreateView": "form", "UpdateView": "form",
    "DeleteView": "confirm_delete",
}  # fmt: skip
_REGISTRIES = {
    **dict.fromkeys(
        ("filter", "filters", "template_filter", "app_template_filter"), spaces.FILTERS
    ),
    **dict.fromkeys(("add_template_filter", "add_app_template_filter"), spaces.FILTERS),
    **dict.fromkeys(("tag", "simple_tag", "simple_block_tag", "inclusion_tag"), spaces.TAGS),
    **dict.fromkeys(("globals", "template_global", "app_template_global"), spaces.TAGS),
    **dict.fromkeys(("add_template_global", "add_app_template_global"), spaces.TAGS),
}


class Contexts(Reader):
    """A function or class that names a template gives it all the values that it puts under keys.

    So a context may be built in any number of steps, also by another function of the file.
    """

    CALLS = None

    def __init__(self, walker: PythonFlow) -> None:
        super().__init__(walker)
        self._named: dict[int, dict[str, int]] = defaultdict(dict)
        self._keyed: dict[int, dict[int, None]] = defaultdict(dict)
        self._object_names: dict[int, str] = {}
        #: The template that each variable holds, as after `page = get_template("page.html")`.
        self._loaded: dict[int, list[str]] = {}
        #: Each function that hands a context to another of this file, with that one.
        self._handed: dict[tuple[int, int], None] = {}

    def _is_context(self, node: Node) -> bool:
        is_named = node.type == "identifier" and _CONTEXT.fullmatch(self.walker.text(node))
        return node.type == "dictionary" or bool(is_named)

    def _function(self, callee: int) -> int:
        """Return the definition, if a callee is a function of this file, and else the file's."""
        node = self.out.expressions[callee]
        is_own = node[0] == Op.DEF and self.out.definitions[node[1]].kind == "function"
        return node[1] if is_own else FILE

    def _take(self, node: Node | None) -> None:
        """Note that a node gives a context, in case it calls a function of this file."""
        if (call := self.parsed(node)) and (maker := self._function(call.callee)):
            self._handed[maker, self.walker.owner] = None

    def _name(self, node: Node | None) -> None:
        for name, string in self.strings(node):
            if spaces.TEMPLATE_NAME.fullmatch(name):
                self.use(self.make(Op.MODULE, spaces.TEMPLATE + name), string, Use.IMPORT)
                self._named[self.walker.owner][name] = self.walker.line(string)

    def _give(self, key: str, value: int, owner: int | None = None) -> None:
        if key.isidentifier() and self.out.expressions[value][0] != Op.BUILTIN:
            owner = self.walker.owner if owner is None else owner
            self._keyed[owner][self.make(Op.KEYWORD, value, key)] = None

    def call(self, call: Call) -> int:
        renders = _RENDERS.search(call.name)
        for name in self._loaded.get(call.receiver or UNKNOWN, ()) if renders else ():
            self._named[self.walker.owner][name] = self.walker.line(call.node)
        for node in call.positional if renders else ():
            self._name(node)
            self._take(node)
        for before, node in zip([None, *call.positional], call.positional, strict=False):
            if self._is_context(node):
                if taker := self._function(call.callee):
                    self._handed[self.walker.owner, taker] = None
                if not renders and self.string(before).endswith(".html"):
                    self._name(before)
        for key, node in call.keywords.items():
            if _RENDERS.search(key) or (renders and key == "name"):
                self._name(node.child_by_field_name("value"))
            elif renders or call.name in ("dict", "update", "get_context_data"):
                self._give(key, self.peek(node.child_by_field_name("value")))
        return UNKNOWN

    def assignment(self, target: Node, right: Node, value: int) -> None:
        index = self.walker.variables.get((FILE, self.walker.text(target)))
        if index and self.walker.owner == FILE and right.type == "call":
            given = self.walker.parts(right.child_by_field_name("arguments"))[:1]
            names = filter(self._named[FILE].__contains__, map(self.string, given))
            self._loaded[self.make(Op.DEF, index)] = list(names)
        if target.type == "subscript":
            self._give(self.string(target.child_by_field_name("subscript")), value)
        elif _RENDERS.search(name := self.walker.text(target)):
            self._name(right)
        elif _CONTEXT.fullmatch(name):
            self._take(right)
        elif name == "context_object_name":
            self._object_names[self.walker.owner] = self.string(right)

    def dictionary(self, node: Node) -> None:
        for key, _, value in self.pairs(node):
            self._give(key, self.peek(value))

    def type(self, index: int, decorators: Sequence[Call]) -> None:
        """Give the objects of a generic view, under the names that Django gives them."""
        definition, this = self.out.definitions[index], self.make(Op.THIS, index)
        bases = [self.out.facts.key(base) for base in definition.bases]
        ending = next(filter(None, map(_DEFAULT_NAMES.get, bases)), "")
        field = self.walker.variables.get((index, "model"))
        model = self.out.facts.key(self.out.definitions[field].value).lower() if field else ""
        if ending and model and index not in self._named:
            self._named[index][f"*/{model}_{ending}.html"] = definition.line
        if index in self._named:
            one = self.make(Op.OPERATE, this, spaces.MODEL_OF)
            many, own = self.walker.builtin("list", one), self._object_names.get(index)
            is_list = any("List" in base for base in bases)
            given = {"view": this, "object": one, "object_list": many, "page_obj": many}
            given[own or model + "_list" * is_list] = many if is_list else one
            for key, value in given.items():
                self._give(key, value, index)

    def finish(self) -> None:
        # A giver is registered by itself, so that many of them do not add up in one context.
        own = {owner: dict(names) for owner, names in self._named.items()}
        for giver, taker in self._handed:
            if giver in self._keyed and taker in own:
                self._named[giver] |= own[taker]
        for owner in list(self._keyed):
            parent = self.out.definitions[owner].parent
            if parent in self._named and self.out.definitions[parent].kind == "class":
                self._keyed[parent] |= self._keyed[owner]
        for owner, names in self._named.items():
            if owner != FILE and (keyed := self._keyed.get(owner)):
                for name, line in names.items():
                    self.out.register(spaces.CONTEXT, name, self.make(Op.TUPLE, *keyed), line)


class Extensions(Reader):
    """The filters, tags and globals of Django's `Library`, Flask and Jinja's `Environment`."""

    CALLS = frozenset({*_REGISTRIES, "update"})

    def _registry(self, call: Call) -> str:
        """Return where a call registers a function. `filter` and `tag` are common names."""
        function = call.node.child_by_field_name("function") or call.node
        is_common = call.name in ("filter", "tag", "filters", "globals")
        if is_common and not self.walker.text(function).startswith(("register.", "library.")):
            return ""
        return _REGISTRIES.get(call.name, "")

    def _register(self, registry: str, name: str, value: int, node: Node) -> None:
        if registry and name.isidentifier() and self.out.facts.key(value):
            self.out.register(registry, name, value, self.walker.line(node))

    def _given_name(self, call: Call) -> str:
        return self.string(call.argument(-1 if "_tag" in call.name else 0, "name"))

    def function(self, function: Function) -> None:
        for call in function.decorators:
            name = self._given_name(call) or self.out.definitions[function.place].name
            self._register(self._registry(call), name, self.make(Op.DEF, function.place), call.node)

    def call(self, call: Call) -> int:
        if registry := self._registry(call):
            names = [self._given_name(call), *map(self.string, call.positional)]
            for value in map(self.peek, call.positional):
                name = next(filter(None, names), self.out.facts.key(value))
                self._register(registry, name, value, call.node)
        elif call.name == "update" and call.receiver:
            given = {k: node.child_by_field_name("value") for k, node in call.keywords.items()}
            given |= {key: value for key, _, value in self.pairs(call.argument(0, ""))}
            for name, node in given.items() if (table := self._table(call.receiver)) else ():
                self._register(table, name, self.peek(node), call.node)
        return UNKNOWN

    def _table(self, value: int) -> str:
        name = self.out.facts.key(value)
        return _REGISTRIES[name] if name in ("filters", "globals") else ""

    def assignment(self, target: Node, right: Node, value: int) -> None:
        if target.type == "subscript":
            table = self._table(self.peek(target.child_by_field_name("value")))
            self._register(
                table, self.string(target.child_by_field_name("subscript")), value, right
            )

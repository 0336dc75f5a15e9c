"""Running a program's expressions and statements. Both arms of a doubtful branch are run."""

from dataclasses import replace
from typing import Any

from gitgraph._frameworks.interpreter import library
from gitgraph._frameworks.interpreter.modules import Modules
from gitgraph._frameworks.interpreter.values import (
    HOLE,
    MAX_ITEMS,
    UNKNOWN,
    Call,
    Class,
    Code,
    Function,
    Instance,
    Later,
    Member,
    Module,
    Outside,
    Router,
    Scope,
    Site,
    Value,
    as_list,
    force,
    merge,
)

_UNSET = object()


class ExhaustedError(Exception):
    """A run took too many steps."""


class Evaluator:
    """The method `_x` runs a step of the kind x. `syntax/__init__.py` lists the kinds."""

    modules: Modules

    def __init__(self) -> None:
        self.steps_left = 0
        self.returned: list[Value] = []
        #: The running function has surely returned.
        self.done = False
        #: In an arm of a branch: what the names that it has set held before.
        self.overwritten: dict[tuple[Scope, str], Value] | None = None

    def language(self, file: int) -> str:
        raise NotImplementedError

    def later(self, work: Any, name: str = "", call: Call | None = None) -> Later:
        raise NotImplementedError

    def call(self, callee: Value, call: Call) -> Value:
        raise NotImplementedError

    def outside_member(self, owner: Outside, name: str) -> Value:
        raise NotImplementedError

    def typed(self, kind: Value, name: str = "") -> Value:
        raise NotImplementedError

    def run(self, code: Code, scope: Scope) -> Value:
        if code is None:
            return UNKNOWN
        self.steps_left -= 1
        if self.steps_left < 0:
            raise ExhaustedError
        return getattr(self, "_" + code[0])(scope, *code[1:])

    def _const(self, scope: Scope, value: Value) -> Value:
        return value

    def _name(self, scope: Scope, name: str) -> Value:
        at: Scope | None = scope
        while at:
            if name in at.names:
                return at.names[name]
            is_java = at.owner and self.language(at.file) == "java"
            if is_java and at.owner and (inherited := at.owner.find(name)) is not None:
                return inherited
            if at.stars and (found := self.modules.starred(at, name)) is not None:
                return found
            at = at.outer
        return self.modules.global_name(scope.file, name)

    def _linked(self, scope: Scope, name: str, line: int, owner: Code) -> Value:
        at = scope
        while not owner and at.outer:
            if name in at.names and not at.owner:
                return at.names[name]
            at = at.outer
        holder = self.run(owner, scope) if owner else None
        symbol = self.modules.target(Site(scope.file, line), name)
        if symbol and not (isinstance(holder, dict) and name in holder):
            return self.modules.item(symbol)
        return self.member(holder, name) if owner else self._name(scope, name)

    def _chain(self, scope: Scope, first: Code, links: Code) -> Value:
        value = self.run(first, scope)
        for link in links:
            value = self._method(scope, value, *link)
        return value

    def _method(
        self, scope: Scope, receiver: Value, name: str, listed: Code, named: Code, line: int
    ) -> Value:
        site = Site(scope.file, line)
        arguments, keywords = self._list(scope, listed), self._dict(scope, named)
        symbol = self.modules.target(site, name)
        if not symbol:
            return self.call(self.member(receiver, name), Call(arguments, keywords, site))
        # An extension may also be called through its class.
        is_static = getattr(receiver, "name", None) == symbol.qualified.split(".")[-2:][0]
        if self.modules.takes_receiver(symbol) and not is_static:
            arguments.insert(0, receiver)
        return self.call(self.modules.item(symbol), Call(arguments, keywords, site))

    def _attr(self, scope: Scope, owner: Code, name: str) -> Value:
        return self.member(self.run(owner, scope), name)

    def member(self, owner: Value, name: str) -> Value:
        if isinstance(owner, Later) and owner.work:
            label = owner.name if name == "default" else name
            return self.later(lambda: self.member(force(owner), name), label)
        owner = force(owner)
        if isinstance(owner, Module):
            return self.modules.member(owner, name)
        if name == "default" and not (isinstance(owner, dict) and name in owner):
            return owner
        if isinstance(owner, Outside):
            return self.outside_member(owner, name)
        if isinstance(owner, dict) and name in owner:
            return owner[name]
        if isinstance(owner, Router) and name in ("router", "RouterGroup", "Engine"):
            return owner
        if isinstance(owner, Router | str | list | dict | Function):
            return Member(owner, name)
        if isinstance(owner, Instance | Class):
            return self._field(owner, name)
        return Outside("?" + name)

    def _field(self, owner: Instance | Class, name: str) -> Value:
        if name == "as_view":
            return Member(owner, name)
        kind = owner.kind if isinstance(owner, Instance) else owner
        fields = owner.fields if isinstance(owner, Instance) else {}
        found = fields[name] if name in fields else kind.find(name)
        if found is None and self.language(kind.site.file) == "go":
            found = next(
                filter(None, [self.modules.go_method(c, name) for c in kind.classes()]), None
            )
            embedded = [b.last for b in map(force, kind.bases) if isinstance(b, Outside)]
            if found is None and embedded:
                return self.member(self._field(owner, embedded[0]), name)
        if isinstance(found, Function) and name not in fields:
            return replace(found, receiver=owner)
        if found is None:
            return Outside(f"?{kind.name}.{name}")
        return found

    def _index(self, scope: Scope, owner: Code, key: Code) -> Value:
        table, place = self.run(owner, scope), self.run(key, scope)

        def look_up() -> Value:
            found, at = force(table), force(place)
            if isinstance(found, list) and type(at) is int and at < len(found):
                return found[at]
            if isinstance(found, Class | Router) and not isinstance(at, str):
                return found if isinstance(found, Class) else Member(found, HOLE)
            item = self.member(found, at) if isinstance(at, str) else UNKNOWN
            return UNKNOWN if isinstance(item, Member) and not isinstance(found, Router) else item

        return self.later(look_up) if isinstance(table, Later) and table.work else look_up()

    def _text(self, scope: Scope, pieces: Code) -> Value:
        return library.concatenate([self.run(piece, scope) for piece in pieces])

    def _add(self, scope: Scope, a: Code, b: Code) -> Value:
        return library.add(self.run(a, scope), self.run(b, scope))

    def _percent(self, scope: Scope, a: Code, b: Code) -> Value:
        return library.percent(self.run(a, scope), self.run(b, scope))

    def _either(self, scope: Scope, a: Code, b: Code) -> Value:
        first, second = self.run(a, scope), self.run(b, scope)

        def choose() -> Value:
            value = force(first)
            if isinstance(value, Outside | Member):
                return merge(value, second)
            return value or second

        return self.later(choose)

    def _list(self, scope: Scope, items: Code) -> list[Value]:
        found: list[Value] = []
        for item in items:
            value = self.run(item, scope)
            found += value if item and item[0] == "spread" else [value]
        return found[:MAX_ITEMS]

    def _spread(self, scope: Scope, items: Code) -> Value:
        found = as_list(self.run(items, scope))
        nested = items and items[0] == "loop" and items[3] and items[3][0] == "spread"
        return [item for group in found for item in as_list(group)] if nested else found

    def _dict(self, scope: Scope, pairs: Code) -> dict[Any, Value]:
        found: dict[Any, Value] = {}
        for key, code in pairs:
            value = self.run(code, scope)
            if key is None:
                found |= more if isinstance(more := force(value), dict) else {HOLE: UNKNOWN}
            else:
                name = force(self.run(key, scope))
                found[name if isinstance(name, str | int) else HOLE] = value
        return found

    def _new(self, scope: Scope, written: Code, code: Code) -> Value:
        value, kind = self.run(code, scope), force(self.run(written, scope))
        if not (isinstance(kind, Class) and kind.scope.names):
            return Instance(kind) if isinstance(kind, Class) and not value else value
        return Instance(
            kind,
            value if isinstance(value, dict) else dict(zip(kind.scope.names, value, strict=False)),
        )

    def _import(self, scope: Scope, path: str) -> Value:
        return self.modules.imported(scope.file, path)

    def _star(self, scope: Scope, module: Code) -> None:
        scope.stars.append(self.run(module, scope))

    def _typed(self, scope: Scope, kind: Code) -> Value:
        return self.later(lambda: self.typed(force(self.run(kind, scope))))

    def _lazy(self, scope: Scope, code: Code) -> Value:
        return self.later(lambda: self.run(code, scope))

    def _call(self, scope: Scope, callee: Code, listed: Code, named: Code, line: int) -> Value:
        function = self.run(callee, scope)
        call = Call(self._list(scope, listed), self._dict(scope, named), Site(scope.file, line))
        return self.call(function, call)

    def _set(self, scope: Scope, target: Code, code: Code) -> Value:
        value = self.run(code, scope)
        self.bind(target, value, scope, declare=self.language(scope.file) == "python")
        return value

    def _declare(self, scope: Scope, target: Code, code: Code) -> None:
        self.bind(target, self.run(code, scope), scope)

    def bind(self, target: Code, value: Value, scope: Scope, *, declare: bool = True) -> None:
        kind = target and target[0]
        if kind == "item":
            self.modules.items[scope.file, target[1], target[2]] = value
        if kind in ("name", "item"):
            at, name = scope, target[-1]
            if isinstance(value, Later) and not value.name:
                value.name = name  # which may tell that it is a router
            while not declare and name not in at.names and at.outer:
                at = at.outer
            if self.overwritten is not None:
                self.overwritten.setdefault((at, name), at.names.get(name, _UNSET))
            at.names[name] = Outside("?" + name) if value is UNKNOWN else value
        elif kind == "list":
            for place, part in enumerate(target[1]):
                self.bind(part, self._item(value, place, scope), scope, declare=declare)
        elif kind == "dict":
            for key, part in target[1]:
                is_named = key and key[0] == "const"
                item = self.member(value, str(key[1])) if is_named else UNKNOWN
                self.bind(part, item, scope, declare=declare)
        elif kind in ("attr", "index"):
            owner = self.run(target[1], scope)
            name = target[2] if kind == "attr" else force(self.run(target[2], scope))
            owner = owner.value if isinstance(owner, Later) else owner
            if isinstance(owner, Class):
                owner = owner.scope.names
            table = owner.fields if isinstance(owner, Instance) else owner
            if isinstance(table, dict) and isinstance(name, str):
                is_doubtful = self.overwritten is not None and name in table
                table[name] = merge(table[name], value) if is_doubtful else value

    def _item(self, value: Value, place: int, scope: Scope) -> Value:
        def take() -> Value:
            items = force(value)
            if isinstance(items, list):
                return items[place] if place < len(items) else UNKNOWN
            return items if not place and self.language(scope.file) == "go" else UNKNOWN

        return self.later(take) if isinstance(value, Later) and value.work else take()

    def _return(self, scope: Scope, code: Code) -> None:
        self.returned.append(self.run(code, scope) if code else None)
        self.done = True

    def _do(self, scope: Scope, steps: Code) -> Value:
        for step in steps:
            if not self.done:
                self.run(step, scope)
        return UNKNOWN

    def _then(self, scope: Scope, first: Code, result: Code) -> Value:
        self.run(first, scope)
        return None if self.done else self.run(result, scope)

    def _block(self, scope: Scope, body: Code) -> Value:
        return self.run(body, Scope(scope.file, scope))

    def _arm(self, code: Code, scope: Scope) -> tuple[Value, dict[tuple[Scope, str], Value], bool]:
        """Its value, the names that it set, which are then put back, and whether it returned."""
        outer, self.overwritten = self.overwritten, {}
        value = self.run(code, scope)
        before, self.overwritten = self.overwritten, outer
        after = {(at, name): at.names[name] for at, name in before}
        for (at, name), old in before.items():
            if old is not _UNSET:
                at.names[name] = old
        returned, self.done = self.done, False
        return value, after, returned

    def _branch(self, scope: Scope, test: Code, then: Code, otherwise: Code) -> Value:
        known = self.run(test, scope)
        # A flag that is a constant here is often set otherwise elsewhere, so only text decides.
        if isinstance(known, str) and known.isprintable():
            return self.run(then if known else otherwise, scope)
        (a, first, left), (b, second, also_left) = (
            self._arm(then, scope),
            self._arm(otherwise, scope),
        )
        for key in first | second:
            old = key[0].names[key[1]]
            value = merge(first.get(key, old), second.get(key, old))
            self.bind(("name", key[1]), value, key[0])
        self.done = left and also_left
        return merge(a, b)

    def _loop(self, scope: Scope, target: Code, code: Code, body: Code) -> Value:
        items, results = force(self.run(code, scope)), []
        for item in list(items) if isinstance(items, list | dict) else [UNKNOWN]:
            self.bind(target, item, scope)
            results.append(self.run(body, scope))
            self.done = False
        return results

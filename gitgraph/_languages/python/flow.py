"""Python's flow of control: which assignments can reach a use."""

from tree_sitter import Node

from gitgraph._facts.language import Language
from gitgraph._facts.model import UNKNOWN, Op
from gitgraph._languages.python.bindings import PythonBindings
from gitgraph._languages.python.special import WITH
from gitgraph._syntax.scope import Changes, Scope

_EXITS = frozenset({"return_statement", "raise_statement"})
_STEPS = (Op.MEMBER, Op.CALL, Op.OPERATE, Op.ITEM)


class PythonFlow(PythonBindings):
    def __init__(self, source: bytes, language: Language) -> None:
        super().__init__(source, language)
        #: How many `break` and `continue` statements were walked.
        self._jumps = 0
        self._is_async_with = False
        #: While in a comprehension, the scope around it, where `:=` binds.
        self._around_comprehension: Scope | None = None

    def assigned_since(self, mark: int) -> Changes:
        """Every value that each local of this scope was given, not only the last."""
        values: dict[str, list[int]] = {}
        for scope, name, value in self.assigned[mark:]:
            if scope is self.scope:
                values.setdefault(name, []).append(value)
        return {name: self.out.union(given) for name, given in values.items()}

    def doubted(self, roots: set[int], first: int) -> list[int]:
        """The positions of the references to members that were reached from one of `roots`."""
        expressions, references = self.out.expressions, self.out.facts.references
        found = []
        for position in range(first, len(references)) if roots else ():
            node = expressions[references[position][1]]
            if node[0] == Op.MEMBER:
                while node[0] in _STEPS and node[1] not in roots:
                    node = expressions[node[1]]
                if node[0] in _STEPS:
                    found.append(position)
        return found

    def with_any_receiver(self, position: int) -> tuple[int, int, int, int]:
        use, member, line, owner = self.out.facts.references[position]
        return use, self.make(Op.MEMBER, UNKNOWN, self.out.expressions[member][2]), line, owner

    def on_break_statement(self, node: Node) -> None:
        self._jumps += 1

    on_continue_statement = on_break_statement

    def on_named_expression(self, node: Node) -> int:
        value = self.field(node, "value")
        if name := node.child_by_field_name("name"):
            self.assign(name, value, node)
            inner, around = self.scope, self._around_comprehension
            if around is not None and around is not inner:
                self.scope = around
                before = around.names.get(self.text(name), value)
                self.assign(
                    name, value if self.in_namespace else self.out.union([before, value]), node
                )
                self.scope = inner
        return value

    def on_list_comprehension(self, node: Node) -> int:
        outer, inner, around = self.scope, self.function_scope(), self._around_comprehension
        self._around_comprehension = around or outer
        for clause in self.parts(node)[1:]:
            if clause.type == "for_in_clause":
                sources = [self.visit(part) for part in clause.children_by_field_name("right")]
                self.scope = inner  # only the first iterable sees the names of a class
                item = self.loop_over(sources[0], clause) if sources else UNKNOWN
                if target := clause.child_by_field_name("left"):
                    self.assign(target, item, clause)
            else:
                for test in self.parts(clause):
                    self.test(test)
                self.narrow(next(iter(self.parts(clause)), None), holds=True)
        body = node.child_by_field_name("body")
        if body and body.type == "pair":
            value = self.builtin("dict", self.field(body, "key"), self.field(body, "value"))
        else:
            container = {"list_comprehension": "list", "set_comprehension": "set"}
            value = self.builtin(container.get(node.type, "Iterator"), self.visit(body))
        self.scope, self._around_comprehension = outer, around
        return value

    on_set_comprehension = on_list_comprehension
    on_dictionary_comprehension = on_generator_expression = on_list_comprehension

    def loop_over(self, value: int, loop: Node) -> int:
        target, source = map(loop.child_by_field_name, ("left", "right"))
        if target and source and target.type == "identifier" and source.type != "string":
            self.last_assigned[self.text(target)] = source
        return self.iterate(value, loop, is_async=self.source.startswith(b"async", loop.start_byte))

    def branch(self, block: Node | None, fork: int, branches: list[Changes]) -> None:
        """Walk a block that may run, and keep its bindings unless it leaves the function."""
        self.visit(block)
        changes = self.scope.rewind(fork)
        count = block.named_child_count if block else 0
        last = block.named_child(count - 1) if block and count else None
        if last is None or last.type not in _EXITS or self.in_namespace:
            branches.append(changes)
        else:
            # What a closure made in there sees is settled only later.
            for name, value in changes.items():
                if name not in self.scope.names:
                    self.scope.names[name] = value

    def on_if_statement(self, node: Node) -> None:
        scope = self.scope
        test = node.child_by_field_name("condition")
        self.test(test)
        start = scope.fork()
        outcomes: list[Changes] = []
        exhaustive = False
        for clause in (node, *node.children_by_field_name("alternative")):
            if clause is not node:
                test = clause.child_by_field_name("condition")
                self.test(test)
            exhaustive = test is None
            fork = scope.fork()
            self.narrow(test, holds=True)
            body = clause.child_by_field_name("body" if exhaustive else "consequence")
            self.branch(body, fork, outcomes)
            self.narrow(test, holds=False)
            if (
                body
                and body.named_child_count
                and body.named_children[-1].type == "continue_statement"
                and not self.in_namespace
            ):
                del outcomes[-1:]
        fallen = scope.rewind(start)
        outcomes = [{**fallen, **changes} for changes in outcomes] if fallen else outcomes
        scope.merge(outcomes if exhaustive else [*outcomes, fallen], self.out.union)

    def on_assert_statement(self, node: Node) -> None:
        for place, part in enumerate(self.parts(node)):
            (self.visit if place else self.test)(part)
        self.narrow(node.named_child(0) if node.named_child_count else None, holds=True)

    def on_for_statement(self, node: Node) -> None:
        scope, first = self.scope, len(self.out.facts.references)
        target = node.child_by_field_name("left")
        if target:
            item = self.loop_over(self.field(node, "right"), node)
            first = len(self.out.facts.references)
            self.assign(target, item, target)
        else:
            self.test(node.child_by_field_name("condition"))
        fork = scope.fork()
        mark, jumps = len(self.assigned), self._jumps
        self.field(node, "body")
        changes = scope.rewind(fork)
        if jumps != self._jumps:
            changes.update(self.assigned_since(mark))
        if not self.in_namespace:
            reassigned = {scope.names.get(name, UNKNOWN) for name in changes} - {UNKNOWN}
            # On a later round, those names hold something else.
            stale = self.doubted(reassigned - set(changes.values()), first)
            self.out.facts.references += [self.with_any_receiver(position) for position in stale]
        scope.merge([changes, {}], self.out.union)
        self.field(node, "alternative")

    on_while_statement = on_for_statement

    def on_try_statement(self, node: Node) -> None:
        scope, clauses = self.scope, self.parts(node)
        fork, mark = scope.fork(), len(self.assigned)
        for clause in clauses:
            if clause.type in ("block", "else_clause"):
                self.visit(clause)
        tried = scope.rewind(fork)
        outcomes = [tried]
        scope.merge([{**tried, **self.assigned_since(mark)}, {}], self.out.union)
        for clause in clauses:
            if clause.type.startswith("except"):
                fork = scope.fork()
                parts = self.parts(clause)
                for caught in parts[:-1]:
                    self.catch(caught)
                self.branch(parts[-1] if parts else None, fork, outcomes)
        if clauses and clauses[-1].type == "finally_clause":
            outcomes += [self.assigned_since(mark), {}]
        scope.merge(outcomes, self.out.union)
        for clause in clauses:
            if clause.type in ("finally_clause", "ERROR"):
                self.visit(clause)

    def catch(self, caught: Node) -> None:
        parts = self.parts(caught)
        if caught.type == "as_pattern" and len(parts) == 2:
            self.visit(parts[0])
            name = self.parameter_name(parts[1])
            if name:
                self.bind_local(self.text(name), self.instance_of(parts[0]))
        else:
            self.visit(caught)

    def on_with_statement(self, node: Node) -> None:
        self._is_async_with = self.source.startswith(b"async", node.start_byte)
        self.visit_children(node)

    def on_with_item(self, node: Node) -> None:
        item = node.child_by_field_name("value")
        while item and item.type == "parenthesized_expression" and item.named_child_count == 1:
            item = item.named_child(0)
        parts = self.parts(item)
        key = "<async with>" if self._is_async_with else WITH
        if item and item.type == "as_pattern" and len(parts) == 2:
            manager = self.special_call(self.visit(parts[0]), key, item)
            self.assign(parts[1], self.out.wrap(Op.OPERATE, manager, "enter"), item)
        else:
            self.special_call(self.visit(item), key, node)

    def on_match_statement(self, node: Node) -> None:
        subjects = node.children_by_field_name("subject")
        for subject in subjects:
            self.visit(subject)
        subject_name = self.text(subjects[0]) if len(subjects) == 1 else ""
        outcomes: list[Changes] = [{}]
        for case in self.parts(node.child_by_field_name("body")):
            fork = self.scope.fork()
            for part in self.parts(case):
                if part.type == "case_pattern":
                    matched = self.match_pattern(part)
                    if matched and self.is_local(subject_name):
                        self.scope.bind(subject_name, matched)
            self.field(case, "guard")
            self.branch(case.child_by_field_name("consequence"), fork, outcomes)
        self.scope.merge(outcomes, self.out.union)

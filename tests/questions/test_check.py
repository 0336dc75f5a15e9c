"""What `check` finds in each language, and what it must not be sure of."""

import textwrap

import pytest

PRICE = "def price(item):\n    return 1\n"
GO = {"go.mod": "module shop\n"}
RUST = {"Cargo.toml": '[package]\nname = "shop"\n'}


def told(findings):
    return [f"{f.path}:{f.line}: {'? ' * (f.confidence == 'guess')}{f.message}" for f in findings]


def after(repo, files, *edits):
    """Return the findings once each edit, a path with a text and its replacement, is made."""
    repo.commit(files)
    for path, old, new in edits:
        file = repo.path / path
        text = file.read_text() if old else ""
        assert old in text
        repo.write({path: new and text.replace(old, textwrap.dedent(new) if not old else new)})
        if new == "":
            file.write_text(text.replace(old, ""))
    return told(repo.graph.check(limit=0))


def test_python_calls(repo):
    files = {
        "lib.py": """
            import wraps
            def price(item): ...
            def send(to, retries=1): ...
            def sort(items, key=None): ...
            @wraps.inject
            def wrapped(item): ...
            class Cart:
                def __init__(self): ...
                @classmethod
                def empty(cls):
                    return cls()
            class Basket(Cart): ...
            """,
        "shop.py": """
            from lib import Basket, price as cost, send, sort, wrapped
            def main(rest, unknown):
                cost(1)
                cost(*rest), cost(1, **rest), unknown.price(1), wrapped(1)
                send(1, 2)
                send(
                    1, retries=2)
                sort([], len)
                Basket()
                cost(x for x in rest)
                with raises(TypeError):
                    cost(1)
                cost(1)  # gitgraph: ignore
                cost()
            """,
    }
    assert after(
        repo,
        files,
        ("lib.py", "(item)", "(item, currency)"),
        ("lib.py", "retries", "attempts"),
        ("lib.py", "items, key", "items, *, key"),
        ("lib.py", "__init__(self)", "__init__(self, owner)"),
    ) == [
        "lib.py:11: Cart() needs 'owner'",
        "shop.py:3: cost() needs 'currency'",
        "shop.py:6: send() has no parameter 'retries'",
        "shop.py:8: sort() takes 1 positional argument, not 2",
        "shop.py:9: Basket() needs 'owner'",
        "shop.py:10: cost() needs 'currency'",
        "shop.py:14: cost() needs 'item' and 'currency'",
    ]


def test_a_field_of_a_dataclass_is_a_parameter(repo):
    files = {
        "lib.py": "from dataclasses import dataclass\n@dataclass\nclass Item:\n    name: str\n",
        "shop.py": "from lib import Item\nItem('a')\n",
    }
    edit = ("lib.py", "name: str", "name: str\n    cents: int\n    tax: int = 0")
    assert after(repo, files, edit) == ["shop.py:2: Item() needs 'cents'"]


def test_only_what_the_change_brought_counts(repo):
    files = {"lib.py": PRICE, "a.py": "from lib import price, lost\ndef main():\n    price()\n"}
    edits = [("a.py", "def main():\n", "\n\ndef main():\n    price(1, 2)\n")]
    assert after(repo, files, *edits) == ["a.py:5: price() takes 1 argument, not 2"]
    assert len(repo.graph.check(all=True).results) == 3
    repo.commit()
    repo.git("mv", "a.py", "b.py")
    assert told(repo.graph.check()) == []


def test_python_names_in_new_lines(repo):
    files = {
        ".gitignore": "built.py\n",
        "pkg/__init__.py": "",
        "pkg/lib.py": PRICE + "class Cart:\n    def add(self): ...\n",
        "pkg/lazy.py": "def __getattr__(name): ...\n",
        "pkg/starred.py": "from os.path import *\n",
        "pkg/fast.pyx": "",
    }
    new = """
        from pkg.lib import Cart, refund
        from pkg.lost import a
        from .gone import b
        from pkg import built, fast, lib
        from pkg.lazy import anything
        from pkg.starred import join
        import requests.nothing
        try:
            from pkg.lib import optional
        except ImportError:
            optional = None
        def main(given):
            Cart().empty()
            lib.cost(given)
            return missing, len
        def other():
            return given
        """
    assert after(repo, files, ("pkg/shop.py", "", new)) == [
        "pkg/shop.py:1: pkg/lib.py has no 'refund'",
        "pkg/shop.py:2: there is no module 'pkg.lost'",
        "pkg/shop.py:3: there is no module '.gone'",
        "pkg/shop.py:13: Cart has no 'empty'",
        "pkg/shop.py:14: pkg/lib.py has no 'cost'",
        "pkg/shop.py:15: 'missing' is neither defined nor imported",
        "pkg/shop.py:17: 'given' is neither defined nor imported",
    ]


def test_a_removal_is_no_sure_fault_where_something_else_may_have_the_name(repo):
    files = {
        "lib.py": """
            import orm
            def open(path): ...
            def join(a): ...
            def price(item):
                return item.cents
            class Order(orm.Model):
                def save(self):
                    super().save()
            """,
        "shop.py": """
            from lib import Order, join, price
            Order().save()
            join(1)
            price(1)
            """,
    }
    assert after(
        repo,
        files,
        ("lib.py", "def join(a): ...", "from os.path import join"),
        ("lib.py", "def price", "def cost"),
        ("lib.py", "def save(self):\n        super().save()", "pass"),
    ) == [
        "shop.py:1: 'price' is now 'cost'",
        "shop.py:4: 'price' is now 'cost'",
        "shop.py:2: ? 'Order.save' was removed from lib.py",
    ]


def test_a_python_file_that_can_no_longer_be_parsed(repo):
    files = {"a.py": "if x:\n    y = 1\nx = 2\n", "b.py": "x = 1\n", "bad.py": "def (\n"}
    assert after(
        repo,
        files,
        ("a.py", "    y = 1\n", ""),
        ("b.py", "x = 1", "type Pair[T] = tuple[T, T]"),
        ("bad.py", "(", "(("),
    ) == ["a.py:2: expected an indented block after 'if' statement on line 1"]


def test_an_override_is_held_to_a_base_that_collects_keywords(repo):
    source = (
        "class A:\n    def f(self, a, **more): ...\nclass B(A):\n    def f(self, a, **rest): ..."
    )
    assert after(repo, {"a.py": source}, ("a.py", "a, **more", "a, b, **more")) == [
        "a.py:4: B.f does not fit A.f(a, b, more): it takes 1 positional argument, not 2"
    ]


def test_python_heirs(repo):
    files = {
        "base.py": """
            from abc import ABC, abstractmethod
            class Shape(ABC):
                def scale(self, by): ...
            """,
        "shapes.py": """
            from base import Shape as Base
            class Partial(Base): ...
            class Box(Partial):
                def scale(self, factor): ...
            class Loose(Base):
                def scale(self, *args): ...
                def area(self): ...
            Box()
            """,
    }
    edit = ("base.py", "by): ...", "by, origin): ...\n    @abstractmethod\n    def area(self): ...")
    assert after(repo, files, edit) == [
        "shapes.py:3: Box must implement 'Shape.area'",
        "shapes.py:4: Box.scale does not fit Shape.scale(by, origin): it takes 1 argument, not 2",
    ]


def test_strings_and_templates_that_name_what_is_gone(repo):
    files = {
        "shop/__init__.py": "",
        "shop/jobs.py": "def send_receipt(): ...\nclass Order:\n    def total_due(self): ...\n",
        "settings.py": "JOBS = ['shop.jobs.send_receipt']\n",
        "templates/order.html": "<p>\n{{ order.total_due }}\n",
        "NEWS.md": "Added `shop.jobs.send_receipt`.\n",
    }
    edit = ("shop/jobs.py", files["shop/jobs.py"], "class Order: ...\n")
    assert after(repo, files, edit) == [
        "settings.py:1: 'send_receipt' was removed from shop/jobs.py",
        "templates/order.html:2: ? 'Order.total_due' was removed from shop/jobs.py",
    ]


def test_a_request_for_a_route_that_is_gone(repo):
    files = {
        "web.py": """
            from flask import Flask
            app = Flask("web")
            @app.get("/orders/open")
            def orders(): ...
            """,
        "client.js": "export function load() {\n  return fetch('/orders/open')\n}\n",
    }
    assert after(repo, files, ("web.py", "/open", "/unpaid")) == [
        "client.js:2: ? the route GET /orders/open is gone"
    ]


def test_typescript(repo):
    files = {
        "lib.ts": """
            export function price(item: string) {}
            export function pick(a: number): void;
            export function pick(a: number, b: number): void;
            export function pick(a: number, b?: number) {}
            export class Signal<T> { send() {} }
            export interface Shape {
              area(unit: string): number
            }
            """,
        "shop.ts": """
            import { price, pick, Signal, Shape } from './lib'
            price('a')
            price(...rest)
            pick(1); pick(1, 2); new Signal<void>().send()
            // @ts-expect-error
            price('a')
            class Box implements Shape {
              area(unit: string) { return 1 }
            }
            class Cube extends Box {}
            """,
        "loose.js": "import { price } from './lib'\nprice('a')\n",
        "style.css": "",
    }
    imports = "import { no } from './lib'\nimport './style.css'\nimport x from './lost.js'\n"
    assert after(
        repo,
        files,
        ("lib.ts", "item: string", "item: string, currency: string"),
        ("lib.ts", "send()", "send(value: T)"),
        ("lib.ts", "area(unit: string): number", "area(): number\n  edges: number\n  tag?: 1"),
        ("new.js", "", imports),
        ("bundle.js", "", "run({1: function (require, module) { require('./inner') }})\n"),
    ) == [
        "new.js:1: lib.ts has no 'no'",
        "new.js:3: there is no module './lost.js'",
        "shop.ts:2: price() needs 'currency'",
        "shop.ts:7: Box must implement 'Shape.edges'",
        "shop.ts:8: Box.area does not fit Shape.area(): it needs 'unit'",
    ]


def test_go(repo):
    files = GO | {
        "lib.go": """
            package shop
            type Shape interface {
                Area() int
            }
            func Price(item int) {}
            func Sum(first int, rest ...int) int {
                return len(rest)
            }
            """,
        "shop.go": """
            package shop
            type Box struct{}
            func (b Box) Area() int { return 1 }
            type Field struct{}
            func (f Field) Area() int { return 2 }
            func New() Shape {
                Price(1)
                Price(pair())
                Sum(1, all...)
                return Box{}
            }
            """,
    }
    assert after(
        repo,
        files,
        ("lib.go", "item int", "item, count int"),
        ("lib.go", ", rest ...int", ", second int"),
        ("lib.go", "Area() int", "Area() int\n    Edges() int"),
        ("new.go", "", "package shop\nfunc f() {\n  lost()\n  Box{}.Lost()\n}\n"),
    ) == [
        "lib.go:8: 'rest' is no longer a parameter of Sum()",
        "new.go:3: 'lost' is not defined",
        "new.go:4: Box has no 'Lost'",
        "shop.go:2: Box no longer satisfies Shape: it must implement 'Shape.Edges'",
        "shop.go:7: Price() needs 'count'",
        "shop.go:9: Sum() takes no spread argument",
        "shop.go:4: ? Field no longer satisfies Shape: it must implement 'Shape.Edges'",
    ]


def test_java(repo):
    files = {
        "Shape.java": """
            abstract class Shape {
              Shape() {}
              void scale(int by) {}
              static void log(int a) {}
              static void log(int a, int b, int c) {}
            }
            """,
        "Box.java": """
            class Box extends Shape implements Comparable<Box> {
              Box() { super(); }
              @Override
              void scale(int by) { log(1); }
              @Override public int compareTo(Box other) { return 0; }
            }
            abstract class Partial extends Shape { Partial() { super(1); } }
            class Plain extends Shape { void area() {} }
            """,
    }
    assert after(
        repo,
        files,
        ("Shape.java", "Shape() {}", "Shape(int sides) {}\n  abstract void area();"),
        ("Shape.java", "int by", "long by"),
        ("Shape.java", "log(int a)", "log(int a, int b)"),
    ) == [
        "Box.java:1: Box must implement 'Shape.area'",
        "Box.java:2: Shape() needs 'sides'",
        "Box.java:4: log() has no form that takes 1 argument",
        "Box.java:4: Box.scale no longer fits Shape.scale(by)",
    ]


def test_java_types_lambdas_and_parameters(repo):
    text = """
        interface Task { void run(); }
        interface Job { void go(); }
        class A {
          int find(char c) { return 0; }
          int find(String s) { return 1; }
          void start(Task task, int delay) {
            find("a");
            find(delay);
          }

          void main() { submit(() -> {}); }
          void submit(Task task) {}
        }
        """
    assert after(
        repo,
        {"A.java": text},
        ("A.java", "String s", "String s, int from"),
        ("A.java", ", int delay", ""),
        ("A.java", "(); }\n", "(); void stop(); }\n"),
    ) == [
        "A.java:1: Task requires 2 methods, so no lambda can implement it",
        "A.java:8: 'delay' is no longer a parameter of start()",
    ]


def test_rust(repo):
    files = RUST | {
        "src/shape.rs": """
            pub fn price(item: u8) {}
            pub trait Shape {
                fn area(&self) -> u8;
                fn name(&self) {}
            }
            """,
        "src/lib.rs": """
            mod shape;
            struct Square;
            impl shape::Shape for Square {
                fn area(&self) -> u8 { 1 }
                fn name(&self) {}
            }
            impl Drop for Square {
                fn drop(&mut self) {}
            }
            fn main() {
                shape::price(1);
                assert!(shape::price(1));
                Square.clone();
            }
            """,
    }
    assert after(
        repo,
        files,
        ("src/shape.rs", "item: u8", "item: u8, count: u8"),
        ("src/shape.rs", "area(&self) -> u8;", "area(&self, unit: u8) -> u8;\n    type Unit;"),
        ("src/shape.rs", "fn name(&self) {}", "fn label(&self, a: u8) {}"),
        ("src/lib.rs", "drop(&mut self)", "drop(&mut self, now: bool)"),
        ("src/lib.rs", "Square.clone();", "Square.clone(); shape::lost();"),
    ) == [
        "src/lib.rs:3: Square must implement 'Shape.Unit'",
        "src/lib.rs:4: Square.area takes 0 parameters, unlike Shape.area(unit)",
        "src/lib.rs:5: Square.name is no member of Shape",
        "src/lib.rs:8: Square.drop no longer takes what its base does",
        "src/lib.rs:11: price() needs 'count'",
        "src/lib.rs:12: price() needs 'count'",
        "src/lib.rs:13: src/shape.rs has no 'lost'",
    ]


def test_a_library_may_take_the_place_of_a_type_with_its_members(repo):
    own = "class Signal:\n    def emit(self): ...\n    send = emit\n"
    files = {
        "signals.py": own + "saved = Signal()\n",
        "a.py": "import signals\nsignals.saved.send()",
    }
    assert after(repo, files, ("signals.py", own, "from blinker import Signal\n")) == []


def test_a_new_parameter_takes_the_argument_of_another(repo):
    files = {
        "lib.py": "def send(to, retries: int = 1): ...\ndef log(*parts): ...\n",
        "a.py": """
            from lib import log, send
            send(1, 2)
            send(1,
                 2)
            log('a')
            """,
    }
    assert after(
        repo,
        files,
        ("lib.py", "to, ", "to, subject: str, "),
        ("lib.py", "*parts", "first, *parts"),
        ("a.py", "     2)", "     'Hello')"),
    ) == [
        "a.py:2: send() now takes the argument for 'retries' as 'subject'",
        "a.py:5: ? log() now takes the argument for 'parts' as 'first'",
    ]


def test_parameters_that_are_dropped_or_forced_on_a_library(repo):
    files = {
        "a.ts": """
            export function wait(ms: number, {signal, log}: Options, cause: Error) {
                signal.abort(log);
                throw new Error();
            }
            """,
        "a.py": """
            import click
            class Group(click.Group):
                def parse(self, line):
                    return super().parse(line)
                def run(self, code, **names):
                    exec(code, names)
            """,
    }
    assert after(
        repo,
        files,
        ("a.ts", "signal, log}: Options, cause: Error", "log}: Options"),
        ("a.py", ", **names", ""),
        ("a.py", "self, line", "self, line, strict"),
    ) == [
        "a.py:6: 'names' is no longer a parameter of run()",
        "a.ts:2: 'signal' is no longer a parameter of wait()",
        "a.py:3: ? Group.parse no longer takes what its base does",
    ]


def test_object_literals_lack_a_new_member_of_their_interface(repo):
    files = {
        "shape.ts": "export interface Shape extends Partial<Body> {\n  area: number;\n}\n",
        "a.ts": """
            import {Shape} from './shape';
            interface Box extends Shape {}
            interface Sketch extends Partial<Shape> {}
            const one: Shape = {area: 1};
            const all: Box[] = [{area: 1, edges: 4},
                {area: 2}];
            function draw(scale: number, shape: Shape, rest?: Partial<Shape>): Shape {
                const inner = () => { return {}; };
                return {area: scale};
            }
            draw(1, {area: 1});
            draw(1, {...one}, {});
            const sketch: Sketch = {}, some: Partial<Shape> = {}, cast = {} as Shape;
            """,
    }
    assert after(repo, files, ("shape.ts", "}", "  edges: number;\n  name?: string;\n}")) == [
        f"a.ts:{line}: an object of the type {name} needs 'edges'"
        for line, name in ((4, "Shape"), (6, "Box"), (9, "Shape"), (11, "Shape"))
    ]


def test_go_functions_as_values_and_standard_interfaces(repo):
    source = """
        package shop
        import "sort"
        func help(topic string) {}
        func helper() func(string) {
            return help
        }
        func keep(anything interface{}) {}
        type byName []string
        func (b byName) Len() int { return 0 }
        func (b byName) Less(i, j int) bool { return true }
        func (b byName) Swap(i, j int) {}
        type Fault struct{}
        func (f Fault) Error() string { return "" }
        func (f Fault) Close() error { return nil }
        func run(names []string) error {
            keep(help)
            sort.Sort(byName(names))
            return Fault{}
        }
        """
    assert after(
        repo,
        GO | {"a.go": source, ".gitignore": "_testmain.go\n*.cgo1.go\n"},
        ("a.go", "topic string", "topic string, long bool"),
        ("a.go", "Swap(i, j", "Swap(i"),
        ("a.go", "Error()", "Text()"),
        ("a.go", "Close()", "Shut()"),
        ("a.go", "interface{}) {}", "interface{}) { lost() }"),
    ) == [
        "a.go:5: help now takes 2 parameters, not 1",
        "a.go:7: 'lost' is not defined",
        "a.go:8: byName no longer satisfies sort.Interface: it must implement 'Swap'",
        "a.go:12: Fault no longer satisfies error: it must implement 'Error'",
        "a.go:16: ? help now takes 2 parameters, not 1",
    ]


def test_java_overloads_constructors_and_standard_interfaces(repo):
    files = {
        "Job.java": """
            class Job implements Runnable {
                @Override
                public void run() { find(new Key()); find("a"); }
                void find(String name) {}
                void find(Key key) {}
            }
            """,
        "Key.java": "class Key {}\nclass Lock {\n    Lock() {}\n}\n",
    }
    assert after(
        repo,
        files,
        ("Job.java", "    void find(Key key) {}\n", ""),
        ("Key.java", "class Lock", "class Bolt"),
    ) == [
        "Job.java:3: find() no longer takes these arguments",
        "Key.java:3: the constructor 'Lock' must be called 'Bolt'",
    ]
    assert after(repo, files | {"Key.java": "class Key {}"}, ("Job.java", "run()", "start()")) == [
        "Job.java:1: Job must implement 'Runnable.run'",
        "Job.java:3: ? Job.start overrode 'run', and may now override nothing",
    ]


def test_rust_traits_of_the_standard_library(repo):
    source = """
        use std::fmt::{self, Display};
        struct Id;
        impl Display for Id {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result { f.write_str("") }
        }
        impl Iterator for Id {
            type Item = u8;
            fn next(&mut self) -> Option<u8> { None }
        }
        impl other::Clone for Id {}
        """
    assert after(
        repo,
        RUST | {"src/lib.rs": source},
        ("src/lib.rs", "fn fmt", "fn show"),
        ("src/lib.rs", "    type Item = u8;\n", ""),
    ) == [
        "src/lib.rs:3: Id must implement 'Display.fmt'",
        "src/lib.rs:6: Id must implement 'Iterator.Item'",
        "src/lib.rs:4: ? Id.show overrode 'fmt', and may now override nothing",
    ]


#: A source whose second line calls `price`, and what gives that another parameter in place of `@`.
CALLS = {
    "a.cs": ("class A { static void price(int a@) {}\nvoid F() { price(1); } }", ", int b"),
    "a.kt": ("fun price(a: Int@) {}\nfun f() { price(1) }", ", b: Int"),
    "a.swift": ("func price(_ a: Int@) {}\nfunc f() { price(1) }", ", _ b: Int"),
    "a.scala": ("object A { def price(a: Int@): Int = 1\ndef f(): Int = price(1) }", ", b: Int"),
    "a.c": ("void price(int a@) {}\nvoid f(void) { price(1); }", ", int b"),
    "b.cpp": ("struct S { void price(int a@) {} };\nvoid g(S s) { s.price(1); }", ", int b"),
    "a.php": ("<?php function toPrice($a@) {}\ntoPrice(1);", ", $b"),
    "a.rb": ("def price(a@) end\nprice(1)", ", b"),
    "a.dart": ("void price(int a@) {}\nvoid f() { price(1); }", ", int b"),
    "a.sol": ("contract A { function price(uint a@) {}\nfunction f() { price(1); } }", ", uint b"),
    "a.erl": ("-module(a). price(A@) -> A.\nf() -> price(1).", ", B"),
    "a.ex": ("defmodule A do def price(a@), do: a\ndef f(), do: price(1) end", ", b"),
}


def test_a_new_parameter_in_further_languages(repo):
    repo.commit({path: text.replace("@", "") + "\n" for path, (text, _) in CALLS.items()})
    repo.write({path: text.replace("@", more) + "\n" for path, (text, more) in CALLS.items()})
    found = [(f.path, f.line, f.rule, f.confidence) for f in repo.graph.check()]
    assert found == [(path, 2, "arguments", "resolved") for path in sorted(CALLS)]


#: A source whose second line is a type, and what its base comes to require in place of `@`.
HEIRS = {
    "a.cs": ("interface I { @ }\nclass A : I {}", "void Area();"),
    "a.kt": ("interface I { @\n}; class A : I {}", "fun area()"),
    "a.php": ("<?php interface I { @ }\nclass A implements I {}", "function area();"),
    "a.cpp": ("struct I { @ };\nstruct A : I {};\nvoid f() { new A(); }", "virtual void a() = 0;"),
    "a.scala": ("trait I { @ }\nclass A extends I {}", "def area(): Int"),
    "a.swift": ("protocol I { @ }\nstruct A: I {}", "func area()"),
    "a.dart": ("abstract class I { @ }\nclass A implements I {}", "void area();"),
}


def test_a_new_requirement_in_further_languages(repo):
    repo.commit({path: text.replace("@", "") + "\n" for path, (text, _) in HEIRS.items()})
    repo.write({path: text.replace("@", more) + "\n" for path, (text, more) in HEIRS.items()})
    found = [(f.path, f.line, f.rule, f.confidence) for f in repo.graph.check()]
    assert found == [(path, 2, "missing-implementation", "resolved") for path in sorted(HEIRS)]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("id = 1", "id = 4", "3: Order.id changed its number from 1 to 4"),
        ("int64 id", "string id", "3: Order.id changed its type from int64 to string"),
        ("Line a", "repeated Line a", "4: Order.a changed its type from Line to repeated Line"),
        ("PAID = 1", "PAID = 2", "7: State.PAID changed its number from 1 to 2"),
        ("Line a = 2", ".Line a = 2 [deprecated = true]", None),
    ],
)  # fmt: skip
def test_protobuf(repo, old, new, said):
    text = """
        syntax = "proto3";
        message Order {
          int64 id = 1;
          Line a = 2;
        }
        message Line {}
        enum State { OPEN = 0; PAID = 1; }
        """
    found = after(repo, {"a.proto": text}, ("a.proto", old, new))
    assert found == ([f"a.proto:{said}"] if said else [])


def test_a_name_whose_import_went(repo):
    files = {**GO, **RUST}
    files["a.ts"] = """
        import { join, sep } from 'path';
        import { URL } from 'url';
        import { it } from 'vitest';
        import { auto } from 'lib';
        export const f = (sep: string) => join(sep);
        it(new URL(auto()));
        """
    files["b.ts"] = "export const b = auto();\n"
    files["a.go"] = 'package a\nimport "fmt"\nimport "os"\nimport "x.io/errors"\n'
    files["a.go"] += "func F() {\nfmt.Print()\nos.Exit(1)\nerrors.New()\n}\n"
    files["p/A.java"] = """
        package p;
        import java.util.List; import java.lang.Thread; import p.Made;
        class A { Thread t; Made m;
            Object o = List.of(); }
        """
    files["p/B.java"] = "package p;\nimport java.util.List;\nclass B { List l; }\n"
    files["src/main.rs"] = "use std::{fs::File, convert::From};\nfn f(a: File, b: From) {}\n"
    assert after(
        repo,
        files,
        ("a.ts", "import {", "// import {"),
        ("a.go", 'import "fmt"', " "),
        ("a.go", "os.Exit(1)", " "),
        ("a.go", "x.io/errors", "errors"),
        ("p/A.java", "import java.util", "// import java.util"),
        ("p/B.java", "util.List", "util.*"),
        ("src/main.rs", "use", "// use"),
    ) == [
        "a.go:3: 'os' is imported, not used",
        "a.go:6: 'fmt' is no longer imported",
        "a.ts:5: 'join' is no longer imported",
        "p/A.java:4: 'List' is no longer imported",
        "src/main.rs:2: 'File' is no longer imported",
        "a.ts:6: ? 'it' is no longer imported",
    ]


def test_a_name_that_is_no_longer_exported(repo):
    files = {
        "m.ts": "export default function f() {}\nexport const add = 1;\n",
        "u.ts": "import f from './m';\nimport { add } from './m';\n",
        "d.js": "function one() {}\nfunction two() {}\nmodule.exports = { one, two };\n",
        "e.js": "function three() {}\nmodule.exports = { three };\n",
        "c.js": "const { one } = require('./d');\nconst { three } = require('./e');\n",
        "pkg/__init__.py": "from .core import make\n",
        "pkg/core.py": "def make(): ...\n",
        "app.py": "from pkg import make\n",
    }
    found = after(
        repo,
        files,
        ("m.ts", "export default", "export"),
        ("m.ts", "export const", "const"),
        ("d.js", "one, two", "two"),
        ("e.js", "{ three }", "{ ...require('lib') }"),
        ("pkg/__init__.py", "from", "# from"),
    )
    assert [each for each in found if ": ? " not in each] == [
        "app.py:1: pkg/__init__.py has no 'make'",
        "c.js:1: d.js has no 'one'",
        "u.ts:1: m.ts no longer has a default export",
        "u.ts:2: m.ts has no 'add'",
    ]


def test_modifiers_results_and_names_that_are_taken(repo):
    files = GO | {
        "k.ts": "export class K {\n  static of() {}\n  run() {}\n  own() { this.run() }\n}\n",
        "u.ts": "import { K } from './k';\nK.of();\nnew K().run();\nnew K()['run']();\n",
        "U.java": "class U {\n  public void go() {}\n  void f(int a) {}\n}\n",
        "A.java": "class A { void f() { new U().go(); } }\n",
        "a.go": "package a\nfunc Get() int { return 1 }\nfunc init() {}\n",
        "b.go": "package a\nfunc use() {\nn := Get()\nGet()\n}\n",
        "c_linux.go": "package a\nfunc open() {}\n",
    }
    assert after(
        repo,
        files,
        ("k.ts", "static of", "of"),
        ("k.ts", "  run", "  private run"),
        ("U.java", "public", "private"),
        ("U.java", "a) {}", "a) {}\n  void f(long a) {}\n  void f(int b) {}"),
        ("a.go", "int { return 1 }", "(int, error) { return 1, nil }"),
        ("c_windows.go", "", "package a\nfunc open() {}\n"),
        ("d.go", "", "package a\nfunc init() {}\nfunc use() { println() }\n"),
    ) == [
        "A.java:1: 'U.go' is now private",
        "U.java:5: 'f' is also defined at U.java:3",
        "b.go:3: Get() gives 2 results, not 1",
        "d.go:3: 'use' is also defined at b.go:2",
        "u.ts:2: 'K.of' is no longer static",
        "u.ts:3: 'K.run' is now private",
    ]


def test_react_adds_children_to_the_props(repo):
    repo.commit({
        "a.tsx": """
            import React from 'react';
            interface Props { title: string }
            const A: React.FC<React.PropsWithChildren<Props>> = ({children, titel}) => children;
            """
    })  # fmt: skip
    assert [f.message for f in repo.graph.check(all=True)] == ["Props has no 'titel'"]


def test_a_use_that_must_now_be_written_in_another_way(repo):
    files = {
        "lib.py": """
            class Cart:
                def total(self): return 1
                def count(self): return 2
            def price(): return 1
            CONFIG = {"port": 1}
            """,
        "a.py": "from lib import *\nCart().total()\nCart().count()\nprice()\nCONFIG['port']\n",
        "m.ts": "export const cfg = { port: 1, host: 2 };\nexport function load() { return 1 }\n",
        "u.ts": "import { cfg, load } from './m';\ncfg.port;\ncfg.host;\nload();\nawait load();\n",
    }
    assert after(
        repo,
        files,
        ("lib.py", "    def total", "    @property\n    def total"),
        ("lib.py", "count(self)", "count()"),
        ("lib.py", "def price", "async def price"),
        ("lib.py", "port", "socket"),
        ("m.ts", "port:", "socket:"),
        ("m.ts", "function", "async function"),
    ) == [
        "a.py:2: 'total' is now a property, and is not called",
        "a.py:3: 'count' has no parameter for its object",
        "u.ts:2: cfg no longer has the key 'port'",
        "a.py:4: ? 'price' is now async, and is not awaited",
        "a.py:5: ? CONFIG no longer has the key 'port'",
        "u.ts:4: ? 'load' is now async, and is not awaited",
    ]


def test_a_line_is_not_broken_for_looking_like_one_that_uses_a_lost_base(repo):
    files = {
        "session.ts": """
            export class Session { hash: string; }
            export class Row implements Session { hash: string; }
            export function create(data: Session) {}
            """,
        "main.ts": """
            import { create } from './session';
            function sign(data: { hash: string }) {}
            export function main(hash: string) {
              create({
                hash,
              });
              sign({
                hash,
              });
            }
            """,
    }
    assert after(repo, files, ("session.ts", " implements Session", "")) == []


def test_a_module_that_loses_its_only_export(repo):
    files = {
        "a.ts": "import { b } from 'b';\nexport class A {}\n",
        "main.ts": "import { A } from './a';\n",
    }
    assert after(repo, files, ("a.ts", "export ", "")) == ["main.ts:1: a.ts has no 'A'"]


def test_a_string_that_names_a_removed_file(repo):
    source = "send('mail/hello.hbs');\nsend('bye.hbs');\nsend(`mail/${kind}.hbs`);\n"
    repo.commit({"main.js": source, "mail/hello.hbs": "Hello", "mail/bye.hbs": "Bye"})
    repo.write({"mail/hello.hbs": None, "mail/bye.hbs": None, "post/bye.hbs": "Bye"})
    assert told(repo.graph.check()) == ["main.js:1: ? 'mail/hello.hbs' is no longer there"]


def test_a_global_may_become_a_local(repo):
    # Each has a place for the global, and one for the local.
    sources = {
        "a.go": ("package a\n%sfunc F() {\n%s\tg(most)\n}\n", "const most = 5\n", "\tmost := 5\n"),
        "a.py": ("%sdef f():\n%s def g():\n  print(most)\n", "most = 5\n", " _, most = 1, 5\n"),
        "a.js": ("%sfunction f() {\n%sg(most);\n}\n", "const most = 5;\n", "let most = 5;\n"),
        "A.java": ("class A {\n%svoid f() {\n%sg(most);\n}}\n", "int most;\n", "int most = 5;\n"),
    }  # fmt: skip
    repo.commit({path: text % (top, "") for path, (text, top, _) in sources.items()})
    repo.write({path: text % ("", local) for path, (text, _, local) in sources.items()})
    assert told(repo.graph.check()) == [] and repo.graph.diff("HEAD").dangling == []
    repo.write({path: text % ("", "") for path, (text, _, _) in sources.items()})
    assert {use.path for use in repo.graph.diff("HEAD").dangling} == sources.keys()


#: What a library's file says before and after a valid change, and the use that stays.
REFACTORINGS = {
    "alias.go": (
        "type S struct{}\nfunc (*S) Lock() {}",
        'import "sync"\ntype S = sync.Mutex',
        "func U(s *S) { s.Lock() }",
    ),
    "embeds.go": (
        "type S interface {\n\tClose() error\n}",
        'import "io"\ntype S interface {\n\tio.Closer\n}',
        "func U(s S) { s.Close() }",
    ),
    "namesake.go": ("type S struct{}\nfunc (S) Close() {}", "type S struct{}", ""),
    "macro.rb": (
        "class Bill\n def paid?; end\nend",
        "class Bill\n state :paid\nend",
        "Bill.new.paid?",
    ),
    "derive.rs": (
        "struct S;\nimpl S { fn clone(&self) {} }\nfn u(s: S) { s.clone(); }",
        "#[derive(Clone)]\nstruct S;\nfn u(s: S) { s.clone(); }",
        "",
    ),
    "trait.php": (
        "<?php\nclass Job {\n function go() {}\n}",
        "<?php\nclass Job {\n use Lib\\Goes;\n}",
        "<?php\n(new Job)->go();",
    ),
    "tuple.py": (
        "class P:\n    x = 1",
        "import collections\nP = collections.namedtuple('P', 'x')",
        "from .lib import P\nP.x",
    ),
    "enum.ts": (
        "export enum E { A }",
        "export const E = { A: 0 };",
        "import { E } from './lib';\nE.A;",
    ),
    "star.ts": ("export function f() {}", "export * from 'x';", "import { f } from './lib';\nf();"),
    "global.ts": ("function fetch() {}\nfetch();", "fetch();", ""),
    "spread.ts": (
        "export const api = { get() {} };",
        "import { base } from 'x';\nexport const api = { ...base };",
        "import { api } from './lib';\napi.get();",
    ),
}


def test_a_name_that_something_outside_may_now_supply_fails_nothing(repo):
    def files(side):
        for name, texts in REFACTORINGS.items():
            folder, suffix = name.split(".")
            head = "package p\n" * (suffix == "go")
            yield f"{folder}/lib.{suffix}", head + texts[side] + "\n"
            yield f"{folder}/use.{suffix}", head + texts[2] + "\n"

    repo.commit({**GO, **dict(files(0))})
    repo.write(dict(files(1)))
    assert told(f for f in repo.graph.check() if f.confidence != "guess") == []

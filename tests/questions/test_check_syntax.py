"""`check` of files that no longer parse, and of literals that give fields by their order."""

import pytest

SOURCES = {
    "a.go": 'package a\n\nfunc A() {\n\tprintln(":)")\n}\n',
    "a.ts": "export function a() {\n  // 1) first\n  return [1];\n}\n",
    "A.java": "class A {\n  char a() { return '('; }\n}\n",
    "a.rs": "pub fn a<'x>(s: &'x str) {\n    drop(s);\n}\n",
    "a.c": "#ifdef A\nint b;\n#endif\nint a(void) {\n  return 1;\n}\n",
    "a.rb": "def a\n  1\nend\n",
    "a.py": "def a():\n    return (1)\n",
}


def told(repo):
    found = repo.graph.check(limit=0)
    return [f"{f.path}:{f.line}: {'? ' * (f.confidence == 'guess')}{f.message}" for f in found]


def test_a_lone_bracket_or_a_conflict_is_sure_and_another_error_is_a_guess(repo):
    repo.commit(SOURCES)
    repo.write(
        {
            "a.go": SOURCES["a.go"].removesuffix("}\n"),
            "a.ts": SOURCES["a.ts"].replace("[1]", "[1"),
            "A.java": SOURCES["A.java"] + "}\n",
            "a.rs": SOURCES["a.rs"].replace("drop(s)", "let = s"),
            "a.c": SOURCES["a.c"].removesuffix("}\n"),
            "a.rb": SOURCES["a.rb"] + "<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> topic\n",
            "a.py": SOURCES["a.py"].replace("(1)", "(1"),
            "new.py": "def b(:\n",
            "new.go": "package a\n\nfunc B() {\n",
        }
    )
    assert told(repo) == [
        "A.java:4: '}' closes nothing",
        "a.go:3: '{' is never closed",
        "a.py:2: '(' was never closed",
        "a.rb:4: the marker of a conflict is left",
        "a.ts:4: '}' does not match the '[' of line 3",
        "a.c:5: ? syntax error",
        "a.rs:2: ? syntax error",
        "new.go:3: ? '{' is never closed",
        "new.py:1: ? invalid syntax",
    ]


@pytest.mark.parametrize("is_moved", [False, True])
def test_an_error_that_was_there_is_not_reported(repo, is_moved):
    broken = "package a\n\nfunc A() {\n\tprintln(1)\n\tprintln(2)\n}\n\nfunc B() {\n"
    repo.commit({"a.go": broken})
    repo.write({"a.go": None, "b.go": broken} if is_moved else {"a.go": broken + "\tA()\n"})
    assert told(repo) == []


def test_go_literals_that_give_fields_by_their_order(repo):
    point = "package geo\n\ntype Point struct {\n\tX, Y int\n}\n"
    lines = "\ntype Line []struct{ A, B Point }\n\nvar none = Line{{}}\n"
    uses = """package main

import "shop/geo"

type Point struct{ X, Y int }

var a = geo.Point{1, 2}
var b = []*geo.Point{
\t{1, 2}, // short
\t{X: 1}, {}, {1, 2, 3}, nil,
}
var c = map[string][]geo.Point{"a": {{1, 2}}}
var d = map[geo.Point][]int{{X: 1}: {1}}
var e, f = Point{1, 2}, geo.Point{}
var g = []geo.Point{a, a}
var table = []struct {
\tin, out int
}{
\t{1, 2},
}
"""
    repo.commit({"go.mod": "module shop\n", "geo/geo.go": point, "main.go": uses})
    repo.write(
        {
            "geo/geo.go": point.replace("int\n", "int\n\tZ int\n") + lines,
            "main.go": uses.replace("in, out int", "in, out int; error"),
        }
    )
    short = "has 3 fields, and this literal gives 2"
    named = [f"main.go:{line}: Point {short}" for line in (7, 9, 12)]
    assert told(repo) == [*named, f"main.go:19: the struct {short}"]

import json
import runpy
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parent.parent / "benchmarks" / "longmemcode.py"
benchmark = runpy.run_path(str(SCRIPT))
PACKAGE = "semanticdb maven . ."
SHAPES = """package geo;
interface Shape { int area(); }
class Square implements Shape {
    public int area() { return area(2); }
    int area(int side) { return side * side; }
}
"""


@pytest.mark.parametrize(
    ("expected", "results", "value"),
    [
        ({"kind": "exact_symbol", "stable_id": "a"}, ["a", "b"], 1),
        ({"kind": "exact_symbol", "stable_id": "a"}, ["b", "a"], 0),
        ({"kind": "exact_symbol", "stable_id": "a"}, [], 0),
        ({"kind": "in_top_k", "stable_id": "a", "k": 2}, ["b", "a"], 1),
        ({"kind": "in_top_k", "stable_id": "a", "k": 2}, ["b", "c", "a"], 0),
        ({"kind": "contains", "required": ["a", "b"]}, ["b", "c", "d"], 0.5),
        ({"kind": "contains", "required": []}, ["a"], 1),
        ({"kind": "exact_set", "stable_ids": ["a", "b"]}, ["a", "a", "c", "d"], 0.4),
        ({"kind": "exact_set", "stable_ids": []}, [], 1),
        ({"kind": "exact_set", "stable_ids": []}, ["a"], 0),
    ],
)
def test_each_kind_of_expectation_has_its_rule(expected, results, value):
    assert benchmark["score"](expected, results) == pytest.approx(value)


def test_weights_cover_only_the_weighted_categories_that_occur():
    scores = [("Completion", 1), ("Completion", 0), ("Refactor", 1), ("Config", 0)]
    assert benchmark["totals"](scores) == pytest.approx((0.5, (16 + 12) / 44))


def test_the_adapter_answers_line_by_line_with_spelled_ids(repo):
    repo.commit({"src/geo/Square.java": SHAPES})
    geo = f"{PACKAGE} geo/"
    queries = [
        {"op": "lookup", "name": "Square#area", "bare_name": True},
        {"op": "lookup", "name": f"{geo}Square#area(+2).", "bare_name": False},
        {"op": "unheard_of"},
        {"op": "implementors", "sym_stable_id": f"{geo}Shape#"},
        {"op": "callers", "sym_stable_id": f"{geo}Square#area(+1)."},
    ]
    done = repo.run(
        *(sys.executable, str(SCRIPT), "-", ".", "--package", PACKAGE, "--root", "src"),
        input="".join(json.dumps({"query": query}) + "\n" for query in queries),
    )
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert [[name.removeprefix(geo) for name in answer["results"]] for answer in answers] == [
        ["Square#area().", "Square#area(+1)."],
        [],
        [],
        ["Square#"],
        ["Square#", "Square#area()."],
    ]
    assert ["error" in answer for answer in answers] == [False, False, True, False, False]


def test_type_parameters_are_read_from_the_signatures_that_the_graph_gives(repo):
    repo.commit(
        {
            "Box.java": """
                class Box<K extends Map<K, int[]>, V> {
                    <T extends List<T>, U> Map<T, U> wrap() {}
                    List<V> all() {}
                }
            """,
            "a.go": "package a\nfunc Keys[M map[K]bool, K comparable](m M) {}\n",
        }
    )
    symbols = [record for record in repo.graph.export() if record["type"] == "symbol"]
    found = {it["name"]: names for it in symbols if (names := benchmark["type_parameters"](it))}
    assert found == {"Box": ["K", "V"], "wrap": ["T", "U"], "Keys": ["M", "K"]}

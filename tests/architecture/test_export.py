import io
import json
import os
import subprocess
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import networkx
import pytest

from architecture import hostile_names
from architecture.hostile_names import METHOD, PATHS
from gitgraph import UsageError
from programs import require, unavailable

HERE = Path(__file__).parent
SVG = "{http://www.w3.org/2000/svg}"
CHAIN = {
    "low.py": """
        class Store:
            def fetch(self):
                return bottom()


        def bottom():
            pass


        def apart():
            pass
    """,
    "high.py": """
        from low import Store


        def middle():
            Store().fetch()
            Store().fetch()


        def top():
            middle()


        def vague(thing):
            thing.fetch()


        def above_vague():
            vague(1)
    """,
}


def exported(repo, format, **options):
    repo.graph.export_to(file := io.BytesIO(), format, **options)
    return file.getvalue()


def through(command, data=b""):
    done = subprocess.run(command, input=data, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout


def scip_documents(repo, tmp_path):
    repo.graph.export_to(index := tmp_path / "index.scip")
    read = through([require("node"), HERE / "read_scip.cjs", require("scip-typescript"), index])
    return {document["relative_path"]: document for document in json.loads(read)["documents"]}


@pytest.mark.parametrize(
    ("around", "depth", "names"),
    [
        ("bottom", None, {"bottom", "fetch"}),
        ("bottom", 2, {"bottom", "fetch", "middle", "vague"}),
        ("bottom", 3, {"bottom", "fetch", "middle", "vague", "top", "Store"}),
        ("Store", 1, {"Store", "fetch", "bottom", "middle", "vague", "<module>"}),
        ("vague", 9, {"vague", "above_vague", "fetch"}),
        ("apart", 1, {"apart"}),
        ("low.py", 1, {"<module>", "Store", "fetch", "bottom", "apart", "middle", "vague"}),
    ],
)
def test_a_neighbourhood_is_a_part_of_the_whole_and_ends_at_guesses(repo, around, depth, names):
    part = list(repo.write(CHAIN).graph.export(around=around, depth=depth))
    assert {record["name"] for record in part if "name" in record} == names
    ids = {record["id"] for record in part if "id" in record}
    assert part == [
        r for r in repo.export() if r.get("id") in ids or {r.get("from"), r.get("to")} <= ids
    ]


def test_a_type_brings_the_methods_that_other_files_add(repo):
    repo.write(
        {
            "t.go": "package p\ntype T struct{}\n",
            "m.go": "package p\nfunc (T) M() { f() }\nfunc f() {}\n",
        }
    )
    assert {r["name"] for r in repo.graph.export(around="T") if "name" in r} == {"T", "M", "f"}


@pytest.mark.parametrize("format", ["dot", "mermaid", "graphml", "scip"])
def test_the_bytes_depend_on_the_sources_alone(repo, tmp_path, format):
    repo.commit({"low.py": CHAIN["low.py"]})
    repo.export()  # so that the files are numbered otherwise than in the clone
    repo.commit(CHAIN)
    clone, output = repo.clone(tmp_path / "clone"), tmp_path / f"out.{format}"
    assert clone.cli("export", "--output", output).stdout == ""
    assert output.read_bytes() == exported(repo, format) == exported(repo, format, rev="HEAD")
    assert b"guess" in output.read_bytes()
    part = exported(repo, format, around="bottom")
    assert b"fetch" in part and b"apart" not in part and b"middle" not in part


def test_mistakes_are_named_and_leave_the_old_file(repo, tmp_path):
    repo.write(CHAIN | {"more.py": "def top():\n    pass\n"})
    (output := tmp_path / "old.dot").write_text("old")
    for arguments, status, message in [
        (("--around", "botom"), 1, "did you mean low.py::bottom"),
        (("--around", "top"), 1, "high.py::top, more.py::top"),
        (("--depth", "2"), 2, "needs a symbol"),
        (("--around", "bottom", "--depth", "-1"), 2, "or more"),
        (("--format", "png"), 2, "jsonl, dot, mermaid, graphml, scip"),
    ]:
        assert message in repo.cli("export", "--output", output, *arguments, status=status).stderr
    assert output.read_text() == "old"
    assert "cannot write" in repo.cli("export", "--output", tmp_path / "no/such", status=128).stderr
    with pytest.raises(UsageError, match="no symbol matches"):
        repo.graph.export(around="nothing")


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
def test_scip_is_not_written_to_a_terminal(repo):
    ours, theirs = os.openpty()
    command = ["gitgraph", "export", "--format", "scip"]
    done = subprocess.run(command, cwd=repo.path, stdout=theirs, stderr=subprocess.PIPE, text=True)
    os.close(ours)
    os.close(theirs)
    assert done.returncode == 2 and "--output" in done.stderr


def test_graphviz_draws_names_as_text(repo):
    hostile_names.write(repo).write({"long.py": f"def {'é' * 9000}():\n    pass\n"})
    picture = ElementTree.fromstring(through([require("dot"), "-Tsvg"], exported(repo, "dot")))
    seen = {"cluster": Counter(), "node": Counter(), "edge": Counter(), "graph": Counter()}
    for group in picture.iter(f"{SVG}g"):
        seen[group.get("class")].update(text.text for text in group.findall(f"{SVG}text"))
    assert set(seen["cluster"]) == {*PATHS.values(), "names.kt", "long.py"}
    assert seen["node"].total() == sum(r["type"] == "symbol" for r in repo.export())
    assert seen["node"][f"K.{METHOD}"] == 1
    assert seen["edge"] == {"calls": len(PATHS)}


def test_graphviz_gets_one_arrow_for_many_sites_and_dashes_for_a_guess(repo):
    drawn = json.loads(through([require("dot"), "-Tjson"], exported(repo.write(CHAIN), "dot")))
    names = [node["name"] for node in drawn["objects"]]
    arrows = [
        (names[edge["tail"]], edge.get("style"))
        for edge in drawn["edges"]
        if names[edge["head"]] == "low.py::Store.fetch"
    ]
    assert sorted(arrows) == [("high.py::middle", None), ("high.py::vague", "dashed")]


def test_mermaid_draws_names_as_text(repo):
    node = require("node")
    if subprocess.run([node, "-e", "['mermaid', 'jsdom'].map(m => require.resolve(m))"]).returncode:
        unavailable("mermaid and jsdom are not on NODE_PATH")
    hostile_names.write(repo).write({"vague.js": "class A { m() {} }\nfunction v(x) { x.m() }\n"})
    seen = json.loads(through([node, HERE / "read_mermaid.cjs"], exported(repo, "mermaid")))
    assert set(seen["files"]) == {*PATHS.values(), "names.kt", "vague.js"}
    assert set(seen["nodes"]) == {"<module>", "__f__", "g", "K", f"K.{METHOD}", "A", "A.m", "v"}
    assert Counter(seen["edges"]) == {"calls": len(PATHS), "calls (guess)": 1}
    assert seen["markup"] == []


def test_a_chart_too_large_for_mermaid_comes_with_a_warning(repo):
    repo.write({"m.py": "".join(f"def f{n}():\n    f0()\n" for n in range(501))})
    assert "501 arrows" in repo.cli("export", "--format", "mermaid").stderr
    assert not repo.cli("export", "--format", "mermaid", "--around", "f1").stderr


def test_graphml_holds_what_the_json_lines_hold(repo):
    graph = networkx.parse_graphml(exported(repo.write(CHAIN), "graphml"), force_multigraph=True)
    read = [{"type": "symbol", "id": id, **data} for id, data in graph.nodes(data=True)]
    read += [{"type": "edge", "from": a, "to": b, **data} for a, b, data in graph.edges(data=True)]
    wanted = [{k: v for k, v in record.items() if v is not None} for record in repo.export()]
    assert Counter(frozenset(r.items()) for r in read) == Counter(
        frozenset(r.items()) for r in wanted
    )


def test_graphml_keeps_names_as_text(repo):
    graph = networkx.parse_graphml(exported(hostile_names.write(repo), "graphml"))
    assert set(graph.edges()) == {(f"{path}::g", f"{path}::__f__") for path in PATHS.values()}
    assert graph.nodes[f"names.kt::K.{METHOD}"]["name"] == METHOD


def test_scip_ranges_are_those_of_the_names(repo, tmp_path):
    use = """
        from lib import Base, get as grab


        class Sub(Base):
            def get(self, other):
                say = "😀 get"; get = Base().get(get=1)  # get
                grab(grab())
                other.get()
                return Base().get({}.get(1))
    """
    repo.write({"lib.py": "class Base:\n    def get(self): pass\ndef get(): pass\n", "use.py": use})
    document = scip_documents(repo, tmp_path)["use.py"]
    lines = (repo.path / "use.py").read_text("utf-8").splitlines()
    found = set()
    for occurrence in document["occurrences"]:
        line, start, end = occurrence["range"]
        units = lines[line].encode("utf-16-le")
        before, name = (
            units[: 2 * start].decode("utf-16-le"),
            units[2 * start : 2 * end].decode("utf-16-le"),
        )
        marks = [diagnostic["code"] for diagnostic in occurrence["diagnostics"]]
        symbol = occurrence["symbol"].removeprefix("gitgraph . . . ")
        found.add((f"{before.lstrip()}[{name}]", symbol, occurrence["symbol_roles"], *marks))
    assert found >= {
        ("from lib import [Base]", "`lib.py`/Base#", 2),
        ("class [Sub]", "`use.py`/Sub#", 1),
        ("class Sub([Base]", "`lib.py`/Base#", 0),
        ("def [get]", "`use.py`/Sub#get().", 1),
        ("[grab]", "`lib.py`/get().", 0),
        ("grab([grab]", "`lib.py`/get().", 0),
        ("other.[get]", "`lib.py`/Base#get().", 0, "guess"),
    }
    assert {row[0] for row in found if row[1:] == ("`lib.py`/Base#get().", 0)} == {
        'say = "😀 get"; get = Base().[get]'
    }
    (method,) = [s for s in document["symbols"] if s["display_name"] == "get"]
    (base,) = method["relationships"]
    assert base["symbol"].endswith("Base#get().") and base["is_implementation"]


def test_scip_keeps_names_as_text(repo, tmp_path):
    documents = scip_documents(hostile_names.write(repo), tmp_path)
    paths = {shown if shown.startswith("caf") else path for path, shown in PATHS.items()}
    assert set(documents) == {*paths, "names.kt"}
    for path in paths:
        uses = [o for o in documents[path]["occurrences"] if not o["symbol_roles"]]
        name = f"gitgraph . . . `{path.replace('`', '``')}`/__f__()."
        assert [(use["range"], use["symbol"]) for use in uses] == [([5, 4, 9], name)]
    assert METHOD in [symbol["display_name"] for symbol in documents["names.kt"]["symbols"]]


def test_our_own_index_does_not_pass_for_a_compilers(adopted, tmp_path):
    adopted.cli("export", "--output", index := tmp_path / "index.scip")
    done = adopted.cli("precise", "--scip", index, status=None)
    assert done.returncode and "written by gitgraph" in done.stdout + done.stderr
    assert not adopted.dirt()

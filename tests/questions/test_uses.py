"""`refs` and `complete`. In the projects, `@@` gives a line's result; no other line may be one."""

import pytest

from gitgraph import Graph
from gitgraph._index.tracked import Tracked
from sandbox import Repo

LABEL = """
    class Box:
        def label(self):
            return 1

    class Tin(Box):
        def label(self):  @@ overrides
            return 2
        def show(self):
            return self.label()  @@ calls

    class Jar:
        def label(self):
            \"""Unlike a box's label.\"""
            label = 3  # a label
            return self.label() + label

    def use(thing):
        Box().label()  @@ calls
        thing.label()  @@ calls guess
        print("a label for it", {"label": 1}, dict(label=2), "img/label.png")
        return ["label"]  @@ mentions guess
"""
PROJECTS = {
    "an embedded type": (
        "a.go::Base",
        {
            "a.go": "package a\ntype Base struct{ ID int }\n",
            "b.go": """
                package a
                type Named struct {
                    Base Base  @@ references
                }
                type Outer struct {
                    Base  @@ inherits
                }
                func f(o Outer, n Named) {
                    _ = o.Base.ID  @@ references
                    _ = n.Base.ID
                }
                """,
        },
    ),
    "keys of literals whose type is not known": (
        "Event.load",
        {
            "a.ts": """
                export interface Event { load: number }
                interface Truck { load: number }
                function make(load: number): Promise<Event> {
                    const truck: Truck = { load };
                    const event = {
                        load,  @@ mentions guess
                    };
                    return Promise.resolve({ load: 1 });  @@ mentions guess
                }
                """,
            "b.ts": "export const f = (load: number) => send({ load });\n",
        },
    ),
    "a closing tag": (
        "TabBar",
        {
            "a.tsx": "export function TabBar() {}\n",
            "b.tsx": """
                import { TabBar } from './a';  @@ imports
                const b = <TabBar>  @@ calls
                </TabBar>;  @@ references
                """,
        },
    ),
    "a protocol": (
        "Shape.draw",
        {
            "a.py": """
                from typing import Protocol
                class Shape(Protocol):
                    def draw(self): ...
                    def area(self): ...
                class Square:
                    def draw(self): ...  @@ overrides guess
                    def area(self): ...
                class Card:
                    def draw(self): ...
                """
        },
    ),
    "a copy with another value": (
        "Box.width",
        {
            "a.py": """
                from dataclasses import dataclass, replace
                @dataclass
                class Box:
                    width: int
                def wider(box):
                    return replace(box, width=2)  @@ mentions guess
                """
        },
    ),
    "a common word": (
        "Box.label",
        {
            "box.py": LABEL,
            "page.html": """
                <label class="label" for="x">The label</label>
                {{ box.label|safe }}  @@ mentions guess
                {{ _('Print a label(s)') }} {% trans "No.label" %}
                {# box.label #} <!-- {{ box.label }} --> {{ label }}
                <style>.label {}</style>
                """,
            "app.js": "function f(label) { return label.label + 'label' }\n",
            "style.css": ".label {}\n",
            "README.md": "Call `box.label()`.\n",
            "jobs.yml": """
                label: 1
                # box.label
                ours: box.Box.label  @@ references string
                theirs: box.Jar.label
                """,
        },
    ),
    "a distinctive name": (
        "purge_old",
        {
            "pkg/__init__.py": "",
            "pkg/jobs.py": """
                __all__ = ["purge_old"]  @@ references
                def purge_old(): pass
                def other(purge_old):
                    return purge_old
                """,
            "conf.py": """
                A = "pkg.jobs.purge_old"  @@ references string
                B = "jobs.purge_old"  @@ mentions guess
                C = "purge_older"
                # "pkg.jobs.purge_old"
                """,
            "pyproject.toml": 'x = "pkg.jobs:purge_old"  @@ references string\n',
            "run.sh": "manage purge_old  @@ mentions guess\n",
            "Makefile": "all:\n\tmanage purge_old  @@ mentions guess\n",
            "templates/mail.txt": "Do purge_old.\n{% purge_old %}  @@ mentions guess\n",
        },
    ),
    "a field": (
        "Account.admin",
        {
            "a.py": """
                from dataclasses import dataclass
                @dataclass
                class Account:
                    admin: bool = False
                class Staff(Account):
                    def promote(self):
                        self.admin = True  @@ references write
                class Guest:
                    def __init__(self, admin):
                        self.admin = admin
                def make(a: Account, admin=False):
                    Staff(
                        admin=admin,  @@ references write
                    )
                    Guest(admin=True), dict(admin=True), make(a, admin=True)
                    a.admin |= True  @@ references write
                    a.admin, b = 1, 2  @@ references write
                    print(a.admin, end="")  @@ references
                    return a.admin == 1  @@ references
                """,
        },
    ),
    "named arguments in Kotlin": (
        "User.age",
        {
            "a.kt": """
                data class User(val name: String, var age: Int)
                fun greet(age: Int) = age
                fun make(): Int {
                    val user = User(name = "a", age = 3)  @@ references write
                    greet(age = 2)
                    user.age++  @@ references write
                    return user.age  @@ references
                }
                """
        },
    ),
    "an initialiser in Go": (
        "Conf.Port",
        {
            "go.mod": "module x\n",
            "a.go": """
                package x
                type Conf struct{ Port int }
                type Other struct{ Port int }
                var a = Conf{Port: 1}  @@ references write
                var b = Other{Port: 1}
                var c = a.Port  @@ references
                """,
        },
    ),
    "an initialiser in C#": (
        "Conf.Port",
        {
            "a.cs": """
                class Conf { public int Port; }
                class Other { public int Port; }
                class App {
                    Conf a = new Conf { Port = 1 };  @@ references write
                    Other b = new Other { Port = 1 };
                }
                """
        },
    ),
    "a prototype": (
        "open_all",
        {
            "a.h": "int open_all(void);  @@ declares\n",
            "a.c": """
                #include "a.h"
                int open_all(void) { return 0; }
                int other(void) {
                    int open_all = 1;
                    return open_all;
                }
                """,
            "a.ld": "ENTRY(open_all)  @@ mentions guess\n",
        },
    ),
    "a bean": (
        "getOwnerName",
        {
            "src/main/java/com/x/Pet.java": """
                package com.x;
                class Pet {
                    /* getOwnerName */
                    String getOwnerName() { return ""; }
                }
                """,
            "pet.html": '<b th:text="${pet.ownerName}">  @@ mentions guess\n',
        },
    ),
}


@pytest.mark.parametrize("project", PROJECTS)
def test_what_a_rename_must_touch(repo, project):
    symbol, files = PROJECTS[project]
    repo.write(files)
    expected = {}
    for path in files:
        lines = [line.partition("  @@ ") for line in (repo.path / path).read_text().split("\n")]
        expected |= {(path, n): line[2] for n, line in enumerate(lines, 1) if line[2]}
        (repo.path / path).write_text("\n".join([line[0] for line in lines]))
    answer = repo.graph.refs(symbol)
    marks = [(r.edge, r.confidence == "guess" and "guess", r.access, r.how) for r in answer]
    found = {
        (r.path, r.line): " ".join(filter(None, m)) for r, m in zip(answer, marks, strict=True)
    }
    assert found == expected
    order = [(r.edge == "mentions", r.confidence == "guess") for r in answer]
    assert order == sorted(order)
    written = {(r.path, r.line) for r in repo.graph.refs(symbol, writes=True)}
    assert written == {place for place, mark in expected.items() if "write" in mark}


def test_mentions_on_the_command_line(repo):
    pages = {"a.html": "{{ x.size }}\n", "t/b.html": "{{ box.size }}\n", "NEWS": "size\n"}
    repo.commit({"box.py": "class Box:\n    size = 1\nBox().size = 2\n", **pages})
    done = repo.cli("refs", "size")
    assert done.stdout.splitlines() == [
        "box.py:3: <module> [references] [write]: Box().size = 2",
        "t/b.html:1: <module> [guess] [mentions]: {{ box.size }}",
        "a.html:1: <module> [guess] [mentions]: {{ x.size }}",
    ]
    assert "may be incomplete: 2 mentions" in done.stderr and "1 line of prose" in done.stderr
    assert repo.json("refs", "size", "--prose")["results"][-1]["path"] == "NEWS"
    assert [r.path for r in repo.graph.refs("size", path="t")] == ["t/b.html"]
    assert repo.graph.refs("size", confidence="resolved").hidden == 2


DOUBTS = {
    "a.py": """
        import threading
        from outside import route

        def plain(): pass
        def passed(): pass
        def in_page(): pass
        def in_comment(): pass  # as in_comment says
        @route
        def registered(): pass

        class Made:
            def __init__(self): pass
            def step(self): pass
            def __len__(self): return 0
        class Stored:
            def __init__(self): pass
        class Worker(threading.Thread):
            def work(self): pass
        class Mixin:
            def prepare(self): pass
        class Mixed(Mixin, route.View): pass
        class Failure(ValueError):
            def explain(self): pass
        class Shell:
            def command(self): pass
            def loop(self, name): getattr(self, name)()
        class Visitor:
            def see_leaf(self): pass

        def use(made: Made, visitor, kind) -> list[Made]:
            plain(), Made().step(), isinstance(made, (int, Made))
            getattr(visitor, "see_" + kind)()
            return route(passed), {"kind": Stored}
        """,
    "page.html": "{{ in_page }}",
    "b.py": """
        import jobs
        class Service:
            def serve(self): pass
        def run(name, target): getattr(target, name)()
        run(input(), target=Service()), run(input(), jobs)
        """,
    "jobs.py": "def nightly(): pass\n",
    "a.js": """
        const lib = require('lib');
        function start(other, options) { lib.run({ options }); }
        class Holder { constructor(o) { this.o = o } go() { lib.run(this.o) } }
        function pick(o, name) { o[name](); }
        const first = { stays() {} }, second = { passes() {} }, third = { held() {} };
        class Picked { picked() {} }
        class Hook { hooked() {} }
        start(first, second), new Holder(third), pick(new Picked(), lib.name);
        lib.hook = new Hook();
        """,
    "Point.java": """
        class Point implements java.io.Serializable, Comparable<Point> {
            int norm() { return 0; }
            @Override public int compareTo(Point other) { return norm(); }
        }
        """,
}


@pytest.fixture(scope="module")
def doubtful(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("doubts") / "repo")
    repo.commit(DOUBTS)
    return repo.graph


@pytest.mark.parametrize(
    ("symbol", "reason"),
    [
        *[
            (name, "")
            for name in ("plain", "in_comment", "step", "Made.__init__", "explain", "norm")
        ],
        ("passed", "a.py:33"),
        ("serve", "looked up by name at b.py:4"),
        ("nightly", "looked up by name at b.py:4"),
        ("stays", ""),
        ("passes", "outside code at a.js:2"),
        ("held", "outside code at a.js:3"),
        ("picked", "computed name at a.js:4"),
        ("hooked", "outside code at a.js:9"),
        ("Stored.__init__", "a.py:33"),
        ("in_page", "of its name|page.html:1"),
        ("registered", "decorator"),
        ("__len__", "the language"),
        ("work", "threading.Thread"),
        ("prepare", "Mixed derives from"),
        ("command", "looked up by name at a.py:26"),
        ("see_leaf", "looked up by name at a.py:32"),
        ("compareTo", "Comparable|the language"),
    ],
)
def test_an_answer_knows_when_it_is_complete(doubtful, symbol, reason):
    for answer in (doubtful.callers(symbol), doubtful.refs(symbol)):
        assert answer.to_json()["complete"] is answer.complete is (not reason), answer.notes
        assert any(part in " ".join(answer.notes) for part in reason.split("|"))
    assert "complete" not in doubtful.callees(symbol).to_json()


def test_a_call_on_a_protocol_may_reach_a_class_that_fits_it(repo):
    shapes = """
        from typing import Protocol
        class Shape(Protocol):
            def draw(self): ...
        class Square:
            def draw(self): ...
        def show(shape: Shape): shape.draw()
        """
    repo.commit({"a.py": shapes})
    assert [(r.name, r.confidence) for r in repo.graph.callers("Square.draw")] == [
        ("show", "guess")
    ]


def test_a_tree_is_complete_only_if_every_branch_is(repo):
    repo.commit({"a.py": "def leaf(): pass\ndef middle(): leaf()\ndef top_job(): middle()\n"})
    assert repo.graph.callers("leaf", depth=3).complete
    repo.write({"cron.yml": "run: top_job\n"})
    assert [repo.graph.callers("leaf", depth=n).complete for n in (2, 3)] == [True, False]


def test_a_property_is_read_through_the_field_that_it_replaces(repo):
    code = "class A:\n  size = 1\nclass B(A):\n  @property\n  def size(self): pass\n"
    repo.commit({"a.py": code + "def f(a: A):\n  return a.size\n"})
    assert [r.line for r in repo.graph.callers("B.size")] == [7]


def test_a_dotted_path_is_an_edge_for_every_question(repo):
    files = {"p/__init__.py": "", "p/m.py": "class Stamp:\n    pass\n"}
    repo.commit({**files, "conf.py": 'USED = ["p.m.Stamp"]\n'})
    repo.write({"p/m.py": "class Stamp(int):\n    pass\n"})
    assert "conf.py::USED" in [r.id for r in repo.graph.impact().results]
    assert '"how": "string"' in repo.cli("export").stdout.replace('":"', '": "')


def test_impact_is_not_low_while_a_template_names_the_change(repo):
    test = "from a import total_due\ndef test_it(): total_due()\n"
    repo.commit({"a.py": "def total_due(): return 1\n", "test_a.py": test})
    repo.write({"a.py": "def total_due(): return 2\n"})
    assert repo.graph.impact().risk == "low"
    repo.write({"bill.html": "{{ total_due }}"}).git("add", "bill.html")
    repo.git("commit", "-qm", "Add a page")
    impact = repo.graph.impact()
    assert impact.risk == "medium" and "bill.html:1" in impact.reasons[0]


@pytest.fixture
def read(monkeypatch):
    paths, contents = [], Tracked.contents
    monkeypatch.setattr(
        Tracked, "contents", lambda s, p, **k: paths.extend(p) or contents(s, p, **k)
    )
    return paths


@pytest.mark.parametrize("live", [False, True])
def test_mentions_follow_every_file_and_only_changed_ones_are_read(repo, read, live):
    repo.commit(
        {"a.py": "def run_job(): pass\n", "quiet.yml": "a: b\n", "jobs.yml": "x: not_job\n"}
    )
    with Graph(repo.path, live=live) as graph:

        def named_in(**options):
            paths = [r.path for r in graph.refs("run_job", **options)]
            assert graph.callers("run_job", **options).complete == (not paths)
            return paths

        assert named_in() == []
        read.clear()
        assert named_in() == read == []
        for word in ("run_job", "not_job", "run_job"):
            repo.write({"jobs.yml": f"x: {word}\n"})
            assert named_in() == ["jobs.yml"] * (word == "run_job")
        repo.git("commit", "-qam", "Name it")
        repo.write({"jobs.yml": None, "new/wide.ini": "x = run_job".encode("utf-16")})
        assert named_in() == ["new/wide.ini"]
        assert "quiet.yml" not in read
        assert (named_in(rev="HEAD"), named_in(rev="HEAD~")) == (["jobs.yml"], [])
        repo.write({".git/info/exclude": "new/"})
        assert named_in() == []


def test_many_names_are_found_as_one_is(repo):
    names = [f"job_{letter}" for letter in "abcdefghijkl"]
    repo.commit({"a.py": "".join([f"def {name}(): pass\n" for name in names]), "x.yml": "a: job_l"})
    with Graph(repo.path, live=True) as graph:
        assert [name for name in names[:-2] if not graph.callers(name).complete] == []
        repo.write({"y.yml": "a: job_k"})
        assert [r.path for name in names[-2:] for r in graph.refs(name)] == ["y.yml", "x.yml"]


def test_a_partial_clone_is_not_fetched_for_the_search(repo, tmp_path):
    repo.commit({"a.py": "def run_job(): pass\n", "far/jobs.yml": "x: run_job\n"})
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = tmp_path / "partial"
    repo.git("clone", "-q", "--filter=blob:none", "--sparse", repo.path.as_uri(), str(clone))
    packs = set((clone / ".git/objects/pack").iterdir())
    graph = Graph(clone)
    for answer in (graph.refs("run_job"), graph.callers("run_job", rev="HEAD")):
        assert not answer.complete and "far/jobs.yml" in answer.notes[0]
    assert set((clone / ".git/objects/pack").iterdir()) == packs
    repo.git("-C", str(clone), "show", "HEAD:far/jobs.yml")
    assert [r.path for r in graph.refs("run_job")] == ["far/jobs.yml"]


def test_a_large_repository_is_searched_only_for_an_answer_that_may_be_complete(repo, monkeypatch):
    monkeypatch.setattr("gitgraph._questions.completeness.judgement._ALWAYS_SEARCHED_FILES", 1)
    code = "def send_all(): pass\ndef drop_all(): pass\nprint(drop_all)\n"
    repo.commit({"a.py": code, "jobs.yaml": "run: send_all\nthen: drop_all\n"})
    searched, spared = [repo.graph.callers(name) for name in ("send_all", "drop_all")]
    assert searched.notes == ["its name also stands in 1 place: jobs.yaml:1"]
    assert spared.complete is False
    assert spared.notes[-1].startswith("`refs` also lists")


def test_a_warmed_up_graph_judges_as_a_command_does_and_follows_edits(repo):
    names = [f"visit_{n}x" for n in range(20)] + [f"plain_{n}x" for n in range(20)]
    code = "".join(f"def {name}(): pass\n" for name in names)
    repo.commit({"a.py": code, "b.py": "import a\ngetattr(a, 'visit_' + input())\n"})
    with Graph(repo.path, live=True) as live:
        for text in ("run: plain_0x\n", "run: plain_1x\n"):
            repo.write({"jobs.yaml": text})
            live.refresh(link=True)
            asked = ("visit_0x", "plain_0x", "plain_1x")
            notes = [live.callers(name).notes for name in asked]
            assert notes == [repo.graph.callers(name).notes for name in asked]
            assert [bool(it) for it in notes] == [True, "0x" in text, "1x" in text]


def test_the_next_live_graph_reads_only_what_changed_since_a_warm_up(repo, read):
    names = [f"job_{n}x" for n in range(30)]
    code = "".join(f"def {name}(): pass\n" for name in names)
    repo.commit({"a.py": code, "old.yml": "run: job_0x\n", "jobs.yml": "run: job_1x\n"})
    for text in ("run: job_1x\n", "run: job_2x\n"):
        repo.write({"jobs.yml": text})
        read.clear()
        with Graph(repo.path, live=True) as live:
            live.refresh(link=True)
            assert [n for n in names if not live.callers(n).complete] == ["job_0x", text[5:-1]]
    assert "old.yml" not in read


def test_a_name_in_another_case_explains_no_mention_among_many_names(repo):
    names = [f"job_{n}x" for n in range(60)]
    code = "".join(f"def {name}(): pass\n" for name in names)
    repo.commit({"a.py": code + "class Zap: pass\ndef zap(): pass\nZap('zap')\n"})
    with Graph(repo.path, live=True) as live:
        live.refresh(link=True)
        assert live.callers("zap").notes == ["its name also stands in 1 place: a.py:63"]


def test_a_call_of_a_property_s_name_is_no_call_of_its_setter(repo):
    repo.commit(
        {
            "Page.java": "class Page { int cursor; void setCursor(int c) {} }\n",
            "Use.java": "class Use { void f() { lib.Q.each(q -> q.cursor(1)); } }\n",
            "k.kt": "fun g() { lib.each { it.cursor = 1 } }\n",
        }
    )
    assert [r.path for r in repo.graph.refs("setCursor") if r.edge != "mentions"] == ["k.kt"]

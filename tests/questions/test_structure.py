"""show, outline, members, refs, impls, deps and path; trees, filters and revisions."""

import pytest

from annotated import FIXTURES, read_fixture
from gitgraph import UsageError

SOURCES = {
    "zoo/__init__.py": "",
    "zoo/base.py": """
        class Animal:
            legs = 4

            def speak(self):
                return breathe()


        def breathe():
            return 1
        """,
    "zoo/dogs.py": """
        from zoo.base import Animal, breathe


        class Dog(Animal):
            @register
            def speak(self):
                return bark()


        class Puppy(Dog):
            def speak(self):
                pass


        def bark():
            return breathe()


        HOOKS = [bark]
        """,
    "main.py": """
        from zoo.dogs import Dog


        def walk(thing):
            Dog().speak()


        def poke(thing):
            thing.speak()
        """,
    "tests/test_dogs.py": "from zoo import dogs\n\n\ndef test_bark():\n    dogs.bark()\n",
    "web/bark.js": "export function breathe() {}\n",
}
BREATHE = "zoo/base.py::breathe"
QUESTIONS = [
    ("find", "bark"),
    ("show", "bark"),
    ("outline", "zoo"),
    ("members", "Animal"),
    ("callers", BREATHE, "--depth", "3"),
    ("callees", "walk", "--depth", "3"),
    ("refs", "bark"),
    ("impls", "Animal"),
    ("deps", "zoo/dogs.py"),
    ("path", "walk", BREATHE),
]


@pytest.fixture
def zoo(repo):
    repo.commit(SOURCES)
    return repo


def names(answer, *fields):
    assert answer.status == "ok"
    short = [(r.id.partition("::")[2], *[getattr(r, field) for field in fields]) for r in answer]
    return short if fields else [name for (name,) in short]


def test_show_prints_the_whole_definition(zoo):
    assert zoo.cli("show", "Dog.speak").stdout.splitlines()[1:] == [
        "5      @register",
        "6      def speak(self):",
        "7          return bark()",
    ]
    assert zoo.graph.show("breathe").status == "ambiguous"
    assert zoo.graph.show("breathe", language="python").symbol == BREATHE


def test_outline_nests_and_takes_folders_and_patterns(zoo):
    assert names(zoo.graph.outline("zoo/base.py"), "depth") == [
        ("Animal", 1), ("Animal.legs", 2), ("Animal.speak", 2), ("breathe", 1),
    ]  # fmt: skip
    assert names(zoo.graph.outline("zoo", kind="class")) == ["Animal", "Dog", "Puppy"]
    assert names(zoo.graph.outline("*.js")) == ["breathe"]
    assert "did you mean zoo/dogs.py" in zoo.cli("outline", "dogs.py", status=1).stderr


def test_members_say_what_is_inherited(zoo):
    assert names(zoo.graph.members("Animal")) == ["Animal.legs", "Animal.speak"]
    assert zoo.graph.members("Animal").notes == []
    assert zoo.graph.members("Puppy").notes == [
        "inherited members are not listed; see zoo/dogs.py::Dog, zoo/base.py::Animal"
    ]


def test_refs_give_each_kind_of_use(zoo):
    assert [(r.path, r.line, r.edge) for r in zoo.graph.refs("Dog")] == [
        ("main.py", 1, "imports"), ("main.py", 5, "calls"), ("zoo/dogs.py", 10, "inherits"),
    ]  # fmt: skip
    assert (19, "references") in [(r.line, r.edge) for r in zoo.graph.refs("bark")]


def test_impls_go_all_the_way_down(zoo):
    assert names(zoo.graph.impls("Animal"), "depth") == [("Dog", 1), ("Puppy", 2)]
    assert names(zoo.graph.impls("Animal.speak")) == ["Dog.speak", "Puppy.speak"]
    assert "has no subtypes" in zoo.cli("impls", "Puppy").stderr


def test_deps_cross_the_border_both_ways(zoo):
    assert [(r.direction, r.id) for r in zoo.graph.deps("zoo/dogs.py")] == [
        ("out", "zoo/base.py::Animal"),
        ("out", BREATHE),
        ("in", "main.py::<module>"),
        ("in", "tests/test_dogs.py::<module>"),
    ]
    modules = zoo.graph.deps("zoo/dogs.py", kind="module")
    assert modules.results[0].id == "zoo/base.py::<module>"
    assert {r.direction for r in zoo.graph.deps("zoo")} == {"in"}


def test_path_is_a_shortest_chain(zoo):
    assert names(zoo.graph.path("walk", BREATHE)) == ["walk", "Dog.speak", "bark", "breathe"]
    assert "guess" in [r.confidence for r in zoo.graph.path("poke", BREATHE)]
    assert zoo.graph.path("poke", BREATHE, confidence="resolved").total == 0
    assert "without being called" in zoo.graph.path(BREATHE, "bark").notes[0]
    assert "no symbol matches 'nothing'" in zoo.cli("path", "walk", "nothing", status=1).stderr


def test_a_depth_is_drawn_as_a_tree(zoo):
    done = zoo.cli("callers", BREATHE, "--depth", "3", "--confidence", "resolved")
    assert done.stdout.splitlines() == [
        "zoo/base.py:5: Animal.speak: return breathe()",
        "zoo/dogs.py:16: bark: return breathe()",
        "├─ tests/test_dogs.py:5: test_bark: dogs.bark()",
        "└─ zoo/dogs.py:7: Dog.speak: return bark()",
        "   └─ main.py:5: walk: Dog().speak()",
    ]
    assert "more may lie beyond zoo/dogs.py::bark" in done.stderr
    orphan = zoo.cli("callers", BREATHE, "--depth", "2", "--tests").stdout
    assert orphan == "tests/test_dogs.py:5: test_bark [calls zoo/dogs.py::bark]: dogs.bark()\n"


def test_a_tree_ends_in_spite_of_cycles(repo):
    repo.write({"a.py": "def a():\n    b()\n\ndef b():\n    a()\n"})
    for question in (repo.graph.callers, repo.graph.callees):
        assert names(question("a", depth=99), "depth") == [("b", 1), ("a", 2)]


def test_filters_count_what_they_hide(zoo):
    for options, expected in (
        ({"tests": True}, ["test_bark"]),
        ({"tests": False}, ["Dog.speak"]),
        ({"kind": ["method", "class"]}, ["Dog.speak"]),
        ({"path": "tests"}, ["test_bark"]),
        ({"language": "go"}, []),
        ({"confidence": "precise"}, []),
    ):
        answer = zoo.graph.callers("bark", **options)
        assert (names(answer), answer.hidden) == (expected, 2 - len(expected))
        assert f"the filters hide {answer.hidden} of 2" in answer.notes


@pytest.mark.parametrize(
    "options",
    [{"kind": "klass"}, {"language": "x"}, {"path": "nowhere"}, {"confidence": "x"}, {"depth": -1}],
)
def test_a_mistyped_option_is_no_empty_answer(zoo, options):
    with pytest.raises(UsageError):
        zoo.graph.callers("bark", **options)


def test_a_depth_of_zero_means_all(repo):
    repo.write({"a.py": "".join(f"def f{n}():\n    f{(n + 1) % 30}()\n" for n in range(30))})
    assert repo.graph.callers("f0", depth=0).total == repo.graph.callees("f0", depth=0).total == 30
    assert sum(record["type"] == "edge" for record in repo.graph.export(around="f0", depth=0)) == 30


def test_every_question_takes_a_revision(zoo):
    before = [zoo.cli(*question).stdout for question in QUESTIONS]
    assert all(before)
    zoo.commit(dict.fromkeys(SOURCES) | {"zoo/dogs.py": "def bark(loudly):\n    pass\n"})
    zoo.write({"main.py": "staged = 1\n"}).git("add", "main.py")
    index = (zoo.path / ".git/index").read_bytes()
    assert [zoo.cli(*question, "--rev", "HEAD~").stdout for question in QUESTIONS] == before
    assert (zoo.path / ".git/index").read_bytes() == index
    assert zoo.graph.refs("bark").total == 0


def test_paths_start_at_the_current_folder(zoo):
    assert zoo.cli("outline", "base.py", cwd="zoo").stdout.startswith("base.py:1: Animal [class]")
    assert zoo.cli("outline", ":/main.py", cwd="zoo").stdout.startswith("../main.py:4: ")
    assert zoo.cli("refs", "Dog", "--path", ".", cwd="zoo").stdout.startswith("dogs.py:10: ")
    assert zoo.json("outline", "base.py", cwd="zoo")["results"][0]["path"] == "zoo/base.py"


@pytest.mark.parametrize("question", ["show", "members", "callers", "callees", "refs", "impls"])
def test_no_question_answers_for_another_symbol(zoo, question):
    ask = getattr(zoo.graph, question)
    assert (ask("barkk").status, ask("barkk").suggestions) == ("not_found", ["zoo/dogs.py::bark"])
    candidates = ask("speak")
    assert (candidates.status, candidates.total) == ("ambiguous", 3)
    assert all(ask(candidate.id).symbol == candidate.id for candidate in candidates)


def test_notes_name_the_unread_files_that_can_matter(zoo):
    def named(answer):
        return [name for name in broken if any(name in note for note in answer.notes)]

    broken = {
        "mentions.py": "def (:\n bark Animal\n",
        "silent.py": "def quiet():\n    pass\ndef (:\n",
        "binary.js": b"\0\0\0bark",
    }
    graph = zoo.write(broken).graph
    for answer in (graph.callers("bark"), graph.refs("bark"), graph.impls("Animal")):
        assert answer.total and named(answer) == ["mentions.py"]
    assert named(graph.callers("walk")) == ["mentions.py", "silent.py"]
    assert named(graph.deps("zoo/base.py")) == ["mentions.py", "silent.py"]
    assert named(graph.callers("web/bark.js::breathe")) == ["binary.js"]
    assert named(graph.callees("walk")) == named(graph.outline("zoo")) == []
    assert named(graph.callees("quiet")) == named(graph.outline("silent.py")) == ["silent.py"]
    assert named(graph.find("nothing")) == list(broken)
    zoo.write({"silent.py": "def (:\n bark\n"})
    assert named(graph.callers("bark")) == ["mentions.py", "silent.py"]


@pytest.mark.parametrize("fixture", ["ocaml/modules.txt", "r/package.txt"])
def test_deps_and_impls_find_what_the_whole_graph_has(repo, fixture, tmp_path):
    """Here an edge has another name than what it leads to."""
    graph = repo.write(read_fixture(FIXTURES / fixture)[0]).graph
    edges = [r for r in repo.export_from_nothing(tmp_path / "all") if r["type"] == "edge"]
    edges = [edge for edge in edges if edge["kind"] in ("imports", "overrides")]
    assert edges
    for edge in edges:
        file = edge["to"].partition("::")[0]
        if edge["kind"] == "overrides":
            assert edge["from"] in [heir.id for heir in graph.impls(edge["to"])]
        elif file != edge["path"]:
            assert (edge["path"], edge["line"]) in [(r.path, r.line) for r in graph.deps(file)]

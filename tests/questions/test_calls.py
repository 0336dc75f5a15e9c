"""What counts as a call of a symbol."""


def sites(repo, symbol, question="callers"):
    answer = getattr(repo.graph, question)(symbol)
    assert answer.status == "ok"
    return [
        f"{r.id}:{r.line}" + (f" via {r.via}" if r.via else "") + "?" * (r.confidence == "guess")
        for r in answer
    ]


def test_guesses_come_last(shop):
    assert sites(shop, "Cart.add") == ["main.py::add:6", "main.py::add:5?"]
    assert sites(shop, "main.py::add", "callees") == [
        "shop/cart.py::Cart:6",
        "shop/cart.py::Cart.add:6",
        "shop/cart.py::check:6",
        "main.py::add:5?",
        "shop/cart.py::Cart.add:5?",
    ]


def test_calls_under_other_names(repo):
    repo.write(
        {
            "a.py": "def f():\n    pass\n",
            "b.py": "from a import f as g\nh = g\n",
            "c.py": "from b import h as i\ni()\n",
        }
    )
    assert sites(repo, "f") == ["c.py::<module>:2"]


def test_constructors_own_and_inherited(repo):
    repo.write(
        {
            "a.py": "class Base:\n    def __init__(self):\n        pass\n",
            "b.py": """
                from a import Base
                class Heir(Base): pass
                class Grandchild(Heir): pass
                class Own(Base):
                    def __init__(self):
                        super().__init__()
                Base()
                Grandchild()
                Own()
                """,
        }
    )
    assert sites(repo, "Base.__init__") == [
        "b.py::Own.__init__:6",
        "b.py::<module>:7",
        "b.py::<module>:8 via b.py::Grandchild",
    ]
    assert sites(repo, "Own.__init__") == sites(repo, "Own") == ["b.py::<module>:9"]


def test_reading_a_property_calls_it(repo):
    source = """
        class Box:
            @property
            def size(self):
                return 1
            @size.setter
            def size(self, value):
                pass
        def measure(box: Box):
            return box.size
        """
    repo.write({"a.py": source})
    assert sites(repo, "size") == sites(repo, "a.py::Box.size#2") == ["a.py::measure:9"]
    assert sites(repo, "measure", "callees") == ["a.py::Box.size:9"]


SHAPES = """
    class Base:
        def draw(self): pass
    class Round(Base):
        def draw(self): pass
    class Plain(Base):
        def show(self): self.draw()
    class Framed(Base):
        def draw(self): super().draw()
    def paint(any: Base, round: Round):
        any.draw()
        round.draw()
    """


def test_an_override_is_reached_through_its_base_but_not_through_a_sibling(repo):
    repo.write({"a.py": SHAPES})
    assert sites(repo, "Round.draw") == ["a.py::paint:11", "a.py::paint:10 via a.py::Base.draw"]


def test_siblings_that_share_an_heir_reach_each_other(repo):
    heirs = "from a import *\nclass One(Plain, Round): pass\nclass Two(Framed, Round): pass\n"
    repo.write({"a.py": SHAPES, "b.py": heirs})
    assert sites(repo, "Round.draw") == [
        "a.py::paint:11",
        "a.py::Plain.show:6 via a.py::Base.draw",
        "a.py::paint:10 via a.py::Base.draw",
        "a.py::Framed.draw:8 via a.py::Base.draw?",
    ]


def test_no_callers_comes_with_the_other_uses(repo):
    source = """
        def key(): pass
        class Job:
            def finish(self): pass
            def __len__(self): pass
        def run(job):
            print(key, job.finish)
        """
    graph = repo.write({"a.py": source}).graph
    assert graph.callers("key").notes == ["also used without being called in 1 place: a.py:6"]
    assert graph.callers("finish").notes == ["perhaps used without being called in 1 place: a.py:6"]
    assert "special methods" in graph.callers("__len__").notes[0]


def test_too_many_candidates_are_named_and_not_listed(repo):
    classes = "".join(f"class C{n}:\n    def get(self): pass\n" for n in range(9))
    graph = repo.write({"a.py": classes + "def use(x):\n    x.get()\n"}).graph
    answer = graph.callees("use")
    assert (answer.total, answer.notes) == (0, ["calls with too many candidates to list: get"])
    assert sites(repo, "C3.get") == ["a.py::use:20?"]
    for all_guesses, count in ((False, 0), (True, 9)):
        assert sum(r["type"] == "edge" for r in graph.export(all_guesses=all_guesses)) == count

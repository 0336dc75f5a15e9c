"""How the work of linking is shared out, and how much is kept in memory, changes no answer."""

import errno
import os
import signal
import threading

import msgpack
import pytest

from annotated import FIXTURES, read_fixture
from gitgraph import GitgraphError, Graph
from gitgraph._index import lazy, parallel, sharing
from gitgraph._index.files import FileGraph
from gitgraph._processes import Worker
from gitgraph._snapshot.base import BASE_PATH, encode_base
from gitgraph._snapshot.reading import open_pack
from sandbox import Repo
from scip_writer import document, index, occurrence

LANGUAGES = ("c", "cpp", "go", "java", "php", "python", "r", "ruby", "rust", "typescript")
COUNT = 24


def chain(step):
    """Each file calls the one that is `step` further on."""
    return {
        f"m{i}.py": f"import m{j}\n\ndef f{i}():\n    m{j}.f{j}()\n"
        for i in range(COUNT)
        for j in [(i + step) % COUNT]
    }


class Crew:
    """Once started, it has even a few files linked by real workers."""

    def __init__(self, monkeypatch):
        self._patch = monkeypatch.setattr
        self.workers = []
        self.linked_here = []

    def start(self, before_each=lambda: None, after_each=lambda worker: None):
        link_whole = FileGraph.link_whole

        def hire(module):
            before_each()
            self.workers.append(Worker(module))
            after_each(self.workers[-1])
            return self.workers[-1]

        def link_here(graph, file):
            self.linked_here.append(file)
            return link_whole(graph, file)

        self._patch(lazy, "MANY_FILES", 1)
        self._patch(parallel, "_BATCH", 1)
        self._patch(parallel, "cores", lambda: 2)
        self._patch(parallel, "Worker", hire)
        self._patch(FileGraph, "link_whole", link_here)

    @property
    def is_gone(self):
        return self.workers and all(w.process.returncode is not None for w in self.workers)


@pytest.fixture
def crew(monkeypatch):
    crew = Crew(monkeypatch)
    yield crew
    for worker in crew.workers:
        worker.close()


def forget_edges(repo):
    for path in (repo.path / ".git/gitgraph").glob("index-*"):
        path.unlink()
    return repo


def export_and_forget(repo):
    export = repo.export()
    forget_edges(repo)
    return export


@pytest.fixture
def chained(repo):
    repo.commit(chain(1))
    return repo


@pytest.fixture
def polyglot(repo):
    for language in LANGUAGES:
        fixture = max(sorted((FIXTURES / language).glob("*.txt")), key=os.path.getsize)
        repo.write({f"{language}/{name}": data for name, data in read_fixture(fixture)[0].items()})
    return repo


def test_workers_give_the_same_graph_with_any_room(polyglot, crew, monkeypatch):
    expected = export_and_forget(polyglot)
    assert {r["path"].partition("/")[0] for r in expected if r["type"] == "edge"} == {*LANGUAGES}
    crew.start()
    assert export_and_forget(polyglot) == expected
    monkeypatch.setattr(parallel, "ROOM", 0)
    assert export_and_forget(polyglot) == expected
    assert crew.is_gone
    assert crew.linked_here == []


@pytest.mark.parametrize("dies", [False, True])
def test_a_worker_shares_the_linking_of_a_name(repo, monkeypatch, dies):
    users = {f"m{i}.py": "import lib\nlib.run()\n" for i in range(COUNT)}
    repo.commit({"lib.py": "def run(): pass\n", **users})
    expected, results, ask = repo.graph.callers("run").results, sharing.Sharing.results, Worker.ask
    helped = []

    def asking(worker, *message):
        helped.append(message)
        if dies and len(helped) == 3:
            worker.process.kill()
        return ask(worker, *message)

    def after_the_worker(self, graph):
        self._thread.join()
        return results(self, graph)

    monkeypatch.setattr(lazy, "_MANY_PARTS", COUNT)
    monkeypatch.setattr(lazy, "cores", lambda: 2)
    monkeypatch.setattr(sharing, "_BATCH", 5)
    monkeypatch.setattr(Worker, "ask", asking)
    monkeypatch.setattr(sharing.Sharing, "results", after_the_worker)
    assert forget_edges(repo).graph.callers("run").results == expected != []
    assert len(helped) == (3 if dies else 6)


def test_a_linker_with_no_room_gives_the_same_answers(polyglot, monkeypatch):
    def answers():
        graph = forget_edges(polyglot).graph
        return [graph.callers(symbol, limit=0).results for symbol in called], polyglot.export()

    export = polyglot.export()
    called = sorted({r["to"] for r in export if r["type"] == "edge" and r["kind"] == "calls"})[::12]
    expected = answers()
    assert all(expected[0])
    monkeypatch.setattr(FileGraph, "is_full", True)
    monkeypatch.setattr("gc.collect", lambda: 0)  # it would go through all of pytest for each file
    assert answers() == (expected[0], export)


def test_workers_use_precise_records(repo, crew, tmp_path):
    repo.commit({"lib.py": "def get(): ...\n", "app.py": "def main(x):\n    x.get()\n"})
    get = "own . p 1 get()."
    (tmp_path / "index.scip").write_bytes(
        index(
            document("lib.py", occurrence([0, 4, 7], get, defines=True)),
            document("app.py", occurrence([1, 6, 9], get)),
        )
    )
    assert repo.adopt().graph.precise(scip=tmp_path / "index.scip").ok
    expected = export_and_forget(repo)
    crew.start()
    assert repo.export() == expected
    assert repo.callers("get", "precise") == ["app.py::main"]
    assert crew.is_gone
    assert crew.linked_here == []


def test_the_files_of_workers_that_die_are_linked_all_the_same(chained, crew):
    def kill(activity, done, total):
        for worker in crew.workers:
            worker.process.kill()

    expected = export_and_forget(chained)
    crew.start()
    assert list(Graph(chained.path, on_progress=kill).export()) == expected
    assert 0 < len(crew.linked_here) < COUNT


@pytest.mark.parametrize("allowed", [0, 1])
def test_a_limit_on_processes_is_not_blamed_on_the_cache(chained, crew, allowed):
    def refuse():
        if len(crew.workers) == allowed:
            raise OSError(errno.EAGAIN, os.strerror(errno.EAGAIN))

    expected, warnings = export_and_forget(chained), []
    crew.start(before_each=refuse)
    assert list(Graph(chained.path, on_warning=warnings.append).export()) == expected
    assert warnings == []


def test_a_damaged_record_that_a_worker_meets_is_reported_and_replaced(chained, crew):
    expected, warnings = chained.export(), []
    records = list(open_pack((chained.adopt().path / BASE_PATH).read_bytes()).records())
    columns = msgpack.unpackb(records[7].content.body)
    columns[-2].append(1)  # among the references, which are decoded last
    content = records[7].content._replace(body=msgpack.packb(columns))
    records[7] = records[7]._replace(content=content)
    chained.commit({BASE_PATH: next(encode_base(records))}, "--no-verify")
    for path in (chained.path / ".git/gitgraph").glob("*.db*"):
        path.unlink()
    crew.start()
    assert list(Graph(chained.path, on_warning=warnings.append).export()) == expected
    assert [BASE_PATH in warning and "malformed" in warning for warning in warnings] == [True]
    assert crew.is_gone


@pytest.mark.skipif(os.name != "posix", reason="deletes an open file")
def test_workers_do_not_read_a_store_that_has_been_replaced(chained, crew, tmp_path):
    def replace_the_store():
        if not crew.workers:
            for path in (chained.path / ".git/gitgraph").glob("facts-*"):
                path.unlink()
            other.cli("find", "f1")

    chained.git("worktree", "add", "-q", tmp_path / "other")
    other = Repo(tmp_path / "other").write(chain(2))
    expected = export_and_forget(chained)
    crew.start(before_each=replace_the_store)
    assert chained.export() == expected
    assert crew.is_gone


@pytest.mark.skipif(os.name != "posix", reason="pauses a process")
@pytest.mark.parametrize("live", [False, True])
def test_closing_a_graph_ends_workers_that_are_busy(chained, crew, live):
    busy, errors = threading.Event(), []

    def pause(worker):
        worker.process.send_signal(signal.SIGSTOP)
        busy.set()

    def link():
        try:
            graph.refresh(link=True)
        except GitgraphError as error:
            errors.append(str(error))

    crew.start(after_each=pause)
    graph = Graph(chained.path, live=live)
    (thread := threading.Thread(target=link, daemon=True)).start()
    assert busy.wait(30)
    graph.close()
    thread.join(10)
    assert errors == ["the graph is closed"]
    assert crew.is_gone
    assert chained.callers("f1") == ["m0.py::f0"]


@pytest.mark.parametrize("live", [False, True])
def test_edits_after_everything_was_linked(chained, crew, tmp_path, live):
    edits = [
        ({"m5.py": "import m1\n\ndef f5():\n    m1.f1()\n"}, ["m0.py::f0", "m5.py::f5"]),
        ({"m1.py": "def first(): ...\ndef f1(): ...\n"}, ["m0.py::f0", "m5.py::f5"]),
        ({"m0.py": None}, ["m5.py::f5"]),
    ]
    crew.start()
    with Graph(chained.path, live=live) as graph:
        for number, (files, callers) in enumerate(edits):
            graph.refresh(link=True)
            chained.write(files)
            assert [site.id for site in graph.callers("m1.py::f1")] == callers
            assert list(graph.export()) == chained.export_from_nothing(tmp_path / str(number))

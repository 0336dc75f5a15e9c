"""Reading SCIP indexes, whoever wrote them."""

import random

import pytest

from gitgraph._git.repository import Repository
from gitgraph._precise.model import Document, Occurrence, ToolError, Workspace
from gitgraph._precise.scip import read_index
from gitgraph._reporter import Reporter
from gitgraph._text import source_lines
from scip_writer import document, index, occurrence, relationship

F = "own . p 1 f()."


@pytest.fixture
def read(repo, tmp_path):
    repository = Repository(str(repo.path))

    def read(files, data):
        repo.write(files)
        (tmp_path / "index.scip").write_bytes(data)
        workspace = Workspace(
            repository,
            str(repo.path),
            str(tmp_path),
            dict.fromkeys(files, "python"),
            lambda path: source_lines((repo.path / path).read_bytes()),
            lambda path: [],
            60,
            Reporter(),
        )
        documents = read_index(str(tmp_path / "index.scip"), workspace)
        assert list(documents()) == list(documents())
        return list(documents())

    return read


@pytest.mark.parametrize("typed", [False, True])
@pytest.mark.parametrize("numbers", [[1, 4, 5], [1, 4, 1, 5]])
def test_old_and_typed_ranges_read_alike(read, typed, numbers):
    data = index(document("a.py", occurrence(numbers, F, defines=True, typed=typed)))
    assert read({"a.py": b"\ndef f(): 0\n"}, data) == [
        Document("a.py", [Occurrence(2, 4, 5, F, True)], [])
    ]


WIDE = "'é😀'; name()".encode()
MARKED = b"\xef\xbb\xbfx; name()"
LATIN = "'ééé'; name()".encode("latin-1")


@pytest.mark.parametrize(
    ("source", "tool", "encoding", "row", "column"),
    [
        (WIDE, "own", 1, 0, 10),
        (WIDE, "own", 2, 0, 7),
        (WIDE, "own", 3, 0, 6),
        (WIDE, "scip-python", 0, 0, 7),
        (WIDE, "scip-typescript", 0, 0, 7),
        (WIDE, "scip-java", 0, 0, 7),
        (WIDE, "scip-go", 0, 0, 10),
        (b"\r\n\r\n" + WIDE + b"\r\n", "own", 2, 2, 7),
        (MARKED, "own", 2, 0, 3),
        (MARKED, "own", 2, 0, 4),
        (MARKED, "own", 1, 0, 6),
        (LATIN, "own", 1, 0, 7),
        (LATIN, "own", 2, 0, 7),
        ("/* \u2028 */ name()".encode(), "scip-typescript", 0, 1, 4),
        (b"# a\rb\nname()", "scip-python", 0, 2, 0),
    ],
)
def test_columns_land_on_the_name(read, source, tool, encoding, row, column):
    use = occurrence([row, column, column + 4], F)
    (found,) = read({"a.py": source}, index(document("a.py", use, encoding=encoding), tool=tool))
    ((line, start, end, _, _),) = found.occurrences
    assert source_lines(source)[line - 1][start:end] == b"name"


@pytest.mark.parametrize(
    ("root", "names", "folder"),
    [
        ("{here}/two", ["a.py"], "two/"),
        ("file:///elsewhere/two", ["a.py"], "two/"),
        ("file:///C:/elsewhere", ["a.py", ".\\b.py"], "one/"),
        ("file:///elsewhere", ["a.py"], ""),
    ],
)
def test_the_folder_of_a_project_is_found_unless_it_is_ambiguous(read, repo, root, names, folder):
    files = dict.fromkeys(["one/a.py", "one/b.py", "two/a.py"], "f()")
    documents = [document(name, occurrence([0, 0, 1], F)) for name in names]
    found = read(files, index(*documents, root=root.format(here=repo.path.as_uri())))
    assert (found[0].path, bool(found[0].occurrences)) == (f"{folder}a.py", bool(folder))


def test_documents_that_are_not_the_staged_sources_come_empty(read):
    use = occurrence([0, 0, 1], F)
    data = index(
        document("a.py", use, text="f()\r\n"),
        document("b.py", use, text="g()\n"),
        *(document(path, use) for path in ("../a.py", "/a.py", "unknown.py", "")),
    )
    found = read({"a.py": "f()\n", "b.py": "f()\n"}, data)
    assert [len(each.occurrences) for each in found] == [1, 0, 0, 0, 0, 0]


def test_no_use_of_the_project_passes_for_an_outside_one(read):
    outside, edited = "own . other 1 f().", "own . p 1 g()."
    uses = ["own . p 2 f().", "own . p 1 dist/f().", edited, outside]
    data = index(
        document("a.py", occurrence([0, 0, 1], F, defines=True)),
        document("edited.py", occurrence([0, 0, 1], edited, defines=True)),
        document("b.py", *(occurrence([0, 0, 1], symbol) for symbol in uses)),
    )
    found = read({"a.py": "f", "b.py": "f()"}, data)
    assert [each.symbol for each in found[2].occurrences] == [F, outside]


def test_only_relationships_that_point_to_a_base_are_kept(read):
    kept = [("Sub#", "Mid#"), ("Mid#", "Base#"), ("Sub#m().", "Base#m().")]
    parts = [relationship(*pair) for pair in [*kept, ("Base#m().", "Sub#m().")]]
    data = index(document("a.py", *parts, relationship("v.", "Base#", flag=4)))
    assert read({"a.py": ""}, data)[0].relationships == kept


def test_known_faults_of_scip_python_are_mended(read):
    builtin = "scip-python python python-stdlib 3.11 builtins/set#"
    module, function = "scip-python python p 1 a/__init__:", "scip-python python p 1 a/f()."
    uses = (
        occurrence([0, 2, 5], builtin),
        occurrence([0, 6, 9], builtin),
        occurrence([1, 0, 1], module),
        occurrence([2, 4, 5], function, defines=True),
        occurrence([3, 4, 5], function.replace(" p ", " wrong ")),
    )
    source = "x.set(set())\nf()\ndef f(): ...\ndef f(): ...\n"
    assert read({"a.py": source}, index(document("a.py", *uses)))[0].occurrences == [
        Occurrence(1, 6, 9, builtin),
        Occurrence(3, 4, 5, function, True),
        Occurrence(4, 4, 5, function, True),
    ]


def test_damage_is_an_error_of_the_tool_and_never_a_crash(read):
    parts = occurrence([0, 7, 11], F, True), occurrence([0, 0, 0, 2], F, typed=True)
    sound = index(document("a.py", *parts, relationship(F, F)), root="file:///a/b")
    for garbage in (sound[:-3], b"\0" * 9, b"\xff" * 20, b'{"documents": []}'):
        with pytest.raises(ToolError, match="not a SCIP index"):
            read({"a.py": WIDE}, garbage)
    chance, refused = random.Random(1), 0
    for _ in range(400):
        data = bytearray(sound)
        data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            read({"a.py": WIDE}, data)
        except ToolError:
            refused += 1
    assert 0 < refused < 400

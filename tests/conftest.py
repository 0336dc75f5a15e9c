import gc
import os

import pytest

import shared_parsers
from sandbox import SCRIPTS, Repo

#: `pytest -m quick`: a minute's worth of tests that touch every layer and need only git.
#: Each row is a file under tests/, with the start of its tests' names if not all are meant.
QUICK = (
    "architecture/test_export.py::test_graphml_holds_what_the_json_lines_hold",
    "architecture/test_map.py::test_it_says_where_it_wrote",
    "architecture/test_overview.py::test_each_section",
    "architecture/test_query.py::test_the_database_holds_the_export",
    "architecture/test_routes.py::test_flask",
    "architecture/test_routes.py::test_impact_crosses",
    "architecture/test_unused.py::test_verdicts",
    "formats/test_samples.py",
    "index/test_freshness.py::test_an_edit",
    "index/test_freshness.py::test_moves_and_deletions",
    "index/test_live.py::test_a_question_right_after_a_write",
    "mcp_server/test_answers.py::test_every_tool",
    "precise/test_scip.py::test_columns_land_on_the_name",
    "promises/test_promises.py::test_the_surface_is_still_there[python]",
    "promises/test_promises.py::test_upkeep_loses_nothing",
    "promises/test_promises.py::test_what_was_stored",
    "questions/test_calls.py",
    "questions/test_diff.py::test_each_kind_of_change",
    "questions/test_impact.py::test_callers_and_their_tests",
    "questions/test_python_manual.py",
    "questions/test_symbols.py",
    "retrieval/test_search.py",
    "setup/test_driver.py::test_it_gets_the_three_versions",
    "snapshot/test_hook.py::test_a_clone_answers_without_parsing",
    "snapshot/test_hook.py::test_a_commit_gains_one_delta",
    "snapshot/test_merge_driver.py::test_two_new_bases_merge",
    "test_extractor_versions.py",
    "test_fixtures.py::test_the_graph_is_as_annotated",
    "test_language_layout.py",
    "test_linker.py",
    "test_quick_subset.py",
    "workflows/test_branches.py::test_a_clean_merge",
)
#: The tests whose parsers go on to the next test. None of them looks at its own processes.
SHARING_PARSERS = (
    *("architecture/", "questions/", "retrieval/", "tracing/", "index/test_random_edits.py"),
    *("test_fixtures.py", "test_languages.py", "test_libraries.py", "test_linker"),
)
NOT_SHARING_PARSERS = ("architecture/test_query.py",)


def pytest_unconfigure():
    shared_parsers.end()


def pytest_configure(config):
    config.addinivalue_line("markers", "quick: in the table of tests/conftest.py")


def pytest_collection_finish():
    gc.freeze()  # or each collection would go through all the tests and all that they import


def pytest_itemcollected(item):
    if item.nodeid.removeprefix("tests/").startswith(QUICK):
        item.add_marker("quick")


@pytest.fixture(autouse=True)
def sealed_environment(tmp_path_factory, monkeypatch):
    """No test sees the user's git configuration, and `git graph` is the one under test."""
    config = tmp_path_factory.mktemp("config") / "gitconfig"
    config.write_text(
        "[user]\nname = Test\nemail = test@example.com\n"
        "[gc]\nauto = 0\n[maintenance]\nauto = false\n[advice]\ndetachedHead = false\n"
    )
    for name in list(os.environ):
        if name.startswith(("GIT_", "PRE_COMMIT", "GITGRAPH_")) and "SSL" not in name:
            monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(config))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(config.parent))
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path_factory.getbasetemp()))
    monkeypatch.setenv("GIT_EDITOR", "true")
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setenv("PATH", f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture(autouse=True)
def parsers(request, monkeypatch):
    name = request.node.nodeid.removeprefix("tests/")
    if name.startswith(SHARING_PARSERS) and not name.startswith(NOT_SHARING_PARSERS):
        shared_parsers.share(monkeypatch)
    else:
        shared_parsers.end()


@pytest.fixture
def repo(tmp_path):
    """A repository with no commits."""
    return Repo.create(tmp_path / "repo")


@pytest.fixture
def adopted(repo):
    """A small project whose snapshot is committed and whose hook is installed."""
    repo.commit(
        {
            "lib.py": "def helper():\n    return 1\n",
            "app.py": "from lib import helper\n\n\ndef main():\n    return helper()\n",
            "README.md": "A project.\n",
        }
    )
    return repo.adopt()

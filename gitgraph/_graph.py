"""The public API. The command line and the MCP server are thin skins over it."""

# Most imports are inside the methods: a question loads only what it runs, and does so while git
# is already at work.
from __future__ import annotations

import os

from gitgraph._defaults import (
    DEFAULT_BUDGET,
    DEFAULT_HITS,
    DEFAULT_IMPACT_DEPTH,
    DEFAULT_LIMIT,
    DEFAULT_QUERY_MEGABYTES,
    DEFAULT_QUERY_SECONDS,
    DEFAULT_TOOL_SECONDS,
)
from gitgraph._errors import UsageError
from gitgraph._frameworks.edge_sources import edge_sources
from gitgraph._git.repository import Repository
from gitgraph._index.asker import Asker, working
from gitgraph._questions.options import paged

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
    from typing import IO, Any, Literal, Self, Unpack

    from gitgraph._questions.options import FileOptions, Options
    from gitgraph._results.changes import Diff, Impact
    from gitgraph._results.context import TaskContext
    from gitgraph._results.exploration import Exploration
    from gitgraph._results.findings import Findings
    from gitgraph._results.history import LogEntry
    from gitgraph._results.overview import Overview
    from gitgraph._results.questions import Answer
    from gitgraph._results.reports import (
        Diagnosis,
        Languages,
        MapReport,
        Outcome,
        PreciseReport,
        SetupReport,
        SnapshotReport,
        Status,
        TraceReport,
        Verification,
    )
    from gitgraph._results.rows import Rows


def supported_languages() -> Languages:
    """Say what each language yields, without regard to any repository."""
    from gitgraph._snapshot.language_report import language_report

    return language_report(None)


class Graph:
    """The code graph of the repository at `path`, or around the current folder.

    Questions are about the work tree as it is at each call, or about the revision `rev`, and
    change neither the work tree nor what is staged.
    A `symbol` is an id, a name, a dotted tail such as `Console.print`, or `path:line`.
    For `callers` and `refs` it can also be a library's, such as `subprocess.run`.
    `limit=0` gives all results; otherwise pass an answer's `next` as `cursor` for the next page.

    The questions that give an `Answer` take `limit`, `cursor` and `rev`, and these filters on the
    symbols in the results: `kind` and `language` (one or several), `path` (a file, folder or
    pattern), `tests` (True for only tests, False for none) and `confidence` (the least sure).

    `on_warning(message)` hears of trouble that was worked around, and
    `on_progress(activity, done, total)` of long work. Failures raise `GitgraphError`.

    A `live` graph is for many questions: it keeps its index open and follows file events until
    it is closed. Its answers are the same, and as fresh. Any graph can be shared by threads.
    With `text=False`, no source line is read, and results have no `text`.
    """

    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        live: bool = False,
        text: bool = True,
        on_warning: Callable[[str], None] | None = None,
        on_progress: Callable[[str, int, int], None] | None = None,
    ) -> None:
        with working():
            self._repository = Repository(None if path is None else os.fspath(path))
        self._asker = Asker(
            self._repository,
            edge_sources,
            live=live,
            text=text,
            on_warning=on_warning,
            on_progress=on_progress,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the questions that are running, in any thread. They and later ones fail."""
        self._asker.close()

    @property
    def root(self) -> str | None:
        """The top of the work tree, to which all paths are relative; None in a bare repository."""
        return self._repository.root

    def joined(self, *clones: str | os.PathLike[str], recurse_submodules: bool = False) -> Graph:
        """Return the graph of this repository together with other `clones`, and with its
        submodules if `recurse_submodules`. A result in another repository has its `repo`, and
        paths still start at our root. Closing either graph closes both.

        That holds for `diff`, `impact`, `check` and the questions that take the filters. The other
        methods are about this repository alone."""
        from copy import copy

        from gitgraph._index.joined_asker import JoinedAsker

        if not all(isinstance(c, str | os.PathLike) and c and "\0" not in str(c) for c in clones):
            raise UsageError("the path of another clone is empty, or is no path")
        start = os.path.join(self.root or self._repository.git_dir, self._repository.prefix)
        folders = [os.path.join(start, os.path.expanduser(clone)) for clone in clones]
        graph = copy(self)
        graph._asker = JoinedAsker(self._asker, folders, recurse=bool(recurse_submodules))
        return graph

    def refresh(self, *, link: bool = False) -> None:
        """Do now what the next question would: bring the local index up to date. With `link`,
        also work out every edge, which makes first questions fast."""
        with self._asker.asking() as run:
            if link:
                from gitgraph._questions.warming import warm_up

                run(warm_up)
            else:
                run(lambda reader: None)

    def find(self, symbol: str, **options: Unpack[Options]) -> Answer:
        """Return every definition that `symbol` matches."""
        with paged(self._asker, options) as run:
            from gitgraph._questions.symbols import find

            return run(find, symbol)

    def show(self, symbol: str, **options: Unpack[Options]) -> Answer:
        """Return the definition of `symbol`, with its `source`. It can be an inherited member, or a
        traceback from any machine, of which each `line` in the repository gives a result."""
        with paged(self._asker, options) as run:
            from gitgraph._questions.structure import show

            return run(show, symbol)

    def outline(
        self, path: str, *, within: str | None = None, **options: Unpack[FileOptions]
    ) -> Answer:
        """List the symbols of a file or folder, in their order. `within` is the filter by path."""
        with paged(self._asker, {**options, "path": within}) as run:
            from gitgraph._questions.structure import outline

            return run(outline, path)

    def members(
        self, symbol: str, *, inherited: bool = False, **options: Unpack[Options]
    ) -> Answer:
        """Return what is defined directly in `symbol`, or is added to it elsewhere. Those that are
        `inherited` follow if they are asked for, each with its type as `via`."""
        with paged(self._asker, options) as run:
            from functools import partial

            from gitgraph._questions.structure import members

            return run.about(partial(members, inherited=bool(inherited)), symbol)

    def search(self, text: str, **options: Unpack[Options]) -> Answer:
        """Find the symbols whose names, paths and source best match `text`; 20 unless `limit`
        says."""
        with paged(self._asker, {"limit": DEFAULT_HITS, **options}) as run:
            from gitgraph._questions.retrieval.search import search

            return run(search, text)

    def callers(self, symbol: str, *, depth: int = 1, **options: Unpack[Options]) -> Answer:
        """List each site that calls `symbol`, and up to `depth` their callers. Guesses come
        last."""
        with paged(self._asker, options, depth) as run:
            from gitgraph._questions.calls import callers

            return run.about_any(callers, symbol, only_calls=True)

    def callees(
        self, symbol: str, *, depth: int = 1, outside: bool = False, **options: Unpack[Options]
    ) -> Answer:
        """List each call in `symbol` that leads into the project, and up to `depth` the calls
        there. `outside` adds the calls into libraries."""
        with paged(self._asker, options, depth) as run:
            from functools import partial

            from gitgraph._questions.calls import callees

            return run.about(partial(callees, outside=bool(outside)), symbol)

    def refs(
        self, symbol: str, *, writes: bool = False, prose: bool = False, **options: Unpack[Options]
    ) -> Answer:
        """List all that renaming `symbol` must touch, with the kind of use as `edge`. Guesses come
        next to last, and then mentions of its name, with `prose` also those in comments and
        documents. `writes` keeps only assignments."""
        with paged(self._asker, options) as run:
            from functools import partial

            from gitgraph._questions.refs import refs

            question = partial(refs, writes=bool(writes), prose=bool(prose))
            return run.about_any(question, symbol, only_calls=False, writes=bool(writes))

    def impls(self, symbol: str, **options: Unpack[Options]) -> Answer:
        """Return what inherits from, implements or overrides `symbol`, however indirectly."""
        with paged(self._asker, options) as run:
            from gitgraph._questions.impls import impls

            return run.about(impls, symbol)

    def deps(
        self,
        path: str,
        *,
        within: str | None = None,
        outside: bool = False,
        **options: Unpack[FileOptions],
    ) -> Answer:
        """List the imports out of a file or folder, then those into it; see each `direction`.
        With `outside`, the imports of libraries come first, by `package`."""
        with paged(self._asker, {**options, "path": within}) as run:
            from gitgraph._questions.deps import deps

            return run(deps, path, bool(outside))

    def path(self, source: str, target: str, **options: Unpack[Options]) -> Answer:
        """Return a shortest chain of calls: `source`, then each symbol that is called on the way.
        The filters say which symbols and calls the chain may pass through."""
        with paged(self._asker, options) as run:
            from gitgraph._questions.chains import path

            return run(path, source, target)

    def unused(self, **options: Unpack[Options]) -> Answer:
        """List the symbols that nothing refers to. Those that are `sure` come first; each of the
        rest has a `doubt`, and counts as a guess, so `confidence="resolved"` leaves it out."""
        with paged(self._asker, options) as run:
            from gitgraph._questions.unused.listing import unused

            return run(unused)

    def routes(
        self, match: str | None = None, *, callers: bool = False, **options: Unpack[Options]
    ) -> Answer:
        """List HTTP routes, each a `Route` that describes its handler. `match` is a part of a path
        or a request such as "GET /users/7". With `callers`, each has the calls that may request
        it."""
        if not isinstance(match, str | None):
            raise UsageError(f"match must be a path or a part of one, not {match!r:.40}")
        with paged(self._asker, options) as run:
            from gitgraph._questions.routes import routes

            return run(routes, match or "", bool(callers))

    def diff(
        self, a: str, b: str | None = None, *, limit: int = DEFAULT_LIMIT, cursor: str | None = None
    ) -> Diff:
        """Say how the symbols of the revision `b` differ from those of `a`. Without `b`, `a` is a
        range as for `impact`."""
        from gitgraph._questions.changes.comparison import diff
        from gitgraph._questions.changes.ranges import ask_about_change
        from gitgraph._questions.paging import Page

        return ask_about_change(self._asker, a, b, lambda change: diff(change, Page(limit, cursor)))

    def impact(
        self,
        range: str | None = None,
        *,
        depth: int = DEFAULT_IMPACT_DEPTH,
        limit: int = DEFAULT_LIMIT,
        cursor: str | None = None,
        rev: str | None = None,
    ) -> Impact:
        """Return the symbols that a change touches, what reaches them within `depth` steps (0 for
        any number), and the tests to run. `range` is `A..B`, `A...B`, `A^!`, or a revision to
        compare the work tree with, which by default is HEAD. `rev` takes the work tree's place, and
        by default is compared with its first parent."""
        from gitgraph._questions.arguments import check_count
        from gitgraph._questions.changes.ranges import ask_about_change, ending_at
        from gitgraph._questions.impact.hosts import source_url
        from gitgraph._questions.impact.report import impact
        from gitgraph._questions.paging import Page

        check_count("the depth", depth)
        (a, b), page = ending_at(range, rev), Page(limit, cursor)
        asker = self._asker
        return ask_about_change(
            asker, a, b, lambda it: impact(it, depth, page, source_url(asker.repository, a, b))
        )

    def check(
        self,
        range: str | None = None,
        *,
        staged: bool = False,
        merge: str | None = None,
        all: bool = False,
        limit: int = DEFAULT_LIMIT,
        cursor: str | None = None,
        rev: str | None = None,
    ) -> Findings:
        """Return each place that a change breaks. `range` and `rev` are as for `impact`. Instead
        the change can be the `staged` one, or what a `merge` of that revision would bring to HEAD
        or `rev`. With `all`, every fault of the tree counts, however old."""
        from gitgraph._questions.check.findings import check
        from gitgraph._questions.paging import Page

        page = Page(limit, cursor)
        return check(self._asker, range, rev, page, staged=staged, merge=merge, whole=all)

    def log(
        self,
        symbol: str,
        *,
        callers: bool = False,
        patch: bool = False,
        limit: int = DEFAULT_LIMIT,
        cursor: str | None = None,
        rev: str | None = None,
        on_result: Callable[[LogEntry], object] | None = None,
    ) -> Answer:
        """List the commits that changed `symbol`, which may be gone, newest first and through moves
        and renames. `callers` adds those in which a call of it came or went, and `patch` each
        change's text. `on_result` hears of each `LogEntry` as soon as it is found."""
        with self._asker.alone.asking(rev) as run:
            from gitgraph._questions.history.log import Wanted, listener, log
            from gitgraph._questions.paging import Page

            wanted = Wanted(rev, bool(callers), bool(patch), listener(on_result))
            return run(log, self._asker.alone, symbol, Page(limit, cursor), wanted)

    def similar(self, symbol: str | None = None, **options: Unpack[Options]) -> Answer:
        """List the near copies of the function `symbol`, or else all groups of near copies. Each
        result is a `Copy`."""
        with paged(self._asker, options) as run:
            from gitgraph._questions.copies.similar import all_copies, copies_of

            return run(all_copies) if symbol is None else run.about(copies_of, symbol)

    def decisions(
        self,
        symbol: str | None = None,
        *,
        new: str | None = None,
        limit: int = DEFAULT_LIMIT,
        cursor: str | None = None,
        rev: str | None = None,
    ) -> Answer:
        """List the decision records, or those that name `symbol` or something around it. Each
        result is a `Decision`. With `new`, start a record of that title in the work tree."""
        if new is not None:
            from gitgraph._questions.decisions.starting import start

            if symbol is not None or rev is not None:
                raise UsageError("a new decision takes only its title")
            return start(self._asker.alone, new)
        with paged(self._asker, {"limit": limit, "cursor": cursor, "rev": rev}) as run:
            from gitgraph._questions.decisions.listing import decisions

            return run(decisions, None) if symbol is None else run.about(decisions, symbol)

    def overview(
        self,
        *,
        budget: int | None = None,
        limit: int | None = None,
        rev: str | None = None,
        form: Literal["json", "text", "markdown"] = "json",
        clusters: bool = False,
    ) -> Overview:
        """List languages, entry points, modules in layers, outside packages, the most used symbols,
        import cycles, unexpected links and hotspots: a screen of them, or as many as fit in
        `budget` tokens as `form`. `limit` is the most rows in each list, or 0 for the 200 that
        are kept. With `clusters`, files are grouped by their links and not by their folders."""
        with self._asker.alone.asking(rev) as run:
            from gitgraph._questions.overview.summary import check_arguments, overview

            check_arguments(budget, limit, form)
            return run(overview, budget, limit, form, rev, clusters)

    def context(
        self,
        task: str,
        *,
        budget: int | None = None,
        max_chars: int | None = None,
        limit: int = 0,
        rev: str | None = None,
        model: str | os.PathLike[str] | None = None,
        form: Literal["json", "text"] = "json",
    ) -> TaskContext:
        """Return the source that `task` is likely to need, in at most `budget` tokens and
        `max_chars` characters; with neither, in 4,000 tokens. These ceilings hold for the whole
        answer as JSON, or with `form="text"` for its `to_text()`, which has room for more. A
        `limit` keeps only the first results.

        `model` adds dense retrieval: a name on Hugging Face or a folder. By default it is git's
        `gitgraph.model`, and "" is none.
        """
        from gitgraph._questions.retrieval.context import task_context

        return task_context(self._asker.alone, task, budget, max_chars, limit, rev, model, form)

    def explore(
        self,
        text: str,
        *,
        budget: int = DEFAULT_BUDGET,
        rev: str | None = None,
        form: Literal["json", "text"] = "json",
    ) -> Exploration | TaskContext:
        """Return how something works: the chain of calls from a symbol, or that which a question
        is about, with the source that matters. For a task or a bug report, return its `context`.
        The `budget` of tokens holds for the answer in the `form` that is named, as it does there.
        """
        from gitgraph._questions.explore.asking import explore

        return explore(self._asker, text, budget, rev, form)

    def outcome(
        self,
        task: str,
        *,
        built: bool = False,
        tests_passed: bool = False,
        accepted: bool = False,
        failed: bool = False,
        edited: Collection[str] | None = None,
        range: str | None = None,
    ) -> Outcome:
        """Record in this clone what came of `task`. The symbols that were `edited` are by default
        those that `diff` finds in `range`, or else in the uncommitted change."""
        from gitgraph._questions.retrieval.outcomes import outcome

        flags = {
            "built": built,
            "tests-passed": tests_passed,
            "accepted": accepted,
            "failed": failed,
        }
        return outcome(
            self._asker.alone, task, [mark for mark in flags if flags[mark]], edited, range
        )

    def outcomes(self) -> list[Outcome]:
        """Return what `outcome` has recorded in this clone, oldest first."""
        from gitgraph._questions.retrieval.outcomes import recorded

        return recorded(self._repository)

    def query(
        self,
        text: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        limit: int = DEFAULT_LIMIT,
        cursor: str | None = None,
        rev: str | None = None,
        timeout: float = DEFAULT_QUERY_SECONDS,
        memory: int = DEFAULT_QUERY_MEGABYTES,
        outside: bool = False,
    ) -> Rows:
        """Run one openCypher query that only reads, with `parameters` for each `$name` in it.
        It is ended after `timeout` seconds or at `memory` megabytes. With `outside`, the
        graph has the libraries' symbols too. Needs the extra `query`."""
        from gitgraph._questions.cypher.query import Query

        query = Query(text, parameters, limit, cursor, timeout, memory)
        return query.run(self._asker.alone, rev, outside=bool(outside))

    def export(
        self,
        *,
        around: str | None = None,
        depth: int | None = None,
        all_guesses: bool = False,
        outside: bool = False,
        rev: str | None = None,
    ) -> Iterator[dict[str, Any]]:
        """Yield every symbol, then every edge, as `export --format jsonl` prints them; or only
        those within `depth` edges (by default 1; 0 for all) of the symbol or file `around`.

        A use on an unknown receiver gives a guess for each namesake if there are at most eight,
        or with `all_guesses`, however many there are. `outside` adds the libraries' symbols.
        """
        from gitgraph._questions.export.jsonl import records
        from gitgraph._questions.export.writing import spooled

        return records(
            spooled(self._asker.alone, "jsonl", around, depth, all_guesses, outside, rev)
        )

    def export_to(
        self,
        file: IO[bytes] | str | os.PathLike[str],
        format: str | None = None,
        *,
        around: str | None = None,
        depth: int | None = None,
        all_guesses: bool = False,
        outside: bool = False,
        rev: str | None = None,
    ) -> None:
        """Write to a binary file or a path in a `format`: jsonl, dot, mermaid, graphml or scip.
        By default it is the one that the path's suffix names, or else jsonl."""
        from gitgraph._questions.export.writing import format_for, spooled, write_to

        format = format_for(format, str(file) if isinstance(file, str | os.PathLike) else "")
        with spooled(self._asker.alone, format, around, depth, all_guesses, outside, rev) as spool:
            write_to(file, spool, format, self._asker.reporter().warn)

    def map(
        self,
        output: str | os.PathLike[str] | None = None,
        *,
        impact: bool | str = False,
        rev: str | None = None,
        clusters: bool = False,
    ) -> MapReport:
        """Write one HTML file to explore the graph in, by default inside the git directory.
        It replaces only an empty file or an earlier map.

        `impact` highlights a change: True for the uncommitted one, or a range as `impact` takes
        it. The map is then of the range's new end. `clusters` is as for `overview`."""
        from gitgraph._questions.map.writing import write_map

        return write_map(self._asker.alone, output, impact, rev, clusters)

    def init(self) -> SnapshotReport:
        """Adopt the repository: `install`, build the base and stage it. The caller commits."""
        from dataclasses import replace

        from gitgraph._setup.doctor import folder_notes
        from gitgraph._setup.managers import hook_is_listed
        from gitgraph._snapshot.upkeep import Upkeep

        with working():
            upkeep = Upkeep(self._repository, self._asker.reporter())
            if upkeep.inventory.bases:
                report = upkeep.update()
            else:  # where the hook is listed, a teammate's commit may adopt meanwhile
                report = upkeep.adopt() if hook_is_listed(self.root or "") else upkeep.compact()
            setup = self.install()
            setup.notes.extend(folder_notes(self._repository))
            return replace(report, setup=setup)

    def install(self, *, alias: bool = False) -> SetupReport:
        """Set up this clone's hook and merge driver and, with `alias`, its `git graph`."""
        from gitgraph._setup.install import install

        with working():
            return install(self._repository, alias=alias)

    def uninstall(self) -> SetupReport:
        """Undo `install`. The committed snapshot stays."""
        from gitgraph._setup.install import uninstall

        with working():
            return uninstall(self._repository)

    def agents(
        self,
        action: Literal["install", "uninstall"],
        *,
        client: str | Collection[str] = (),
        hook: bool = False,
        dry_run: bool = False,
    ) -> SetupReport:
        """Write or remove the project's MCP settings, instructions and skill for some clients, or
        for all. With `hook`, the client also runs `check` after an edit. The caller commits."""
        from gitgraph._setup.agents.install import set_up_agents

        with working():
            return set_up_agents(self._repository, action, client, hook=hook, dry_run=dry_run)

    def status(self, *, staged: bool = False) -> Status:
        """Say whether the committed snapshot covers HEAD, or the staged one the staged files."""
        from gitgraph._snapshot.status import status

        with working():
            return status(self._repository, staged=staged)

    def update(self) -> SnapshotReport:
        """Stage the records that the staged tree lacks, and fold the deltas if that is due."""
        from gitgraph._snapshot.upkeep import Upkeep

        with working():
            return Upkeep(self._repository, self._asker.reporter()).update()

    def compact(self, *, reparse: bool = False) -> SnapshotReport:
        """Rewrite the base from the live records, drop the deltas, and stage both.

        With `reparse`, every file is parsed again: false records go, and so do those of earlier
        releases. Precise records and those of later releases stay.
        """
        from gitgraph._snapshot.upkeep import Upkeep

        with working():
            return Upkeep(self._repository, self._asker.reporter()).compact(reparse=reparse)

    def verify(self, *, since: str | None = None) -> Verification:
        """Extract again and compare: all records, or those that are new or newly live `since`."""
        from gitgraph._snapshot.verification import verify

        with working():
            return verify(self._repository, since, self._asker.reporter())

    def precise(
        self,
        *,
        scip: str | os.PathLike[str] | None = None,
        languages: Collection[str] = (),
        timeout: float = DEFAULT_TOOL_SECONDS,
    ) -> PreciseReport:
        """Run the indexers and language servers at hand, or import the index `scip`, and stage
        the result. Those tools run the project's build, so use it only on code that you trust."""
        from gitgraph._precise.run import PreciseRun

        if scip is not None and languages:
            raise UsageError("an index is imported whole, so languages cannot be chosen for it")
        with working(collect=True):
            run = PreciseRun(
                self._repository, self._asker.alone.ask, self._asker.reporter(), timeout
            )
            return run.run_tools(languages) if scip is None else run.import_index(os.fspath(scip))

    def trace(
        self,
        command: Sequence[str] = (),
        *,
        otlp: str | os.PathLike[str] | None = None,
        reset: bool = False,
    ) -> TraceReport:
        """Run `command`, a list of words, and stage the calls that its Python code made; or
        import the OpenTelemetry spans in the file `otlp`. `reset` forgets earlier traces."""
        from gitgraph._tracing.run import TraceRun

        if isinstance(command, str) or bool(command) == (otlp is not None):
            raise UsageError(
                "give either a command's words, as in `trace -- pytest`, or --otlp FILE"
            )
        with working(collect=True):
            run = TraceRun(self._asker.alone, reset=reset)
            return run.run(command) if otlp is None else run.import_spans(os.fspath(otlp))

    def doctor(self) -> Diagnosis:
        """Check this clone's set-up, and clear the delta of an aborted or undone commit."""
        from gitgraph._setup.doctor import diagnose

        with working():
            return diagnose(self._repository)

    def languages(self) -> Languages:
        """Say what each language yields, and which tracked files no language covers."""
        from gitgraph._snapshot.language_report import language_report

        with working():
            return language_report(self._repository)

"""From a change, a merge or a whole tree to its findings."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from gitgraph._errors import UsageError
from gitgraph._facts.model import FILE_NAME
from gitgraph._git.history import require_commit
from gitgraph._git.trees import merged, staged_tree
from gitgraph._index.asker import Asker, working
from gitgraph._index.reader import IndexReader, unobserved
from gitgraph._questions import unread
from gitgraph._questions.changes.comparison import Comparison, page_of
from gitgraph._questions.changes.ranges import ask_about_change, ending_at
from gitgraph._questions.changes.revisions import ends
from gitgraph._questions.check import lost, scope
from gitgraph._questions.check.architecture import Architecture
from gitgraph._questions.check.calls import calls
from gitgraph._questions.check.decisions import outdated_decisions
from gitgraph._questions.check.declarations import changed_declarations
from gitgraph._questions.check.examined import Examined
from gitgraph._questions.check.heritage import heritage
from gitgraph._questions.check.imports import unmatched_imports
from gitgraph._questions.check.literals import incomplete_literals
from gitgraph._questions.check.names import Gone, names
from gitgraph._questions.check.parameters import changed_parameters
from gitgraph._questions.check.positional import miscounted_literals
from gitgraph._questions.check.removed_files import named_files
from gitgraph._questions.check.requests import stranded_requests
from gitgraph._questions.check.structural import unsatisfied
from gitgraph._questions.check.syntax import syntax_errors
from gitgraph._questions.check.verdicts import GUESS, RESOLVED, Part, Verdict, brought
from gitgraph._questions.check.wire_formats import wire_formats
from gitgraph._questions.paging import Page
from gitgraph._results.findings import Finding, Findings
from gitgraph._snapshot.inventory import FOLDER

_IGNORE = re.compile(r"\bgitgraph:\s*ignore\b")


def _verdicts(
    reader: IndexReader, parts: Mapping[str, Part], edited: Iterable[str], gone: Gone = ()
) -> Iterator[Verdict]:
    """Judge some parts of one side. Bare names are judged only in the `edited` files."""
    edited = set(edited)
    sources = [source for path in sorted(parts) if (source := reader.file_at(path))]
    sources = [source for source in sources if source.is_code]
    reader.sources.load([source.number for source in sources])
    for done, source in enumerate(sources, 1):
        reader.reporter.progress("Checking", done, len(sources))
        reader.graph.make_room()
        file, part = Examined(reader, source.number), parts[source.path]
        yield from names(file, part.keys, gone, is_edited=source.path in edited)
        yield from calls(file, part.keys)
        yield from heritage(file, part.types)


def _found(reader: IndexReader, faults: Iterable[tuple[Verdict, str]]) -> list[Finding]:
    """Return a finding for each place and subject, but none where a comment declines it."""
    best: dict[tuple[str, int, str], Finding] = {}
    for fault, confidence in faults:
        source = reader.file_at(fault.path)
        user, text = None, fault.text
        if source and source.is_code:
            user = reader.symbol_at(source.number, fault.line)
            text = reader.sources.source(source.number, fault.line, fault.line)
        if _IGNORE.search(text):
            continue
        place = (fault.path, fault.line, fault.subject)
        if place not in best or (best[place].confidence, confidence) == (GUESS, RESOLVED):
            best[place] = Finding(
                id=user.id if user else f"{fault.path}::{FILE_NAME}",
                name=user.name if user else FILE_NAME,
                kind=user.kind if user else "module",
                path=fault.path,
                line=fault.line,
                confidence=confidence,
                rule=fault.rule,
                message=fault.message,
                text=fault.text,
                target=fault.target,
            )
    return list(best.values())


def _before(comparison: Comparison, faults: list[Verdict]) -> list[Verdict]:
    """Return the old side's verdicts on the names that are now at fault."""
    origins = comparison.origins
    keys: dict[str, set[str]] = defaultdict(set)
    for fault in faults:
        keys[origins.get(fault.path, fault.path)].add(fault.key)
    # Code that moved brings along the faults that it had.
    went_to: dict[str, set[str]] = defaultdict(set)
    for change in comparison.changes:
        path = change.symbol.path
        if change.kind == "moved" and change.old and (path in keys or path in origins):
            went_to[change.old.path].add(path)
    for path, places in went_to.items():
        keys[path].update([fault.key for fault in faults if fault.path in places])
    parts = {path: Part(own, own) for path, own in keys.items()}
    return [
        verdict._replace(path=path)
        for verdict in comparison.about_old(lambda old: list(_verdicts(old, parts, parts)))
        for path in {verdict.path, *went_to.get(verdict.path, ())}
    ]


def findings_of(comparison: Comparison) -> list[Finding]:
    """Return what a change breaks, in no order."""
    reader, removals = comparison.reader, lost.Removals(comparison)
    parts = scope.parts(comparison)
    gone = {*removals.gone(), *scope.withdrawn(comparison)}
    faults = [v for v in _verdicts(reader, parts, comparison.after, gone) if v.message]
    before = _before(comparison, faults) if faults else []
    # These rules look at both sides themselves. Of two on one place and subject, the first speaks.
    new = [
        *removals.dangling(),
        *removals.stale_text(),
        *removals.stale_mentions(),
        *wire_formats(comparison),
        *changed_parameters(comparison),
        *removals.renamed_overrides(),
        *incomplete_literals(comparison),
        *stranded_requests(comparison),
        *syntax_errors(comparison),
        *unmatched_imports(comparison),
        *changed_declarations(comparison),
        *outdated_decisions(comparison),
        *miscounted_literals(comparison),
        *unsatisfied(comparison),
        *Architecture(reader).new_violations(comparison),
    ]
    new += named_files(comparison, {(each.path, each.line) for each in (*new, *faults)})
    return _found(reader, [*brought(new, ()), *brought(faults, before)])


def _of_tree(reader: IndexReader) -> list[Finding]:
    parts = {file.path: Part(None, None) for file in reader.files.values() if file.is_code}
    faults = [verdict for verdict in _verdicts(reader, parts, parts) if verdict.message]
    return _found(reader, brought([*faults, *Architecture(reader).violations(parts)], ()))


def _paged(
    reader: IndexReader, found: list[Finding], page: Page, uncovered: list[str], notes: list[str]
) -> Findings:
    found = sorted(found, key=lambda f: (f.confidence == GUESS, f.path, f.line, f.rule, f.message))
    return Findings(
        **page_of(reader, page, found, lambda f: (f.path, f.line, f.message)),
        sure=sum(finding.confidence != GUESS for finding in found),
        uncovered=uncovered,
        notes=notes + Architecture(reader).notes(),
    )


def _of_merge(asker: Asker, rev: str, other: str, page: Page) -> Findings:
    """Return what merging `other` into `rev` breaks that `rev` alone does not."""
    with working():
        ours, theirs = (
            require_commit(asker.repository, rev),
            require_commit(asker.repository, other),
        )
        if not asker.repository.ask("merge-base", ours, theirs):
            raise UsageError(
                f"{rev!r} and {other!r} have no common ancestor here; a shallow clone may lack it"
            )
        tree, conflicts = merged(asker.repository, ours, theirs)
    # Their new lines may use what our side removed, which shows only from their side.
    from_theirs = ask_about_change(asker, theirs, tree, findings_of)
    conflicts = [path for path in conflicts if not path.startswith(f"{FOLDER}/")]

    def judge(comparison: Comparison) -> Findings:
        found = findings_of(comparison)
        known = {(f.path, f.line, f.rule): f.confidence for f in found}
        for finding in from_theirs:
            was = comparison.before.get(comparison.origins.get(finding.path, finding.path))
            is_theirs = finding.path in comparison.after and not (was and finding.text in was.lines)
            place = (finding.path, finding.line, finding.rule)
            if is_theirs and known.get(place) not in (RESOLVED, finding.confidence):
                found = [f for f in found if (f.path, f.line, f.rule) != place] + [finding]
        notes = []
        if conflicts:
            notes = ["until the conflicts are resolved, any other finding is a guess"]
            found = [replace(finding, confidence=GUESS) for finding in found]
            found += [_conflict(path, other) for path in conflicts]
        return _paged(comparison.reader, found, page, _unread(comparison), notes)

    return ask_about_change(asker, ours, tree, judge)


def _conflict(path: str, other: str) -> Finding:
    place = {"id": f"{path}::{FILE_NAME}", "name": FILE_NAME, "kind": "module", "path": path}
    return Finding(**place, line=1, rule="conflict", message=f"it conflicts with {other}")


def check(
    asker: Asker,
    range: str | None,
    rev: str | None,
    page: Page,
    *,
    staged: bool,
    merge: str | None,
    whole: bool,
) -> Findings:
    given = {
        "a range": range is not None,
        "staged": staged,
        "merge": merge is not None,
        "all": whole,
    }
    if len(chosen := [name for name in given if given[name]]) > 1:
        raise UsageError(f"{chosen[0]} and {chosen[1]} exclude each other")
    if whole:
        return asker.ask(
            unobserved(lambda r: _paged(r, _of_tree(r), page, [], unread.anywhere(r))), rev
        )
    if merge is not None:
        return _of_merge(asker, "HEAD" if rev is None else rev, merge, page)

    def judge(comparison: Comparison) -> Findings:
        return _paged(comparison.reader, findings_of(comparison), page, _unread(comparison), [])

    if not staged:
        return ask_about_change(asker, *ending_at(range, rev), judge)
    if rev is not None:
        raise UsageError("staged and rev exclude each other")
    with working():
        new = staged_tree(asker.repository)
        old = ends(asker.repository, None)[0]
    return ask_about_change(asker, old, new, judge)


def _unread(comparison: Comparison) -> list[str]:
    """Return the changed source files that were not wholly read."""
    sources = comparison.sources
    return [path for path in comparison.unread if path in sources and sources[path].note]

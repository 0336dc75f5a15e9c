"""Sorting the symbols that no edge leads to: spared, doubtful, or surely unused."""

import posixpath
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import closing
from functools import cache

from gitgraph._facts.conventions import matches
from gitgraph._facts.numbers import file_of, module_of
from gitgraph._frameworks.table import used_by_framework
from gitgraph._index.census import Census
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._index.text_search import text_search
from gitgraph._languages import conventions_of
from gitgraph._questions.completeness.reflection import Reflection
from gitgraph._questions.roles import product_files
from gitgraph._questions.unused import implicit, modules
from gitgraph._questions.unused.names import Suspect, first_places
from gitgraph._questions.unused.shortlist import Shortlist, shortlist
from gitgraph._questions.unused.source import DefinitionSource, FileSource, Sources

_IDLE_FILE = "nothing imports or names this file, but a tool may load it"
#: With no more files, all are linked, which lets the answer count what it spares.
_FEW_FILES = 1000
_HOOKS, _EXPORTS = "entry points and hooks", "public exports"
_GUESSED, _NAMED = "what a guess may reach", "what text names"


def _idle(file: FileSource, among: Collection[int] | None) -> Iterator[DefinitionSource]:
    for definition in file.definitions:
        symbol = definition.symbol
        is_asked = (among is None or symbol.number in among) and definition.is_judged
        if is_asked and not file.sources.references.is_used(symbol, definition.listed_at):
            yield definition


def _suspects(
    file: FileSource, among: Collection[int] | None, spared: Counter[str]
) -> Iterator[tuple[Suspect, str | None]]:
    """Yield the unused symbols of a file, with any doubt that the definition itself gives."""
    reader, references = file.sources.reader, file.sources.references
    idle = list(_idle(file, among))
    held = {s.number for d in idle for s in references.inside(d.symbol)}
    entries = [d for d in file.definitions if d.symbol.number in held and d.is_judged]
    entries = list(_idle(file, {d.symbol.number for d in entries if implicit.is_entry(d)}))
    entered = {n for d in entries for n in references.around(d.symbol.number)}
    listed: set[int] = set()
    for definition in idle:
        symbol = definition.symbol
        if listed.intersection(references.around(symbol.number)):
            continue
        if symbol.number in references.ran:
            spared["what a trace saw run"] += 1
        elif references.is_guessed(symbol) or (
            not references.is_used(symbol) and references.has_used_twin(symbol)
        ):
            spared[_GUESSED] += 1
        elif symbol.number in entered or implicit.is_hook(definition):
            spared[_HOOKS] += 1
        elif definition.exposure == "exported" or (
            definition.is_public and symbol.parent and implicit.doubt(definition)
        ):
            spared[_EXPORTS] += 1
        else:
            listed.add(symbol.number)
            yield definition.as_suspect, _doubt(reader, definition)


def _doubt(reader: IndexReader, definition: DefinitionSource) -> str | None:
    if definition.is_public:
        return "it is public, so code outside may use it"
    if reader.file(definition.symbol.file).note:
        return "its file could not be read in full"
    return implicit.doubt(definition)


def _idle_module(file: FileSource) -> Iterator[tuple[Suspect, str | None]]:
    """Yield a module that nothing is known to import, use or load, under its own name."""
    reader, references = file.sources.reader, file.sources.references
    folder, name = posixpath.split(file.path)
    marker = file.conventions.package_file
    if file.conventions.loaded_paths and modules.may_be_stray(file):
        yield Suspect(reader.symbol(module_of(file.number)), 1), _IDLE_FILE
    if not marker or name == marker or not file.exists(posixpath.join(folder, marker)):
        return
    if module_of(file.number) in references.ran:
        return
    if file.number in references.reached or file.is_script or file.is_published:
        return
    module, *definitions = file.definitions
    top = [definition for definition in definitions if not definition.is_nested]
    is_loaded = used_by_framework(reader, module.symbol) or any(
        implicit.is_entry(definition)
        or implicit.is_hook(definition)
        or (definition.kind == "class" and definition.meets_outside_type)
        for definition in top
    )
    if top and not is_loaded and not name.startswith("__"):
        stem = posixpath.splitext(name)[0]
        named = module.symbol._replace(name=stem, key=stem, qualified=stem)
        yield Suspect(named, 1), _IDLE_FILE


def _all_suspects(
    sources: Sources, files: list[int], short: Shortlist | None, spared: Counter[str]
) -> Iterator[tuple[Suspect, str | None]]:
    reader, among = sources.reader, short and short.candidates | short.holders
    for done, file in enumerate(map(sources.file, files), 1):
        reader.reporter.progress("Judging", done, len(files))
        reader.graph.make_room()
        yield from _idle_module(file)
        for suspect, doubt in _suspects(file, among, spared):
            if not short or suspect.symbol.number in short.candidates:
                yield suspect, doubt


def _judged_files(reader: IndexReader) -> list[int]:
    return [
        file.number
        for file in map(reader.file, product_files(reader))
        if file.has_facts and not matches(conventions_of(file.tag).declaration_paths, file.path)
    ]


def _is_idle(sources: Sources, module: SymbolRow, is_stray: bool) -> bool:
    if is_stray:
        return modules.is_stray(sources.file(module.file))
    return not sources.references.is_reached(module.file)


def judge(reader: IndexReader) -> tuple[list[tuple[SymbolRow, str | None]], list[str]]:
    """Return each unused symbol with its doubt, the sure ones first, and the answer's notes."""
    tracked = text_search(reader).files
    is_small = len(reader.files) <= _FEW_FILES
    with closing(Census(tracked, () if is_small else text_search(reader).paths("all"))) as census:
        return _judge(reader, None if is_small else census)


def _judge(
    reader: IndexReader, census: Census | None
) -> tuple[list[tuple[SymbolRow, str | None]], list[str]]:
    tracked, judged, spared = text_search(reader).files, _judged_files(reader), Counter[str]()
    sources = Sources(reader, tracked, judged, whole=not census)
    short = shortlist(sources, list(map(sources.file, judged)), census) if census else None
    if census and not short:
        sources = Sources(reader, tracked, judged, whole=True)
    suspects = list(_all_suspects(sources, judged, short, spared))
    files = [s.symbol for s, _ in suspects if s.symbol.is_file]
    strays = {file for file in files if conventions_of(file.tag).loaded_paths}
    sought = [s for s, _ in suspects if s.symbol not in strays]
    named = first_places(reader, sought, None if short else census)
    unnamed = [s.symbol for s, doubt in suspects if not doubt and s.symbol.number not in named]
    reflection = short.reflection if short else Reflection.towards(reader, unnamed)
    unread = min(tracked.unread, default=None)

    @cache
    def relatives(file: int, parent: int) -> list[str]:
        kin = sources.heritage.kin(parent) if parent else ()
        return reflection.look_into({reader.path(n) for n in (file, *map(file_of, kin))})

    verdicts = []
    idle = {file.file for file in files if file.number not in named}
    idle -= modules.named_by_path(reader, sorted(strays))
    # Who imports a file is dear to rule out, so it is asked last.
    idle -= {f.file for f in files if f.file in idle and not _is_idle(sources, f, f in strays)}
    for (symbol, *_), doubt in suspects:
        if symbol.is_file:
            verdicts += [(reader.symbol(symbol.number), doubt)] * (symbol.file in idle)
            continue
        if symbol.file in idle and doubt:
            continue
        if symbol.number in named and doubt:
            spared[_NAMED] += 1
            continue
        if symbol.number in named:
            doubt = f"its name is at {named[symbol.number]}"
        if not doubt and (
            place := reflection.reaching(symbol, relatives(symbol.file, symbol.parent), wary=True)
        ):
            doubt = f"it may be looked up at {place}"
        if not doubt and unread:
            doubt = f"{unread} could not be searched"
        verdicts.append((symbol, doubt))
    verdicts.sort(key=lambda v: (v[0].number in named, bool(v[1]), v[0].path, v[0].line, v[0].id))
    notes = []
    counts = [f"{what} ({count:,})" for what, count in sorted(spared.items())]
    if counts := [_HOOKS, _EXPORTS, _GUESSED, _NAMED] if short else counts:
        notes.append(f"spared, though no sure edge leads to them: {', '.join(counts)}")
    if submodules := tracked.submodules:
        notes.append(f"submodules, such as {submodules[0]}, were not searched for uses")
    return verdicts, notes

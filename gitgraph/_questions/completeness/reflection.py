"""Code that puts names together, or looks symbols up by a name that it is given."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from gitgraph._facts.model import TYPE_KINDS, Flag
from gitgraph._index.incoming import kin
from gitgraph._index.occurrences import FileText
from gitgraph._index.patterns import pattern
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._index.text_search import Search, text_search
from gitgraph._languages import conventions_of, language_of, languages
from gitgraph._questions.completeness.mentions import owner_name
from gitgraph._questions.roles import VENDORED, role_of

#: As in `"visit_" + kind`, `f"visit_{kind}"` and `startswith("visit_")`. With any fixed end.
_PREFIX = pattern(
    rb"""["'`](\w+)(?:["'`]\s*(?:\+|\.\.? )|(?:%(?:\(\w+\))?[sv]|[$#]?\{[^{}\n]*\})(\w*)|\$\w"""
    rb"""|(?<=_)(?<!\W_)(?<!\W__)["'`])"""
)
_SUFFIX = pattern(rb"""(?:%s|%v|\)s|\}|[+.] ?["'`]|[wW]ith\(["'])(\w+)["'`]""")
#: As in C's `visit_ ## kind`.
_PASTED = pattern(rb"(\w*)[ \t]*##[ \t]*(?=(\w+))|\[<\s*(\w*)\s*\$\w+(?::\w+)?\s*(\w*)")
#: Each gives the object that is searched, if it is written there.
_LOOKUP = pattern(
    rb"""(?:getattr|hasattr)\(\s*([\w.]+)[^,\n]*,\s*[A-Za-z_(][\w.]*(?![\w."'])"""
    rb"|\b(?:getmembers|dir|vars|Object\.(?:keys|values|entries|getOwnPropertyNames))\(\s*([\w.]+)"
    rb"|\b(this|window|globalThis)\[\s*[A-Za-z_`]|\b(globals|locals|eval)\("
    rb"|(?:(\w+)\.class\.|typeof\((\w+)\)\.|\.)[gG]et(?:Declared)?(?:Method|Field)s?\("
    rb"|\$(this)->\{?\$|(?:\bimport\s*\*\s*as\s+\w+\s+from|(?:[(,:>\[]|\breturn)\s*(?:import|require)\()"
    rb"""\s*["'](?:[^"'\n]*?/)?(?P<module>\w[\w.-]*?)(?:/index)?(?:\.[cm]?[jt]sx?)?["']"""
    rb"(?!\)\s*[.(])"
)
#: A line that `_LOOKUP` matches has one of these.
_LOOKUP_HINTS = (
    b"attr(", b"getmembers", b"dir(", b"vars(", b"Object.", b"this[", b"window[", b"globalThis[",
    b"als(", b"eval(", b"etMethod", b"etField", b"etDeclared", b"$this->", b"* as",
    b"import(", b"require(",
)  # fmt: skip
_AFTER_OBJECT = (
    *(b",", b")", b".class", b'"', b"'", b"/index"),
    *[suffix.encode() for language in languages().values() for suffix in language.suffixes],
)
_ITSELF = frozenset({"self", "cls", "this", "__class__", "type", ""})
_ITS_FILE = frozenset({"globals", "locals", "eval", "modules", "window", "globalThis"})
#: Of a longer line, so much is looked at on either side of a hint.
_MAX_LINE = 500
_CUTS = pattern(r"(?<=_)|(?=_)|(?<=[a-z])(?=[A-Z0-9])")
#: So many passes for one symbol each cost as much as finding every clue.
_FEW_PASSES = 6
#: For more, looking for the parts of their names costs more than it spares.
_FEW_SYMBOLS = 20

#: A kind of clue, its word, the end that a name with that prefix must have, and its line.
_Clue = tuple[str, str, str, int]


def _lines_at(text: FileText, places: Iterable[int]) -> Iterator[tuple[int, bytes]]:
    """Yield the start of the line of each place, and that line with the next."""
    data = text.data
    starts = {
        data.rfind(b"\n", max(at - _MAX_LINE, 0), at) + 1 or max(at - _MAX_LINE, 0) for at in places
    }
    for start in sorted(starts):
        yield start, b"\n".join(data[start : start + 2 * _MAX_LINE].split(b"\n", 2)[:2])


def _followed(text: FileText, needles: Iterable[bytes], ends: tuple[bytes, ...]) -> Iterator[int]:
    """Yield the places of the needles after which one of `ends` stands."""
    following = b"(?=" + b"|".join(map(re.escape, ends)) + b")"
    for needle in filter(text.data.__contains__, needles):
        yield from [
            found.start() for found in re.finditer(re.escape(needle) + following, text.data)
        ]


def _has_macros(text: FileText) -> bool:
    return (b"##" in text.data and b"define" in text.data) or b"[<" in text.data


def _affixes(needles: tuple[bytes, ...], text: FileText) -> list[_Clue]:
    """Return the starts and ends of names in the lines with a needle, or without any, in all."""
    clues = []
    has_macros = _has_macros(text)
    ends = (b"",) if has_macros else (b'"', b"'", b"`", b"%", b"{", b"$", b"#")
    parts = _lines_at(text, _followed(text, needles, ends)) if needles else [(0, text.data)]
    for start, part in parts:
        found = [("prefix", m[1], m[2] or b"", m.start()) for m in _PREFIX.finditer(part)]
        found += [("suffix", m[1], b"", m.start()) for m in _SUFFIX.finditer(part)]
        for m in _PASTED.finditer(part) if has_macros else ():
            found.append(("prefix", m[1] or m[3] or b"", b"", m.start()))
            found.append(("suffix", m[2] or m[4] or b"", b"", m.start()))
        clues += [
            (kind, word.decode(), end.decode(), text.line_at(start + at))
            for kind, word, end, at in found
            if (not needles or word in needles) and not text.is_prose(start + at)
        ]
    return clues


def _lookups(objects: tuple[bytes, ...], text: FileText) -> list[_Clue]:
    """Return the lookups in the lines that name one of `objects`, or without any, in all."""
    clues = []
    places = _followed(text, objects, _AFTER_OBJECT)
    for start, part in _lines_at(
        text, places if objects else _followed(text, _LOOKUP_HINTS, (b"",))
    ):
        if not any(map(part.__contains__, _LOOKUP_HINTS)):
            continue
        for found in _LOOKUP.finditer(part):
            word = b"".join(found.groups(b"")).rpartition(b".")[2].decode()
            word = found["module"].decode() if found["module"] else word
            line = text.line_at(start + found.start())
            if _has_affix(text, start, found[0]):
                continue
            if word in _ITSELF | _ITS_FILE:
                clues.append(("members" if word in _ITSELF else "globals", "", "", line))
            else:
                clues.append(("object", word.lower().replace("_", ""), "", line))
                clues += [("some object", "", "", line)] * (not found["module"])
    return clues


def _has_affix(text: FileText, line_start: int, lookup: bytes) -> bool:
    """Return whether a lookup's name was just put together, which is then the clue."""
    name = re.search(rb"attr\(.*,\s*(\w+)[\w.]*$", lookup)
    above = text.data[max(line_start - 300, 0) : line_start]
    values = re.findall(rb"(?m)^\s*" + name[1] + rb" = (.*)", above) if name else []
    starts = [found[1] for found in map(_PREFIX.search, values) if found]
    return len(values) == len(starts) == 1 and bool(starts[0].strip(b"_"))


def _cuts(name: str) -> list[int]:
    return [found.start() for found in _CUTS.finditer(name) if 0 < found.start() < len(name)]


def _holder(symbol: SymbolRow) -> str:
    """Return the name of the type or the module in which a symbol is looked up."""
    if symbol.parent:
        return owner_name(symbol)
    folder, file = posixpath.split(posixpath.splitext(symbol.path)[0])
    return posixpath.basename(folder) if file in conventions_of(symbol.tag).front_files else file


def _lookups_on(symbol: SymbolRow) -> Search:
    """Return the search that looks only at the lines which name a symbol's holder."""
    holder, family = _holder(symbol), language_of(symbol.tag).family
    snake = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", holder).lower()
    objects = _encoded({holder, holder[:1].lower() + holder[1:], snake} - {""})
    return Search(f"lookups {objects}", objects, partial(_lookups, objects), scope=family)


def _parts(name: str) -> tuple[list[str], list[str]]:
    """Return a name's starts and ends. An underscore is written with the fixed part of a name."""
    cuts = _cuts(name)
    starts = [name[:cut] for cut in cuts if name[cut] != "_" and name[:cut].strip("_")]
    return starts, [name[cut:] for cut in cuts if name[cut - 1] != "_" and name[cut:].strip("_")]


def _affixes_of(symbol: SymbolRow) -> list[Search]:
    """Return the search that looks only at the lines with a part of a name, if it has parts."""
    name, family = symbol.name, language_of(symbol.tag).family
    starts, ends = _parts(name)
    forms = ('"{}', "'{}", "`{}", "{}##", "{} ##", "[<{}")
    needles = _encoded(
        [*[form.format(start) for start in starts[:1] for form in forms], *ends[-1:]]
    )
    digest = partial(_affixes, _encoded(starts + ends))
    return [Search(f"affixes {name}", needles, digest, scope=family)] * bool(needles)


def _searches_for_all(family: str) -> list[Search]:
    digests = (("lookups", _lookups), ("affixes", _affixes))
    return [
        Search(what, (), partial(digest, ()), scope=family, is_pinned=True)
        for what, digest in digests
    ]


def _searches_for_some(family: str, symbols: list[SymbolRow]) -> list[Search]:
    """Return `_searches_for_all`, but only in the files that have a part of one of these names."""
    if len(symbols) > _FEW_SYMBOLS:
        return _searches_for_all(family)
    starts, ends = set(), set()
    for name in {symbol.name for symbol in symbols}:
        # Every longer start or end holds the shortest.
        starts.update([name[:cut] for cut in _cuts(name) if name[:cut].strip("_")][:1])
        ends.update([name[cut:] for cut in _cuts(name) if name[cut:].strip("_")][-1:])
    quotes = (b'"', b"'", b"`")
    parts = [(start, [quote + start for quote in quotes]) for start in _encoded(starts)]
    parts += [(end, [end + quote for quote in quotes]) for end in _encoded(ends)]
    holders = _encoded({_holder(symbol).lower().replace("_", "") for symbol in symbols})

    def lookups(text: FileText) -> list[_Clue]:
        plain = text.data.lower().replace(b"_", b"")
        return _lookups((), text) if any(map(plain.__contains__, holders)) else []

    def affixes(text: FileText) -> list[_Clue]:
        has = text.data.__contains__
        found = [mark for part, marks in parts if has(part) for mark in marks]
        may_have = found and (_has_macros(text) or any(map(has, found)))
        return _affixes((), text) if may_have else []

    return [
        Search(f"lookups among {holders}", (), lookups, scope=family),
        Search(f"affixes among {_encoded(starts)} {_encoded(ends)}", (), affixes, scope=family),
    ]


class _AllClues:
    """Every clue in a family of languages."""

    def __init__(self, reader: IndexReader, family: str) -> None:
        self.lookups, self.affixes = text_search(reader).run(_searches_for_all(family))
        #: The files that have a lookup on each object.
        self.looking: dict[str, set[str]] = {}
        #: For each start or end of a name, its clues by file.
        self.having: dict[str, dict[str, list[_Clue]]] = {}
        for path, clues in self.lookups.items():
            for clue in clues:
                self.looking.setdefault(clue[1], set()).add(path)
        for path, clues in self.affixes.items():
            for clue in clues:
                self.having.setdefault(clue[1], {}).setdefault(path, []).append(clue)


def _all_clues(reader: IndexReader, family: str) -> _AllClues | None:
    """Return them, unless a pass for one symbol is still the cheaper way."""
    search = text_search(reader)
    if not all(map(search.has_run, _searches_for_all(family))):
        passes = reader.view.companions.setdefault("passes for clues", Counter())
        passes[family] += 1
        if passes[family] <= _FEW_PASSES:
            return None
    return reader.in_memory(
        f"clues {family} {search.files.state}", lambda: _AllClues(reader, family)
    )


def prepare_clues(reader: IndexReader, symbols: Iterable[SymbolRow]) -> None:
    """Find every clue in the languages of `symbols`, which spares `Reflection.seek` its passes."""
    families = sorted({language_of(symbol.tag).family for symbol in symbols})
    text_search(reader).run([search for family in families for search in _searches_for_all(family)])
    for family in families:
        _all_clues(reader, family)


def _near(
    reader: IndexReader, symbol: SymbolRow, known: _AllClues | None
) -> dict[str, list[_Clue]]:
    """Return the clues in a symbol's file, and in those of its type's kin."""
    search, relatives = text_search(reader), kin(reader, symbol.parent) if symbol.parent else ()
    numbers = {related.number for related in relatives}

    def is_in_stranger(file: int, line: int) -> bool:
        around = reader.symbol_at(file, line)
        while around and around.kind not in TYPE_KINDS:
            around = reader.find_symbol(around.parent) if around.parent else None
        return around is not None and around.number not in numbers

    def all_in(path: str) -> list[_Clue]:
        if known:
            bare = [c for word in ("_", "__") for c in known.having.get(word, {}).get(path, ())]
            return [*known.lookups.get(path, ()), *bare]
        text = search.text(path)
        return _lookups((), text) + _affixes((b"_", b"__"), text) if text else []

    found, state = {}, search.files.state
    for path, file in sorted({r.path: r.file for r in (symbol, *relatives)}.items()):
        clues = reader.in_memory(f"clues in {path} {state}", partial(all_in, path))
        if own := [c for c in clues if c[0] != "members" or not is_in_stranger(file, c[-1])]:
            found[path] = own
    return found


def _encoded(words: Iterable[str]) -> tuple[bytes, ...]:
    return tuple(sorted([word.encode(errors="replace") for word in words]))


class Reflection:
    """The clues that can matter to some symbols."""

    def __init__(self, reader: IndexReader) -> None:
        self._reader = reader
        #: For a family of languages or a file, a kind of clue and its word: where it stands, by
        #: the end that a name must have.
        self._clues: dict[tuple[str, str, str], dict[str, str]] = {}
        self._scopes: set[str] = set()
        self._looked_into: set[str] = set()

    @classmethod
    def towards(cls, reader: IndexReader, symbols: Iterable[SymbolRow]) -> "Reflection":
        """Find the clues that may lead to symbols from afar. `look_into` adds those nearby."""
        families: dict[str, list[SymbolRow]] = {}
        for symbol in symbols:
            families.setdefault(language_of(symbol.tag).family, []).append(symbol)
        reflection = cls(reader)
        reflection._run([s for f in sorted(families) for s in _searches_for_some(f, families[f])])
        return reflection

    def look_into(self, paths: set[str]) -> list[str]:
        """Find every clue in these files of code, and return `with_clues`."""
        for path in sorted(paths - self._looked_into):
            file, text = self._reader.file_at(path), text_search(self._reader).text(path)
            if file and text:
                self._note(file.family, path, _lookups((), text) + _affixes((), text))
        self._looked_into |= paths
        return self.with_clues(paths)

    def seek(self, symbol: SymbolRow) -> str | None:
        """Find the clues for one symbol, and return `reaching`."""
        reader, family = self._reader, language_of(symbol.tag).family
        if known := _all_clues(reader, family):
            if paths := known.looking.get(_holder(symbol).lower().replace("_", "")):
                self._run([_lookups_on(symbol)._replace(within=frozenset(paths))])
            for word in chain(*_parts(symbol.name)):
                for path, clues in known.having.get(word, {}).items():
                    self._note(family, path, clues)
        else:
            self._run([_lookups_on(symbol), *_affixes_of(symbol)])
        question = f"clues near {symbol.file} {symbol.parent} {text_search(reader).files.state}"
        near = reader.in_memory(question, partial(_near, reader, symbol, known))
        for path, clues in near.items():
            self._note(family, path, clues)
        return self.reaching(symbol, self.with_clues(set(near)))

    def _run(self, searches: list[Search]) -> None:
        for search, by_path in zip(searches, text_search(self._reader).run(searches), strict=True):
            for path, clues in by_path.items():
                kept = [clue for clue in clues if clue[1] or not search.needles]
                self._note(search.scope, path, kept)

    def _note(self, family: str, path: str, clues: list[_Clue]) -> None:
        for kind, word, end, line in clues if role_of(self._reader, path) != VENDORED else ():
            scope = family if word.strip("_") else path
            self._clues.setdefault((scope, kind, word), {}).setdefault(end, f"{path}:{line}")
            self._scopes.add(scope)

    def with_clues(self, paths: set[str]) -> list[str]:
        """Return those of the files that have a clue of their own, in order."""
        return sorted(paths & self._scopes)

    def reaching(
        self, symbol: SymbolRow, relatives: list[str], *, wary: bool = False
    ) -> str | None:
        """Return a place that may come to the symbol. `relatives` are files of its type's kin.

        If `wary`, a lookup there counts whatever object it is made on.
        """
        family, name = language_of(symbol.tag).family, symbol.name
        keys = [
            (scope, kind, part)
            for cut in _cuts(name)
            for kind, part in (("prefix", name[:cut]), ("suffix", name[cut:]))
            for scope in (family, *relatives)
        ]
        if symbol.flags & Flag.LOCAL or not symbol.parent:
            keys.append((symbol.path, "globals", ""))
        if symbol.parent:
            kinds = ["members", *["some object"] * wary]
            keys += [(path, kind, "") for path in relatives for kind in kinds]
        keys.append((family, "object", _holder(symbol).lower().replace("_", "")))
        places = [self._clues[key] for key in keys if key in self._clues]
        return next((p for ends in places for end, p in ends.items() if name.endswith(end)), None)

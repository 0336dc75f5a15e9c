"""Searching the text of all files. What was found is kept, and mended by what has changed since."""

import os
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from gitgraph._index.reader import IndexReader
from gitgraph._index.tracked import Tracked

if TYPE_CHECKING:
    from gitgraph._index.occurrences import FileText

_T = TypeVar("_T")
#: So many searches are kept. Each has the place that its hash gives it.
_SLOTS = 1024
#: For more, each file is split into words, and the results are kept only in memory.
_FEW_SEARCHES = 24
#: After so many passes over all files, one more notes the words of each, and spares the rest.
_FEW_PASSES = 6
#: Reading the words that the index has kept costs as much as so many.
_PASSES_BEFORE_RECALL = 2
#: The files that were asked for one by one are kept while they fit in this.
_KEPT_TEXT_BYTES = 16 << 20
#: A word that more files have is searched for only when it is asked about. Those few words would
#: take longer than all the others.
_MAX_FILES_AHEAD = 150
_BINARY = (
    ".mo", ".png", ".jpg", ".jpeg", ".gif", ".ico", ".webp", ".pdf", ".woff", ".woff2", ".ttf",
    ".otf", ".eot", ".zip", ".gz", ".xz", ".bz2", ".zst", ".jar", ".mp3", ".mp4", ".wav", ".ogg",
)  # fmt: skip


class Search(NamedTuple):
    """What to look for. Its result for a file must depend on that file alone."""

    name: str
    #: A file is looked at only if it has one of these, or if there are none.
    needles: tuple[bytes, ...]
    #: Returns plain data, which is empty if the file has nothing.
    digest: "Callable[[FileText], Any]"
    #: Whether the needles are in lower case, and stand for any case.
    caseless: bool = False
    #: Whether there is one needle, which counts only as a whole word.
    is_word: bool = False
    #: "all" files, all "but documents", or those of a family of languages.
    scope: str = "all"
    #: The only files that can have a result, where that is known.
    within: frozenset[str] | None = None
    #: Whether it is one of a few dear ones, whose place in the index no other search may take.
    is_pinned: bool = False


def word_search(word: str, *, caseless: bool = False, documents: bool = True) -> Search:
    """Return the search whose result for a file is the fields of a word's `Occurrence`s."""

    def digest(text: "FileText") -> list[tuple[Any, ...]]:
        return list(map(tuple, text.occurrences(word, caseless=caseless)))

    needle = word.encode(errors="replace")
    scope = "all" if documents else "but documents"
    needles = (needle.lower() if caseless else needle,)
    return Search(f"word {caseless} {word}", needles, digest, caseless, True, scope)


class TextSearch:
    """The searches of one index. It never uses the network."""

    def __init__(self, reader: IndexReader) -> None:
        self._reader = reader
        self._scan: object = None
        self._passes = 0
        #: The state in which the words were noted, and for each word the files that have had it.
        self._words: tuple[str, dict[bytes, list[str]]] | None = None
        #: A search's key, the state in which it was made, and its result: under its slot, or
        #: under its key if it was one of too many to be stored.
        self._held: dict[str, tuple[str, str, dict[str, Any]]] = {}

    @property
    def files(self) -> Tracked:
        view = self._reader.view
        if self._scan is not view.changes:  # which each scan replaces
            self._scan, self._tracked = view.changes, Tracked(view)
            #: Stands for the state of a result that holds only during this scan.
            self._fleeting = f"scan {os.urandom(8).hex()}"
            self._texts: dict[str, FileText | None] = {}
            self._text_bytes = 0
        return self._tracked

    @property
    def _is_lasting(self) -> bool:
        """Whether what was read holds for the state. An unread file may come within reach."""
        return not (self.files.unread or self.files.has_moved)

    @property
    def _state(self) -> str:
        """The name of the state for which what was read holds."""
        return self.files.state if self._is_lasting else self._fleeting

    def _changed_since(self, state: str) -> set[str] | None:
        files = self.files
        return set() if state == self._fleeting else files.changed_since(state)

    def cached(self, question: str, work: Callable[[], _T]) -> _T:
        """Do as the reader's `cached` does, for what rests on files that are not in the index."""
        fresh: list[_T] = []

        def attempt() -> tuple[_T, ...]:
            fresh.append(work())
            return tuple(fresh) if self._is_lasting else ()

        kept = self._reader.cached(f"{question} {self.files.state}", attempt)
        return (fresh or kept or [work()])[0]

    def has_run(self, search: Search) -> bool:
        """Return whether a search was made before, and so costs little."""
        return self._earlier(search, stored=True) is not None

    def _earlier(self, search: Search, *, stored: bool) -> tuple[str, dict[str, Any]] | None:
        """Return the state and the result of a search's last run."""
        key, slot = _key(search), _slot(search)
        for place in (key, slot):
            name, state, result = self._held.get(place, ("", "", {}))
            if name == key and self._changed_since(state) is not None:
                return state, result
        if stored and (kept := self._reader.view.get(slot)) and kept[0] == key:
            self._held[slot] = kept
            return kept[1], kept[2]
        return None

    def run(self, searches: Sequence[Search]) -> list[dict[str, Any]]:
        """Return for each search its result by path. All are made in one pass."""
        wanted = {_key(search): search for search in searches}
        is_stored = len(wanted) <= _FEW_SEARCHES
        found: dict[str, dict[str, Any]] = {}
        #: The files to look at; None for all.
        pending: dict[str, set[str] | None] = {}
        changes: dict[str, set[str] | None] = {}
        for key, search in wanted.items():
            state, found[key] = self._earlier(search, stored=is_stored) or ("", {})
            if state not in changes:
                changes[state] = self._changed_since(state)
            if (changed := changes[state]) != set():
                earlier = found[key].items() if changed else ()
                found[key] = {p: result for p, result in earlier if changed and p not in changed}
                pending[key] = changed
        for key, path, result in self._pass(wanted, pending) if pending else ():
            found[key][path] = result
        for key in pending:
            found[key] = dict(sorted(found[key].items()))
            place = _slot(wanted[key]) if is_stored and key not in self._held else key
            self._held[place] = (key, self._state, found[key])
            if self._is_lasting and place != key:
                self._reader.view.put(place, self._held[place])
        return [found[_key(search)] for search in searches]

    def run_ahead(self, searches: Sequence[Search]) -> None:
        """Note which files have each word, which spares later searches a pass, and make those of
        these searches for words that are not common. The index keeps both for the next process."""
        from gitgraph._index.occurrences import longest_word

        is_kept = self._recall_words() == self.files.state
        self._passes = _FEW_PASSES
        words = self._files_by_word() or {}
        documents = self.paths("all") - self.paths("but documents")

        def is_rare(search: Search) -> bool:
            paths = words.get(longest_word(search.needles[0]), ())
            return len(paths) <= _MAX_FILES_AHEAD or len({*paths} - documents) <= _MAX_FILES_AHEAD

        rare = list(filter(is_rare, {_key(search): search for search in searches}.values()))
        is_kept = is_kept and all(map(self.has_run, rare))
        self.run(rare)
        if self._is_lasting and not is_kept:
            held = {key: self._held[key] for key in map(_key, rare) if key in self._held}
            self._reader.view.put("text ahead", (self._words, held))

    def _recall_words(self) -> str | None:
        """Take up what `run_ahead` stored, if no words are noted. Return the state of those."""
        if self._words is None and (kept := self._reader.view.get("text ahead")):
            self._words, self._held = kept[0], kept[1] | self._held
        return self._words[0] if self._words else None

    def _pass(
        self, searches: dict[str, Search], pending: dict[str, set[str] | None]
    ) -> Iterator[tuple[str, str, Any]]:
        from gitgraph._index.occurrences import longest_word, words_of

        #: The searches to make in the files that turn out to have a word, and in each file.
        by_word: dict[bytes, list[str]] = {}
        by_path: dict[str, list[str]] = {}
        scopes = {scope: self.paths(scope) for scope in {searches[key].scope for key in pending}}
        covered: set[tuple[str, int]] = set()
        is_many = len(pending) > _FEW_SEARCHES
        noted = self._files_by_word() if is_many and self._words else None
        for key, paths in pending.items():
            search, scope = searches[key], scopes[searches[key].scope]
            word = longest_word(search.needles[0]) if search.is_word else None
            if word is not None and is_many and noted is None:
                by_word.setdefault(word, []).append(key)
                if (search.scope, id(paths)) not in covered:
                    covered.add((search.scope, id(paths)))
                    for path in scope if paths is None else paths & scope:
                        by_path.setdefault(path, [])
                continue
            if word and (words := noted or (self._files_by_word() if paths is None else None)):
                scope = scope.intersection(words.get(word, ()))
            if search.within is not None:
                scope = scope & search.within
            for path in scope if paths is None else paths & scope:
                by_path.setdefault(path, []).append(key)
        is_ascii = all(needle.isascii() for key in pending for needle in searches[key].needles)
        for path, data in self._contents(by_path):
            text, keys = None, by_path[path]
            # In UTF-16 and its kin, the letters of ASCII stand between zeros.
            is_wide = b"\0" in data[:200]
            if is_wide and not by_word and is_ascii:
                narrow = data.replace(b"\0", b"")
                if not any(_has(narrow, searches[key]) for key in keys):
                    continue
            if by_word or is_wide or not is_ascii:
                if not (text := self._text(path, data)):
                    continue
                data = text.data
            keys = [k for k in keys if (noted and searches[k].is_word) or _has(data, searches[k])]
            for word in by_word.keys() & words_of(data) if by_word else ():
                keys += [key for key in by_word[word] if path in scopes[searches[key].scope]]
            if keys and (text := text or self._text(path, data)):
                text.expect(len(keys))
                yield from [(key, path, hit) for key in keys if (hit := searches[key].digest(text))]

    def _contents(self, paths: Collection[str]) -> Iterator[tuple[str, bytes]]:
        progress = partial(self._reader.reporter.progress, "Searching the text")
        for done, content in enumerate(self.files.contents(sorted(paths), fetch=False)):
            if done % 256 == 255:
                progress(done, len(paths))
            yield content
        if len(paths) > 255:
            progress(len(paths), len(paths))

    def paths(self, scope: str) -> set[str]:
        """Return the files that a search with this scope looks at."""
        from gitgraph._index.occurrences import is_document

        def list_paths() -> set[str]:
            graph, paths = self._reader.graph, self.files.versions.keys()
            if scope not in ("all", "but documents"):
                return paths & {p for file, p in graph.paths.items() if graph.family(file) == scope}
            others = [path for path in paths - graph.paths.values() if not path.endswith(_BINARY)]
            others = others if scope == "all" else [p for p in others if not is_document(p)]
            return (paths & graph.paths.values()).union(others)

        return self._reader.in_memory(f"paths {scope} {self.files.state}", list_paths)

    def _files_by_word(self) -> dict[bytes, list[str]] | None:
        """Return at least the files that have each word; None while a pass is the cheaper way."""
        from gitgraph._index.occurrences import words_of

        files = self.files
        if self._words is None:
            self._passes += 1
            is_recalled = self._passes > _PASSES_BEFORE_RECALL and self._recall_words()
            if self._passes <= _FEW_PASSES and not is_recalled:
                return None
        changed = self._changed_since(state) if (state := self._recall_words()) else None
        words = self._words[1] if self._words and changed is not None else {}
        everything = self.paths("all")
        for path, data in self._contents(everything if changed is None else changed & everything):
            for each in words_of(files.decoded(path, data) or b""):
                words.setdefault(each, []).append(path)
        self._words = (self._state, words)
        return words

    def _text(self, path: str, data: bytes) -> "FileText | None":
        from gitgraph._index.occurrences import FileText

        reader = self._reader
        if not (text := self.files.decoded(path, data)):
            return None
        if not (file := reader.file_at(path)):
            return FileText(path, text)

        def facts() -> Any:
            reader.graph.make_room()
            return reader.graph.facts(file.number, whole=True)

        return FileText(path, text, file.tag, facts if file.has_facts else None)

    def text(self, path: str) -> "FileText | None":
        """Return one file, unless it is binary or out of reach."""
        if path not in self.files.versions:
            return None
        if path not in self._texts:
            if self._text_bytes > _KEPT_TEXT_BYTES:
                self._texts, self._text_bytes = {}, 0
            text = next((self._text(*content) for content in self._contents([path])), None)
            self._texts[path] = text
            self._text_bytes += len(text.data) if text else 0
        return self._texts[path]


def text_search(reader: IndexReader) -> TextSearch:
    """Return the search that lives as long as a reader's index is open."""
    companions = reader.view.companions
    if "text" not in companions:
        companions["text"] = TextSearch(reader)
    search: TextSearch = companions["text"]
    search._reader = reader
    return search


def _key(search: Search) -> str:
    return f"{search.scope} {search.name}"


def _slot(search: Search) -> str:
    if search.is_pinned:
        return f"text pinned {_key(search)}"
    return f"text {zlib.crc32(_key(search).encode(errors='replace')) % _SLOTS}"


def _has(data: bytes, search: Search) -> bool:
    data = data.lower() if search.caseless else data
    return any(map(data.__contains__, search.needles)) or not search.needles

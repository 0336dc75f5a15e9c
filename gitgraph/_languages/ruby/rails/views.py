"""Which template a name means, and the helpers, locals and variables that a template has."""

import posixpath
import re

from gitgraph._facts.model import Flag, Op
from gitgraph._inflection import camel_case, plural, snake_case
from gitgraph._languages.ruby.constants import RubyConstants
from gitgraph._languages.ruby.rails import spaces
from gitgraph._languages.ruby.rails.records import Records, returning
from gitgraph._link.project import File, Symbol
from gitgraph._link.values import (
    ANYTHING,
    NOTHING,
    LookupAs,
    Value,
    ValueKind,
    Values,
    doubted,
    either,
    outside,
)

#: The root of an application or engine, and a path below one of its folders.
_VIEW = re.compile(r"(.*?)\bapp/views/(.+)")
_RENDERER = re.compile(r"(.*?)\bapp/(?:controllers/(.+)_controller|mailers/(.+))\.rb")
_IN_APP = re.compile(r"((?:.*?/)??)app/")
HELPER_PATH = re.compile(r"\bapp/helpers/")


def _stem(path: str) -> str:
    return posixpath.basename(path).partition(".")[0]


class Views:
    def __init__(self, linker: RubyConstants) -> None:
        self._linker = linker
        self._project = linker.project

    def view(self, file: File) -> Values:
        """Return what `self` is in a template. That of a component is an object of its class."""
        beside = f"{file.folder}/{_stem(file.path)}.rb"
        if beside in self._project.paths:
            for symbol in self._project.file(beside).listed.get(camel_case(_stem(beside)), ()):
                return self._linker.this(symbol)
        return (Value(ValueKind.MODULE, file.root, name=spaces.VIEW),)

    def _paths(self, asker: File, name: str) -> list[str]:
        """Return a template in all its formats."""
        view, renderer = _VIEW.fullmatch(asker.path), _RENDERER.fullmatch(asker.path)
        placed = view or renderer or _IN_APP.match(asker.path)
        root = placed[1] if placed else ""
        own = posixpath.dirname(view[2]) if view else renderer and (renderer[2] or renderer[3])
        folders = [posixpath.dirname(name).strip("/")] if "/" in name else [own, "application"]
        for folder in filter(None, folders):
            paths = self._project.paths.in_folder(f"{root}app/views/{folder}")
            if found := [path for path in paths if _stem(path) == _stem(name)]:
                return found
        return []

    def templates(self, asker: File, name: str) -> Values:
        files = map(self._project.file, self._paths(asker, name))
        return tuple([Value(ValueKind.MODULE, file.root) for file in files]) or outside()

    def _renders(self, template: File) -> list[tuple[File, dict[str, int]]]:
        """Return the file and the labelled expressions of each `render` that may mean it."""

        def find() -> list[tuple[File, dict[str, int]]]:
            found = []
            for name in (_stem(template.path), spaces.BY_MODEL):
                for entry in self._project.registered(spaces.RENDERS, name):
                    nodes = entry.file.expressions
                    context = nodes[entry.definition.value]
                    labelled = [nodes[n] for n in context[1:]] if context[0] == Op.TUPLE else []
                    given = {node[2]: node[1] for node in labelled if node[0] == Op.KEYWORD}
                    label = next((key for key in given if key.startswith(spaces.RENDERER)), "")
                    given[spaces.RENDERER] = given.pop(label, 0)
                    written = label.removeprefix(spaces.RENDERER)
                    if not written or template.path in self._paths(entry.file, written):
                        found.append((entry.file, {**given, spaces.BY_MODEL: not written}))
            return found

        return self._project.cached(("renders", template), find)

    def _means(self, template: File, file: File, given: dict[str, int]) -> bool:
        """Tell whether a `render` means the template, which a record does by its model's name."""
        if not given[spaces.BY_MODEL]:
            return True
        name = _stem(template.path)[1:]
        return _is_named_for_model(template) and any(
            value.symbol and snake_case(value.symbol.name) == name
            for value in self._linker.evaluate(file, given.get(spaces.OBJECT, 0))
        )

    def _local(self, template: File, name: str) -> Values:
        def compute() -> Values:
            labels = [name, *[spaces.OBJECT] * (_stem(template.path) == f"_{name}")]
            return either(
                [
                    self._linker.evaluate(file, given[label])
                    for file, given in self._renders(template)
                    for label in labels
                    # A partial that hands a local on to itself adds nothing to it.
                    if label in given
                    and not (file is template and _is_local(file, given[label], name))
                    and self._means(template, file, given)
                ]
            )

        return self._linker.memoized(("local", template, name), compute, ANYTHING)

    def _controllers(self, template: File) -> list[Symbol] | None:
        """Return the controllers and mailers that lead to a template; None if a layout does."""

        def compute() -> list[Symbol] | None:
            files, found = [template], []
            for file in files:
                view = _VIEW.fullmatch(file.path)
                if not view or view[2].startswith("layouts/"):
                    return None
                name = "::".join(map(camel_case, view[2].split("/")[:-1]))
                owners = self._linker.constant(f"{name}Controller") or self._linker.constant(name)
                found += [owner.symbol for owner in owners if owner.symbol]
                for other, given in self._renders(file):
                    if other in files or (given[spaces.BY_MODEL] and not _is_named_for_model(file)):
                        continue
                    if _VIEW.fullmatch(other.path) or HELPER_PATH.search(other.path):
                        files.append(other)
                    else:
                        renderers = self._linker.evaluate(other, given[spaces.RENDERER])
                        found += [value.symbol for value in renderers if value.symbol]
            return list(dict.fromkeys(found))

        unknown: list[Symbol] | None = []
        return self._linker.memoized(("controllers", template), compute, unknown)

    def variable(self, file: File, name: str) -> Values:
        """Return the instance variables that Rails copies into a template or a helper."""
        linker, owners = self._linker, self._controllers(file)
        folder = "app/mailers/" if "mailer" in file.path else "app/controllers/"

        def everywhere() -> Values:
            fields = [s for s in self._project.named(name) if folder in s.file.path]
            return linker.values_of_symbols(fields, LookupAs.VALUE)

        if owners is None:
            return linker.memoized(("assigned", folder, name), everywhere, NOTHING) or ANYTHING
        found = [v for owner in owners for v in linker.member(Value(ValueKind.OBJECT, owner), name)]
        fields = dict.fromkeys([value._replace(receiver=None) for value in found if value.symbol])
        return tuple(fields) or ANYTHING

    def helper(self, file: File, name: str) -> Values:
        """Return the helpers of a name. A method of any other module may have been made one."""
        linker = self._linker
        entries = self._project.registered(spaces.HELPERS, name)
        owners = [owner for e in entries for owner in linker.evaluate(e.file, e.definition.value)]
        if len(owners) > 1:
            near = {
                v.symbol
                for c in self._controllers(file) or ()
                for v in linker.chain(c, static=False)
            }
            owners = [owner for owner in owners if owner.symbol in near] or owners
        if shared := either([linker.member(owner, name, LookupAs.CALLEE) for owner in owners]):
            return shared
        methods = [
            method
            for method in self._project.methods_named(name)
            if method.parent.kind == "trait" and not method.flags & Flag.STATIC
        ]
        helpers = [method for method in methods if HELPER_PATH.search(method.file.path)]
        found = linker.values_of_symbols(helpers or methods, LookupAs.CALLEE)
        return found if helpers else (*doubted(found), *Records(linker).signed_in(name))

    def member(self, view: Value, name: str, want: int) -> Values:
        assert view.symbol is not None
        file = view.symbol.file
        if file.facts.language == "erb" and not _VIEW.fullmatch(file.path):
            return self._linker.name(file, file.root, name, want)
        if name.startswith("@"):
            return self.variable(file, name)
        if local := self._local(file, name) if _VIEW.fullmatch(file.path) else NOTHING:
            return returning(local)
        found = self.helper(file, name)
        plain = [v for v in self._linker.name(file, file.root, name, want) if v.symbol]
        return found or tuple(plain) or returning(ANYTHING)


def _is_local(file: File, expression: int, name: str) -> bool:
    node = file.expressions[expression]
    callee = file.expressions[node[1]] if node[0] == Op.CALL else node
    return callee[::2] == (Op.MEMBER, name) and file.expressions[callee[1]][0] == Op.MODULE


def _is_named_for_model(template: File) -> bool:
    return template.folder.endswith(f"/{plural(_stem(template.path)[1:])}")

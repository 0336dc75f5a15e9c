"""The tags by which a class's heirs are found without reading every file."""

from gitgraph._facts.model import Definition, Facts, Flag, Op


def tag_of(base: str) -> str:
    return f"extends {base}"


def heir_tags(facts: Facts, heir: Definition) -> list[str]:
    """A tag for each base, under its name before any `import ... as`. A local class has none,
    since editing a function's body must not change the edges of other files."""
    names = []
    for base in () if heir.flags & Flag.LOCAL else heir.bases:
        for named in facts.named(base):
            node = facts.expressions[named]
            aliases = facts.aliased_keys(facts.definitions[node[1]]) if node[0] == Op.DEF else []
            names += aliases or [facts.key(named)]
    return [tag_of(name) for name in names]

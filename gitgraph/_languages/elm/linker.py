from gitgraph._languages._lexical_linker import LexicalLinker
from gitgraph._languages.elm import LANGUAGES


class ElmLinker(LexicalLinker):
    assert LANGUAGES[0].dialect
    DIALECT = LANGUAGES[0].dialect
    CONSTRUCTED = frozenset({"struct"})

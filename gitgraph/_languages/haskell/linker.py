from gitgraph._languages._lexical_linker import LexicalLinker
from gitgraph._languages.haskell import LANGUAGES


class HaskellLinker(LexicalLinker):
    assert LANGUAGES[0].dialect
    DIALECT = LANGUAGES[0].dialect

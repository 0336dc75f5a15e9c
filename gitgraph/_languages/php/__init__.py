from gitgraph._languages import Language

LANGUAGES = (
    Language(
        name="php",
        version=1,
        extractor="php.declarations:extract",
        linker="php.linker:PhpLinker",
        suffixes=(".php", ".phtml", ".php5", ".php7"),
        interpreters=("php",),
    ),
)

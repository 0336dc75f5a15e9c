from gitgraph._languages import Language

LANGUAGES = (
    Language(
        name="java",
        version=1,
        extractor="java.declarations:extract",
        linker="java.linker:JavaLinker",
        suffixes=(".java",),
    ),
)

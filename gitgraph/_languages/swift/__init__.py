from gitgraph._languages import Language

LANGUAGES = (
    Language(
        name="swift",
        version=1,
        extractor="swift.declarations:extract",
        linker="swift.linker:SwiftLinker",
        suffixes=(".swift",),
        interpreters=("swift",),
    ),
)

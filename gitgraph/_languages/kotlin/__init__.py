from gitgraph._languages import Language

LANGUAGES = (
    Language(
        name="kotlin",
        version=1,
        extractor="kotlin.declarations:extract",
        linker="kotlin.linker:KotlinLinker",
        suffixes=(".kt", ".kts"),
        interpreters=("kotlin",),
        mixes_with="java.linker:JavaLinker",
    ),
)

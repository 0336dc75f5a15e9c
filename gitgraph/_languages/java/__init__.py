from gitgraph._languages import Language

LANGUAGES = (
    Language(
        name="java",
        version=1,
        extractor="java.declarations:extract",
        linker="java.linker:JavaLinker",
        suffixes=(".java",),
    ),
    Language(
        name="maven",
        version=1,
        extractor="java.maven:extract",
        linker="java.linker:JavaLinker",
        filenames=("pom.xml",),
        manifest=True,
    ),
)

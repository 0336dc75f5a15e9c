from gitgraph._languages import Language

LANGUAGES = (
    Language(
        "groovy",
        1,
        "groovy._extractor:extract",
        "groovy._linker:GroovyLinker",
        suffixes=(".groovy", ".gvy", ".gradle", ".jenkinsfile", ".jenkins"),
        mixes_with="java.linker:JavaLinker",
        filenames=("Jenkinsfile",),
        interpreters=("groovy",),
        lacks=("types",),
    ),
)

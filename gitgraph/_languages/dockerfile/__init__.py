from gitgraph._languages import Language

LANGUAGES = (
    Language(
        "dockerfile",
        1,
        "dockerfile.stages:extract",
        "dockerfile.stages:StageLinker",
        (".dockerfile", ".containerfile"),
        ("Dockerfile", "Dockerfile.*", "Dockerfile-*", "Containerfile", "Containerfile.*"),
        lacks=("calls", "imports", "inheritance", "types"),
    ),
)

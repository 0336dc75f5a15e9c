from gitgraph._languages import Language

LANGUAGES = (
    Language(
        name="python",
        version=1,
        extractor="python.statements:extract",
        linker="python.linker:PythonLinker",
        suffixes=(".py", ".pyi", ".pyw"),
        interpreters=("python", "pypy", "uv"),
    ),
)

from gitgraph._languages import Language

LANGUAGES = (
    Language(
        "sql",
        1,
        "sql.statements:extract",
        "sql.linker:SqlLinker",
        (".sql", ".pgsql", ".psql", ".plsql", ".pks", ".pkb", ".ddl"),
        lacks=("imports", "inheritance", "types"),
    ),
)

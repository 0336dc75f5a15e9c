from gitgraph._languages import Language

_LINKER = "csharp.linker:CSharpLinker"

LANGUAGES = (
    Language(
        name="csharp",
        version=1,
        extractor="csharp.declarations:extract",
        linker=_LINKER,
        suffixes=(".cs", ".csx"),
    ),
    Language(
        name="msbuild",
        version=1,
        extractor="csharp.manifest:extract",
        linker=_LINKER,
        suffixes=(".csproj",),
        filenames=("Directory.Build.props", "Directory.Build.targets"),
        manifest=True,
    ),
)

from gitgraph._languages import Dialect, queried

_QUERY = """
(VarDecl) @definition.constant
(Decl (FnProto function: (_) @name)) @definition.function
(ContainerField) @definition.field
(Decl "usingnamespace" (_) @import) @star

[(Block) (IfStatement) (IfExpr) (ForStatement) (ForExpr) (WhileStatement) (WhileExpr)
  (SwitchProng)] @scope
(ParamDecl parameter: (_) @local (ParamType) @type)
(Payload (IDENTIFIER) @local)
(PtrPayload (IDENTIFIER) @local)
(PtrListPayload (IDENTIFIER) @local)
(PtrIndexPayload (IDENTIFIER) @local)

(SuffixExpr . (IDENTIFIER) @call . (FnCallArguments) @result)
(SuffixExpr . (IDENTIFIER) @reference)
(SuffixExpr field_constant: (IDENTIFIER) @reference)
(SuffixExpr) @reference
(SuffixExpr . (BUILTINIDENTIFIER) @_f (#eq? @_f "@import") . (FnCallArguments) @import)
"""

LANGUAGES = (
    queried(
        "zig",
        1,
        Dialect(_QUERY, module_files=("{}",), transitive_imports=True, trim='@"'),
        suffixes=(".zig",),
        extractor="zig._rules:extract",
        linker="zig._rules:ZigLinker",
    ),
)

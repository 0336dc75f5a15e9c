from gitgraph._languages import Dialect, queried

# Patterns with children take long to compile for this grammar, so `_extractor.py` looks inside.
_QUERY = """
(module_definition) @definition.namespace
[(struct_definition) (primitive_definition)] @definition.struct
(abstract_definition) @definition.class
(function_definition) @definition.function
(macro_definition) @definition.macro
(assignment) @definition.variable
[(arrow_function_expression) (do_clause) (let_statement) (for_statement) (catch_clause)
  (comprehension_expression) (generator)] @scope
(for_binding) @local
[(using_statement) (import_statement)] @import
(type_head) @inherit
[(call_expression) (broadcast_call_expression) (macrocall_expression) (binary_expression)] @call
[(field_expression) (identifier)] @reference
"""

LANGUAGES = (
    queried(
        "julia",
        1,
        Dialect(_QUERY, module_files=("{}",), implicit_this=False, arity=True, trim='":()'),
        suffixes=(".jl",),
        interpreters=("julia",),
        extractor="julia._extractor:extract",
        linker="julia._linker:JuliaLinker",
    ),
)

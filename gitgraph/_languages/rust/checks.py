"""What Rust rejects."""

import re

from gitgraph._facts.checks import Checks
from gitgraph._facts.model import Definition, Flag
from gitgraph._link.project import File

#: The attributes that leave a signature as it is.
_PLAIN = "inline|cold|cfg|cfg_attr|doc|allow|expect|warn|deny|must_use|deprecated|track_caller|test"
_OPERATORS = "Add Sub Mul Div Rem Shl Shr BitAnd BitOr BitXor"
#: Each of these traits requires the method that has its name.
_NAMESAKES = "Borrow Clone Default Drop Extend From Hash Into"
_REQUIRED = {
    **dict.fromkeys(("Display", "Debug", "Binary", "Octal", "LowerHex", "UpperHex"), "fmt"),
    **{name: f"Output {name.lower()}" for name in f"{_OPERATORS} Neg Not Index".split()},
    **{f"{name}Assign": f"{name.lower()}_assign" for name in _OPERATORS.split()},
    **{name: name.lower() for name in _NAMESAKES.split()},
    "AsMut": "as_mut", "AsRef": "as_ref", "Deref": "Target deref", "DerefMut": "deref_mut",
    "DoubleEndedIterator": "next_back", "FromIterator": "from_iter", "FromStr": "Err from_str",
    "Future": "Output poll", "Hasher": "finish write", "IndexMut": "index_mut",
    "IntoIterator": "Item IntoIter into_iter", "Iterator": "Item next", "Ord": "cmp",
    "PartialEq": "eq", "PartialOrd": "partial_cmp", "TryFrom": "Error try_from",
    "fmt.Write": "write_str", "io.Read": "read", "io.Seek": "seek", "io.Write": "write flush",
}  # fmt: skip
#: What some edition has without an import, also as the name of a derive.
_PRELUDE = (
    r"As(?:Mut|Ref)|(?:Async)?Fn(?:Mut|Once)?|Box|Clone|Copy|Debug|Default|Drop|Err|Extend|Hash"
    r"|(?:DoubleEnded|ExactSize|From|Into)?Iterator|(?:Into)?Future|(?:Partial)?(?:Eq|Ord)|None|Ok"
    r"|Option|Result|Send|Sized|Some|String|Sync|ToOwned|ToString|(?:Try)?(?:From|Into)|Unpin|Vec"
)


def _is_required(member: Definition, holder: Definition, source: str) -> bool:
    if "#[cfg" in source:
        return False
    if member.kind in ("type", "constant"):
        return not re.search(r"=(?![^<]*>)", source)
    return bool(member.flags & Flag.ABSTRACT)


def _imported(file: File) -> dict[str, bool]:
    # Any other name may be a crate's, or a macro's that `#[macro_use]` brings.
    return {
        symbol.name: True
        for symbol in file.symbols
        if symbol.kind == "import" and re.fullmatch(r"\*|[A-Z]\w*", symbol.name)
        if not re.fullmatch(_PRELUDE, symbol.name)
    }


CHECKS = Checks(
    lax_paths=r"(?:^|/)(?:ui|compile[-_]fail)/",
    guards={"macro_definition": "^", "macro_invocation": r"(?:\w+::)*(?:\w*quote\w*|stringify)!"},
    argument_lists=("arguments", "token_tree"),
    token_list="token_tree",
    spread=r"^#\[",
    rewritten=rf"#\[(?!(?:{_PLAIN}|derive|async_trait)\b)",
    defining_line=r"#\[derive\b",
    root_members="to_string to_owned into try_into",
    is_required=_is_required,
    value_takes="same",
    standard_contracts=_REQUIRED,
    standard_name=r"^(?:(?:std|core|alloc)\.|\w+$)",
    implements_in_blocks=True,
    override_takes="same",
    imported=_imported,
    has_globals=True,
    # A macro among the items may define anything.
    open_module=rf"(?m)^(?:\w+::)*(?!macro_rules)\w+!|^\s*#\[(?!(?:{_PLAIN}|path|macro_\w+)\b"
    r"|derive\((?:(?:Debug|Clone|Copy|Default|Hash|(?:Partial)?(?:Eq|Ord)),?\s*)*\))|\binclude!",
)

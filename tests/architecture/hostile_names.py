"""A project whose paths and names try to be markup in some format."""

import os
import sys

#: A file's name -> how a format that cannot carry all of it shows it.
PATHS = {"plain.py": "plain.py", "a&amp;b #35; é𝒳.py": "a&amp;b #35; é𝒳.py"}
if sys.platform != "win32":
    PATHS |= {
        name: name
        for name in (
            "<img src=x onerror=alert(1)>]]>.py",
            'q"]; x -> y [l="\'.py',
            'back\\N\\l\\".py',
            "`**b**` __i__ $$x$$ fa:fa-car %%{init}%%.py",
            "end direction TB www.example.org, style a:#f;.py",
        )
    }
    PATHS["line\nbreak\r\t\x01\x1b[31m\u202e.py"] = r"line\x0abreak\x0d\x09\x01\x1b[31m\u202e.py"
    PATHS["caf\\xe9.py"] = r"caf\x5cxe9.py"
if sys.platform == "linux":
    PATHS[os.fsdecode(b"caf\xe9.py")] = r"caf\xe9.py"
METHOD = "<b>&lt;|x"


def write(repo):
    files = dict.fromkeys(PATHS, "def __f__():\n    pass\n\n\ndef g():\n    __f__()\n")
    return repo.write(files | {"names.kt": f"class K {{\n  fun `{METHOD}`() {{}}\n}}\n"})

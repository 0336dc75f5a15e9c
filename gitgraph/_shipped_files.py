"""The files of `hooks/` and `merge_driver/`, which a wheel carries inside the package."""

import os


def shipped_text(name: str) -> str:
    package = os.path.dirname(__file__)
    path = os.path.join(package, "_shipped", name)
    if not os.path.exists(path):
        path = os.path.join(os.path.dirname(package), name)
    with open(path, encoding="utf-8") as file:
        return file.read()

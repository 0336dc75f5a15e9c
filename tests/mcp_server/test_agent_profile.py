"""The four tools of the profile `agent`."""

import re

import pytest

from gitgraph import UsageError
from gitgraph._mcp.agent.tools import TOOLS
from gitgraph._questions.retrieval.tokens import count_tokens

METHODS = "".join(f"\n    def m{n}(self):\n        return {n}\n" for n in range(30))
SHOP = {
    "shop/base.py": "class Base:\n    def save(self):\n        return check()\n\n\n"
    "def check():\n    return 1\n",
    "shop/big cart.py": "def idle():\n    pass\n",
    "shop/cart.py": f"from shop.base import Base\n\n\nclass Cart(Base):{METHODS}\n\n"
    "class Trolley(Cart):\n    def save(self):\n        pass\n",
    "app.py": "from shop.cart import Cart\n\n\ndef main():\n    Cart().save()\n",
    "tests/test_a.py": "from app import main\n\n\ndef test_far():\n    main()\n",
    "tests/test_b.py": "from shop.base import check\n\n\ndef test_near():\n    check()\n",
}
CHECK = "shop/base.py:6-7 check\n6 def check():\n7     return 1"


@pytest.fixture
def ask(repo):
    repo.commit(SHOP)
    return lambda tool, **arguments: TOOLS[tool].ask(repo.graph, TOOLS[tool].checked(arguments))


def test_show_takes_several_symbols_and_inherited_members(ask):
    assert ask("show", symbol="check, Cart.save").splitlines() == [
        *CHECK.splitlines(),
        "shop/base.py:2-3 Base.save",
        "2     def save(self):",
        "3         return check()",
        "calls: check",
    ]
    assert ask("show", symbol="chek check").endswith(f"try shop/base.py::check\n{CHECK}")
    assert ask("show", symbol="save").splitlines()[1:] == [
        "shop/base.py:2 method Base.save",
        "shop/cart.py:97 method Trolley.save",
    ]
    assert ask("show", symbol="main", only="place") == "app.py:4 function main"
    assert "calls in shop/base.py: Base.save" in ask("show", symbol="main", only="calls")
    with pytest.raises(UsageError, match="place or calls"):
        ask("show", symbol="main", only="all")


def test_a_large_class_and_a_file_come_in_outline(ask):
    outline = ask("show", symbol="Cart")
    assert "m0 5, m1 8" in outline and "m29 92" in outline and "return" not in outline
    assert outline.endswith("inherits from shop/base.py::Base: save")
    assert ask("show", symbol="base.py") == "shop/base.py\n check 6\n class Base 1: save 2"
    assert ask("show", symbol="app.py") == "app.py\n main 4"
    assert ask("show", symbol="shop/big cart.py") == "shop/big cart.py\n idle 1"


def test_show_finds_the_lines_of_a_traceback_from_another_machine(ask):
    trace = """Traceback (most recent call last):
  File "C:\\srv\\app.py", line 5, in main
  File "/usr/lib/python3/json/decoder.py", line 3, in decode
  File "/srv/site-packages/shop/base.py", line 7, in check
KeyError: 1"""
    headings = [line for line in ask("show", symbol=trace).splitlines() if "around" in line]
    assert headings == ["shop/base.py:6-7 check, around line 7", "app.py:4-5 main, around line 5"]
    assert ask("show", symbol="/srv/shop/base.py:6") == CHECK
    assert ask("show", symbol="app.py:3-4") == "app.py\n3\n4 def main():"
    around = ask("show", symbol="cart.py:49").splitlines()
    assert (around[1].split()[0], around[-1].split()[0]) == ("37", "61")


def test_uses_names_each_file_once_and_says_if_that_is_all(ask, repo):
    assert ask("uses", symbol="check").splitlines() == [
        "shop/base.py:6 function check: 3 uses; complete",
        "shop/base.py",
        " 3 Base.save: return check()",
        "tests/test_b.py",
        " 1 import",
        " 5 test_near: check()",
    ]
    assert " 4 Cart extends\n 96 Trolley extends Cart" in ask("uses", symbol="Base")
    assert " 97 Trolley.save overrides" in ask("uses", symbol="Base.save")
    repo.write({"any.py": "def run(thing):\n    thing.save()\n"})
    assert "guesses:\nany.py\n 2 run: thing.save()" in ask("uses", symbol="Base.save")
    repo.write({"any.py": "import shop.base\n\ngetattr(shop.base, input())()\n"})
    assert "may be incomplete\nnote: " in ask("uses", symbol="check")


def test_uses_takes_a_symbol_of_a_library(ask, repo):
    repo.write({"go.py": "import subprocess\n\nsubprocess.run([])\n"})
    assert ask("uses", symbol="subprocess.run").endswith("go.py\n 3: subprocess.run([])")


def test_pages_fit_the_budget_and_lose_nothing(ask, repo):
    calls = "".join(f"def f{n}():\n    check()\n" for n in range(600))
    repo.write({"many.py": "from shop.base import check\n" + calls})
    pages = [ask("uses", symbol="check", full=True)]
    while cursor := re.search(r'cursor "(\S+)"$', pages[-1]):
        last = cursor[1]
        pages.append(ask("uses", symbol="check", full=True, cursor=last))
    assert pages[1].startswith("many.py\n") and max(map(count_tokens, pages)) <= 4000
    assert re.findall(r" f(\d+): ", "".join(pages)) == list(map(str, range(600)))
    repo.write({"many.py": "from shop.base import check\n" + calls[23:]})
    with pytest.raises(UsageError, match="have changed"):
        ask("uses", symbol="check", full=True, cursor=last)


def test_check_gives_what_broke_and_the_nearest_tests_first(ask, repo):
    assert ask("check") == "nothing was found broken\nno symbol differs from HEAD"
    repo.write({"shop/base.py": SHOP["shop/base.py"].replace("def check()", "def check(x)")})
    reply = ask("check")
    assert re.findall(r"^(\S+:\d+): ", reply, re.M) == ["shop/base.py:3", "tests/test_b.py:5"]
    assert "nearest tests: tests/test_b.py::test_near, tests/test_a.py::test_far" in reply


def test_show_carries_decisions(ask, repo):
    repo.commit({"docs/adr/0001-checks.md": "# Always one\n\n`check` returns 1.\n"})
    assert 'note: the decision "Always one" names check' in ask("show", symbol="check")

"""Decision records, and the questions that point to them."""

import pytest

from gitgraph import GitgraphError, UsageError

NYGARD = """
# 2. Keep prices in cents

Date: 2024-03-01

## Status

Accepted

Supersedes [1. Use floats](0001-use-floats.md)

## Decision

Amounts are whole numbers, e.g. in
`Cart.total()` and round_cents. See [the rates](../../shop/rates.yaml).

```python
helper()
```
"""
OLD = "# 1. Use floats\n\n## Status\n\nAccepted\n\nSuperseded by [2. Cents](2-c.md)\n\n`helper`\n"
MADR = """
---
status: "proposed"
date: 2025-01-02
---
# Keep billing apart

Nothing imports `shop/billing/`.
"""
CART = "class Cart:\n    def total(self):\n        return 1\n\n\ndef helper():\n    pass\n"


@pytest.fixture
def shop(repo):
    repo.commit(
        {
            ".adr-dir": "notes/why\n",
            "notes/why/0001-use-floats.md": OLD,
            "notes/why/0002-cents.md": NYGARD,
            "docs/decisions/0007-billing.md": MADR,
            "docs/decisions/0000-template.md": "# Title\n",
            "blog/2024-news.md": "# `Cart`\n",
            "shop/cart.py": CART,
            "shop/rates.yaml": "vat: 20\n",
            "shop/billing/money.py": "def round_cents(x):\n    return x\n",
        }
    )
    return repo


def test_both_layouts_are_read_and_tied_to_the_code(shop):
    assert [
        (it.title, it.status, it.date, it.symbols, it.paths) for it in shop.graph.decisions()
    ] == [
        ("Keep billing apart", "proposed", "2025-01-02", [], ["shop/billing"]),
        ("Use floats", "superseded by 2. cents", None, ["shop/cart.py::helper"], []),
        (
            "Keep prices in cents",
            "accepted",
            "2024-03-01",
            ["shop/cart.py::Cart.total", "shop/billing/money.py::round_cents"],
            ["shop/rates.yaml"],
        ),
    ]


def test_a_symbol_has_the_records_that_name_it_or_its_folder(shop):
    found = [(it.path, it.line) for it in shop.graph.decisions("round_cents")]
    assert found == [("docs/decisions/0007-billing.md", 7), ("notes/why/0002-cents.md", 14)]
    assert "no decision names Cart" in shop.cli("decisions", "Cart").stderr


def test_show_and_impact_point_to_those_in_force(shop):
    note = 'the decision "Keep prices in cents" names Cart.total: notes/why/0002-cents.md:14'
    assert shop.graph.show("Cart.total").notes == [note]
    assert shop.graph.show("helper").notes == []
    shop.write({"shop/cart.py": CART.replace("return 1", "return 2")})
    assert note in shop.graph.impact().notes


def test_check_warns_of_a_removed_symbol_or_path_and_passes(shop):
    shop.write({"shop/cart.py": "class Cart:\n    pass\n", "shop/rates.yaml": None})
    shop.write(
        {"shop/billing/money.py": None, "shop/money.py": "def round_cents(x):\n    return x\n"}
    )
    found = shop.graph.check()
    named = sorted(it.message.split(" names ")[1].split(",")[0] for it in found)
    assert named == ["Cart.total", "shop/billing", "shop/rates.yaml"]
    assert found.passed


def test_a_new_record_follows_the_folder_the_numbers_and_the_layout(shop):
    [new] = shop.graph.decisions(new="Use {one} queue / broker")
    assert new.path == "notes/why/0003-use-one-queue-broker.md"
    assert (shop.path / new.path).read_text().startswith("# 3. Use {one} queue / broker\n")
    assert shop.graph.decisions().results[-1].status == "proposed"
    shop.write({".adr-dir": None})
    shop.cli("decisions", "--new", "Zwölf")
    assert (shop.path / "docs/decisions/0008-zwölf.md").read_text("utf-8").startswith("---\n")


@pytest.mark.parametrize("folder", ["../outside", "link", ".git/hooks"])
def test_a_new_record_stays_in_the_work_tree(repo, tmp_path, folder):
    (tmp_path / "outside").mkdir()
    (repo.path / "link").symlink_to(tmp_path / "outside")
    repo.commit({".adr-dir": folder})
    with pytest.raises(GitgraphError, match="no real folder"):
        repo.graph.decisions(new="Escape")
    with pytest.raises(UsageError, match="title"):
        repo.graph.decisions(new=" ")
    assert not list(tmp_path.rglob("*escape*"))


def test_a_stray_carriage_return_starts_no_line(repo):
    record = b"# One\n\na\rb\rc\rd\n\nUse `pay`.\n"
    repo.commit({"docs/adr/0001-one.md": record, "shop.py": "def pay(): ...\n"})
    assert [(it.line, it.text) for it in repo.graph.decisions("pay")] == [(5, "Use `pay`.")]

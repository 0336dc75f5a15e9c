"""The manual's links lead somewhere, and it leaves out no page, command, flag or rule."""

import re

from gitgraph._command_model import Option
from gitgraph._commands import COMMANDS
from gitgraph._results.findings import RULES
from sandbox import PROJECT

README = PROJECT / "README.md"
PAGES = {
    page: page.read_text("utf-8")
    for page in (README, PROJECT / "CONTRIBUTING.md", *(PROJECT / "docs").rglob("*.md"))
}


def outside_of_blocks(page):
    return re.sub(r"^```.*?^```", "", PAGES[page], flags=re.DOTALL | re.MULTILINE)


def links(page):
    prose = re.sub(r"``.+?``|`[^`\n]*`", "", outside_of_blocks(page))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    headings = re.findall(r"^#+ (.*)", outside_of_blocks(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_resolve():
    broken = [
        f"{page.name}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert not broken


def test_the_readme_links_to_every_page():
    linked = {
        target for page in (README, PROJECT / "docs/languages.md") for target, _ in links(page)
    }
    assert not PAGES.keys() - linked - {README}


def test_every_command_and_rule_is_described():
    manual = "\n".join(PAGES.values())
    assert not [name for name in COMMANDS if not re.search(rf"(graph |`){name}[ `\n]", manual)]
    assert not [rule for rule in RULES if f"`{rule}`" not in PAGES[PROJECT / "docs/check.md"]]


def test_every_flag_is_described_and_every_example_has_real_flags():
    manual = "\n".join(PAGES.values())
    flags = {
        name: {it.flag for it in row.parameters if isinstance(it, Option)}
        for name, row in COMMANDS.items()
    }
    assert not {flag for own in flags.values() for flag in own if flag not in manual}
    examples = re.findall(r"(?:git graph |gitgraph |`)([a-z-]+)( [^`\n|#&]*)", manual)
    assert not [
        name + rest
        for name, rest in examples
        if name in flags and set(re.findall(r" (--[a-z-]+)", rest)) - flags[name]
    ]

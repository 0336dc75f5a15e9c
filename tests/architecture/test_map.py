"""`map`, with its pages opened in real Chromium."""

import os
import shutil
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import gitgraph
from programs import unavailable

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
SHOP = {
    "shop/cart.py": """
        class Cart:
            def __init__(self):
                self.items = []

            def total(self):
                return rounded(sum(self.items))

            @property
            def size(self):
                return len(self.items)


        class GiftCart(Cart):
            def total(self):
                return 0


        def rounded(price):
            return round(price, 2)
        """,
    "shop/pay.py": """
        from shop.cart import Cart


        def pay(cart: Cart):
            return cart.total()


        def start():
            return pay(Cart())


        def vague(thing):
            return thing.total()


        def measure(cart: Cart):
            return cart.size
        """,
    "tests/test_pay.py": "from shop.pay import start\n\n\ndef test_start():\n    start()\n",
}
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program or unavailable("chromium is not on PATH"), args=FLAGS.split()
        )


@contextmanager
def opened(browser, path, **options):
    """A page that must ask for nothing but itself, and complain of nothing."""
    address, trouble = Path(path).as_uri(), []
    with browser.new_context(viewport={"width": 1440, "height": 860}, **options) as context:
        page = context.new_page()
        page.on("request", lambda r: r.url.partition("#")[0] == address or trouble.append(r.url))
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error.stack))
        page.goto(address)
        expect(page.locator("h1")).to_be_visible()
        yield page
    assert trouble == []


def drawn(page):
    return page.evaluate("page.drawing.scene.cards.map((card) => card.place.id)")


def click_card(page, name):
    """With the mouse, on the canvas."""
    spot = page.evaluate(
        """(id) => page.drawing.network.canvasToDOM(
            page.drawing.scene.cards.find((card) => card.place.id === id))""",
        name,
    )
    with page.expect_navigation():
        page.locator("canvas").click(position=spot)
    expect(page.locator("#trail a").last).to_have_attribute("href", "#" + page.url.split("#")[1])


def look_up(page, text, heading):
    """With the keyboard alone."""
    page.keyboard.press("/")
    page.keyboard.insert_text(text)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(heading)


def listed(page, title):
    """The names in a section of the panel, each with its tags."""
    rows = page.get_by_role("region", name=title, exact=True).locator(".row")
    return rows.evaluate_all(
        """(rows) => rows.map((row) =>
            [...row.querySelectorAll("bdi, .tag")].map((part) => part.textContent).join(" "))"""
    )


def test_django_opens_on_modules_drills_down_and_searches(repo, browser, tmp_path):
    shutil.copytree(
        Path(find_spec("django").origin).parent,
        repo.path / "django",
        ignore=shutil.ignore_patterns("__pycache__", "*.mo", "*.po"),
    )
    report = repo.json("map", "--output", tmp_path / "django.html")
    assert report["symbols"] > 15_000
    assert report["bytes"] == os.path.getsize(report["path"]) < 2_000_000
    assert "minified" in report["notes"][0]
    with opened(browser, report["path"]) as page:
        modules = drawn(page)
        assert 8 <= len(modules) <= 24
        assert page.evaluate("page.drawing.edges.get().filter((e) => !e.hidden).length") < 45
        expect(page.get_by_role("region", name="Limits")).to_contain_text("could not be read")
        file = "django/db/models/expressions.py"
        module = page.evaluate("(path) => page.model.byPath.get(path).module.id", file)
        for card in (module, file, f"{file}::Func"):
            click_card(page, card)
        expect(page.locator("h1")).to_have_text("Func")
        assert sorted(listed(page, "Inherits")) == ["Expression", "SQLiteNumericMixin"]
        page.go_back()
        expect(page.locator("h1")).to_have_text("expressions.py")
        page.get_by_role("button", name="Up a level").click()
        expect(page.locator("#trail a")).to_have_count(2)
        page.keyboard.press("Escape")
        expect(page.locator("h1")).to_have_text("repo")
        assert drawn(page) == modules

        look_up(page, "paginator", "Paginator")
        look_up(page, "QuerySet.filter", "QuerySet.filter")
        assert "QuerySet.get" in listed(page, "Callers")
        assert "QuerySet._filter_or_exclude" in listed(page, "Callees")
        page.get_by_role("region", name="Callers").get_by_role("button").click()
        callers = listed(page, "Callers")
        expected = repo.json("callers", "QuerySet.filter", "--limit", "0")["results"]
        assert len(callers) == len({site["id"] for site in expected}) > 50
        sure = {site["id"] for site in expected if site["confidence"] != "guess"}
        assert len([name for name in callers if not name.endswith(" guess")]) == len(sure)
        page.reload()
        expect(page.locator("h1")).to_have_text("QuerySet.filter")


def test_callers_guesses_keyboard_and_themes(repo, browser):
    repo.commit(SHOP)
    with opened(browser, gitgraph.Graph(repo.path).map().path, color_scheme="dark") as page:
        look_up(page, "Cart.total", "Cart.total")
        assert listed(page, "Callers") == ["pay", "vague guess"]
        assert listed(page, "Callees") == ["rounded"]
        dashed = page.evaluate("page.drawing.edges.get().filter((edge) => edge.dashes).length")
        assert dashed == 1
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text("pay")
        look_up(page, "GiftCart.total", "GiftCart.total")
        assert listed(page, "Callers") == ["pay guess", "vague guess"]
        look_up(page, "Cart.__init__", "Cart.__init__")
        assert listed(page, "Callers") == ["start"]
        look_up(page, "Cart.size", "Cart.size")
        assert listed(page, "Callers") == ["measure"]
        look_up(page, "start", "start")
        assert listed(page, "Callers") == ["test_start test"]
        assert "tests/test_pay.py::test_start" not in drawn(page)
        page.get_by_label("Tests and extras").check()
        assert "tests/test_pay.py::test_start" in drawn(page)

        def card_brightness():
            return page.evaluate(
                """() => {
                    const { network, scene } = page.drawing;
                    network.redraw();
                    const { x, y } = network.canvasToDOM(scene.cards[0]);
                    const copy = new OffscreenCanvas(1, 1).getContext("2d");
                    copy.drawImage(document.querySelector("canvas"), -x - 90, 15 - y);
                    return copy.getImageData(0, 0, 1, 1).data[0];
                }"""
            )

        dark = card_brightness()
        page.get_by_role("button", name="Light / dark").click()
        assert 0 < dark < 60 < 200 < card_brightness()
        page.get_by_role("combobox").fill("no such thing")
        expect(page.get_by_role("listbox")).to_have_text("Nothing matches.")
        page.evaluate("location.hash = '#symbol/%'")
        expect(page.locator("#panel")).to_contain_text("not on this map")


@pytest.mark.parametrize("committed", [False, True])
def test_impact_is_highlighted(repo, browser, committed):
    repo.commit(SHOP)
    repo.write({"shop/cart.py": SHOP["shop/cart.py"].replace("price, 2", "price, 3")})
    if committed:
        repo.commit()
        repo.write({"shop/cart.py": None})
    report = repo.json("map", "--impact", *["HEAD^!"] * committed)
    with opened(browser, report["path"]) as page:
        assert "1 changed" in listed(page, "Modules")[0]
        page.get_by_role("link", name="Impact of").click()
        expect(page.locator("h1")).to_contain_text("Impact of")
        assert listed(page, "Changed") == ["rounded changed"]
        assert listed(page, "Reached") == [
            "Cart.total reached", "pay reached", "start reached", "vague perhaps reached",
        ]  # fmt: skip
        assert listed(page, "Test code reached") == ["test_start reached"]
        assert drawn(page)[:2] == ["shop/cart.py::rounded", "shop/cart.py::Cart.total"]
        look_up(page, "pay.py", "pay.py")
        assert "measure" in listed(page, "Symbols")


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such names")
def test_markup_in_names_stays_text(repo, browser):
    image = "<img src=x onerror=reportError(1)>"
    path = f"</script><script>console.error(2)<!--/{image} $data #%.kt"
    repo.commit({path: f"fun `{image}`() {{\n    go()\n}}\n\nfun go() {{}}\n"})
    repo.git("branch", "<b>bold</b>")
    with opened(browser, repo.json("map", "--rev", "<b>bold</b>")["path"]) as page:
        expect(page.locator("#panel")).to_contain_text("<b>bold</b>")
        for card in (drawn(page)[0], path):
            click_card(page, card)
        expect(page.locator("#panel")).to_contain_text(path)
        look_up(page, "go", "go")
        assert image in listed(page, "Callers")[0]
        page.get_by_role("combobox").fill("<img")
        expect(page.get_by_role("listbox")).to_contain_text(path)
        assert page.locator("img, b").count() == 0
        assert page.locator("script").count() == 3


def test_the_policy_forbids_loading_and_foreign_scripts(repo, browser, tmp_path):
    """Also the map of an empty repository."""
    path = Path(repo.json("map")["path"])
    assert "The MIT License" in path.read_text(encoding="utf-8")
    (tmp_path / "other.js").write_text("window.ran = true")
    with browser.new_page() as page:
        page.goto(path.as_uri())
        expect(page.locator("#caption")).to_have_text("There is no code to draw.")
        page.evaluate(
            """(other) => {
                window.refused = new Set();
                addEventListener("securitypolicyviolation", (e) => {
                    document.title = [...refused.add(e.effectiveDirective)].sort();
                });
                fetch("data:,").catch(() => {});
                new Image().src = other;
                for (const part of [{ src: other }, { text: "window.ran = true" }])
                    document.body.append(Object.assign(document.createElement("script"), part));
            }""",
            (tmp_path / "other.js").as_uri(),
        )
        expect(page).to_have_title("connect-src,img-src,script-src-elem")
        assert page.evaluate("window.ran") is None


def test_it_says_where_it_wrote_and_replaces_only_maps(repo):
    repo.commit(SHOP)
    default = repo.path / ".git" / "gitgraph" / "map.html"
    assert repo.cli("map").stdout.startswith(f"Wrote {default.resolve()} (2 modules, 3 files, ")
    assert not repo.dirt()
    output = repo.path / "shop" / "map.html"
    output.touch()
    for _ in range(2):
        assert repo.json("map", "--output", "map.html", cwd="shop")["path"] == str(output.resolve())
    assert output.read_bytes() == default.read_bytes()
    (repo.path / "link.html").symlink_to(output)
    before = (repo.path / "shop/pay.py").read_bytes()
    for arguments, cause in (
        (("--output", "shop/pay.py"), "is not a map"),
        (("--output", "link.html"), "symbolic link"),
        (("--output", "shop"), "is a folder"),
        (("--output", "nowhere/map.html"), "no folder nowhere"),
        (("--output", ""), "name of a file"),
        (("map.html",), "extra argument"),
        (("--impact=nothing",), "not a revision"),
        (("--impact", "--rev", "HEAD"), "takes no rev"),
    ):
        assert cause in repo.cli("map", *arguments, status=2).stderr
    assert (repo.path / "shop/pay.py").read_bytes() == before
    assert (repo.path / "link.html").is_symlink()

"""Manifests as symbols, and the questions about `env:NAME` and `event:NAME`."""

import pytest

from gitgraph import UsageError

WEB = """
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: worker}
    spec:
      template:
        metadata:
          labels: {tier: hunter2}
        spec:
          containers:
          - args: [jobs.run.worker]
            env:
            - name: CART_ADDR
              value: hunter2
    """
CODE = {
    "jobs/__init__.py": "",
    "jobs/run.py": "import os\ndef worker():\n    return os.environ.get('CART_ADDR')\n",
}
#: For each file its text, and what `refs env:CART_ADDR` makes of it.
VARIABLES = {
    "a.py": ("import os; os.environ['CART_ADDR'] = 'x'", "write"),
    "b.py": ("# os.getenv('CART_ADDR')", None),
    "c.py": ("KEY = 'CART_ADDR'", "mentions"),
    "d.py": ("class Settings(BaseSettings):\n    cart_addr: str", "references"),
    "e.py": ("os.getenv('CART_ADDR_2'); CART_ADDR = 1", None),
    "f.py": ("send_envelope('CART_ADDR')", "mentions"),
    "a.go": ('package a\nfunc f() { mustMapEnv(&s.addr, "CART_ADDR") }', "references"),
    "b.go": ('package a\ntype C struct { Addr string `env:"CART_ADDR"` }', "references"),
    "c.go": ('package a\nfunc g() { os.Setenv("CART_ADDR", "x") }', "write"),
    "a.js": ("fetch(`${process.env.CART_ADDR}/x`);", "references"),
    "b.js": ("const { PORT, CART_ADDR = '' } = process.env;", "references"),
    "a.ts": ("export const schema = {\n  CART_ADDR: z.string(),\n};", "mentions"),
    "A.java": ('class A { String a = System.getenv("CART_ADDR"); }', "references"),
    "A.cs": ('var a = Environment.GetEnvironmentVariable("CART_ADDR");', "references"),
    "a.rb": ("ENV.fetch('CART_ADDR')", "references"),
    "a.rs": ('fn f() { std::env::var("CART_ADDR"); }', "references"),
    "run.sh": ('curl "${CART_ADDR:-x}"', "references"),
    "Dockerfile": ("FROM scratch\nENV CART_ADDR x", "write"),
    ".env": ("CART_ADDR=x", "write"),
    "compose.yaml": ("services:\n  a:\n    environment:\n      CART_ADDR: x", "write"),
    "chart/templates/a.yaml": ("env:\n- name: CART_ADDR\n  value: {{ .Values.a }}", "write"),
    "README.md": ("Set CART_ADDR=x first.", None),
}


def test_a_variable_has_the_lines_that_read_and_set_it(repo):
    repo.commit({path: text + "\n" for path, (text, _) in VARIABLES.items()})
    answer = repo.graph.refs("env:CART_ADDR")
    expected = {path: what for path, (_, what) in VARIABLES.items() if what}
    assert {r.path: r.access or r.edge for r in answer} == expected
    assert all((r.confidence == "guess") == (r.edge == "mentions") for r in answer)
    assert answer.complete is False
    assert {r.path for r in repo.graph.callers("env:CART_ADDR")} == {
        path for path, what in expected.items() if what == "references"
    }
    assert {r.access for r in repo.graph.refs("env:CART_ADDR", writes=True)} == {"write"}
    assert repo.graph.refs("env:OTHER").status == "not_found"
    with pytest.raises(UsageError, match="empty"):
        repo.graph.refs("env:")


def test_a_setting_is_mentioned_wherever_its_variable_is_named(repo):
    repo.commit({path: text + "\n" for path, (text, _) in VARIABLES.items()})
    named = {path for path, (_, what) in VARIABLES.items() if what in ("write", "references")}
    answer = repo.graph.refs("Settings.cart_addr")
    assert {(r.path, r.edge) for r in answer} == {(path, "mentions") for path in named - {"d.py"}}


def test_an_event_has_its_senders_and_listeners(repo):
    repo.commit(
        {
            "names.js": "export const SAVED = 'saved';\n",
            "a.js": "import { SAVED } from './names.js';\nbus.on(SAVED, () => {});\n",
            "b.js": "bus.emit('saved');\nbus.emit('lost');\nlog('all saved');\n",
        }
    )
    found = [(r.path, r.line, r.edge) for r in repo.graph.refs("event:saved")]
    assert found == [("a.js", 2, "references"), ("b.js", 1, "calls"), ("names.js", 1, "mentions")]
    assert [r.path for r in repo.graph.callers("event:saved")] == ["b.js"]


def test_only_manifests_are_read_and_no_value_is_kept(repo):
    from gitgraph._languages import languages, load

    others = {
        "config.yml": "a: [\n",
        "chart/web.yaml": "{{- if .Values.on }}\n" + WEB.replace("\n    ", "\n"),
        "chart/Chart.yaml": "apiVersion: v1\nname: shop\n",
        ".gitlab-ci.yml": "services:\n  - postgres\ntest:\n  image: python\n",
    }
    repo.commit({"any/where.yaml": WEB, **others})
    assert {record["path"] for record in repo.export()} == {"any/where.yaml"}
    assert repo.graph.compact().skipped == []
    language = languages()["deployment"]
    for text in (
        WEB.replace("\n    ", "\n"),
        "secretGenerator:\n- {name: a, literals: [A=hunter2, hunter2]}\nresources: [//a:hunter2@b]",
        "services:\n  a:\n    environment: [A=hunter2]\n    command: hunter2",
        "kind: Secret\nmetadata: {name: a}\nstringData: {a: hunter2}\nspec: &a {b: *a}",
    ):
        facts = load(language.extractor)(text.encode(), language).facts
        names = [definition.name for definition in facts.definitions]
        assert len(names) > 2
        assert "hunter2" not in repr((names, facts.expressions, facts.tags, facts.entries))


def test_a_manifest_is_still_searched_and_hides_no_code(repo):
    repo.commit({"web.yaml": WEB, **CODE})
    answer = repo.graph.callers("worker")
    assert (answer.symbol, answer.complete) == ("jobs/run.py::worker", False)
    assert "web.yaml" in " ".join(answer.notes)
    assert [(r.path, r.line) for r in repo.graph.refs("worker")] == [("web.yaml", 10)]


def test_the_manifests_that_set_a_variable_mention_the_setting_of_that_name(repo):
    compose = "services:\n  a:\n    image: a\n    environment:\n      {}\n"
    repo.commit(
        {
            "settings.py": "class Settings:\n    CART_ADDR = ''\n    worker = 1\n",
            "web.yaml": WEB.replace("jobs.run.worker", "x"),
            "compose.yaml": compose.format("CART_ADDR: x"),
            "compose.test.yaml": compose.format("- CART_ADDR=${CART_ADDR}"),
        }
    )
    lines = {("web.yaml", 12), ("compose.yaml", 5), ("compose.test.yaml", 5)}
    answer = repo.graph.refs("Settings.CART_ADDR")
    assert ({(r.path, r.line) for r in answer}, answer.complete) == (lines, False)
    others = repo.graph.refs("compose.yaml::services.a.CART_ADDR")
    assert {(r.path, r.line) for r in others if "yaml" in r.path} == lines - {("compose.yaml", 5)}
    # The name of a resource is no variable.
    assert list(repo.graph.refs("Settings.worker")) == []


def test_a_changed_variable_reaches_the_code_that_reads_it(repo):
    repo.commit({"web.yaml": WEB, **CODE})
    repo.write({"web.yaml": WEB.replace("value: hunter2", "value: other")})
    impact = repo.json("impact")
    assert "jobs/run.py::worker" in [result["id"] for result in impact["results"]]
    assert impact["uncovered"] == ["web.yaml"]

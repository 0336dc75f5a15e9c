from programs import require

SOURCE = """package cut

func head(text string) (head string) {
	head = text[:1]
	return head
}

func First() string { return head("a") }
"""


def test_a_parameter_named_like_its_function_is_not_that_function(repo):
    require("scip-go")
    repo.commit({"go.mod": "module example.com/cut\n\ngo 1.20\n", "cut.go": SOURCE})
    repo.adopt()
    assert repo.graph.precise().ok
    uses = [(r["from"], r["confidence"]) for r in repo.export() if r.get("to") == "cut.go::head"]
    assert uses == [("cut.go::First", "precise")]

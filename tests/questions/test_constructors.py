def test_a_class_name_means_the_class_and_its_double_the_constructor(repo):
    repo.write(
        {
            "Reader.java": "class Reader { Reader(int size) {} }",
            "App.java": "class App { void run() { new Reader(1); } }",
        }
    )
    for typed, meant in (("Reader", "Reader"), ("Reader.Reader", "Reader.Reader")):
        answer = repo.graph.callers(typed)
        assert answer.symbol == f"Reader.java::{meant}"
        assert [site.id for site in answer] == ["App.java::App.run"]

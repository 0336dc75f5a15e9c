"""Prolog shares Perl's suffix."""


def test_prolog_is_skipped_with_a_note(repo):
    repo.write({"family.pl": "parent(tom, bob).\nolder(X) :- parent(X, _).\n", "a.pl": "f();\n"})
    repo.git("add", "-A")
    skipped = repo.graph.compact().skipped
    assert [(entry.path, entry.reason) for entry in skipped] == [("family.pl", "Prolog, not Perl")]

from tests.fuzz import mutants, opens


def test_mutated_files_are_refused_or_painted(user, tmp_path):
    outcomes = {opens(user, path) for path, _ in mutants(1, 20, tmp_path)}
    assert outcomes == {True, False}

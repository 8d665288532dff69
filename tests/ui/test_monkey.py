import pytest

from tests.monkey import Monkey


@pytest.mark.parametrize("seed", [1, 2])
def test_a_restless_class(short_runs, user, tmp_path, seed):
    monkey = Monkey(user, seed, tmp_path)
    for _ in range(8):
        monkey.burst()
    assert len(set(monkey.trail)) > 40

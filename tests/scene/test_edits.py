import numpy as np
import pytest

from logreg_gui.analysis.derived import ACCURACY
from logreg_gui.data.generators import GENERATORS, generate
from logreg_gui.data.presets import PRESETS
from logreg_gui.scene import edits, history, sources
from logreg_gui.scene.originals import describe_edits
from logreg_gui.scene.scene import Sample, Start
from tests.scenes import from_arrays, having, preset, sample, solved


@pytest.mark.parametrize("name", [name for name in GENERATORS if name != "valley"])
def test_a_larger_sample_keeps_the_smaller_ones_points(name):
    small, large, other = generate(name, 30, 0.3, 5), generate(name, 90, 0.3, 5), generate(name, 30, 0.3, 6)
    assert (large.columns[0].values[:30] == small.columns[0].values).all()
    assert (other.columns[0].values != small.columns[0].values).any()


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_fits_and_has_its_credit(name):
    results = solved(preset(name))
    assert results.get(ACCURACY) > 0.7
    assert results.scene.data.credit


def test_the_sliders_keep_what_was_done_by_hand():
    scene = edits.add_points(sample(), np.array([9.0]), np.array([9.0]), 1)
    scene = edits.delete_points(edits.move_points(scene, np.array([3]), 50, 0), np.array([7]))
    table = sources.resampled(scene, Sample("blobs", 100, 0.9), 0).data.table
    x = table.columns[0].values
    assert len(table) == 100 and 7 not in table.ids
    assert (x[3], x[-1]) == (scene.data.table.columns[0].values[3], 9)
    assert x[0] != scene.data.table.columns[0].values[0]


def test_edits_of_a_table_are_counted_and_reverted():
    scene = edits.add_points(preset("iris"), np.array([1.0]), np.array([1.0]), 0)
    assert scene.data.table["sepal_width"].values[-1] == pytest.approx(3.0573, abs=1e-4)
    scene = edits.remove_class(edits.move_points(scene, np.array([0, 140]), 1, 1), 1)
    assert describe_edits(scene.data) == "1 point added, 2 changed, 50 deleted"
    assert sources.reverted(scene).data.table is scene.data.original


def test_a_custom_start_returns_to_zero_when_the_weights_change_meaning():
    scene = edits.start_at(sample(), np.ones(3))
    assert edits.reconciled(scene, having(scene, model__strength=3.0)).start == scene.start
    assert edits.reconciled(scene, having(scene, model__standardize=False)).start == Start()


def test_undo_is_bounded_in_steps_and_in_bytes(monkeypatch):
    def steps_kept():
        stack = history.History(sample(size=1000))
        for _ in range(300):
            stack.apply("Move", edits.move_points(stack.scene, np.array([0]), 1, 1))
        return len(stack.past)

    assert steps_kept() == history.MAX_STEPS
    monkeypatch.setattr(history, "MAX_BYTES", 8_000 * (2 + 2 * 10))  # the ids and labels are shared
    assert steps_kept() == 10


@pytest.mark.parametrize("seed", range(5))
def test_undo_and_redo_give_back_every_cell_of_a_large_table(seed, monkeypatch):
    monkeypatch.setattr(history, "MANY_CELLS", 0)
    random = np.random.default_rng(seed)
    x = np.where(random.random((300, 3)) < 0.1, np.nan, random.normal(size=(300, 3)))
    stack = history.History(first := from_arrays(x, np.arange(300) % 2))

    def cells():
        table = stack.scene.data.table
        return table.ids.tobytes(), [(column.values.tobytes(), column.levels) for column in table.columns]

    seen = [cells()]
    for step in range(30):
        scene = stack.scene
        rows = random.choice(len(scene.data.table), random.integers(1, 5), replace=False)
        added = edits.add_points(scene, *random.normal(size=(2, 3)), 1)
        choices = [added, edits.delete_points(scene, rows), edits.delete_points(added, rows)]
        choices += [edits.move_points(scene, rows, 1, 2), edits.rename_class(scene, 0, f"class {step}")]
        stack.apply("Edit", choices[random.integers(len(choices))])
        seen.append(cells())
    del scene, added, choices
    assert all(len(entry.scene.data.table) == 0 for entry in stack.past[:-1])
    for move, expected in (stack.undo, seen[-2::-1]), (stack.redo, seen[1:]), (stack.undo, seen[-2::-1]):
        for state in expected:
            move()
            assert cells() == state
    assert stack.scene == first and not stack.document.changed


def test_an_edit_after_undo_leaves_nothing_to_redo():
    stack = history.History(sample())
    stack.apply("λ", having(stack.scene, model__strength=2.0))
    stack.undo()
    stack.apply("Seed", edited := having(stack.scene, seed=7))
    stack.redo()
    assert stack.scene == edited

import json
import os
import stat
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logreg_gui.data.table import Column, Table
from logreg_gui.engine.features import FEATURE_MAPS
from logreg_gui.engine.solvers import SOLVERS
from logreg_gui.limits import InputError
from logreg_gui.scene import edits, files
from logreg_gui.scene.scene import PENALTIES, Data, Scene, SolverSpec
from tests.scenes import analysed, having, sample, solved

VERSION_1 = Path(__file__).parent.parent / "released" / "version-1.logreg"


def same_tables(first, second):
    assert (first.ids.tolist(), first.notes) == (second.ids.tolist(), second.notes)
    for a, b in zip(first.columns, second.columns, strict=True):
        assert (a.name, a.levels, a.is_date, a.spellings, a.fault) == (
            b.name,
            b.levels,
            b.is_date,
            b.spellings,
            b.fault,
        )
        np.testing.assert_array_equal(a.values, b.values)


@given(
    st.lists(st.floats(-1e100, 1e100) | st.just(np.nan), max_size=20),
    st.lists(st.text(), min_size=2, max_size=2, unique=True),
    *(st.sampled_from(list(table)) for table in (PENALTIES, FEATURE_MAPS, SOLVERS)),
    st.floats(0, 1e6),
)
def test_scenes_round_trip(tmp_path_factory, values, words, penalty, features, solver, strength):
    labels = Column(words[1], np.arange(len(values)) % 2.0, tuple(words))
    table = Table(
        (Column(words[0], np.array(values), spellings={1.0: "+1"}), labels), 3 * np.arange(len(values)), tuple(words)
    )
    scene = Scene(
        Data(table, words[1], (words[0],), words[0], original=table),
        solvers=(SolverSpec(solver), SolverSpec("gd", {"step": 0.1})),
    )
    scene = having(scene, model__penalty=penalty, model__features=features, model__strength=strength)
    path = tmp_path_factory.mktemp("scenes") / "scene.logreg"
    files.save(path, scene)
    loaded = files.load(path)
    same_tables(loaded.data.table, table)
    assert loaded.data.original is loaded.data.table
    assert having(loaded, data__table=table, data__original=table) == scene


def test_a_saved_scene_reproduces_its_run(tmp_path):
    scene = sample(
        "moons", 300, model__features="rbf", model__holdout=0.2, seed=7, solvers=(SolverSpec("sgd", max_iter=50),)
    )
    scene = edits.add_points(scene, np.array([1 / 3]), np.array([0.1]), 0)
    files.save(tmp_path / "a.logreg", scene)
    assert (solved(files.load(tmp_path / "a.logreg")).run.weights == solved(scene).run.weights).all()


def test_a_version_1_file_opens_whole():
    """This file must never be regenerated."""
    scene = files.load(VERSION_1)
    assert (len(scene.data.table), len(scene.data.original), scene.data.classes) == (21, 20, ("0", "1"))
    assert [choice.name for choice in scene.solvers] == ["newton", "gd"]
    assert (scene.model.penalty, scene.model.strength, scene.view.threshold, scene.look.tab) == (
        "l2",
        0.5,
        0.4,
        "quality",
    )
    table = scene.data.table
    z = (table["hours"].values - table["hours"].values.mean()) / table["hours"].values.std()
    start = np.logaddexp(0, -(2 * table["pass"].values - 1) * (0.5 - z)).sum() + 0.25
    assert solved(scene).run.objective[0] == pytest.approx(start)


def leaves(node, path=()):
    children = node.items() if isinstance(node, dict) else enumerate(node[:3]) if isinstance(node, list) else ()
    return [path] * bool(path) + [leaf for key, child in children for leaf in leaves(child, (*path, key))]


def edited(path, value):
    document = node = json.loads(VERSION_1.read_bytes())
    for key in path[:-1]:
        node = node[key]
    node[path[-1]] = value
    return json.dumps(document).encode()


@pytest.mark.parametrize(
    ("path", "value", "named"),
    [
        (["version"], 3, "version 3"),
        (["scene", "model", "strength"], -1, "model.strength"),
        (["scene", "model", "lambda"], 1, "lambda"),
        (["scene", "solvers", 1, "name"], "__import__", "solvers[1].name"),
        (["scene", "data", "target"], "nope", "data.target"),
        (["tables", 0, "columns", 1, "values", 0], 7, "columns[1].values"),
    ],
)
def test_a_bad_field_is_named(path, value, named):
    with pytest.raises(InputError) as refusal:
        files.decode(edited(path, value), "a.logreg")
    assert named in str(refusal.value)


@settings(max_examples=400)
@given(
    st.data(),
    st.sampled_from(
        [None, True, -1, 0, 1, 3, 0.5, 1e99, 1e300, "", "x", "hours", [], [0], [0, 5], ["pass"], {}, {"a": 1}]
    ),
)
def test_a_hand_edited_file_ends_in_a_result_or_a_message(data, value):
    path = data.draw(st.sampled_from(leaves(json.loads(VERSION_1.read_bytes()))))
    try:
        scene = files.decode(edited(path, value), "a.logreg")
    except InputError as refusal:
        assert "a.logreg" in str(refusal) and "\n" not in str(refusal)
    else:
        assert analysed(scene).settled


@given(st.integers(0, 2000), st.binary(max_size=4))
def test_a_damaged_file_is_refused(cut, junk):
    with pytest.raises(InputError, match=r"a\.logreg"):
        files.decode(VERSION_1.read_bytes()[:cut] + junk, "a.logreg")


def test_a_full_disk_harms_no_earlier_file(tmp_path, monkeypatch):
    path = tmp_path / "a.logreg"
    path.write_bytes(b"earlier")

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        files.save(path, sample())
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"earlier"]


def test_saving_keeps_a_private_file_private(tmp_path):
    path = tmp_path / "a.logreg"
    path.touch(0o600)
    before = stat.S_IMODE(path.stat().st_mode)
    files.save(path, sample())
    assert stat.S_IMODE(path.stat().st_mode) == before


def test_what_a_crash_left_goes_with_the_next_save_and_any_name_can_be_saved(tmp_path):
    (tmp_path / ".a[1].logreg.4242.part").write_bytes(b"half")
    for name in "a[1].logreg", "n" * 248 + ".logreg":
        files.save(tmp_path / name, sample())
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".logreg"] * 2


def test_a_large_table_round_trips_exactly(tmp_path):
    scene = edits.add_points(sample(size=100_000), np.array([1 / 3]), np.array([np.nan]), 0)
    files.save(tmp_path / "a.logreg", scene)
    assert isinstance(json.loads((tmp_path / "a.logreg").read_bytes())["tables"][0]["ids"], str)
    same_tables(files.load(tmp_path / "a.logreg").data.table, scene.data.table)


def test_a_version_1_lesson_opens_whole():
    lesson = files.load(VERSION_1.with_suffix(".lesson"))
    first, second, third = lesson.slides
    words = first.title, first.text, first.formula, first.question, first.answer, first.iteration
    assert (lesson.title, *words) == ("Week 3", "Moons", "Two arcs.", r"\sigma(z)", "Will a line do?", "No.", 2)
    assert first.scene.data.table["x₁"].values[-2:].tolist() == [0.5, -1.25]
    assert (second.play, second.scene.model.link, second.scene.solver.settings["step"]) == (True, "cloglog", 0.5)
    assert third.figure == "step-cost" and third.scene.data.table is first.scene.data.table
    assert all(analysed(slide.scene).runs for slide in lesson.slides)

import csv

import numpy as np
import pytest

from logreg_gui.analysis.results import Request, fitted
from logreg_gui.data.reading import read_table, read_text
from logreg_gui.export.tables import NEEDS, write_table
from logreg_gui.scene import edits, sources
from tests.scenes import preset, race_scene, sample, solved

NAMES = ["age<limit", "<b>x</b>", "R&D", "=1+1", 'say "hi"\nthen']


def awkward_scene():
    header = ",".join('"' + name.replace('"', '""') + '"' for name in NAMES)
    random = np.random.default_rng(0)
    rows = [
        ",".join([*map(str, random.normal(size=4).tolist()), random.choice(["=cmd()", "<i>no"])]) for _ in range(40)
    ]
    data = sources.table_data(read_text("\n".join([header, *rows])), "<h1>&", NAMES[4], NAMES[:4])
    return sources.with_table(sample(), data)


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("scene", [awkward_scene(), preset("penguins"), sample("three-blobs")])
def test_exported_points_load_again_unchanged(scene, tmp_path):
    write_table(tmp_path / "p.csv", solved(scene), "points")
    again = read_table(tmp_path / "p.csv")
    for column in scene.data.table.columns:
        assert again[column.name].levels == column.levels
        np.testing.assert_array_equal(again[column.name].values, column.values)
    guessed = sources.table_data(again, "")
    assert guessed.target == scene.data.target and set(guessed.inputs) <= set(scene.data.table.names)
    total = sum(again[f"P({name})"].values for name in scene.data.classes)
    np.testing.assert_allclose(total[~np.isnan(total)], 1)


@pytest.mark.parametrize("name", ["points", "coefficients", "iterates"])
def test_no_cell_is_a_formula_and_edits_are_declared(name, tmp_path):
    scene = edits.add_points(awkward_scene(), np.zeros(1), np.zeros(1), 0)
    write_table(tmp_path / "t.csv", fitted(Request(scene, NEEDS[name])), name)
    rows = rows_of(tmp_path / "t.csv")
    cells = [cell for row in rows for cell in row]
    assert "'=1+1" in cells
    assert not any(cell.startswith(("=", "@", "+", "'-")) for cell in cells)
    assert "added" in rows[-1][-1]


def test_iterates_are_the_runs(tmp_path):
    results = solved(race_scene())
    write_table(tmp_path / "i.csv", results, "iterates")
    weights = np.array([row[7:] for row in rows_of(tmp_path / "i.csv")[1:]], dtype=float)
    assert (weights == np.vstack([run.weights for run in results.runs])).all()

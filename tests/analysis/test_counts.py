"""A row with count n is n copies of it."""

import runpy

import numpy as np
import pytest
import statsmodels.api as sm

from logreg_gui.analysis import derived, splits
from logreg_gui.analysis.results import Request, fitted
from logreg_gui.data.reading import read_table
from logreg_gui.data.table import Table
from logreg_gui.engine.solvers import SOLVERS
from logreg_gui.export.script import write_script
from logreg_gui.limits import InputError
from logreg_gui.scene import edits, files, sources
from logreg_gui.scene.grouping import source_table
from logreg_gui.scene.scene import Scene, SolverSpec
from tests.analysis.tables import column
from tests.scenes import having, preset, solved

close = np.testing.assert_allclose
MODELS = [
    {},
    {"model__link": "probit", "model__standardize": False},
    {"model__balanced": True},
    {"model__penalty": "elasticnet", "model__features": "poly", "model__settings": {"degree": 2}},
    {"model__penalty": "firth"},
    {"model__penalty": "l2", "model__intercept": False},
]


def scene_of(columns, **roles):
    table = Table(
        tuple(column(name, np.asarray(values)) for name, values in columns.items()), np.arange(len(columns["x"]))
    )
    data = sources.table_data(table, "table", **roles)
    return sources.with_table(Scene(data), data)


def counted_and_expanded(seed, classes=2, **changes):
    random = np.random.default_rng(seed)
    columns = {"x": random.normal(size=30) * 3 + 5, "g": random.choice(["a", "b"], 30), "y": np.arange(30) % classes}
    counts = random.integers(0, 7, 30)
    counted = scene_of(columns | {"n": counts}, target="y", counts="n")
    expanded = scene_of({name: np.repeat(values, counts) for name, values in columns.items()}, target="y")
    return having(counted, **changes), having(expanded, **changes)


@pytest.mark.parametrize("seed", range(8))
def test_every_statistic_and_rival_is_that_of_the_expanded_table(seed):
    changes = MODELS[seed] if seed < len(MODELS) else {"classes": 3, "model__multiclass": ["pivot", "ovr"][seed % 2]}

    def figures(scene):
        results = fitted(Request(scene, (derived.COEFFICIENTS, derived.QUALITY)))
        table, quality, svm = results[derived.COEFFICIENTS], results[derived.QUALITY], results[derived.SVM]
        scores = [(each.confusion, each.log_loss) for each, *_ in quality.scores.values()]
        return [
            *(table.weights, table.estimates, table.errors, table.ratio_p, table.interval, table.aic),
            *(table.deviance, table.null_deviance, results.optimum.objective, results[derived.ACCURACY]),
            *(*quality.calibration, *(quality.roc or ()), *sum(scores, ()), svm and svm.weights),
        ]

    scenes = counted_and_expanded(seed, view__naive_bayes="separate", view__svm=True, **changes)
    for ours, theirs in zip(*map(figures, scenes), strict=True):
        assert (ours is None) == (theirs is None)
        if ours is not None:
            close(ours, theirs, rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize("solver", SOLVERS)
def test_every_solver_takes_the_steps_that_it_takes_on_the_expanded_table(solver):
    changes = {"solvers": (SolverSpec(solver, max_iter=8),), "model__penalty": "l2", "model__balanced": True}
    counted, expanded = (solved(scene) for scene in counted_and_expanded(1, **changes))
    assert counted.model.problem.rows < expanded.model.problem.rows
    for name in "weights", "objective", "gradient_norm":
        close(getattr(counted.run, name)[:4], getattr(expanded.run, name)[:4], rtol=1e-7, atol=1e-10)
    close(counted.run.passes[:3], expanded.run.passes[:3])


@pytest.mark.parametrize("solver", [name for name, solver in SOLVERS.items() if solver.seeded])
def test_batches_of_a_huge_table_are_drawn_without_listing_its_cases(solver):
    columns = {"x": [0, 0, 1, 1], "y": [0, 1, 0, 1], "n": np.array([3, 1, 1, 3]) * 10**10}
    results = solved(having(scene_of(columns, target="y", counts="n"), solvers=(SolverSpec(solver, max_iter=300),)))
    assert results.run.objective[-1] < 1.02 * results.optimum.objective


def test_the_lambda_path_is_that_of_the_expanded_table():
    ours, theirs = (fitted(Request(s, (derived.PATH,)))[derived.PATH] for s in counted_and_expanded(2))
    close(ours.weights, theirs.weights, atol=1e-5)
    close(ours.loss[0], theirs.loss[0], rtol=1e-2)  # the folds are other draws, which the intercept hardly sees


def test_hold_outs_and_folds_split_cases():
    dataset = solved(preset("berkeley", model__holdout=0.25)).model.dataset
    assert dataset.test.class_sizes.tolist() == [693, 439]
    assert dataset.train.total + dataset.test.total == 4526
    assert len(np.intersect1d(dataset.train.ids, dataset.test.ids)) >= 23
    held = [test for _, test in splits.folds(dataset.train, 5, 0)]
    assert np.ptp([cases.class_sizes for cases in held], axis=0).max() <= 1
    close(sum(np.bincount(cases.ids, cases.counts, 24) for cases in held), dataset.train.counts)


def test_the_presets_give_the_published_fits():
    beetles, berkeley = (solved(preset(name)) for name in ("beetles", "berkeley"))
    close(beetles.model.coefficients(beetles.optimum.weights)[0], [-60.717, 34.270], atol=1e-3)
    assert berkeley.model.coefficients(berkeley.optimum.weights)[0, -1] == pytest.approx(-0.0999, abs=1e-4)


@pytest.mark.parametrize(
    ("text", "counts", "successes"),
    [
        ("a,b,Freq|u,no,3|u,yes,9|v,no,0|v,yes,4", "Freq", None),
        ("a,b,people|u,no,3|u,yes,9|v,no,7|v,yes,4", "people", None),
        ("dose,y,n|1.5,0,3|1.5,1,9|2.5,0,7|2.5,1,4|3.5,1,6", "n", None),
        ("a,b,age|u,no,31|u,yes,49|v,no,27|v,yes,44", None, None),
        ("a,b,count|u,no,3|u,no,9|v,no,7|v,yes,4", None, None),
        ("count,score,y|3,1.5,0|9,2.5,1|7,3.25,0|4,0.5,1|8,4.5,1", None, None),
        ("dose,sex,dead,n|1,f,2,20|2,f,9,20|1,m,4,20|2,m,13,20", "cases", "dead"),
        ("Age,Total,Menarche|9.2,376,0|12.3,100,16|13.3,106,67|17.6,1049,1049", "cases", "Menarche"),
        ("x,n,y|" + "|".join(f"{k / 7},{5 + k % 9},{k % 3}" for k in range(20)), None, None),
        ("dose,dead,alive|1,2,18|2,9,11|4,15,5", "cases", "dead"),
        ("wins,total,outcome|2,9,no|5,7,yes|3,9,no|6,8,yes|2,9,yes", None, None),
    ],
)
def test_counted_tables_are_recognised_and_the_guess_is_said(tmp_path, text, counts, successes):
    (tmp_path / "table.csv").write_text(text.replace("|", "\n"))
    data = sources.table_data(read_table(tmp_path / "table.csv"), "table")
    assert (data.counts, data.grouping and data.grouping.successes) == (counts, successes)
    assert any("several cases" in note for note in data.table.notes) == bool(counts)


@pytest.mark.parametrize(
    ("roles", "cause"),
    [
        ({"counts": "x"}, "whole number"),
        ({"successes": "n", "trials": "k"}, "more successes than trials"),
        ({"successes": "k"}, "trials"),
        ({"counts": "n", "inputs": ["n"]}, "holds the counts"),
    ],
)
def test_unusable_counts_are_refused(roles, cause):
    with pytest.raises(InputError, match=cause):
        scene_of({"x": [0.5, 1, 2], "k": [2, 3, 4], "n": [5, 5, 6]}, **roles)


@pytest.mark.parametrize(
    "text",
    [
        "id,x,dead,alive,total,percent|1,0.5,2,18,20,10|2,1.5,9,12,21,42.9|3,2.5,15,5,20,75",
        "x,dead,total|a,2,20|b,9,21|c,15,20",
        "x,y,count,share|a,no,3,0.19|a,yes,9,0.56|b,no,0,0|b,yes,4,0.25",
        "x,cases,y,P(no),P(yes),predicted|1,3,no,.2,.8,yes|1,9,yes,.2,.8,yes|2,7,no,.6,.4,no|2,4,yes,.6,.4,no",
    ],
)
def test_what_restates_the_counts_is_no_input(tmp_path, text):
    (tmp_path / "table.csv").write_text(text.replace("|", "\n"))
    data = sources.table_data(read_table(tmp_path / "table.csv"), "table")
    assert data.counts and data.inputs == ("x",)


def test_edits_of_a_grouped_table_survive_a_file_and_a_change_of_roles():
    scene = edits.add_points(preset("beetles"), np.array([1.75]), np.array([0.0]), 1)
    scene = edits.move_points(scene, np.array([1]), -0.01, 0)  # the six that the lowest dose killed
    scene = files.decode(files.encode(scene), "scene")
    lines = source_table(scene.data)
    assert (lines["killed"].values.sum(), lines["total"].values.sum(), len(lines)) == (292, 482, 10)
    again = sources.with_columns(scene, sources.table_data(lines, "beetles", successes="killed", trials="total"))
    killed, total = lines["killed"].values, lines["total"].values
    design = sm.add_constant(lines["log_dose"].values)
    theirs = sm.GLM(np.column_stack([killed, total - killed]), design, sm.families.Binomial()).fit()
    for results in map(solved, (scene, again)):
        close(results.model.coefficients(results.optimum.weights)[0], theirs.params, rtol=1e-6)
    assert source_table(sources.reverted(again).data)["total"].values.sum() == 481


@pytest.mark.parametrize("changes", [*MODELS, {"classes": 3}])
def test_scripts_keep_the_counts(tmp_path, changes):
    counted, expanded = counted_and_expanded(3, **changes)
    write_script(tmp_path / "fit.py", solved(counted))
    close(runpy.run_path(tmp_path / "fit.py")["weights"].ravel(), solved(expanded).optimum.weights, atol=1e-4)

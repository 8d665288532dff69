"""Points, coefficients and iterates as CSV. Text that a spreadsheet would run as a formula is guarded."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from logreg_gui.analysis.derived import BEST_WEIGHTS, COEFFICIENTS
from logreg_gui.analysis.results import Results
from logreg_gui.analysis.sweep import SWEEP
from logreg_gui.checkpoint import checkpoint
from logreg_gui.data.reading.formulas import guarded
from logreg_gui.data.table import FIRST_PLACED_ID, Column, Table
from logreg_gui.engine.arrays import Matrix, Vector, row_blocks
from logreg_gui.engine.names import distinct
from logreg_gui.export import sweep
from logreg_gui.export.report import coefficient_rows
from logreg_gui.runtime.derived import Derived
from logreg_gui.scene.originals import describe_edits, differing
from logreg_gui.scene.writing import atomic

Rows = Sequence[Sequence[str]]
NEEDS: dict[str, tuple[Derived[Any], ...]] = {
    "points": (),
    "coefficients": (COEFFICIENTS,),
    "iterates": (),
    "sweep": (SWEEP,),
}  # beyond the race
NUMBER = re.compile(r"[-+]?(\d+\.?\d*(e[-+]?\d+)?|inf)")


def delimited(rows: Iterable[Sequence[str]], separator: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(
        [c if NUMBER.fullmatch(c) else guarded(c) for c in row] for row in rows
    )
    return text.getvalue()


def exact(value: float) -> str:
    return "" if np.isnan(value) else repr(float(value))


def points(results: Results) -> Iterator[Rows]:
    """Every row and column of the table, then the predictions of the optimum for the rows that were usable."""
    model, data = results.model, results.scene.data
    assert model is not None
    table, dataset, names = data.table, model.dataset, model.dataset.class_names
    probabilities, predicted, part = np.full((len(names), len(table)), np.nan), *np.full((2, len(table)), np.nan)
    for k, cases in enumerate((dataset.train, dataset.test)):
        if cases:
            rows, z = np.searchsorted(table.ids, cases.ids), model.predictor(results[BEST_WEIGHTS], cases.values)
            probabilities[:, rows], part[rows] = model.likelihood.probabilities(z), k
            predicted[rows] = model.decide(z, results.scene.view.threshold)
    added = prediction_columns(names, probabilities, predicted)
    if dataset.test and dataset.test.counts is not None:  # a row's cases can be on both sides
        held = np.where(np.isnan(part), np.nan, 0.0)
        held[np.searchsorted(table.ids, dataset.test.ids)] = dataset.test.counts
        added.append(Column("cases held out", held))
    elif dataset.test:
        added.append(Column("used for", part, ("training", "testing")))
    if data.left_out:
        added.append(Column("left out", (~data.kept).astype(float), ("no", "yes")))
    if data.original is not None and describe_edits(data):
        origin = np.where(table.ids >= FIRST_PLACED_ID, 2.0, differing(table, data.original))
        added.append(Column("origin", origin, ("as loaded", "changed by hand", "added by hand")))
    yield from with_columns(table, added)


def prediction_columns(names: tuple[str, ...], probabilities: Matrix, predicted: Vector) -> list[Column]:
    chances = [Column(f"P({name})", values) for name, values in zip(names, probabilities)]
    return [*chances, Column("predicted", predicted, names)]


def with_columns(table: Table, added: list[Column]) -> Iterator[Rows]:
    marks = {len(table.names) + k: "this fit" for k in range(len(added))}
    yield [distinct([*table.names, *(column.name for column in added)], marks)]
    for block in row_blocks(len(table), len(table.columns) + len(added), cells=4_000):
        yield list(zip(*(map(column.text, column.values[block].tolist()) for column in (*table.columns, *added))))


def coefficients(results: Results) -> Iterator[Rows]:
    rows = coefficient_rows(results[COEFFICIENTS], exact)
    edits = describe_edits(results.scene.data)
    yield [[*rows[0], "data edited"], *([*row, edits] for row in rows[1:])] if edits else rows


def iterates(results: Results) -> Iterator[Rows]:
    """The weights are in the coordinates that the solvers work in."""
    assert results.model is not None
    edits = [text for text in [describe_edits(results.scene.data)] if text]
    heading = ["run", "solver", "iteration", "passes", "seconds", "objective", "gradient norm per row"]
    marks = {len(heading) + k: "weight" for k in range(results.model.problem.size)}
    yield [distinct([*heading, *results.model.weight_names, *["data edited"] * len(edits)], marks)]
    for k, (name, run) in enumerate(zip(results.names, results.runs), start=1):
        figures = np.column_stack([run.passes, run.seconds, run.objective, run.gradient_norm, run.weights])
        for block in row_blocks(len(figures), figures.shape[1], cells=4_000):
            numbered = enumerate(figures[block].tolist(), block.start)
            yield [[str(k), name, str(i), *map(exact, row), *edits] for i, row in numbered]


def members(results: Results) -> Iterator[Rows]:
    yield sweep.rows(results)


def write_table(path: Path, results: Results, name: str) -> None:
    write_rows(
        path, {"points": points, "coefficients": coefficients, "iterates": iterates, "sweep": members}[name](results)
    )


def write_rows(path: Path, blocks: Iterable[Rows]) -> None:
    with atomic(path) as file:
        file.write("\N{BYTE ORDER MARK}".encode())  # without it, Excel garbles λ and x₁
        for rows in blocks:
            checkpoint()
            file.write(delimited(rows).encode())

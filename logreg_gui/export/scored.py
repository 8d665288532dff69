"""A second table under the fitted model: its scores in words and JSON, and each row's probabilities as CSV."""

from pathlib import Path
from typing import Any

from logreg_gui.analysis.derived import BEST_WEIGHTS
from logreg_gui.analysis.results import Results
from logreg_gui.analysis.scoring import Scored, score_table
from logreg_gui.data.reading import read_table
from logreg_gui.data.reading.progress import Progress
from logreg_gui.export.tables import prediction_columns, with_columns, write_rows
from logreg_gui.limits import InputError
from logreg_gui.scene.writing import readable_name

SEPARATED = "The classes separate, so these come from the last iterate and are overconfident. Add a penalty."


def score_file(results: Results, path: Path, progress: Progress = lambda done: None) -> Scored:
    """Read a table, and predict its rows with the optimum. Any thread may call it."""
    scene, model, name = results.scene, results.model, readable_name(path)
    assert model is not None and results.optimum is not None
    try:
        table = read_table(path, progress=progress)
        scored = score_table(model, results[BEST_WEIGHTS], scene.view.threshold, scene.data, table)
    except InputError as error:
        raise error if name in str(error) else InputError(f"{name}: {error}") from None
    return scored.noting(SEPARATED) if results.optimum.separation else scored


def figures(scored: Scored) -> list[list[str]]:
    rows = [["rows predicted", f"{scored.rows_predicted:,} of {len(scored.table):,}"]]
    if scores := scored.scores:
        rows += [["cases scored", f"{scored.cases:,}"], ["accuracy", f"{scores.accuracy:.1%}"]]
        rows += [["log-loss per case", f"{scores.log_loss:.4g}"]]
    return rows if scored.auc is None else [*rows, ["AUC", f"{scored.auc:.4f}"]]


def confusion(scored: Scored) -> list[list[str]]:
    if scored.scores is None:
        return []
    names, counts = scored.class_names, scored.scores.confusion.tolist()
    lines = ([f"is {name}", *(f"{count:,}" for count in row)] for name, row in zip(names, counts))
    return [["", *(f"predicted {name}" for name in names)], *lines]


def printed(scored: Scored, path: Path) -> str:
    lines = [f"Scored {readable_name(path)}:", *(f"  {name:<18}{value}" for name, value in figures(scored))]
    cells = confusion(scored)
    widths = [max(map(len, column)) for column in zip(*cells)]
    lines += ["  " + "  ".join(map(str.rjust, row, widths)) for row in cells]
    return "\n".join([*lines, *scored.notes])


def summary(scored: Scored, path: Path) -> dict[str, Any]:
    scores = scored.scores
    return {
        "file": readable_name(path),
        "rows": len(scored.table),
        "rows_predicted": scored.rows_predicted,
        "cases_scored": scored.cases,
        "accuracy": scores and scores.accuracy,
        "log_loss": scores and scores.log_loss,
        "auc": scored.auc,
        "confusion": scores and scores.confusion.tolist(),
        "notes": list(scored.notes),
    }


def write_predictions(path: Path, scored: Scored) -> None:
    added = prediction_columns(scored.class_names, scored.probabilities, scored.predicted)
    write_rows(path, with_columns(scored.table, added))

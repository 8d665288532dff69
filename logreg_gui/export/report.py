"""A fit as JSON, as a table of coefficients, and in words."""

from collections.abc import Callable
from typing import Any

import numpy as np

from logreg_gui.analysis.inference import Inference
from logreg_gui.analysis.model import Model
from logreg_gui.analysis.odds import level_terms, table_units
from logreg_gui.analysis.results import Results
from logreg_gui.analysis.verdict import collinearity, verdict
from logreg_gui.engine.arrays import Matrix
from logreg_gui.engine.driver import Outcome
from logreg_gui.limits import counted
from logreg_gui.scene.sources import describe_edits


def figure(value: float) -> str:
    return "" if np.isnan(value) else f"{value:.4g}"


def ratio(value: float, digits: int = 4) -> str:
    """Close to 1, spell three digits of the difference from 1."""
    distance = abs(value - 1)
    if 0 < distance < 10.0 ** (2 - digits):
        digits = min(3 - int(np.floor(np.log10(distance))), 15)
    return "" if np.isnan(value) else f"{value:.{digits}g}"


def p_value(value: float) -> str:
    return "" if np.isnan(value) else "< 1e-16" if value < 1e-16 else f"{value:.2g}" if value < 1e-3 else f"{value:.3f}"


SPELLINGS: dict[str, Callable[[float], str]] = {"Wald p": p_value, "LR p": p_value}
SPELLINGS |= dict.fromkeys(("odds", "odds ratio", "2.5%", "97.5%"), ratio)


def coefficient_columns(table: Inference) -> dict[str, Matrix]:
    """Return the valid figures, by heading."""
    model = table.model
    # L1's zeros are in the weights as fitted; converting a polynomial to the data's units mixes them away.
    as_fitted = table.weights.reshape(model.problem.shape) if model.features.term_scaling else None
    columns = {
        "estimate": table.estimates,
        "standardised": as_fitted,
        "std. error": table.errors,
        "z": table.z,
        "Wald p": table.wald_p,
        "LR p": table.ratio_p,
        **(_odds_columns(table) if table.has_odds else {}),
    }
    return {heading: values for heading, values in columns.items() if values is not None}


def _odds_columns(table: Inference) -> dict[str, Matrix]:
    units, levels = table_units(table), level_terms(table.model)
    units[: table.model.features.intercept] = np.nan
    with np.errstate(over="ignore"):
        odds, *interval = (np.exp(units * values) for values in (table.estimates, *(table.interval or ())))
    columns = {}
    if np.nanmin(units) != 1 or np.nanmax(units) != 1:
        columns["per"] = np.broadcast_to(units, odds.shape)
    if levels.any():
        columns["odds"] = np.where(levels, odds, np.nan)
    if not levels.all():
        columns["odds ratio"] = np.where(levels, np.nan, odds)
    return columns | dict(zip(("2.5%", "97.5%"), interval))


def coefficient_rows(table: Inference, spell: Callable[[float], str] | None = None) -> list[list[str]]:
    """Return the heading, then a row for each weight."""
    columns = coefficient_columns(table)
    cells = [[*map(spell or SPELLINGS.get(name, figure), values.ravel())] for name, values in columns.items()]
    return [["term", *columns], *map(list, zip(table.model.weight_names, *cells))]


def modelled(model: Model, output: int = 0) -> str:
    """Name the event whose odds an output describes."""
    name = model.output_names[output]
    if model.binary or model.one_vs_rest or model.likelihood.shift_invariant:
        return name
    return f"{name} rather than {next(n for n in model.dataset.class_names if n not in model.output_names)}"


def odds_sentence(table: Inference, target: str) -> str | None:
    """Say in plain words what the strongest coefficient means."""
    if not table.has_odds:
        return None
    model, first = table.model, int(table.model.features.intercept)
    estimates = table.estimates[:, first:].copy()
    strength = model.problem.to_standard(table.weights).reshape(model.problem.shape)[:, first:].copy()
    if levels := model.dataset.level_inputs:  # these are log-odds: a ratio compares each with the first
        estimates[:, levels] -= estimates[:, levels[:1]]
        strength[:, levels] = estimates[:, levels] * model.dataset.train.values[levels].std(axis=1)
    strength = np.abs(strength)
    strength[:, levels[:1]] = -1  # never compare a level with itself
    output, term = np.unravel_index(strength.argmax(), strength.shape)
    coding = next(coding for coding in model.dataset.codings.values() if term in coding.inputs)
    weight, column = estimates[output, term], coding.column
    if coding.levels is not None:
        change = f"Having {model.features.names[term + first]} rather than {column.text(coding.levels[0])}"
    else:  # choose a unit in which the factor is readable
        unit = 1.0 if weight == 0 or 0.05 < abs(weight) < 5 else 10 ** np.round(np.log10(0.7 / abs(weight)))
        amount = "One more" if unit == 1 else f"An increase of {unit:g}"
        noun = "day" if column.is_date else "unit"
        change = f"{amount} {noun} of {column.name}" if unit == 1 else f"{amount} {noun}s in {column.name}"
        weight *= unit
    others = ", the other inputs fixed" * (len(model.dataset.codings) > 1)
    factor = ratio(np.exp(min(weight, 700)), digits=3)
    return f"{change} multiplies the odds of {target} = {modelled(model, int(output))} by {factor}{others}."


def equations(table: Inference, most_terms: int = 12) -> list[str]:
    model, lines = table.model, []
    for output, row in enumerate(table.estimates):
        terms = [
            (value, "" if k < model.features.intercept else f"·{name}")
            for k, (value, name) in enumerate(zip(row, model.features.names))
            if value
        ]
        text = " ".join(f"{'−' if value < 0 else '+'} {abs(value):.4g}{name}" for value, name in terms[:most_terms])
        left = "score" if model.likelihood.shift_invariant else model.link.scale_name
        lines.append(
            f"{left}({modelled(model, output)}) = {text.removeprefix('+ ') or 0}{' + …' * (len(terms) > most_terms)}"
        )
    return lines


def fit_figures(table: Inference) -> str:
    aic = "" if table.aic is None else f", AIC {table.aic:.5g}"
    return f"Deviance {table.deviance:.5g} (null {table.null_deviance:.5g}){aic}, McFadden's R² {table.pseudo_r2:.3f}."


def notes(results: Results) -> list[str]:
    model, optimum, data = results.model, results.optimum, results.scene.data
    assert model is not None and optimum is not None
    said = list(data.table.notes)
    if edits := describe_edits(data):
        said.append(f"The data differ from their source: {edits}.")
    if model.dataset.dropped:
        said.append(f"{counted(model.dataset.dropped, 'row')} with a missing value left out.")
    if model.dataset.test:
        said.append(f"{counted(len(model.dataset.test), 'row')} held out for testing.")
    if results.outcome(results.run) is not Outcome.CONVERGED:
        said.append(verdict(results).text)
    return said + [text for text in [collinearity(model, optimum)] if text]


def by_class(model: Model, values: Matrix) -> dict[str, dict[str, float]]:
    """Name the entries of an outputs × terms table."""
    return {name: dict(zip(model.features.names, row)) for name, row in zip(model.output_names, values.tolist())}


def summary(results: Results, table: Inference, guesses: list[str]) -> dict[str, Any]:
    """Return the object that `fit --json` prints. Its coefficients are the named solver's."""
    model, optimum, run = table.model, results.optimum, results.run
    assert optimum is not None
    outcome = results.outcome(run)
    at_optimum = outcome is Outcome.CONVERGED
    optional = {
        "std_errors": by_class(model, table.errors) if table.errors is not None and at_optimum else None,
        "aic": table.aic if at_optimum else None,
        "null_deviance": table.null_deviance,
    }
    return {
        "status": outcome,
        "separation": optimum.separation,
        "rank_deficient": optimum.rank_deficient,
        "rows_used": model.problem.rows,
        "rows_dropped": model.dataset.dropped,
        "iterations": run.iterations,
        "seconds": model.seconds + float(run.seconds[-1]),
        "nll": model.problem.at(run.weights[-1]).nll,
        "objective": float(run.objective[-1]),
        "coefficients": by_class(model, model.coefficients(run.weights[-1])),
        **{key: value for key, value in optional.items() if value is not None},
        "notes": guesses + notes(results),
    }


def printed(results: Results, table: Inference, guesses: list[str]) -> str:
    """Return what `fit` prints for people."""
    rows = [[" ".join(cell.split()) for cell in row] for row in coefficient_rows(table)]
    widths = [max(map(len, column)) for column in zip(*rows)]
    lines = ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in rows]
    data, model, said = results.scene.data, table.model, verdict(results).text
    subject = (
        f"P({data.target} = {modelled(model)})"
        if model.binary
        else f"{data.target}, by {results.scene.model.multiclass},"
    )
    short = results.outcome(results.run) not in (Outcome.CONVERGED, Outcome.SEPARATED)
    remarks = [
        odds_sentence(table, data.target),
        fit_figures(table),
        "The table is that of the optimum, not of this solver's last iterate." if short else None,
        *guesses,
        *(note for note in notes(results) if note not in said),
        *table.notes,
    ]
    return "\n".join(
        [f"Model of {subject} on {counted(model.problem.rows, 'row')}. {said}", "", *lines, "", *filter(None, remarks)]
    )

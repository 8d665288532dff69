"""A fit as JSON, as a table of coefficients, and in words."""

from collections.abc import Callable
from functools import partial
from itertools import compress
from typing import Any

import numpy as np

from logreg_gui.analysis.cases import Cases
from logreg_gui.analysis.inference import Inference
from logreg_gui.analysis.model import Model
from logreg_gui.analysis.odds import deviations, level_terms, number_terms, sole_terms, table_units
from logreg_gui.analysis.results import Results
from logreg_gui.analysis.verdict import collinearity, verdict
from logreg_gui.engine.arrays import Array, Matrix, Vector
from logreg_gui.engine.driver import Outcome
from logreg_gui.limits import counted, first_few
from logreg_gui.scene.originals import describe_edits


def figure(value: float) -> str:
    return "" if np.isnan(value) else f"{value:.4g}"


def ratio(value: float, digits: int = 4) -> str:
    """Close to 1, spell three digits of the difference from 1."""
    distance = abs(value - 1)
    if 0 < distance < 10.0 ** (2 - digits):
        digits = min(3 - int(np.floor(np.log10(distance))), 15)
    return "" if np.isnan(value) else f"{value:.{digits}g}"


def p_value(value: float) -> str:
    if np.isnan(value):
        return ""
    if value < 1e-16:
        return "< 1e-16"
    return f"{value:.2g}" if value < 1e-3 else f"{value:.3f}"


SPELLINGS: dict[str, Callable[[float], str]] = {"Wald p": p_value, "LR p": p_value}
SPELLINGS |= dict.fromkeys(("odds", "odds ratio", "2.5%", "97.5%"), ratio)


def coefficient_columns(table: Inference, per_sd: bool = False) -> dict[str, Matrix]:
    """Return the valid figures, by heading. With `per_sd`, effects of numbers are for one standard deviation."""
    model = table.model
    per_sd &= model.features.has_plain_terms
    step = deviations(model) if per_sd else np.ones(model.problem.shape[1])
    # L1's zeros are in the weights as fitted; converting a polynomial to the data's units mixes them away.
    is_mixed = model.features.term_scaling and not model.features.has_plain_terms
    columns = {
        "SD": np.broadcast_to(np.where(number_terms(model), step, np.nan), model.problem.shape) if per_sd else None,
        "estimate": table.estimates * step,
        "standardised": table.weights.reshape(model.problem.shape) if is_mixed else None,
        "std. error": None if table.errors is None else table.errors * step,
        "z": table.z,
        "Wald p": table.wald_p,
        "LR p": table.ratio_p,
    }
    if table.has_odds:
        columns |= _odds_columns(table, step if per_sd else table_units(table), says_units=not per_sd)
    elif table.interval:
        columns |= {heading: end * step for heading, end in zip(("lower", "upper"), table.interval)}
    return {heading: values for heading, values in columns.items() if values is not None}


def _odds_columns(table: Inference, steps: Vector, says_units: bool) -> dict[str, Matrix]:
    units, levels = steps.copy(), level_terms(table.model)
    units[: table.model.features.intercept] = np.nan
    if table.aliased is not None:
        units[table.aliased] = np.nan
    with np.errstate(over="ignore"):
        odds, *interval = (np.exp(units * values) for values in (table.estimates, *(table.interval or ())))
    columns = {}
    if says_units and (np.nanmin(units) != 1 or np.nanmax(units) != 1):
        columns["per"] = np.broadcast_to(units, odds.shape)
    if levels.any():
        columns["odds"] = np.where(levels, odds, np.nan)
    if not levels.all():
        columns["odds ratio"] = np.where(levels, np.nan, odds)
    return columns | dict(zip(("2.5%", "97.5%"), interval))


def spelled(heading: str, value: float) -> str:
    return SPELLINGS.get(heading, figure)(value)


def coefficient_rows(table: Inference, spell: Callable[[float], str] | None = None) -> list[list[str]]:
    """Return the heading, then a row for each weight."""
    columns = coefficient_columns(table)
    cells = [[*map(spell or partial(spelled, name), values.ravel())] for name, values in columns.items()]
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
    model, sole = table.model, sole_terms(table.model)
    estimates, levels = table.estimates.copy(), np.flatnonzero(level_terms(model))
    strength = model.problem.to_standard(table.weights).reshape(model.problem.shape).copy()
    if len(levels):  # these are log-odds: a ratio compares each with the first
        estimates[:, levels] -= estimates[:, levels[:1]]
        strength[:, levels] = estimates[:, levels] * model.dataset.train.values[model.dataset.level_inputs].std(axis=1)
    inputs = {term: j for j, term in sole.items() if table.aliased is None or not table.aliased[term]}
    terms = [term for term in inputs if term not in levels[:1]]  # never compare a level with itself
    if not terms:
        return None
    output, best = np.unravel_index(np.abs(strength[:, terms]).argmax(), (len(strength), len(terms)))
    term = terms[best]
    coding = next(coding for coding in model.dataset.codings.values() if inputs[term] in coding.inputs)
    weight, column = estimates[output, term], coding.column
    if coding.levels is not None:
        change = f"Having {model.features.names[term]} rather than {column.text(coding.levels[0])}"
    else:  # choose a unit in which the factor is readable
        unit = 1.0 if weight == 0 or 0.05 < abs(weight) < 5 else 10 ** np.round(np.log10(0.7 / abs(weight)))
        if unit > 1:  # but no step is longer than the data are wide
            unit = min(unit, 10 ** np.floor(np.log10(max(np.ptp(model.dataset.train.values[inputs[term]]), 1))))
        amount = "One more" if unit == 1 else f"An increase of {unit:g}"
        noun = "day" if column.is_date else "unit"
        change = f"{amount} {noun} of {column.name}" if unit == 1 else f"{amount} {noun}s in {column.name}"
        weight *= unit
    others = ", the other inputs fixed" if len(model.dataset.codings) > 1 else ""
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
        more = " + …" if len(terms) > most_terms else ""
        left = "score" if model.likelihood.shift_invariant else model.link.scale_name
        lines.append(f"{left}({modelled(model, output)}) = {text.removeprefix('+ ') or 0}{more}")
    return lines


def fit_figures(table: Inference) -> str:
    aic = "" if table.aic is None else f", AIC {table.aic:.5g}"
    return f"Deviance {table.deviance:.5g} (null {table.null_deviance:.5g}){aic}, McFadden's R² {table.pseudo_r2:.3f}."


def _size(cases: Cases) -> str:
    return counted(cases.total, "row" if cases.counts is None else "case")


def notes(results: Results) -> list[str]:
    model, optimum, data = results.model, results.optimum, results.scene.data
    assert model is not None and optimum is not None
    used = [data.table[name] for name in (data.target, *data.inputs)]
    said = [*data.table.notes, *(column.note for column in used if column.note)]
    if edits := describe_edits(data):
        said.append(f"The data differ from their source: {edits}.")
    if model.dataset.dropped:
        gappy = [column.name for column in used if column.has_missing] or [str(data.counts)]
        listed = ", ".join(gappy[:6]) + (", …" if len(gappy) > 6 else "")
        said.append(f"{counted(model.dataset.dropped, 'row')} with a missing value left out, in {listed}.")
    if model.dataset.test:
        said.append(f"{_size(model.dataset.test)} held out for testing.")
    if unseen := model.dataset.unseen:
        listed = first_few(unseen, 6)
        said.append(f"Unseen in training, and so predicted as the reference level: {listed}.")
    if results.outcome(results.run) is not Outcome.CONVERGED:
        said.append(verdict(results).text)
    return said + [text for text in [collinearity(model, optimum)] if text]


def by_class(model: Model, values: Array) -> dict[str, dict[str, Any]]:
    """Turn outputs × terms into {class: {term: value}}. An aliased term has no error or interval, and is left out."""
    names, rows = model.features.names, values.tolist()
    known = np.asarray(~np.isnan(values).reshape(len(rows), len(names), -1).any(axis=2)).tolist()
    return {name: dict(compress(zip(names, row), kept)) for name, row, kept in zip(model.output_names, rows, known)}


def summary(results: Results, table: Inference, guesses: list[str]) -> dict[str, Any]:
    """Return the object that `fit --json` prints. Its coefficients are the named solver's."""
    model, optimum, run = table.model, results.optimum, results.run
    assert optimum is not None
    outcome = results.outcome(run)
    at_optimum = outcome is Outcome.CONVERGED
    method = "profile" if table.profile_interval else "wald"
    optional = {
        "std_errors": by_class(model, table.errors) if table.errors is not None and at_optimum else None,
        "intervals": by_class(model, np.stack(table.interval, axis=-1)) if table.interval and at_optimum else None,
        "interval_method": method if table.interval and at_optimum else None,
        "aic": table.aic if at_optimum else None,
        "null_deviance": table.null_deviance,
    }
    return {
        "status": outcome,
        "separation": optimum.separation,
        "rank_deficient": optimum.rank_deficient,
        "rows_used": model.problem.cases,
        "rows_dropped": model.dataset.dropped,
        "iterations": run.iterations,
        "seconds": model.seconds + float(run.seconds[-1]),
        "nll": model.problem.at(run.weights[-1]).nll,
        "objective": float(run.objective[-1]),
        "coefficients": by_class(model, model.coefficients(run.weights[-1])),
        **{key: value for key, value in optional.items() if value is not None},
        "notes": guesses + notes(results) + [note for note in table.notes if "Wald's" in note],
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
        [f"Model of {subject} on {_size(model.dataset.train)}. {said}", "", *lines, "", *filter(None, remarks)]
    )

"""A sweep's members as records, for JSON and for tables."""

from itertools import product
from math import isfinite
from typing import Any

from logreg_gui.analysis.measures import GAP_RESOLUTION
from logreg_gui.analysis.results import Results
from logreg_gui.analysis.sweep import SWEEP
from logreg_gui.engine.names import distinct

ALSO = {"gap": "gap", "floor": "noise_floor", "heldout": "heldout_loss", "validation": "cross_validated_loss"}


def records(results: Results) -> list[dict[str, Any]]:
    """Return one for each member that has run, with the last variable changing fastest. NaN becomes None."""
    sweep, found = results[SWEEP], []
    grid = sweep.grid
    names = grid.names(results.scene)
    for position, cell in product(sorted(grid.runs), product(*map(range, grid.shape))):
        if (member := sweep.members.get((position, cell))) is None:
            continue
        record: dict[str, Any] = {"solver": names[position]} if len(grid.runs) > 1 else {}
        record |= {
            "values": {variable.name: value for variable, value in zip(grid.over, grid.values_at(cell))},
            "status": member.status.value,
            "iterations": member.iterations,
            "objective": member.objective if isfinite(member.objective) else None,
        }
        medians = {key: member.spread(name)[1] for name, key in ALSO.items()}
        record |= {key: value for key, value in medians.items() if isfinite(value)}
        rounding = 1.01 * GAP_RESOLUTION * member.objective  # plots show this for zero
        record |= {key: 0.0 for key in ("gap", "noise_floor") if medians[key] <= rounding}
        found.append(record | ({"error": member.fault} if member.fault else {}))
    return found


def rows(results: Results, digits: int = 17) -> list[list[str]]:
    """Return a header, and a row for each member."""

    def spelled(value: object) -> str:
        if isinstance(value, float):
            return repr(float(f"{value:.{digits}g}"))
        return "" if value is None else str(value)

    found = records(results)
    names = [variable.name for variable in results[SWEEP].grid.over]
    keys = list(dict.fromkeys(key for record in found for key in record if key != "values"))
    body = ([*record["values"].values(), *map(record.get, keys)] for record in found)
    return [distinct([*names, *keys]), *(list(map(spelled, row)) for row in body)]


def printed(results: Results) -> str:
    table = rows(results, digits=6)
    widths = [max(map(len, column)) for column in zip(*table)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in table)

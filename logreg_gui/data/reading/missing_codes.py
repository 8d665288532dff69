"""Finds the numbers, such as 999, that stand for "no answer"."""

import numpy as np

from logreg_gui.data.table import Values

LEAST_OTHERS = 10  # rows; fewer do not show where a column's values lie
FAR, FAR_FOR_ONE, SUSPECT = 2, 5, 0.6  # the distance from the other values, in their range

_NINES = [10**digits - 1 for digits in range(2, 10)]
_FAMILIES = [{9}, *({top, top - 1, top - 2, top // 9 * 8, top // 9 * 7, top + 0.9, top + 0.99} for top in _NINES)]
_CODES = {code: family for family in _FAMILIES for code in family}


def find_codes(values: Values) -> tuple[list[float], list[float]]:
    """Return the codes that lie far from a column's other values, and those that lie apart but may be values."""
    codes: list[float] = []
    suspects: list[float] = []
    for sign in 1, -1:
        extreme = np.fmax.reduce(values) if sign > 0 else -np.fmin.reduce(values)
        if extreme not in _CODES:
            continue
        rest = sign * values[~np.isnan(values) & ~np.isin(values, codes)]
        while len(rest) and (family := _CODES.get(rest.max())):
            is_code = np.isin(rest, list(family))
            found, rest = rest[is_code], rest[~is_code]
            distance = _distance(found, rest, is_negative=sign < 0)
            numbers = (sign * np.unique(found)).tolist()
            if distance < (FAR if len(found) > 1 else FAR_FOR_ONE) or len(found) > len(rest):
                suspects += numbers if distance >= SUSPECT and len(found) > 1 else []
                break
            codes += numbers
    return codes, suspects


def _distance(found: Values, rest: Values, is_negative: bool) -> float:
    if len(rest) < LEAST_OTHERS or rest.max() == rest.min():
        return 0
    if is_negative and rest.max() <= 0 and len(found) > 1:  # −9 where nothing else is negative
        return np.inf
    span = rest.max() - rest.min()
    distance = float((found.min() - rest.max()) / span)
    is_scale = span < 10 and len(np.unique(rest)) == span + 1
    is_dose = found.max() == 9 and not is_scale  # 9 may be the dose after 1 and 3
    return min(distance, SUSPECT) if is_dose or _are_prices(rest) else distance


def _are_prices(values: Values) -> bool:
    """Beside 199 and 249, or 4.99 and 12.99, a run of nines is one more price."""
    cents = np.round(100 * np.unique(values[:1_000]))
    last_digits = np.where(cents % 100 == 0, cents // 100, cents) % 10
    return bool((last_digits == 9).mean() > 2 / 3)

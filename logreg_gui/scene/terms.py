"""Terms as people write them: x, x^k, log(x), sqrt(x) and products a:b. They are matched, never evaluated."""

import re
from collections.abc import Iterable, Sequence

from logreg_gui.data.table import Column, Table, Values, folded
from logreg_gui.engine.terms import Transform
from logreg_gui.limits import InputError, first_few
from logreg_gui.scene.scene import MAX_FACTORS, MAX_POWER, Factor, Term

POWER = re.compile(r"(.+)\^\s*(-?\d+(?:\.\d+)?)", re.DOTALL)
FUNCTION = re.compile(r"(log|sqrt)\s*\((.+)\)", re.DOTALL | re.IGNORECASE)


def spelled(term: Term) -> str:
    return ":".join(factor.name for factor in term)


def columns_of(terms: Iterable[Term]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(factor.column for term in terms for factor in term))


def plain_terms(inputs: Iterable[str]) -> tuple[Term, ...]:
    return tuple((Factor(name),) for name in inputs)


def checked_terms(terms: Sequence[Term | str], table: Table) -> tuple[Term, ...]:
    """Parse the terms that are text, refuse those that mean nothing, and keep the first of any that are alike."""
    found: dict[frozenset[Factor], Term] = {}
    for given in terms:
        term = parse_term(given, table) if isinstance(given, str) else given
        if fault := term_fault(term, table):
            raise InputError(fault)
        found.setdefault(frozenset(term), term)
    return tuple(found.values())


def term_fault(term: Term, table: Table) -> str | None:
    """Say why a term cannot be used, whatever the values of its columns."""
    if len(term) > MAX_FACTORS:
        return f"A product has at most {MAX_FACTORS} factors, and {spelled(term)} has {len(term)}."
    if len(set(term)) < len(term):
        return f"The term {spelled(term)} repeats a factor. Write a power as x^2."
    for factor in term:
        if not factor.is_plain and table[factor.column].levels is not None:
            return f"The term {factor.name} needs numbers, and {factor.column!r} holds categories."
        if not 0 < abs(factor.power) <= MAX_POWER or (factor.function and factor.power != 1):
            return f"The power of {factor.column} must lie between -{MAX_POWER} and {MAX_POWER}, and not be 0."
    return None


def transform_of(factor: Factor, position: int = 0) -> Transform:
    """Return the engine's form of a factor of numbers, whose column is the input at this position."""
    power = 0.5 if factor.function == "sqrt" else factor.power
    return Transform((position,), "log" if factor.function == "log" else "power", power)


def check_domain(factor: Factor, column: Column, values: Values) -> None:
    defined = transform_of(factor).defined(values)
    if not defined.all():
        value = column.brief(values[defined.argmin()])
        raise InputError(f"The term {factor.name} has no value where {column.name!r} is {value}.")


def parse_term(text: str, table: Table) -> Term:
    """A column's own name may hold a colon, so the longest run of pieces that names a factor wins."""
    names = {folded(name): name for name in reversed(table.names)} | {name: name for name in table.names}
    pieces, factors = text.split(":"), []
    while pieces:
        runs = ((end, _factor(":".join(pieces[:end]).strip(), names)) for end in range(len(pieces), 0, -1))
        end, factor = next(((end, factor) for end, factor in runs if factor), (0, None))
        if factor is None:
            choices = first_few([repr(name) for name in table.names], 12)
            raise InputError(
                f"Cannot read the term {text!r}. Write x, x^2, log(x), sqrt(x) or a:b, with the columns {choices}."
            )
        factors.append(factor)
        del pieces[:end]
    return tuple(factors)


def _factor(text: str, names: dict[str, str]) -> Factor | None:
    def column(name: str) -> str | None:
        return names.get(name) or names.get(folded(name))

    if name := column(text):
        return Factor(name)
    power, function = POWER.fullmatch(text), FUNCTION.fullmatch(text)
    if power and (name := column(power[1])):
        return Factor(name, power=float(power[2]))
    if function and (name := column(function[2])):
        return Factor(name, "log" if function[1].lower() == "log" else "sqrt")
    return None

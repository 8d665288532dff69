"""From the terms that the user chose to the engine's basis: each category expands to its levels, as in R."""

from itertools import islice, product
from math import prod

from logreg_gui.analysis.dataset import Coding, Dataset
from logreg_gui.engine.features import check_size
from logreg_gui.engine.terms import Product, Terms, Transform
from logreg_gui.limits import InputError
from logreg_gui.scene.scene import Factor, Term
from logreg_gui.scene.terms import check_domain, transform_of


def chosen_basis(dataset: Dataset, intercept: bool) -> Terms:
    products: list[Product] = []
    names: list[str] = []
    by_degree = sorted(dataset.terms, key=len)
    for term in dataset.terms:
        earlier = by_degree[: by_degree.index(term)] if len(term) > 1 else []
        choices = [_transforms(dataset, factor, term, earlier) for factor in term]
        check_size(len(products) + prod(map(len, choices)), 1, 1, exact=False)
        codings = [dataset.codings[factor.column] for factor in term]
        has_every_cell = all(c.levels is not None and len(c.levels) == len(each) for c, each in zip(codings, choices))
        # All the cells of a:b add up to the intercept, so the first is the reference.
        for chosen in islice(product(*choices), int(intercept and has_every_cell), None):
            products.append(tuple(transform for transform, _ in chosen))
            names.append(":".join(name for _, name in chosen))
    if not products:
        raise InputError("Each term holds a column with only one value, so there is nothing to fit on.")
    return Terms(products, names)


def _transforms(dataset: Dataset, factor: Factor, term: Term, earlier: list[Term]) -> list[tuple[Transform, str]]:
    coding = dataset.codings[factor.column]
    if coding.levels is None:
        return [(_of_numbers(dataset, factor, coding), factor.name)]
    levels = [(Transform((j,)), name) for j, name in zip(coding.inputs, coding.names)]
    if len(term) == 1 or not levels:
        return levels
    # In age:band, the reference level's slope is that of age. Without such a term, it needs one of its own.
    rest = set(term) - {factor}
    if any(rest <= set(other) for other in earlier):
        return levels[coding.keeps_all_levels :]
    if coding.keeps_all_levels:
        return levels
    name = f"{factor.column}={coding.column.text(coding.levels[0])}"
    return [(Transform(tuple(coding.inputs), "reference"), name), *levels]


def _of_numbers(dataset: Dataset, factor: Factor, coding: Coding) -> Transform:
    for cases in filter(None, (dataset.train, dataset.test)):
        check_domain(factor, coding.column, cases.values[coding.inputs[0]])
    return transform_of(factor, coding.inputs[0])

"""What the user has said about a table's columns so far. Unlike a Data, it need not be consistent."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from dataclasses import replace as replace_fields

import numpy as np

from logreg_gui.data.guessing import FAULTY, guess_positive, guess_target, unused_columns
from logreg_gui.data.reading.recoding import missing_codes, recoded
from logreg_gui.data.table import Table
from logreg_gui.engine.features import check_size
from logreg_gui.limits import InputError
from logreg_gui.scene.grouping import leaving_out_as, source_table
from logreg_gui.scene.scene import Data, Term
from logreg_gui.scene.sources import table_data
from logreg_gui.scene.terms import check_domain

ROLES = {
    "input": "Input",
    "target": "Target",
    "counts": "Count",
    "trials": "Trials",
    "failures": "Failures",
    "unused": "Unused",
}
COUNTING = ("counts", "trials", "failures")  # one column has one of these; beside the last two, the target is successes


class UnfitTableError(InputError):
    """A file was read, but its table cannot be fitted as it was guessed or described."""

    def __init__(self, cause: InputError, table: Table) -> None:
        super().__init__(*cause.args)
        self.table = table


@dataclass
class Choices:
    """Changed by one thread at a time."""

    table: Table  # laid out as the file was
    title: str
    roles: dict[str, str] = field(default_factory=dict)  # of the columns in use; the inputs in their order
    references: dict[str, str] = field(default_factory=dict)
    terms: tuple[Term, ...] = ()
    positive: str | None = None
    reasons: dict[str, str] = field(default_factory=dict)  # why the guess leaves a column out
    earlier: Data | None = None  # what is on screen, if this is its table

    def having(self, role: str) -> list[str]:
        return [name for name, its_role in self.roles.items() if its_role == role]

    def assign(self, names: Sequence[str], role: str) -> None:
        """Only inputs can be several, so whichever column had such a role gives it up."""
        if role not in ("input", "unused"):
            rivals = COUNTING if role in COUNTING else (role,)
            self.roles = {name: old for name, old in self.roles.items() if old not in rivals}
            names = names[:1]
        for name in names:
            if self.roles.get(name) != role:
                self.roles.pop(name, None)
                self.roles |= {} if role == "unused" else {name: role}

    def recode(self, names: Collection[str], as_categories: bool | None, missing: Collection[str] | None) -> None:
        """None leaves the kind, or the missing codes, as they are."""
        columns = list(self.table.columns)
        for position, column in enumerate(columns):
            if column.name in names:
                kind = column.levels is not None if as_categories is None else as_categories
                codes = missing_codes(column) if missing is None else missing
                columns[position] = recoded(column, self.table.ids, kind, codes)
                self.reasons.pop(column.name, None)
        self.table = replace_fields(self.table, columns=tuple(columns))

    def remark(self, name: str) -> str:
        """Say what is wrong with a column, why it is left out, and what was decided about its cells."""
        column, reason = self.table[name], self.reasons.get(name)
        if reason and reason != FAULTY and name not in self.roles:
            return f"It {reason}."
        said = []
        for text in filter(None, (column.fault, column.note)):
            text = text.removeprefix(f"Column {name!r}").lstrip(",: ")
            said.append(text[0].upper() + text[1:])
        return " ".join(said)

    def data(self) -> Data:
        """Raise InputError with the cause, which names any column at fault, if this cannot be fitted."""
        inputs, table = self.having("input"), self.table
        if not self.having("target"):
            raise InputError("Choose the column to predict, and give it the role Target.")
        [target] = self.having("target")
        if not inputs:
            faults = (column.fault for column in table.columns if column.fault)
            raise InputError(next(faults, "Tick at least one input."))
        named = {role: name for name, role in self.roles.items() if role in COUNTING}
        data = table_data(
            table,
            self.title,
            target,
            inputs,
            counts=named.get("counts"),
            successes=target if "trials" in named or "failures" in named else None,
            trials=named.get("trials"),
            failures=named.get("failures"),
            terms=self.terms,
            references={
                n: level for n, level in self.references.items() if n in inputs and level in table[n].occurring
            },
            guess_counted=False,
        )
        data = leaving_out_as(data, self.earlier) if self.earlier else data
        check_fits(data)
        return data

    def positive_among(self, classes: Sequence[str]) -> str | None:
        if len(classes) != 2:
            return None
        return self.positive if self.positive in classes else guess_positive(classes)


def check_fits(data: Data) -> None:
    table = data.table
    is_complete = table.complete_rows((data.target, *data.inputs))
    if len(table) and not is_complete.any():
        emptiest = min((data.target, *data.inputs), key=lambda name: len(table[name].known))
        raise InputError(f"Every row has a missing value, most often in {emptiest!r}.")
    for factor in {factor for term in data.terms for factor in term if not factor.is_plain}:
        check_domain(factor, table[factor.column], table[factor.column].values[is_complete & data.kept])
    widths = {name: len(table[name].occurring) - 1 if table[name].levels else 1 for name in data.inputs}
    try:
        check_size(sum(widths.values()), max(len(data.classes) - 1, 1), int(np.count_nonzero(is_complete)), exact=False)
    except InputError as error:
        widest = max(widths, key=widths.__getitem__)
        if widths[widest] == 1:
            raise
        raise InputError(f"{error} Column {widest!r} has {widths[widest] + 1:,} levels.") from None


def guessed_choices(table: Table, title: str) -> Choices:
    """Guess as much as can be guessed. It reads every column, so call it off the window's thread."""
    with suppress(InputError):
        data = table_data(table, title)
        # Numbers first: the first two inputs are plotted.
        inputs = sorted(data.inputs, key=lambda name: table[name].levels is not None)
        choices = Choices(replace_fields(table, notes=data.table.notes), title, _roles(data, inputs))
        choices.reasons = unused_columns(data.table, data.target)
        return choices
    choices = Choices(table, title)
    with suppress(InputError):
        choices.assign([guess_target(table)], "target")
    target = next(iter(choices.roles), None)
    choices.reasons = unused_columns(table, target)
    choices.assign([name for name in table.names if name != target and name not in choices.reasons], "input")
    return choices


def choices_of(data: Data, positive: str | None) -> Choices:
    table = source_table(data)
    table = table.with_column(table[data.target].as_numbers())  # in case it becomes an input
    roles, reasons = _roles(data, data.inputs), unused_columns(data.table, data.target)
    return Choices(table, data.title, roles, dict(data.references), data.terms, positive, reasons, data)


def _roles(data: Data, inputs: Sequence[str]) -> dict[str, str]:
    roles = {data.target: "target"} | dict.fromkeys(inputs, "input")
    if data.grouping:
        return roles | {data.grouping.other: data.grouping.other_holds}
    return roles | ({data.counts: "counts"} if data.counts else {})

"""A description of one adjustable value, from which its control, option and validation derive."""

from collections.abc import Mapping
from dataclasses import dataclass, field

Value = float | int | str
Values = Mapping[str, Value]


@dataclass(frozen=True)
class Setting:
    name: str
    label: str
    default: Value
    help: str
    choices: Mapping[str, str] = field(default_factory=dict)  # value: label
    low: float = 0
    high: float = 1
    log: bool = False
    only_if: tuple[str, tuple[str, ...]] | None = None  # another setting, and its values under which this one counts

    def accepts(self, value: Value) -> bool:
        if self.choices:
            return value in self.choices
        whole = isinstance(self.default, int)
        return isinstance(value, int if whole else int | float) and self.low <= float(value) <= self.high

    def applies(self, values: Values) -> bool:
        return self.only_if is None or values[self.only_if[0]] in self.only_if[1]


def resolved(settings: tuple[Setting, ...], chosen: Values) -> dict[str, Value]:
    return {setting.name: chosen.get(setting.name, setting.default) for setting in settings}

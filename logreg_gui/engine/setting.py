"""A description of one adjustable value, from which its control, option and validation derive."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

Value = float | int | str
Values = Mapping[str, Value]


@dataclass(frozen=True)
class Setting:
    """One setting of a solver or a feature map. Its control, its option and its checks are made from this."""

    name: str
    label: str
    default: Value
    help: str
    choices: Mapping[str, str] = field(default_factory=dict)  # value: label
    low: float = 0
    high: float = 1
    log: bool = False
    only_if: tuple[str, tuple[str, ...]] | None = None  # another setting, and its values under which this one counts
    typed: tuple[float, float] | None = None  # its limits, where they lie beyond the slider's `low` and `high`
    used: Callable[[Value, int], Value] | None = None  # what a value comes to on so many rows

    @property
    def limits(self) -> tuple[float, float]:
        return self.typed or (self.low, self.high)

    def accepts(self, value: Value) -> bool:
        if self.choices:
            return value in self.choices
        whole = isinstance(self.default, int)
        low, high = self.limits
        return not isinstance(value, str) and (isinstance(value, int) or not whole) and low <= value <= high

    def applies(self, values: Values) -> bool:
        return self.only_if is None or values[self.only_if[0]] in self.only_if[1]


def resolved(settings: tuple[Setting, ...], chosen: Values) -> dict[str, Value]:
    """Return each setting's value: the chosen one, or else its default."""
    return {setting.name: chosen.get(setting.name, setting.default) for setting in settings}

"""Numbers as people write them."""

import re
from math import isnan, nan

_ASCII = str.maketrans("−–－＋．，％’\u00a0\u202f\u2009", "---+.,%'   ")
_CURRENCY = re.compile(r"(?:(?:US|R)?[$€£¥₹₩₽]|\b(?:USD|EUR|GBP|CHF)\b)")
_GROUPED_BY_POINTS = re.compile(r"[+-]?[1-9]\d{0,2}\.\d{3}")


def _pattern(mark: str, groupers: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}([{groupers}])(?:\d{{3}}\1)*\d{{3}}"
    return re.compile(rf"[+-]?(?:(?:{grouped}|\d+)(?:[{mark}]\d+)?|[{mark}]\d+)(?:[eE][+-]?\d+)?")


_WITH_POINT = _pattern(".", ", '")
_WITH_COMMA = _pattern(",", ". '")
_DROP_COMMAS = str.maketrans("", "", ", '")
_DROP_POINTS = str.maketrans(",", ".", ". '")


def read_number(text: str) -> tuple[float, float]:
    """Return the value if the decimal mark is a point, and if it is a comma. NaN where that makes no number."""
    try:
        value = float(text)
    except ValueError:
        return _read_formatted(text)
    if "." not in text or isnan(value):
        return value, value
    return value, float(text.replace(".", "")) if _GROUPED_BY_POINTS.fullmatch(text) else nan


def _read_formatted(text: str) -> tuple[float, float]:
    text = _CURRENCY.sub("", text.translate(_ASCII), count=1).strip().removeprefix("'")
    divisor = 1
    if text.endswith("%"):
        text, divisor = text[:-1].rstrip(), 100
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1].strip()
    elif text.endswith("-"):
        text = "-" + text[:-1].rstrip()
    return (
        float(text.translate(_DROP_COMMAS)) / divisor if _WITH_POINT.fullmatch(text) else nan,
        float(text.translate(_DROP_POINTS)) / divisor if _WITH_COMMA.fullmatch(text) else nan,
    )

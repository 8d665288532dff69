"""Dates as people write them, in days since 1970, and durations in seconds."""

import re
from datetime import UTC, datetime, timedelta
from math import nan

from logreg_gui.data.table import EPOCH

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {name[:length]: n for n, name in enumerate(_MONTHS.split(), 1) for length in (3, 4, None)}

_TIME = r"(?:,?[ t](?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))? ?(?P<half>[ap]m)?)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_EITHER_ORDER = re.compile(rf"(?P<month>\d\d?)([/-])(?P<day>\d\d?)\2{_YEAR}{_TIME}")
_FORMS = (
    _EITHER_ORDER,
    re.compile(rf"(?P<year>\d{{4}})([/.-])(?P<month>\d\d?)\2(?P<day>\d\d?){_TIME}"),
    re.compile(rf"{_DAY}\. ?(?P<month>\d\d?)\. ?{_YEAR}{_TIME}"),
    re.compile(rf"{_DAY}\.?[ /-]?(?P<month>[a-z]{{3,9}})[.,]?[ /-]?{_YEAR}{_TIME}"),
    re.compile(rf"(?P<month>[a-z]{{3,9}})\.? {_DAY},? {_YEAR}{_TIME}"),
)
_DURATION = re.compile(r"(-?)(?:(\d+) days?,? )?(\d{1,4}):([0-5]\d)(?::([0-5]\d))?([.,]\d+)? ?([ap]m)?", re.IGNORECASE)


def read_duration(text: str) -> float:
    """Return the seconds in 1:17:23, or since midnight at 1:17 pm, or NaN. 1:17 is h:mm, and 1:17.5 is m:ss."""
    if not (match := _DURATION.fullmatch(text)):
        return nan
    sign, days, hours, minutes, seconds, fraction, half = match.groups("")
    if fraction and not seconds:
        hours, minutes, seconds = "0", hours, minutes
    hour = int(hours) % 12 + 12 * (half.lower() == "pm") if half else int(hours)
    total = 86_400 * float(days or 0) + 3_600 * hour + 60 * int(minutes) + float(f"0{seconds}.{fraction[1:]}")
    return -total if sign else total


def read_date(text: str) -> tuple[float, float]:
    """Return the date if 03/04 is in March, and if it is in April. NaN where that makes no date."""
    if _ISO.match(text):
        try:
            days = _days(datetime.fromisoformat(text))
        except (ValueError, OverflowError):
            pass
        else:
            return days, days
    text = " ".join(text.lower().split())
    for form in _FORMS:
        if match := form.fullmatch(text):
            days = _assemble(match, match["month"], match["day"])
            return days, _assemble(match, match["day"], match["month"]) if form is _EITHER_ORDER else days
    return nan, nan


def _assemble(match: re.Match[str], month: str, day: str) -> float:
    year, hour = int(match["year"]), int(match["hour"] or 0)
    if len(match["year"]) == 2:
        year += 2000 if year < 30 else 1900  # as in a spreadsheet
    if match["half"]:
        hour = hour % 12 + (12 if match["half"] == "pm" else 0)
    try:
        moment = datetime(year, _MONTH_NUMBERS.get(month) or int(month), int(day), hour, int(match["minute"] or 0))
        return _days(moment + timedelta(seconds=float(match["second"] or 0)))
    except (ValueError, OverflowError):
        return nan


def _days(moment: datetime) -> float:
    if moment.tzinfo:
        moment = moment.astimezone(UTC).replace(tzinfo=None)
    return (moment - EPOCH).total_seconds() / 86_400

"""`logreg-gui check`: who met which goal of a lesson."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from logreg_gui.analysis.goals import reading, wording
from logreg_gui.analysis.marking import Marks, goals_of, mark
from logreg_gui.cli.parser import Parser
from logreg_gui.export.tables import delimited, exact
from logreg_gui.limits import InputError
from logreg_gui.scene import files
from logreg_gui.scene.lesson import Lesson
from logreg_gui.scene.writing import write_bytes

USAGE = "logreg-gui check LESSON HAND-IN... [--json] [-o OUT.csv]"
Marked = list[tuple[str, Marks]]


def check(words: list[str]) -> int:
    parser = Parser(prog="logreg-gui check", usage=USAGE)
    parser.add_argument("lesson", metavar="LESSON", type=Path, help="the teacher's own .lesson file")
    parser.add_argument("hand_ins", metavar="HAND-IN", type=Path, nargs="+", help="a student's file, or a folder")
    parser.add_argument("--json", nargs=0, help="print a JSON list, with an object for each hand-in")
    parser.add_argument("-o", "--out", type=Path, metavar="OUT.csv", help="also write the table")
    args = parser.parse_intermixed_args(words)
    if args.out and args.out.suffix.lower() != ".csv":
        raise InputError(f"Cannot write {args.out.name}: the name must end in .csv.")
    lesson = files.load(args.lesson)
    if not isinstance(lesson, Lesson) or not goals_of(lesson):
        raise InputError(f"{args.lesson.name} sets no goals. Name the teacher's lesson first.")
    left_out = {os.path.realpath(path) for path in (args.lesson, args.out) if path}
    paths = list(dict.fromkeys(path for named in args.hand_ins for path in _files_at(named, left_out)))
    if not paths:
        raise InputError("There are no hand-ins in " + ", ".join(map(_name, args.hand_ins)) + ".")
    marked = [(_name(path), mark(lesson, path)) for path in paths]
    if args.json:
        print(json.dumps([_as_object(lesson, name, marks) for name, marks in marked], indent=2))
    else:
        print(_printed(lesson, marked))
    if args.out:
        write_bytes(args.out, delimited(_as_rows(lesson, marked)).encode("utf-8-sig"))
    return 0


def _name(path: Path) -> str:
    return os.fsencode(path).decode(errors="replace")


def _files_at(path: Path, left_out: set[str]) -> Iterator[Path]:
    """Every file of a folder gets a row, whatever its suffix, so that no student is passed over in silence."""
    if not path.is_dir():
        yield path
        return
    for found in sorted(path.rglob("*")):
        is_hidden = any(part.startswith(".") for part in found.relative_to(path).parts)
        if found.is_file() and not is_hidden and os.path.realpath(found) not in left_out:
            yield found


def _score(lesson: Lesson, marks: Marks) -> int:
    return sum(marks.met(position, goal) for position, goal in goals_of(lesson))


def _as_object(lesson: Lesson, name: str, marks: Marks) -> dict[str, Any]:
    goals = [
        {
            "slide": position + 1,
            "goal": wording(goal),
            "value": marks.measured.get(position, {}).get(goal.measure),
            "met": marks.met(position, goal),
        }
        for position, goal in goals_of(lesson)
    ]
    return {"file": name, "met": _score(lesson, marks), "of": len(goals), "goals": goals, "notes": marks.notes}


def _as_rows(lesson: Lesson, marked: Marked) -> Iterator[list[str]]:
    headings = (f"Slide {position + 1}: {wording(goal)}" for position, goal in goals_of(lesson))
    yield ["file", "met", "of", *(text for heading in headings for text in (heading, f"{heading} (value)")), "notes"]
    for name, marks in marked:
        row, cells = _as_object(lesson, name, marks), []
        for goal in row["goals"]:
            cells += ["yes" if goal["met"] else "no", "" if goal["value"] is None else exact(goal["value"])]
        yield [name, str(row["met"]), str(row["of"]), *cells, " ".join(marks.notes)]


def _one_line(text: str) -> str:
    """A student names the file, so the name must not steer the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def _printed(lesson: Lesson, marked: Marked) -> str:
    goals = goals_of(lesson)
    key = [f"Goal {k}, slide {position + 1}: {wording(goal)}" for k, (position, goal) in enumerate(goals, 1)]
    rows = [["hand-in", "met", *(f"goal {k + 1}" for k in range(len(goals))), "notes"]]
    for name, marks in marked:
        cells = []
        for position, goal in goals:
            measured = marks.measured.get(position)
            verdict = "yes" if marks.met(position, goal) else "no"
            cells.append(f"{verdict} ({reading(goal, measured)})" if measured else "-")
        notes = " ".join(marks.notes)
        rows.append([_one_line(name), f"{_score(lesson, marks)}/{len(goals)}", *cells, _one_line(notes)])
    widths = [max(map(len, column)) for column in zip(*rows)]
    return "\n".join([*key, "", *("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)])

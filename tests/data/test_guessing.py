from pathlib import Path

import pytest

from logreg_gui.data.guessing import guess_inputs, guess_positive, guess_target, unused_notes
from logreg_gui.data.reading import read_table, read_text
from logreg_gui.limits import InputError

SAMPLES = Path(__file__).parents[2] / "assets" / "data"
ROWS = range(40)
SIZES = [n * 7 % 23 + 0.5 for n in ROWS]


def table_of(columns):
    return read_text("\n".join(",".join(map(str, row)) for row in [columns, *zip(*columns.values())]))


@pytest.mark.parametrize(
    ("sample", "target"), [("anes96", "vote"), ("challenger", "damage"), ("penguins", "species"), ("wine", "cultivar")]
)
def test_samples(sample, target):
    table = read_table(SAMPLES / f"{sample}.csv")
    assert guess_target(table) == target
    assert guess_inputs(table, target) == tuple(name for name in table.names if name != target)


def test_a_telling_name_beats_position_unless_excluded():
    table = table_of({"size": SIZES, "Survived": [0, 1] * 20, "port": ["a", "b"] * 20})
    assert guess_target(table) == "Survived"
    assert guess_target(table, exclude=["survived"]) == "port"


def test_classes_are_counted_over_all_rows():
    assert guess_target(table_of({"rare": [0] * 3000 + [1] * 20, "many": [0, 1] * 1500 + [*range(20)]})) == "rare"


def test_ids_names_and_constants_are_not_inputs():
    table = table_of(
        {
            "": ROWS,
            "PassengerId": [n * 17 % 41 for n in ROWS],
            "case no": [100 + 3 * n for n in ROWS],
            "name": [f"Person {n}" for n in ROWS],
            "site": ["here"] * 40,
            "one": [1] * 40,
            "mass index": [n % 9 + 20 for n in ROWS],
            "dirty": [*SIZES[:20], "oops", *SIZES[21:]],
            "group": ["a", "b"] * 20,
            "y": [0, 1] * 20,
        }
    )
    assert guess_inputs(table, "Y") == ("mass index", "group")
    said = " ".join(unused_notes(table, "y", used=["one"]))
    assert "row 22: 'oops' is not a number" in said
    assert "'site', which never varies" in said
    assert "'one'" not in said


@pytest.mark.parametrize("rows", [8, 40])
def test_a_lone_input_may_count_upwards(rows):
    assert guess_inputs(table_of({"day": range(1, rows + 1), "y": [0, 1] * 20}), "y") == ("day",)


@pytest.mark.parametrize("lookalike", [{"town": list("abcde")}, {"n": [20, 20, 30, 20, 20]}])
def test_names_and_group_sizes_are_no_target(lookalike):
    with pytest.raises(InputError, match="successes and trials"):
        guess_target(table_of({"share": [0.1, 0.25, 0.5, 0.8, 0.95]} | lookalike))


def test_nothing_to_guess():
    with pytest.raises(InputError, match="target"):
        guess_target(table_of({"size": SIZES, "y": [1] * 40}))
    with pytest.raises(InputError, match="input"):
        guess_inputs(table_of({"id": ROWS, "y": [0, 1] * 20}), "y")


@pytest.mark.parametrize(
    ("levels", "positive"),
    [
        (["0", "1"], "1"),
        (["+1", "-1"], "+1"),
        (["1", "2"], "2"),
        (["Pass", "Resit"], "Pass"),
        (["ja", "nein"], "ja"),
        (["hired", "not hired"], "hired"),
        (["Clinton", "Dole"], "Dole"),
    ],
)
def test_positive_class(levels, positive):
    assert guess_positive(levels) == positive


def test_a_passenger_list_keeps_only_what_can_explain():
    rows = range(120)
    table = table_of(
        {
            "Survived": [n % 3 // 2 for n in rows],
            "Class": ["first", "second", "third", "crew"] * 30,
            "Age": ["" if n % 5 == 0 else 20 + n * 7 % 50 for n in rows],
            "Ticket": [17_000 + n * 37 % 90 for n in rows],
            "ticket price": [1_000 + n * 37 % 90 for n in rows],
            "Deck": ["" if n % 4 else "AB"[n % 8 // 4] for n in rows],
            "alive": [["no", "yes"][n % 3 // 2] for n in rows],
        }
    )
    assert guess_target(table) == "Survived"
    assert guess_inputs(table, "Survived") == ("Class", "Age", "ticket price")


def test_a_survey_tools_records_are_neither_target_nor_inputs():
    days = [f"2024-01-{n % 28 + 1:02}" for n in ROWS]
    records = {"StartDate": days, "Duration (in seconds)": SIZES, "ResponseId": [f"R_{n}" for n in ROWS]}
    table = table_of(records | {"Q1": SIZES, "Q2": ["a", "b"] * 20, "Finished": ["True"] * 39 + ["False"]})
    assert (guess_target(table), guess_inputs(table, "Q2")) == ("Q2", ("Q1",))


def test_without_a_header_the_class_may_lead_coded_answers():
    assert guess_target(read_text("left,y,n,y,n\nright,n,y,n,y\n" * 9)) == "Column 1"

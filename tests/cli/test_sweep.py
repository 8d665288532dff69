import csv
import json

import pytest

from logreg_gui.cli import main
from tests.scenes import DATA

HOURS = str(DATA / "study_hours.csv")


def test_each_member_is_what_fit_gives_for_its_value(capsys):
    common = [HOURS, "--solver", "gd", "--max-iter", "300", "--json"]
    assert main(["sweep", *common, "--over", "step=0.1:10:3"]) == 0
    members = json.loads(capsys.readouterr().out)
    assert [member["values"] for member in members] == [{"step": 0.1}, {"step": 1}, {"step": 10}]
    for member in members:
        main(["fit", *common, "--set", "stepping=fixed", "--set", f"step={member['values']['step']}"])
        fit = json.loads(capsys.readouterr().out)
        assert (member["status"], member["iterations"]) == (fit["status"], fit["iterations"])
        assert member["objective"] == pytest.approx(fit["objective"])


def test_a_map_is_written_as_a_table_and_as_a_picture(tmp_path, qapp):
    words = [
        "sweep",
        HOURS,
        "--solver",
        "momentum",
        "--over",
        "step=1,30",
        "--over",
        "beta=0:0.5:3",
        "--max-iter",
        "99",
    ]
    assert main([*words, "-o", str(tmp_path / "a.csv")]) == main([*words, "-o", str(tmp_path / "a.svg")]) == 0
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["step"], row["beta"]) for row in rows[2:4]] == [("1.0", "0.5"), ("30.0", "0.0")]
    assert "edge of stability" in (tmp_path / "a.svg").read_text()


@pytest.mark.parametrize(
    ("over", "named"),
    [
        ("step=1,2", "no 'step'"),
        ("lambda=1:2", "LOW:HIGH:COUNT"),
        ("lambda=1,nan", "not nan"),
        ("lambda=1:2:9999", "1 to 200"),
        ("max_iter=1.5", "whole numbers"),
        ("tol=0,1 --tol 0.1", "would override"),
        ("lambda=1,2 --penalty firth", "no lambda"),
    ],
)
def test_a_bad_sweep_is_refused_in_one_line(over, named, capsys):
    assert main(["sweep", HOURS, "--over", *over.split()]) == 2
    assert named in capsys.readouterr().err

"""The files of survey tools, machine-learning tools and statistics packages."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from logreg_gui.data.guessing import guess_inputs, guess_target
from logreg_gui.data.reading import read_table, read_text
from logreg_gui.limits import InputError
from tests.data.test_reading import cells, texts

FILES = Path(__file__).parent / "files"
ANSWERS = "Young,Often,Yes\nOld,Rarely,No\nOld,Often,No\nYoung,Rarely,Yes\n" * 4
NUMBERED = "".join(f"{100 + n},{line}\n" for n, line in enumerate(ANSWERS.split()))
QUESTIONS = 'How old are you?,"How often, roughly?",Again?\n'
IMPORT_IDS = ",".join(f'"{{""ImportId"":""QID{n}""}}"' for n in range(3)) + "\n"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Q1,Q2,Q3\n" + QUESTIONS + ANSWERS, "Q1|Q2|Q3"),
        ("Q1,Q2,Q3\n" + QUESTIONS + IMPORT_IDS + ANSWERS, "Q1|Q2|Q3"),
        ("Progress,Q1,Q2,Q3\nProgress," + QUESTIONS + NUMBERED, "Progress|Q1|Q2|Q3"),
        ("Q1,Q2,Q3\nResponse,Response,Response\n" + ANSWERS, "Q1|Q2|Q3"),
        ("Respondent ID,You,,Again?\n,Age,Visits,Response\n" + NUMBERED, "Respondent ID|You - Age|You - Visits|Again?"),
    ],
)
def test_survey_headers(text, names):
    table = read_text(text)
    assert table.names == tuple(names.split("|"))
    assert cells(table)[-3:] == cells(read_text("a,b,c\n" + ANSWERS))
    assert table.notes[0].startswith("Row 2 is left out")


def test_a_first_row_of_rare_answers_is_data():
    assert len(read_text("age,visits,again\nMiddle,Never,Yes\n" + ANSWERS)) == 17


def test_the_header_row_can_be_chosen():
    text = "Q1,Q2,Q3\n" + QUESTIONS + ANSWERS
    assert (read_text(text).header_row, len(read_text(text, header=0))) == (1, 18)
    assert read_text(text, header=2).names[0] == "How old are you?"
    with pytest.raises(InputError, match="Row 90"):
        read_text(text, header=90)


@pytest.mark.parametrize(
    "header",
    [
        "y\tgroup\tx\tnote\ndiscrete\td\tcontinuous\tc\nclass\t\t\tmeta\n",
        "y\tgroup\tx\tnote\n0 1\t1 2\tc\tc\nc\t\t\ti\n",
        "cD#y\tD#group\tx\tmC#note\n",
    ],
)
def test_orange(header):
    table = read_text(header + "0\t1\t0.5\t1\n1\t2\t?\t0\n1\t1\t2.5\t0\n0\t2\t4\t1\n")
    assert (guess_target(table), guess_inputs(table, "y")) == ("y", ("group", "x"))
    assert (table["group"].levels, texts(table["x"])) == (("1", "2"), ["0.5", "", "2.5", "4"])


ARFF = "% about\n@RELATION r\n@attribute 'body mass' REAL\n@attribute place {'at home, online',\"it's out\"}\n"
ARFF += "@attribute y{0,1}\n\n@DATA\n"


@pytest.mark.parametrize(
    "body",
    [
        "1.5, 'at home, online', 0\n% gap\n0,'it\\'s out',1 % remark\n?,\"it's out\",0\n",
        "{0 1.5}\n{1 'it\\'s out', 2 1}\n{0 ?,1 \"it's out\"}\n",
    ],
)
def test_arff(body):
    table = read_text(ARFF + body)
    assert table.names == ("body mass", "place", "y")
    assert cells(table) == [["1.5", "0", ""], ["at home, online", "it's out", "it's out"], ["0", "1", "0"]]
    with pytest.raises(InputError, match="Row 8"):
        read_text(ARFF + "{7 1}\n")


def test_libsvm():
    table = read_text("# about\n+1 qid:1 1:0.5 3:2 # remark\n-1\n-1 2:1e-3\n")
    assert (table.names, guess_target(table)) == (("label", "x1", "x2", "x3"), "label")
    assert cells(table) == [["+1", "-1", "-1"], ["0.5", "0", "0"], ["0", "0", "0.001"], ["2", "0", "0"]]
    with pytest.raises(InputError, match="Row 7"):
        read_text("1 1:2\n" * 6 + "1 1:x\n")


@pytest.mark.parametrize(
    "text",
    [
        '"x" "y"\n"7" 0.5 0\n"2" 1.5 1\n"11" 2.5 0\n',
        "x\ty\nMazda\t0.5\t0\nFiat\t1.5\t1\nVolvo\t2.5\t0\n",
        '"x" "y"\n"Smith, \\"J\\"" 0.5 0\n"Lee, K" 1.5 1\n"Roy, A" 2.5 0\n',
        '"","x","y"\n"7",0.5,0\n"2",1.5,1\n"11",2.5,0\n',
        "# x,y\n5.0e-01,0.0e+00\n1.5e+00,1.0e+00\n2.5e+00,0.0e+00\n",
        "# x y\n0.5 0\n1.5 1\n2.5 0\n",
        "'x','y'\n0.5,'0'\n1.5,'1'\n2.5,'0'\n",
        "x\ty\n0.5\t\t0\n1.5\t1\n2.5\t0\n",
    ],
)
def test_what_r_and_numpy_write(text):
    table = read_text(text)
    assert guess_inputs(table, "y") == ("x",)
    assert cells(table)[-2:] == [["0.5", "1.5", "2.5"], ["0", "1", "0"]]


def test_single_quotes_hold_a_comma_and_apostrophes_do_not():
    assert texts(read_text("x,place\n1,'home, online'\n2,'campus'\n")["place"]) == ["home, online", "campus"]
    assert texts(read_text("x,size\n1,5'11\"\n2,'tis\n3,dogs'\n")["size"]) == ["5'11\"", "'tis", "dogs'"]


@pytest.mark.parametrize("name", ["trial.sav", "trial.dta"])
def test_value_labels_and_declared_codes(name):
    table = read_table(FILES / name)
    assert table["arm"].levels == ("placebo", "low", "high")
    assert texts(table["arm"]) == ["high", "placebo", "low", ""]
    assert_array_equal(table["age"].values, [30, np.nan, 41.5, 52])
    assert (table["pain"].levels, texts(table["seen"])[0]) == (None, "2024-01-31")


def test_sas_needs_no_pandas_and_damage_is_named(tmp_path):
    code = (
        "import sys, pathlib; sys.modules['pandas'] = None; from logreg_gui.data.reading import read_table;"
        "print(*read_table(pathlib.Path(sys.argv[1]))['age'].values)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, FILES / "trial.xpt"]).split()[1:3] == [b"nan", b"41.5"]
    (tmp_path / "cut.sav").write_bytes((FILES / "trial.sav").read_bytes()[:300])
    with pytest.raises(InputError, match="not a sound SPSS"):
        read_table(tmp_path / "cut.sav")


def test_a_surveys_tick_boxes_are_yes_or_no():
    body = "".join(
        f"{100 + n},{'Cat' * (n % 2)},{'Dog' * (n % 3 == 0)},{['Yes', 'No'][n % 4 // 2]}\n" for n in range(20)
    )
    table = read_text("Respondent ID,Pets,,Happy?\n,Cat,Dog,Response\n" + body)
    assert guess_inputs(table, "Happy?") == ("Pets - Cat", "Pets - Dog")
    assert texts(table["Pets - Dog"])[:3] == ["yes", "no", "no"]


def test_labels_and_gaps_in_the_first_row_make_no_header():
    table = read_text("p,y,?,2\n" + "e,n,y,2\np,y,n,more\ne,y,y,4\n" * 6)
    assert (len(table), table["Column 4"].levels) == (19, ("2", "4", "more"))

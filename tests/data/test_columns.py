"""Nothing in a column changes or vanishes without a note, and each such guess can be undone."""

import numpy as np
import pytest
from msgspec.structs import replace
from numpy.testing import assert_array_equal

from logreg_gui.data.reading import read_table, read_text
from logreg_gui.data.reading.recoding import recoded, with_codes
from logreg_gui.limits import InputError
from logreg_gui.scene import edits, files, sources
from logreg_gui.scene.scene import Scene
from tests.data.test_reading import column_of, texts

AGES = [*range(20, 80, 4)]


def table_of(*values):
    return read_text("x,y\n" + "".join(f"{value},{'ab'[n % 2]}\n" for n, value in enumerate(values)))


@pytest.mark.parametrize(
    ("written", "levels", "note"),
    [
        ("AA Aa aa Aa", "aa Aa AA", None),
        ("Co CO Co CO Ni", "Co CO Ni", None),
        ("Na K Na", "K Na", None),
        ("Zoo été eau fin Øl ours", "eau été fin Øl ours Zoo", None),
        ("no No NO no Yes Yes yes", "no Yes", "'No' is read as 'no'"),
        ("0 1 yes no yes no 1 1", "no 1", "'0' is read as 'no'"),
        ("EU NA EU NA US", "EU US", "'NA' is read as missing in 2 rows"),
    ],
)
def test_levels(written, levels, note):
    column = column_of(*written.split())
    assert column.levels == tuple(levels.split())
    assert note in column.note if note else column.note is None


@pytest.mark.parametrize(
    ("values", "missing", "note"),
    [
        ([*AGES, 999, 998, 999], 3, "'999' is read as missing in 2 rows"),
        ([*AGES, -99, -99], 2, "'-99' is read as missing"),
        ([*[1, 2] * 6, 9, 9], 2, "'9' is read as missing"),
        ([*[1, 2, 3, 4, 5] * 3, 9, 9], 0, "9 is kept as a value"),
        ([*AGES, *[999] * 30], 0, "999 is kept as a value"),
        ([*AGES, 99, 99], 0, None),
        ([*[199, 249, 299, 349] * 3, 999, 999], 0, "999 is kept as a value"),
        ([*[4.99, 7.49, 12.99] * 4, 99.99, 99.99], 0, "99.99 is kept as a value"),
        ([*range(800, 990, 10), 999, 999], 0, None),
    ],
)
def test_codes_far_from_the_values(values, missing, note):
    column = table_of(*values)["x"]
    assert np.isnan(column.values).sum() == missing
    assert note in column.note if note else column.note is None


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (["1:17:23", "0:00:01.5", "1 day, 2:00:00"], ["4643", "1.5", "93600"]),
        (["59:12", "1:02:03"], ["3552", "3723"]),
        (["1:10", "1:20", "1:10"], ["1:10", "1:20", "1:10"]),
        (["12/31/29", "1/1/30"], ["2029-12-31", "1930-01-01"]),
    ],
)
def test_durations_and_short_years(written, meant):
    assert texts(column_of(*written)) == meant


def test_a_last_row_of_means_is_left_out_and_a_centre_point_is_not():
    body = "age,score,y\n20,1.5,0\n31,2.5,1\n45,4,1\n52,3,0\n60,9,1\n33,1,1\n"
    assert read_text(body + "40.17,3.5,0.667\n").notes[0].startswith("Row 8 is left out")
    assert len(read_text(body + "241,21,4\n40.2,3.5,0.67\n")) == 6
    assert len(read_text("a,b\n" + "-1,-1\n-1,1\n1,-1\n1,1\n" * 2 + "0,0\n")) == 9


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((text, "cp1252") for text in ["Sí", "£", "temp °C µg", "très élevé", "Não", "Tromsø", "¿Qué?", "“m²”"]),
        ("płeć wykształcenie mężczyzna wyższe", "cp1250"),
        ("возраст пациента", "cp1251"),
        ("年齢と性別", "cp932"),
        ("年龄和性别", "cp936"),
    ],
)
def test_code_pages(tmp_path, monkeypatch, text, encoding):
    monkeypatch.setattr("logreg_gui.data.reading.delimited.getencoding", lambda: encoding)
    (tmp_path / "t.csv").write_text("x,y\n" + "".join(f"{n},{text}\n" for n in range(30)), encoding)
    assert read_table(tmp_path / "t.csv")["y"].levels == (text,)


def test_missing_codes_can_be_added_and_taken_back():
    table = table_of(*AGES, 999, 999, "NA", "refused")
    assert "'refused' is not a number" in table["x"].fault
    column = with_codes(table, {"X": ["Refused", "20.0"]}, {"x": ["999"]})["x"]
    assert_array_equal(column.values, [np.nan, *AGES[1:], 999, 999, np.nan, np.nan])
    assert column.fault is None
    assert "999" not in column.note
    with pytest.raises(InputError, match="'EU', 'US'"):
        with_codes(table_of("EU", "US", "EU"), {"x": ["UK"]}, {})


def test_a_gap_becomes_a_level_again_after_edits_and_saving():
    table = table_of("EU", "NA", "US", "NA", "", "EU", "US", "EU").take(np.arange(2, 8))
    scene = files.decode(files.encode(Scene(sources.table_data(table, "t", "y", ["x"]))), "t")
    assert texts(with_codes(scene.data.table, {}, {"x": ["NA"]})["x"]) == ["US", "NA", "", "EU", "US", "EU"]


def test_numbers_with_a_word_among_them_can_be_categories():
    table = table_of(1, 10, 2, "many", 2)
    column = recoded(table["x"], table.ids, as_categories=True, missing=())
    assert (column.levels, column.fault) == (("1", "2", "10", "many"), None)
    assert "data row 4: 'many'" in recoded(column, table.ids, as_categories=False, missing=()).fault


@pytest.mark.parametrize("names", [("ill", "b"), ("0", "1")])
def test_a_renamed_class_that_became_an_input_can_be_saved_and_reverted(names):
    table = read_text("x,old,new\n1,a,p\n2,b,p\n3,b,q\n4,a,q\n")
    scene = Scene(sources.table_data(table, "t", "old", ["x"]))
    for label, name in enumerate(names):
        scene = edits.rename_class(scene, label, name)
    renamed = scene.data.table.with_column(scene.data.table["old"].as_numbers())
    data = sources.table_data(renamed, "t", "new", ["x", "old"])
    as_released = Scene(replace(data, original=table))
    for saved in sources.with_columns(scene, data), as_released:
        opened = files.decode(files.encode(saved), "t")
        assert texts(sources.reverted(opened).data.table["old"]) == [names[k] for k in (0, 1, 1, 0)]


def test_very_many_names_are_sorted_and_stay_with_their_rows(monkeypatch):
    monkeypatch.setattr("logreg_gui.data.reading.categories.MOST_SPELLINGS", 3)
    column = column_of("c7", "B2", "a9", " B2", "Ωmega", "c7")
    assert column.levels == ("a9", "B2", "c7", "Ωmega")
    assert_array_equal(column.values, [2, 1, 0, 1, 3, 2])

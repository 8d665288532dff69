"""`check`, and what `render` makes of lessons and figure styles."""

import csv
import json
import re
from itertools import combinations

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image, ImageColor
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from logreg_gui.analysis import marking
from logreg_gui.analysis.dataset import build_dataset
from logreg_gui.analysis.goals import reading
from logreg_gui.cli import main
from logreg_gui.engine.solvers.own.code import Code
from logreg_gui.scene import files, sources
from logreg_gui.scene.lesson import Goal, Lesson, Slide
from logreg_gui.scene.race import own_solver
from logreg_gui.scene.scene import SolverSpec, Start
from tests.scenes import having, sample

CURVED = Slide(
    having(sample("circles"), model__holdout=0.3),
    "Curves",
    goals=(Goal("held-out-loss", "under", 0.3), Goal("weights", "at most", 6)),
)
FAST = Slide(
    having(sample(), solvers=(SolverSpec("gd", {"stepping": "fixed", "step": 0.1}),)),
    "Fast",
    goals=(Goal("steps", "at most", 20),),
    fixed=("model", "solver"),
)
SQUARES = {"model__features": "poly", "model__settings": {"degree": 2}, "model__standardize": False}


def worked(slide, **changes):
    return replace(slide, scene=having(slide.scene, **changes), assigned=slide.scene)


GOOD = worked(CURVED, **SQUARES), worked(FAST, solvers=(SolverSpec("gd"),))


@pytest.fixture
def check(tmp_path, capsys):
    files.save(tmp_path / "week.lesson", Lesson("Week", (CURVED, FAST)))
    (tmp_path / "in").mkdir()

    def run(*slides, title="Week", name="a.lesson"):
        if slides:
            files.save(tmp_path / "in" / name, Lesson(title, slides))
        words = "check", tmp_path / "week.lesson", tmp_path / "in", "--json", "-o", tmp_path / "in" / "marks.csv"
        assert main(list(map(str, words))) == 0
        rows = json.loads(capsys.readouterr().out)
        return rows[0] if slides else rows

    return run


def test_the_held_out_loss_is_scikit_learns(check):
    row = check(*GOOD)
    dataset = build_dataset(CURVED.scene.data, 0.3, 0)
    peer = make_pipeline(PolynomialFeatures(2, include_bias=False), LogisticRegression(tol=1e-12, max_iter=10_000))
    peer.fit(dataset.train.values.T, dataset.train.labels)
    expected = log_loss(dataset.test.labels, peer.predict_proba(dataset.test.values.T))
    assert [goal["value"] for goal in row["goals"][:2]] == [pytest.approx(expected, rel=1e-4), 6]
    assert (row["met"], row["of"], row["notes"]) == (3, 3, [])
    assert [goal["met"] for goal in check(CURVED, FAST)["goals"]] == [False, True, False]


def test_what_is_the_teachers_cannot_be_changed(check):
    honest = check(CURVED, FAST)["goals"]
    easier = replace(CURVED, scene=having(sources.reseeded(sample()), model__holdout=0.1), goals=CURVED.goals[1:])
    nearer = worked(FAST, start=Start("custom", (0.0, 1.7, -0.2)), model__strength=1e3)
    row = check(easier, nearer)
    notes = " ".join(row["notes"])
    assert row["goals"] == honest
    assert all(text in notes for text in ("goals were edited", "the data, the hold-out, the seed", "start, the model"))
    assert "must be Gradient descent" in check(CURVED, worked(FAST, solvers=(SolverSpec("newton"),)))["notes"][0]
    assert not check(CURVED, worked(FAST, solvers=(replace(FAST.scene.solver, tolerance=0.9),)))["goals"][2]["met"]


def test_slides_are_found_wherever_they_are(check):
    assert [check(*GOOD[::-1])[key] for key in ("met", "notes")] == [3, ["The slides were reordered."]]
    assert [check(GOOD[1])[key] for key in ("met", "notes")] == [1, ["Slide 1: missing."]]
    assert check(replace(GOOD[0], text="Mine"), GOOD[1])["met"] == 3
    assert check(Slide(sample("xor"), "Other"), title="Other")["notes"] == ["This is another lesson."]


def test_no_source_is_run_and_no_run_is_endless(check, tmp_path, monkeypatch):
    source = f"open({str(tmp_path / 'ran')!r}, 'w')\ndef mine(f, w):\n    yield w\n"
    row = check(worked(CURVED, solvers=(own_solver(Code(source, allowed=True)),)), GOOD[1])
    assert row["met"] == 1 and "never run" in row["notes"][0] and not (tmp_path / "ran").exists()
    monkeypatch.setattr(marking, "MOST_SECONDS", 0.1)
    endless = SolverSpec("sgd", tolerance=0.0, max_iter=100_000)
    assert "took over" in check(worked(CURVED, solvers=(endless,)), GOOD[1])["notes"][0]


def test_every_file_gets_a_row_and_a_harmless_name(check, tmp_path, monkeypatch, capsys):
    check(*GOOD, name="=1+1.lesson")
    (tmp_path / "in" / "cut.lesson").write_bytes((tmp_path / "week.lesson").read_bytes()[:500])
    (tmp_path / "in" / "essay.docx").write_bytes(bytes(range(256)))
    files.save(tmp_path / "in" / "one.logreg", sample())
    assert [(row["met"], len(row["notes"])) for row in check()] == [(3, 0), (0, 1), (0, 1), (0, 1)]
    monkeypatch.chdir(tmp_path / "in")
    assert main(["check", "../week.lesson", ".", "-o", "marks.csv"]) == 0
    assert re.search(r"=1\+1.lesson +3/3 +yes", capsys.readouterr().out)
    rows = list(csv.reader((tmp_path / "in" / "marks.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert rows[1][:4] == ["'=1+1.lesson", "3", "3", "yes"] and len(rows) == 5
    assert main(["check", "one.logreg", "."]) == 2


def test_a_near_miss_does_not_read_as_the_bound():
    assert reading(Goal("loss", "under", 0.3), {"loss": 0.300004}) == "0.300004"


def test_a_handout_holds_the_answers_only_when_asked(qapp, tmp_path, monkeypatch):
    from logreg_gui.ui.widgets.prose import Prose

    painted, paint = [], Prose.paint
    monkeypatch.setattr(Prose, "paint", lambda self, *rest: painted.append(self.toPlainText()) or paint(self, *rest))
    scene = having(sample(), look__panels=("tabs",), look__tab="coefficients")
    slides = Slide(scene, question="Why $x$?", answer="Because", notes="Secret"), Slide(scene, text="Line\n" * 99)
    files.save(tmp_path / "a.lesson", Lesson("Week", slides))
    for options in [], ["--answers"]:
        assert main(["render", str(tmp_path / "a.lesson"), "-o", str(tmp_path / "a.pdf"), *options]) == 0
        assert ("Answer: Because" in painted) == bool(options) and "Secret" not in "".join(painted)
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "a.pdf").read_bytes())) == 3


def test_a_figure_has_the_size_font_and_caption_that_were_asked_for(qapp, tmp_path):
    style = ["--plot", "roc", "--size", "10x7.5cm", "--font-size", "9", "--caption", "--lambda", "0.25"]
    for name in "a.png", "a.svg":
        assert main(["render", "-o", str(tmp_path / name), *style]) == 0
    with Image.open(tmp_path / "a.png") as image:
        assert np.divide(image.size, image.info["dpi"]) * 2.54 == pytest.approx([10, 7.5], abs=0.01)
    svg = (tmp_path / "a.svg").read_text(encoding="utf-8")
    before = svg[: svg.index(">0.5</text>")]
    scale, pixels = re.findall(r"matrix\(([\d.]+),", before)[-1], re.findall(r'font-size="([\d.]+)"', before)[-1]
    assert float(scale) * float(pixels) * 72 / 96 == pytest.approx(9, rel=0.01)
    assert "0.25" in svg and "ridge" in svg
    assert main(["render", "-o", str(tmp_path / "b.png"), "--size", "3x3cm", "--font-size", "20"]) == 2


def test_the_greyscale_palette_differs_in_lightness():
    from logreg_gui.ui.export.greyscale import GREYSCALE

    for colours in GREYSCALE.classes[:3], GREYSCALE.regions[:3]:
        greys = [ImageColor.getcolor(colour, "L") for colour in colours]
        assert min(abs(first - second) for first, second in combinations(greys, 2)) > 55

import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from logreg_gui.cli import main, system
from logreg_gui.engine.solvers import SOLVERS
from logreg_gui.export import PLOTS
from logreg_gui.limits import InputError
from logreg_gui.scene import files, recovery
from logreg_gui.ui.theme import Theme, rgb
from tests.export.test_exports import NAMES, awkward_scene
from tests.scenes import DATA, having

HOURS, PENGUINS = str(DATA / "study_hours.csv"), str(DATA / "penguins.csv")
PROGRAM = Path(sys.executable).with_name("logreg-gui")


def fit(capsys, *words):
    assert main(["fit", *words, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_a_second_file_is_scored(capsys, tmp_path):
    other, out = tmp_path / "other.csv", tmp_path / "out.csv"
    other.write_text("hours,pass\n1,0\n4,1\n5,0\n")
    assert fit(capsys, HOURS, "--score", str(other))["scored"]["confusion"] == [[1, 1], [0, 1]]
    assert main(["render", HOURS, "--score", str(other), "-o", str(out)]) == 0
    assert np.loadtxt(out, delimiter=",", skiprows=1)[:, 3] == pytest.approx([0.0709, 0.8744, 0.9691], abs=1e-4)
    assert main(["render", HOURS, "--score", str(other), "-o", str(other)]) == 2


def test_the_published_study_hours_fit(capsys):
    """Wikipedia's "Logistic regression" prints these figures."""
    got = fit(capsys, HOURS)
    assert got["coefficients"]["1"] == pytest.approx({"intercept": -4.0777, "hours": 1.5046}, abs=1e-4)
    assert got["std_errors"]["1"] == pytest.approx({"intercept": 1.7610, "hours": 0.6287}, abs=1e-4)
    assert (got["status"], got["separation"], got["rows_used"], got["rank_deficient"]) == ("converged", None, 20, False)
    assert "Guessed the target: pass" in got["notes"][0]
    assert main(["fit", HOURS]) == 0
    assert re.search(r"hours +1.505 +0.6287 +2.393 +0.017 +0.00064 +4.503", capsys.readouterr().out)


@pytest.mark.parametrize("solver", SOLVERS)
def test_the_named_solver_is_the_one_reported(capsys, solver):
    got = fit(
        capsys,
        PENGUINS,
        "--target",
        " SEX",
        "--columns",
        "Body_Mass_G",
        "species",
        "--solver",
        solver,
        "--max-iter",
        "2",
    )
    assert (got["status"], got["iterations"], got["rows_dropped"]) == ("max_iter", 2, 11)
    assert "std_errors" not in got


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["fit", "missing.csv"], "missing.csv"),
        (["fit", HOURS, "--target", "nope"], "'nope'"),
        (["fit", HOURS, "--positive", "maybe"], "'maybe'"),
        (["fit", HOURS, "--target", "hours"], "10 classes"),
        (["fit", HOURS, "--penalty", "l2", "--lambda", "nan"], "--lambda"),
        (["fit", HOURS, "--lambda", "2"], "--penalty"),
        (["fit", HOURS, "--solver", "gd", "--set", "step=1"], "stepping=fixed"),
        (["fit", PENGUINS, "--target", "species", "--link", "probit"], "two-class"),
        (["fit", str(DATA / "breast_cancer.csv"), "--features", "poly", "--degree", "10"], "2,000 weights"),
        (["render", "-o", "a.bmp"], ".png"),
        (["render", HOURS, "-o", HOURS], "overwrite"),
        (["render", "-o", "no/such/folder/a.csv"], "a.csv"),
    ],
)
def test_unusable_input_exits_2_with_one_line(capsys, words, named):
    assert main(words) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert named in line


def test_fit_imports_no_qt():
    code = f"import sys; from logreg_gui.cli import main; main(['fit', {HOURS!r}]); sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


@pytest.mark.parametrize("plot", PLOTS)
def test_every_plot_renders(qapp, tmp_path, plot):
    assert (
        main(
            [
                "render",
                PENGUINS,
                "--target",
                "sex",
                "--columns",
                "bill_depth_mm",
                "body_mass_g",
                "--plot",
                plot,
                "-o",
                str(tmp_path / "a.png"),
            ]
        )
        == 0
    )
    with Image.open(tmp_path / "a.png") as image:
        pixels = np.asarray(image.convert("RGB"))[100:-170, 160:]  # inside the axes
    theme = Theme()
    own = {"surface": theme.star, "convergence": theme.ink, "step": theme.ink}
    colours = [own.get(plot, theme.classes[0])]
    colours += {"boundary": [theme.classes[1]], "all": [theme.classes[1], theme.star]}.get(plot, [])
    assert image.width >= 1440
    for colour in colours:  # the points of both classes, the optimum's star, the solver's curve
        assert (pixels == rgb(colour)).all(axis=2).sum() > 50, colour


def test_svg_pdf_and_gif_keep_users_text_as_text(qapp, tmp_path):
    files.save(tmp_path / "a.logreg", having(awkward_scene(), look__tab="step", view__many_inputs="slice"))
    for name in "a.svg", "a.pdf", "a.gif":
        assert main(["render", str(tmp_path / "a.logreg"), "-o", str(tmp_path / name)]) == 0
    texts = "|".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())
    assert all(name in texts for name in (*NAMES[:4], "<i>no"))
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    with Image.open(tmp_path / "a.gif") as animation:
        assert animation.n_frames > 3


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs these libraries")
def test_missing_libraries_and_display_are_explained(monkeypatch):
    bare = {name: value for name, value in os.environ.items() if not name.endswith(("DISPLAY", "QT_QPA_PLATFORM"))}
    done = subprocess.run([PROGRAM], env=bare, capture_output=True, text=True, timeout=30)
    assert done.returncode == 2 and "apt install" in done.stderr
    monkeypatch.setitem(system.ALWAYS, "libnothing.so.0", "libnothing0")
    with pytest.raises(InputError, match="apt install libnothing0"):
        system.require_qt(with_display=False)


@pytest.mark.skipif(not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool")
def test_the_installed_program_under_xvfb_takes_a_click_and_keeps_it(tmp_path):
    from tests.display import virtual_display

    with virtual_display(tmp_path) as environment, subprocess.Popen([PROGRAM], env=environment, cwd=tmp_path) as app:

        def xdotool(*words):
            return subprocess.check_output(["xdotool", *words], env=environment, text=True, timeout=30).split()

        try:
            [window] = xdotool("search", "--sync", "--onlyvisible", "--name", "Two blobs")
            xdotool("mousemove", "--window", window, "420", "150", "click", "1")
            deadline = time.monotonic() + 30
            while not (saved := list(tmp_path.glob("**/recover/*.json"))):
                assert time.monotonic() < deadline
                time.sleep(0.05)
            xdotool("windowfocus", "--sync", window, "key", "ctrl+q")
            assert app.wait(30) == 0
        finally:
            app.kill()
    [entry] = recovery.entries(saved[0].parent)
    assert len(entry.read().content.data.table) == 41
    assert not list(tmp_path.glob("**/errors.log"))

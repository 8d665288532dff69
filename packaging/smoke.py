"""Runs each built download as a user would: `python -m pytest packaging/smoke.py -k linux`, or `-k windows`."""

import json
import re
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm
from installed import OnLinux, UnderWine, wait_for
from msgspec.structs import replace
from PIL import Image, ImageGrab
from systems import HERE, ROOT, STAND_INS, VERSION, download

from logreg_gui.cli.system import ON_X11
from logreg_gui.data.reading import SUFFIXES
from logreg_gui.export import PLOTS, TABLES
from logreg_gui.scene import files
from logreg_gui.scene.lesson import Goal, Lesson, Slide
from logreg_gui.scene.sources import opening_scene
from tests.display import virtual_display

DOSE, CURED = [1, 2, 3, 4, 5, 6, 7, 8], [0, 0, 1, 0, 1, 0, 1, 1]  # as in samples/
WEIGHTS = sm.Logit(CURED, sm.add_constant(DOSE)).fit(disp=False).params
UNINSTALL_KEY = r"Microsoft\Windows\CurrentVersion\Uninstall\logreg-gui"
SOLVER = """
import fractions, random, statistics
import numpy.polynomial, numpy.random

def newton(f, w):
    while True:
        w = w - np.linalg.solve(f.hessian(w), f.gradient(w))
        yield w
"""


@pytest.fixture(scope="module", params=["linux", "windows"])
def app(request, tmp_path_factory):
    assert download(request.param).exists(), f"First run: packaging/build {request.param}"
    home = tmp_path_factory.mktemp(request.param) / "Zoë's files"
    home.mkdir()
    with virtual_display(home) as environment:
        installed = {"linux": OnLinux, "windows": UnderWine}[request.param](home, environment["DISPLAY"])
        installed.target = request.param
        yield installed
        installed.close()


def only(target):
    return pytest.mark.parametrize("app", [target], indirect=True, scope="module")


def table(app, suffix=".csv"):
    path, sample = app.home / f"dose{suffix}", HERE / "samples" / f"dose{suffix}"
    if sample.exists():
        return Path(shutil.copy(sample, path))
    arff = "@relation dose\n@attribute dose numeric\n@attribute cured {0,1}\n@data\n"
    layouts = {".arff": (arff, "{0},{1}\n"), ".libsvm": ("", "{1} 1:{0}\n"), ".svm": ("", "{1} 1:{0}\n")}
    head, row = layouts.get(suffix, ("dose\tcured\n", "{0}\t{1}\n"))
    path.write_text(head + "".join(row.format(*pair) for pair in zip(DOSE, CURED)))
    return path


def fitted_weights(app, *words):
    [weights] = json.loads(app.run("fit", *words, "--json"))["coefficients"].values()
    return list(weights.values())


def scene_file(app):
    files.save(app.home / "blobs-saved.logreg", opening_scene())
    return app.home / "blobs-saved.logreg"


def test_it_is_small_and_carries_its_notices(app):
    assert download(app.target).stat().st_size < 100e6
    assert app.run("--version").split() == ["logreg-gui", VERSION]
    notices = (app.folder / "NOTICES.txt").read_text(encoding="utf-8")
    for words in "LESSER GENERAL PUBLIC", "NumPy Developers", "SciPy Developers", "Python Software", "CC BY-SA":
        assert words in notices
    assert (app.folder / "LICENSE.txt").exists() and list(app.folder.glob("_internal/PySide6/**/*Qt6Core*"))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_it_reads(app, suffix):
    assert fitted_weights(app, table(app, suffix)) == pytest.approx(WEIGHTS, rel=1e-5)


def test_it_reads_an_old_encoding_and_prints_utf_8(app):
    rows = "".join(f"{dose};{'guéri' if cured else 'malade'}\n" for dose, cured in zip(DOSE, CURED))
    (app.home / "доза.csv").write_bytes(f"quantité;état\n{rows}".encode("cp1252"))
    printed = app.run("fit", app.home / "доза.csv", "--link", "probit")
    assert "quantité" in printed and "R²" in printed


def test_it_finds_separation_and_refuses_a_missing_file(app):
    (app.home / "apart.csv").write_text("x,y\n1,0\n2,0\n2,1\n3,1\n")
    assert json.loads(app.run("fit", app.home / "apart.csv", "--json"))["separation"] == "quasi"
    refused = app.call(app.program, "fit", "missing.csv")
    assert refused.returncode == 2 and "missing.csv" in refused.stderr


def test_it_runs_a_solver_of_the_user(app):
    (app.home / "mine.py").write_text(SOLVER)
    assert fitted_weights(app, table(app), "--solver", app.home / "mine.py") == pytest.approx(WEIGHTS, rel=1e-5)


@pytest.mark.parametrize("name", [*(f"{plot}.png" for plot in PLOTS if plot != "sweep"), "boundary.gif"])
def test_it_exports_an_image(app, name):
    app.run("render", "--plot", Path(name).stem, "-o", app.home / name)
    with Image.open(app.home / name) as image:
        assert len(np.unique(image.convert("L"))) > 20


def test_it_exports_drawings_tables_and_scripts(app):
    def exported(name, *words):
        app.run("render", table(app), *words, "-o", app.home / name)
        return (app.home / name).read_bytes()

    assert b">weight of dose" in exported("out.svg")
    assert b"/Font" in exported("out.pdf")
    for name in TABLES.keys() - {"sweep"}:
        assert b"dose" in exported("out.csv", "--table", name)
    assert b"statsmodels" in exported("out.py")
    assert b"def firth(" in exported("out.py", "--penalty", "firth")


def test_it_sweeps(app):
    for name in "sweep.csv", "sweep.png":
        app.run("sweep", table(app), "--penalty", "l2", "--over", "lambda=0.1,1,10", "-o", app.home / name)
        assert (app.home / name).stat().st_size > 100


def test_it_makes_a_handout_and_marks_homework(app):
    slide = Slide(opening_scene(), "Fit", formula="e^x", goals=(Goal("accuracy", "over", 0.5),))
    files.save(app.home / "set.lesson", Lesson("Homework", (slide,)))
    files.save(app.home / "done.lesson", Lesson("Homework", (replace(slide, assigned=slide.scene),)))
    app.run("render", app.home / "set.lesson", "-o", app.home / "handout.pdf")
    assert b"/Font" in (app.home / "handout.pdf").read_bytes()
    assert json.loads(app.run("check", app.home / "set.lesson", app.home / "done.lesson", "--json"))[0]["met"] == 1


def test_the_manual_opens_and_is_whole(app):
    with app.window("Two blobs", app.window_program) as window:
        app.key(window, "shift+F1")
        app.key(app.find("^Manual"), "Escape")
        wait_for(lambda: not app.windows("^Manual"))
    for page in *ROOT.glob("docs/*.md"), *ROOT.glob("docs/pictures/*.png"):
        assert (app.folder / "_internal/logreg_gui/manual" / page.relative_to(ROOT / "docs")).exists()


def test_a_click_adds_a_point_that_is_saved(app):
    path = scene_file(app)
    with app.window("blobs-saved", app.window_program, path) as window:
        app.xdotool("sleep", "2", "mousemove", "--window", window, "450", "150", "click", "1")
        app.key(window, "ctrl+s")
        wait_for(lambda: len(files.load(path).data.table) == len(opening_scene().data.table) + 1)


def test_a_formula_is_typeset(app):
    """Only if it is, does its colour show: a formula that cannot be set is shown as typed."""
    slide = Slide(scene=opening_scene(), title="Odds", formula=r"\color{#ff00ff}{\frac{p}{1-p} = \blacksquare}")
    files.save(app.home / "formula.lesson", Lesson("Odds", (slide,)))
    with app.window("formula", app.window_program, app.home / "formula.lesson"):
        wait_for(lambda: (np.asarray(ImageGrab.grab(xdisplay=app.display)) == (255, 0, 255)).all(axis=2).any())


def test_the_tour_plays(app):
    tour = min(app.folder.glob("_internal/logreg_gui_assets/lessons/*.lesson"))
    with app.window("tour", app.window_program, tour) as window:
        for _ in files.load(tour).slides:
            app.key(window, "Next")


def test_the_window_opens_as_fast_as_the_pip_install(app):
    def seconds(program, **settings):
        began = time.perf_counter()
        with app.started(program, **settings) as process:
            window = app.find("Two blobs")
            taken = time.perf_counter() - began
            app.key(window, "ctrl+q")
            process.wait(60)
        return taken

    pairs = [(seconds(app.window_program), seconds(app.from_pip, **app.pip_settings)) for _ in range(5)]
    ours, theirs = np.min(pairs, axis=0)
    print(f"{app.target}: the window opens in {ours:.2f} s, and in {theirs:.2f} s from pip")
    assert ours < 1.5 * theirs


@only("linux")
def test_it_brings_python_and_the_xcb_libraries(app):
    with app.started(app.program) as process:
        app.find("Two blobs")
        loaded = set(re.findall(r" (/.+)", Path(f"/proc/{process.pid}/maps").read_text()))
    outside = [path for path in loaded if not Path(path).is_relative_to(app.home)]
    assert not [path for path in outside if "python" in path or Path(path).is_relative_to(ROOT)]
    assert all(str(app.folder / "_internal" / library) in loaded for library in ON_X11)


@only("linux")
def test_it_adds_and_removes_its_menu_entry(app):
    desktop = app.environment | {"PATH": "/usr/bin:/bin"}
    subprocess.run([app.folder / "add-to-menu"], env=desktop, check=True)
    entry = app.home / ".local/share/applications/logreg-gui.desktop"
    subprocess.run(["desktop-file-validate", entry], check=True)
    with app.started(shutil.which("gio"), "open", scene_file(app), PATH=desktop["PATH"]):
        app.key(app.find("blobs-saved"), "ctrl+q")
        wait_for(lambda: not app.windows("blobs-saved"))
    subprocess.run([app.folder / "add-to-menu", "--remove"], env=desktop, check=True)
    assert not entry.exists() and "logreg" not in (app.home / ".local/share/mime/globs2").read_text()


@only("windows")
def test_a_double_click_opens_a_file_without_a_console(app):
    program = app.window_program.read_bytes()
    header = int.from_bytes(program[60:64], "little")
    assert program[header + 92] == 2  # the subsystem: 3 would bring up a console
    # Windows merges the user's file types with the machine's. Wine looks only at the machine's.
    assert app.call("reg", "copy", r"HKCU\Software\Classes", r"HKLM\Software\Classes", "/s", "/f").returncode == 0
    files.save(app.home / "week.lesson", Lesson("Week", (Slide(scene=opening_scene()),)))
    for path in scene_file(app), app.home / "week.lesson":
        with app.window(path.stem, "start", "/wait", "/unix", str(path)):
            pass
    assert not [path for name in (*STAND_INS, "ucrtbase") for path in app.folder.rglob(f"{name}.dll")]


@only("windows")
def test_it_upgrades_and_uninstalls_and_the_work_stays(app):
    with app.window("Two blobs", app.window_program) as window:
        app.xdotool("sleep", "2", "mousemove", "--window", window, "450", "150", "click", "1")
        assert app.set_up() == 2  # not while it runs
    work = [*app.home.glob("wine/**/recover/*.logreg"), Path(shutil.copy(scene_file(app), app.folder))]
    assert len(work) > 1
    outdated = app.folder / "_internal" / "outdated.dll"
    outdated.touch()
    assert app.set_up() == 0
    assert not outdated.exists() and VERSION in app.run("--version") and VERSION in app.registry(UNINSTALL_KEY)
    [shortcut] = app.home.glob("wine/drive_c/users/**/Start Menu/Programs/logreg-gui.lnk")

    app.call(app.folder / "uninstall.exe", "/S")
    wait_for(lambda: not app.registry(UNINSTALL_KEY))
    assert list(app.folder.iterdir()) == work[-1:] and all(path.exists() for path in work)
    assert not list(app.home.glob("wine/drive_c/users/**/*.ttf"))
    assert not shortcut.exists() and "logreg" not in app.registry("Classes").lower()

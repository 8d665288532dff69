import sys
from types import SimpleNamespace

import pytest

from logreg_gui import __version__
from logreg_gui.cli import commands, main
from logreg_gui.scene import files
from tests.scenes import DATA, sample

LESSON = next((DATA.parent / "lessons").glob("*.lesson"))


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command line. For the window, keep in `opened` what it would be given."""
    files.save(tmp_path / "a.logreg", sample())
    (tmp_path / "apart.csv").write_text("x,y\n1.5,0\n2.5,0\n3.5,1\n4.5,1\n")
    paths = {"HOURS": DATA / "study_hours.csv", "PENGUINS": DATA / "penguins.csv", "LESSON": LESSON}

    def run(line):
        return main([str(paths.get(word, word)) for word in line.split(" ")])

    run.opened = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(commands, "require_qt", lambda with_display: None)
    launch = SimpleNamespace(open_window=lambda *given: run.opened.extend(given))
    monkeypatch.setitem(sys.modules, "logreg_gui.ui.window.launch", launch)
    return run


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("fit HOURS --solver gd --solver newton", "fit takes one --solver"),
        ("fit HOURS --columns hours --columns=hours", "after one"),
        ("fit HOURS --standardize --no-standardize", "earlier --standardize"),
        ("fit HOURS --json --json", "earlier --json"),
        ("fit HOURS --solver sgd --set batch=2 --set batch=3", "earlier batch=2"),
        ("render -o a.csv --out b.csv", "earlier -o"),
        ("fit HOURS --target=", "--target is empty"),
        ("fit HOURS --lambda 0", "--lambda needs"),
        ("fit HOURS --penalty l1 --l1-ratio 1", "--l1-ratio needs"),
        ("fit HOURS --degree 2", "--degree does not apply"),
        ("fit HOURS --seed 1", "--seed has no effect"),
        ("fit PENGUINS --target sex --columns island --categories body_mass_g", "'body_mass_g'"),
        ("fit a.logreg --sheet one", "--sheet applies"),
        ("render --categories x -o a.csv", "--categories applies"),
        ("render --table points -o a.png", "--table applies"),
        ("render --plot all -o a.csv", "--plot applies"),
        ("render --theme dark -o a.py", "--theme applies"),
        ("render --iteration 0 -o a.csv", "--iteration applies"),
        ("render --iteration 1 -o a.gif", "whole run"),
        ("render --iteration 1 --plot roc -o a.png", "shows the optimum"),
        ("render --solver gd -o a.py", "--solver does not"),
        ("render --max-iter 2 -o a.csv", "--max-iter does not"),
        ("LESSON --no-intercept", "--no-intercept does not apply to a lesson"),
        ("a.logreg --categories x", "--categories applies"),
        ("HOURS --lambda 2", "--lambda needs"),
        ("HOURS --set step=2", "no setting 'step'"),
        ("--gamma 2", "--gamma does not apply"),
        ("missing.csv", "missing.csv"),
    ],
)
def test_an_option_without_effect_is_refused_before_anything_is_made(run, capsys, tmp_path, line, named):
    before = set(tmp_path.iterdir())
    assert run(line) == 2
    [said] = capsys.readouterr().err.splitlines()
    assert named in said
    assert not run.opened and set(tmp_path.iterdir()) == before


@pytest.mark.parametrize(
    "line",
    [
        "fit HOURS --seed 1 --holdout 0.2",
        "fit HOURS --seed 1 --solver sgd --set batch=4 --set stepping=fixed --max-iter 3",
        "fit HOURS --seed 1 --features fourier --penalty l2",
        "fit a.logreg --seed 1 --lambda 2",
        "fit HOURS --penalty l2 --lambda 0",
        "render --solver gd --table iterates -o a.csv",
        "render apart.csv --max-iter 2 -o a.csv",
    ],
)
def test_an_option_with_an_effect_is_taken(run, line):
    assert run(line) == 0


def test_the_window_reads_its_file_itself(run):
    run("HOURS --seed 3 --positive 0")
    (path, read, _), fractions = run.opened, []
    scene, guesses = read(fractions.append)
    assert (path.name, scene.seed, scene.positive, fractions[-1]) == ("study_hours.csv", 3, "0", 1)
    assert guesses == ["Guessed the target: pass.", "Guessed the inputs: hours."]


def test_the_version(capsys):
    with pytest.raises(SystemExit) as ending:
        main(["--version"])
    assert (ending.value.code, capsys.readouterr().out) == (0, f"logreg-gui {__version__}\n")

"""Loading a sweep's member into the Scene, from any plot that shows it."""

from dataclasses import replace

from logreg_gui.analysis.sweep import SWEEP
from logreg_gui.analysis.sweep_grid import Cell
from logreg_gui.scene.paths import changed
from logreg_gui.scene.scene import Scene
from logreg_gui.scene.variables import with_values
from logreg_gui.ui.pictures.members import spelled
from logreg_gui.ui.plotting.marks import Lines
from logreg_gui.ui.plotting.plot import Plot
from logreg_gui.ui.plotting.pointer import Pointer
from logreg_gui.ui.plotting.readout import read
from logreg_gui.ui.state.session import Session

REACH = 6  # pixels


def load_member(session: Session, cell: Cell) -> None:
    """Give its values to every run that was swept."""
    if not session.feed.current(SWEEP):  # it is still an earlier Scene's
        return
    grid = session.state.shown[SWEEP].grid

    def loaded(scene: Scene) -> Scene:
        for run in grid.runs:
            scene = with_values(scene, run, grid.over, grid.values_at(cell))
        return changed(scene, "selected", grid.runs[0])

    session.edit(f"Load {spelled(grid, cell)}", loaded)


def member_under(session: Session, plot: Plot, pointer: Pointer) -> tuple[str, Cell] | None:
    """A member's line is named by its values."""
    sweep = session.results and session.results.get(SWEEP)
    if not sweep or len(sweep.grid.over) != 1:
        return None
    cells = {spelled(sweep.grid, cell): cell for cell in sweep.grid.cells}
    lines = [mark for mark in plot.picture.backdrop if isinstance(mark, Lines) and mark.name in cells]
    readout = read(replace(plot.picture, backdrop=lines, marks=()), pointer, session.theme.px(REACH))[0]
    name = readout.partition("\n")[0]
    return (name, cells[name]) if name in cells else None


def load_line_under(session: Session, plot: Plot, pointer: Pointer) -> None:
    if found := member_under(session, plot, pointer):
        load_member(session, found[1])

"""Which marker, and which rows, lie under the mouse."""

from dataclasses import dataclass

import numpy as np

from logreg_gui.analysis.spots import Ids
from logreg_gui.engine.arrays import Indices
from logreg_gui.scene.rows import whole_lines
from logreg_gui.ui.pictures.cloud import MOST_DOTS, Cloud, plotted
from logreg_gui.ui.pictures.points import diameters
from logreg_gui.ui.pictures.scores import scored_cloud
from logreg_gui.ui.plotting.pointer import Pointer
from logreg_gui.ui.state.session import Session

GRAB = 10  # pixels within which a point is hit


@dataclass(frozen=True, eq=False)
class Spot:
    """One marker of a cloud."""

    cloud: Cloud
    number: int
    row: int  # in the table: one of those that stand there

    @property
    def ids(self) -> Ids:
        return self.cloud.spots.ids[self.cloud.spots.spot == self.number]


def drawn_cloud(session: Session, most: int = MOST_DOTS) -> Cloud | None:
    return scored_cloud(session.state) if session.scene.shows_scores else plotted(session.scene, most)


def spot_under(session: Session, pointer: Pointer, anywhere: bool = False) -> Spot | None:
    cloud = drawn_cloud(session)
    if cloud is None or not len(cloud.spots):
        return None
    distances, spots = pointer.distances(cloud.places), cloud.spots
    nearest = int(distances.argmin())
    reach = session.theme.px(max(GRAB, diameters(cloud, spots.totals[[nearest]])[0] / 2))
    rows = session.scene.data.table.positions(spots.ids[spots.first[[nearest]]])
    return Spot(cloud, nearest, int(rows[0])) if len(rows) and (anywhere or distances[nearest] <= reach) else None


def rows_under(session: Session, pointer: Pointer) -> Indices:
    """Return what a drag or a right click takes: one case of a pile, or the whole of a counted group."""
    spot, data = spot_under(session, pointer), session.scene.data
    if spot is None:
        return np.empty(0, dtype=np.intp)
    return data.table.positions(whole_lines(data, spot.ids)) if data.counts else np.array([spot.row])

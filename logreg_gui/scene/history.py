"""Undo and redo: two stacks of Scenes, bounded in steps and in bytes."""

from dataclasses import dataclass

from msgspec.structs import replace

from logreg_gui.scene.scene import Scene

MAX_STEPS = 200
MAX_BYTES = 200_000_000


@dataclass(frozen=True)
class Entry:
    name: str
    scene: Scene
    document: object
    moved_view: bool  # otherwise, undoing the edit leaves the view where the user has since put it


class History:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.document = object()  # stands for where the Scene came from; undo brings it back too
        self.past: list[Entry] = []
        self.future: list[Entry] = []
        self._gesture: object = None

    def apply(self, name: str, scene: Scene, gesture: object = None) -> None:
        """Edits in a row that carry the same gesture are one step."""
        if replace(scene, look=self.scene.look) != self.scene:
            if gesture is None or gesture != self._gesture:
                self.past.append(Entry(name, self.scene, self.document, scene.look != self.scene.look))
                self._trim()
            self.future.clear()
            self._gesture = gesture
        self.scene = scene

    def latest_scenes(self) -> dict[object, Scene]:
        """Return the last Scene of each document that undo can reach, the present one first."""
        latest = {self.document: self.scene}
        for entry in reversed(self.past):
            latest.setdefault(entry.document, entry.scene)
        return latest

    def seal(self) -> None:
        """Let no later edit join the last step."""
        self._gesture = None

    def undo(self) -> None:
        self._move(self.past, self.future)

    def redo(self) -> None:
        self._move(self.future, self.past)

    def _move(self, source: list[Entry], destination: list[Entry]) -> None:
        if source:
            entry = source.pop()
            self.seal()
            destination.append(Entry(entry.name, self.scene, self.document, entry.moved_view))
            self.document = entry.document
            self.scene = entry.scene if entry.moved_view else replace(entry.scene, look=self.scene.look)

    def _trim(self) -> None:
        del self.past[:-MAX_STEPS]
        seen: set[int] = set()
        total = 0
        for age, entry in enumerate(reversed(self.past)):
            table = entry.scene.data.table
            for array in table.ids, *(column.values for column in table.columns):
                total += 0 if id(array) in seen else array.nbytes  # Scenes share their arrays
                seen.add(id(array))
            if total > MAX_BYTES and age:  # the newest step is always kept
                del self.past[:-age]
                return

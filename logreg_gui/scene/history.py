"""Undo and redo: two stacks of Scenes, bounded in steps and in bytes."""

from dataclasses import dataclass

from msgspec.structs import replace

from logreg_gui.scene.document import Document
from logreg_gui.scene.scene import Scene

MAX_STEPS = 200
MAX_BYTES = 200_000_000


@dataclass(frozen=True)
class Entry:
    name: str
    scene: Scene
    document: Document
    moved_view: bool  # otherwise, undoing the edit leaves the view where the user has since put it


class History:
    """A step may lead to another document, and undoing it leads back."""

    def __init__(self, scene: Scene) -> None:
        self.origin = scene
        self.document = Document.new(scene)
        self.past: list[Entry] = []
        self.future: list[Entry] = []
        self._gesture: object = None

    @property
    def scene(self) -> Scene:
        assert isinstance(self.document.content, Scene)
        return self.document.content

    @scene.setter
    def scene(self, scene: Scene) -> None:
        self.document.content = scene

    def apply(self, name: str, scene: Scene, gesture: object = None) -> None:
        """Edits in a row that carry the same gesture are one step."""
        if replace(scene, look=self.scene.look) != self.scene:
            if gesture is None or gesture != self._gesture:
                self._push(name, moved_view=scene.look != self.scene.look)
            self.future.clear()
            self._gesture = gesture
        self.scene = scene

    def open(self, name: str, document: Document) -> None:
        self._push(name, moved_view=True)
        self.future.clear()
        self.seal()
        self.document = document

    def documents(self) -> set[Document]:
        """Return all that undo and redo can reach."""
        return {self.document, *(entry.document for entry in self.past + self.future)}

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
            scene = entry.scene if entry.moved_view else replace(entry.scene, look=self.scene.look)
            self.document = entry.document
            self.scene = scene

    def _push(self, name: str, moved_view: bool) -> None:
        self.past.append(Entry(name, self.scene, self.document, moved_view))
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

"""Undo and redo: two stacks of Scenes, bounded in steps and in bytes."""

from dataclasses import dataclass
from dataclasses import replace as replace_fields

from msgspec.structs import replace

from logreg_gui.scene.document import Document
from logreg_gui.scene.paths import changed
from logreg_gui.scene.scene import Scene
from logreg_gui.scene.table_patch import TablePatch

MAX_STEPS = 200
MAX_BYTES = 200_000_000
MANY_CELLS = 20_000  # a larger table is kept as a patch


@dataclass(frozen=True)
class Entry:
    """One step to undo or redo, with the Scene that it leads to."""

    name: str
    scene: Scene
    document: Document
    moved_view: bool  # otherwise, undoing the edit leaves the view where the user has since put it
    patch: TablePatch | None = None  # gives the Scene's rows, from those of the entry above it on the stack

    def below(self, upper: "Entry") -> "Entry":
        table = self.scene.data.table
        is_large = len(table) * len(table.columns) > MANY_CELLS
        patch = TablePatch.between(table, upper.scene.data.table) if is_large else None
        if patch is None:
            return self
        return replace_fields(self, scene=changed(self.scene, "data.table", patch.outline), patch=patch)

    def on_top(self, upper: "Entry") -> "Entry":
        if self.patch is None:
            return self
        table = self.patch.restore(upper.scene.data.table)
        return replace_fields(self, scene=changed(self.scene, "data.table", table), patch=None)


def _push(stack: list[Entry], entry: Entry) -> None:
    stack[-1:] = [*(top.below(entry) for top in stack[-1:]), entry]


def _pop(stack: list[Entry]) -> Entry:
    entry = stack.pop()
    stack[-1:] = [top.on_top(entry) for top in stack[-1:]]
    return entry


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
                self._record(name, moved_view=scene.look != self.scene.look)
            self.future.clear()
            self._gesture = gesture
        self.scene = scene

    def open(self, name: str, document: Document) -> None:
        self._record(name, moved_view=True)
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
            entry = _pop(source)
            self.seal()
            _push(destination, Entry(entry.name, self.scene, self.document, entry.moved_view))
            scene = entry.scene if entry.moved_view else replace(entry.scene, look=self.scene.look)
            self.document = entry.document
            self.scene = scene

    def _record(self, name: str, moved_view: bool) -> None:
        _push(self.past, Entry(name, self.scene, self.document, moved_view))
        del self.past[:-MAX_STEPS]
        seen: set[int] = set()
        total = 0
        for age, entry in enumerate(reversed(self.past)):
            table = entry.scene.data.table
            patched = entry.patch.arrays if entry.patch else []
            for array in table.ids, *(column.values for column in table.columns), *patched:
                total += 0 if id(array) in seen else array.nbytes  # Scenes share their arrays
                seen.add(id(array))
            if total > MAX_BYTES and age:  # the newest step is always kept
                del self.past[:-age]
                return

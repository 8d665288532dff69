"""Edits to what the user has drawn on the plots."""

from msgspec.structs import replace

from logreg_gui.limits import InputError
from logreg_gui.scene.scene import MAX_ANNOTATIONS, Annotation, Scene


def annotate(scene: Scene, annotation: Annotation, instead_of: Annotation | None = None) -> Scene:
    kept = erase(scene, instead_of).annotations
    if len(kept) >= MAX_ANNOTATIONS:
        raise InputError(f"A scene holds at most {MAX_ANNOTATIONS} marks. Right-click one to remove it.")
    return replace(scene, annotations=(*kept, annotation))


def erase(scene: Scene, annotation: Annotation | None) -> Scene:
    return replace(scene, annotations=tuple(each for each in scene.annotations if each is not annotation))

"""Where the labels of the choices, and the notes on what has just happened, go on the board."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...envs.kit.callouts import Callout, Placed, place_all
from ...envs.kit.guide import Choice
from ...envs.kit.placing import Placer, text_boxes
from ...envs.kit.scene import Box, Label, Scene, Shape
from ...envs.kit.theme import BOARD_AREA


class Layout(NamedTuple):
    shapes: list[Shape]  # of the scene
    text: list[Box]  # around the scene's text on the board
    labels: dict[int, Placed]  # by action
    preview_notes: dict[int, list[Placed]]  # by action
    recap_notes: list[Placed]


def lay_out(
    scene: Scene, pieces: Sequence[Box], choices: Mapping[int, Choice], notes: Sequence[Callout]
) -> Layout:
    """Nothing that is shown at one time covers a piece, any text or another label."""
    callouts = {action: choice.label for action, choice in choices.items() if choice.label}
    shapes = _without_repeats(scene.shapes, list(callouts.values()))
    text = list(filter(BOARD_AREA.shared_area, text_boxes(shapes)))
    placer = Placer(BOARD_AREA, [*pieces, *text])
    labels = dict(zip(callouts, place_all(list(callouts.values()), placer), strict=True))
    preview_notes = {
        action: _place_preview(choice.preview_notes, labels.get(action), text)
        for action, choice in choices.items()
    }
    return Layout(shapes, text, labels, preview_notes, place_all(notes, placer))


def _without_repeats(shapes: list[Shape], callouts: list[Callout]) -> list[Shape]:
    """A label takes the place of text that it repeats, such as the number of a site."""
    repeated = {(callout.place, callout.text) for callout in callouts}

    def is_repeated(shape: Shape) -> bool:
        return isinstance(shape, Label) and (tuple(shape.place), shape.text) in repeated

    return [shape for shape in shapes if not is_repeated(shape)]


def _place_preview(notes: Sequence[Callout], label: Placed | None, text: list[Box]) -> list[Placed]:
    """The other choices fade while a preview is shown, so it need not keep off them."""
    if not notes:
        return []
    placer = Placer(BOARD_AREA, text)
    if label:
        placer.take(label.box, label.rounding)
    return place_all(notes, placer)

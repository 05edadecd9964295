"""A game as an animated GIF."""

import io
from collections.abc import Iterable, Iterator

from PIL import Image

from ...envs.drawing.raster import rasterise
from ...envs.engine.config import Config
from ...envs.kit.scene import Label, Line, Polygon, Scene, rectangle
from ...envs.kit.theme import MARGIN, PANEL, TEXT
from ...storage.replays import ReplayFile
from .walking import walk

MARK = "hullbreach:replay-animation"  # in the file's comment, so that a later one may replace it
_CAPTION_HEIGHT = 30
_CAPTION_LETTERS = 130
# How long a frame is shown, in milliseconds.
_SHORTEST = 250
_PER_LINE = 60
_LONGEST = 1400
_AT_THE_END = 4000
_COLOURS = 64


def _scenes(stored: ReplayFile, config: Config, side: int) -> Iterator[tuple[Scene, int]]:
    """One for each step in which something was seen to happen, and the time to show it.

    A frame for any other step would tell of the other side's hidden choices.
    """
    draw = config.mission.require("draw")
    shown = None
    for number, (playback, actions) in enumerate(walk(stored, config)):
        news = playback.news()
        is_quiet = number and actions and not news
        if is_quiet and config.mission.narrate:
            continue
        scene = draw(playback.game, playback.scenario, side)
        if is_quiet and scene.shapes == shown:
            continue
        shown = list(scene.shapes)
        caption = news[0 if actions else -1].strip()[:_CAPTION_LETTERS] if news else ""
        scene.shapes.append(
            Polygon(rectangle(0, scene.height, scene.width, _CAPTION_HEIGHT), PANEL)
        )
        scene.shapes.append(Label((MARGIN, scene.height + 10), caption, TEXT, 17))
        scene.height += _CAPTION_HEIGHT
        time = min(_SHORTEST + _PER_LINE * len(news), _LONGEST)
        yield scene, time if actions else _AT_THE_END


def as_gif(stored: ReplayFile, config: Config, side: int, width: int) -> bytes:
    scenes, times = zip(*_scenes(stored, config, side), strict=True)
    size = width, round(scenes[0].height * width / scenes[0].width)

    def picture(scene: Scene) -> Image.Image:
        return Image.fromarray(rasterise(scene)).resize(size, Image.Resampling.BOX)

    # One palette and no dither, so that only what has changed is stored.
    palette = _palette([picture(scene) for scene in scenes[:: -max(len(scenes) // 4, 1)]], scenes)
    first, *rest = (picture(s).quantize(palette=palette, dither=Image.Dither.NONE) for s in scenes)
    stream = io.BytesIO()
    first.save(
        stream, "GIF", save_all=True, append_images=rest, duration=times, loop=0, comment=MARK
    )
    return stream.getvalue()


def _palette(samples: list[Image.Image], scenes: Iterable[Scene]) -> Image.Image:
    """The commonest blends, and every solid colour, however little of it there is."""
    sheet = Image.new("RGB", (samples[0].width, samples[0].height * len(samples)))
    for row, sample in enumerate(samples):
        sheet.paste(sample, (0, row * sample.height))
    blends = sheet.quantize(_COLOURS, Image.Quantize.FASTOCTREE).getpalette() or []
    inks = {
        shape.colour if isinstance(shape, Label | Line) else shape.fill
        for scene in scenes
        for shape in scene.shapes
    }
    solid = sorted(ink[:3] for ink in inks if ink and ink.alpha == 255)
    palette = Image.new("P", (1, 1))
    palette.putpalette([*(part for ink in solid for part in ink), *blends[: 3 * _COLOURS]][:768])
    return palette

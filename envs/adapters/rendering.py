"""The render modes `human`, `rgb_array` and `ansi`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..drawing.text import as_lines
from ..engine.games import Games
from ..kit.errors import one_of
from ..kit.game import ANY_SIDE
from ..kit.mission import Mission
from ..kit.snapshots import snapshot

RENDER_MODES = ["human", "rgb_array", "ansi"]
RENDER_FPS = 2

Frame = NDArray[np.uint8] | str | None


class Renderer:
    def __init__(self, mode: str | None, mission: Mission) -> None:
        self.mode = None if mode is None else one_of("render_mode", mode, RENDER_MODES)
        self._draw = None if mode is None else mission.require("draw")
        self._mission = mission
        self._window: Any = None
        self._clock: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Renderer, (self.mode, self._mission)  # a copy opens a window of its own

    def render(self, games: Games, row: int = 0, side: int = ANY_SIDE) -> Frame:
        if self._draw is None:
            return None
        mission = self._mission
        scenario = snapshot(games.config.record)
        scene = self._draw(snapshot(games.records, row), scenario, side)
        if self.mode == "ansi":
            story = [mission.narrate(scenario, e) for e in games.events] if mission.narrate else []
            return "\n".join([*story, *as_lines(scene)])
        from ..drawing.raster import rasterise

        pixels = rasterise(scene)
        if self.mode == "rgb_array":
            return pixels
        self._show(pixels, mission.title)
        return None

    def _show(self, pixels: NDArray[np.uint8], title: str) -> None:
        import pygame

        picture = pygame.surfarray.make_surface(pixels.swapaxes(0, 1))
        if self._window is None:
            pygame.display.init()
            self._window = pygame.Window(title, picture.get_size())
            self._clock = pygame.Clock()
        pygame.event.pump()
        self._window.get_surface().blit(picture, (0, 0))
        self._window.flip()
        self._clock.tick(RENDER_FPS)

    def close(self) -> None:
        if self._window is not None:
            self._window.destroy()
            self._window = None

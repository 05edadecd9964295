"""A recorded game, to read or to draw."""

import os
from pathlib import Path

from ...envs.kit.errors import UsageError, as_path, whole_number
from ...envs.kit.mission import SPECTATOR
from ...storage.files import check_replaceable, write_atomically
from ...storage.replays import ReplayFile, read_replay
from .walking import walk


class Replay:
    """`print` tells the game. Making one plays it through, to be sure that it is the same game."""

    def __init__(self, stored: ReplayFile) -> None:
        self._stored, self._config = stored, stored.config()
        if set(stored.players) != set(self._config.mission.sides):
            raise UsageError(f"it must name the players {' and '.join(self._config.mission.sides)}")
        self.mission, self.scenario, self.seed = stored.mission, stored.scenario, stored.seed
        self.game_id, self.winner, self.actions = (
            stored.game_id,
            stored.ending.winner,
            stored.actions,
        )
        self.players = {side: stored.players[side].agent for side in self._config.mission.sides}
        for _ in walk(stored, self._config):
            pass

    def __str__(self) -> str:
        heading = f"{self._config.mission.title}, scenario {self.scenario}"
        players = "; ".join(f"{side}: {agent}" for side, agent in self.players.items())
        lines = [f"{heading}, game {self.game_id} of seed {self.seed}", players, ""]
        lines += [line for game, _ in walk(self._stored, self._config) for line in game.news()]
        # A label must not steer the terminal.
        return "\n".join("".join(c if c.isprintable() else "?" for c in line) for line in lines)

    def write(
        self, file: str | os.PathLike[str], viewpoint: str = SPECTATOR, width: int = 900
    ) -> Path:
        """A page (.html) that opens on the `viewpoint`, or an animation (.gif) of that `width`."""
        file, side = as_path("file", file), self._config.mission.viewpoint_side(viewpoint)
        if file.suffix.lower() == ".html":
            from .page import PAGE_START, as_page

            check_replaceable(file, PAGE_START, "a replay")
            write_atomically(file, as_page(self._stored, self._config, side).encode())
        elif file.suffix.lower() == ".gif":
            from .animation import as_gif

            width = whole_number("width", width, 300, 1200)
            check_replaceable(file, "GIF8", "an animation")
            write_atomically(file, as_gif(walk(self._stored, self._config), side, width))
        else:
            raise UsageError(f"cannot tell what to write to {file}: end its name in .html or .gif")
        return file


def load_replay(file: str | os.PathLike[str]) -> Replay:
    stored = read_replay(as_path("file", file))
    try:
        return Replay(stored)
    except UsageError as error:
        raise UsageError(f"{file}: {error}") from None

"""A recorded game, to read or to draw."""

import os
from pathlib import Path

from ...envs.kit.errors import UsageError, as_path, whole_number
from ...envs.kit.mission import SPECTATOR
from ...storage.files import check_marked, check_replaceable, write_atomically
from ...storage.replays import ReplayFile, read_replay
from ..naming import player_of
from .walking import walk


class Replay:
    """`print` tells the game. Making one plays it through, to be sure that it is the same game."""

    def __init__(self, stored: ReplayFile) -> None:
        self._stored = stored
        self._config = stored.config()
        if set(stored.players) != set(self._config.mission.sides):
            raise UsageError(f"it must name the players {' and '.join(self._config.mission.sides)}")
        self.mission = stored.mission
        self.scenario = stored.scenario
        self.seed = stored.seed
        self.game_id = stored.game_id
        self.winner = stored.ending.winner
        self.actions = stored.actions
        self.players = {side: stored.players[side].agent for side in self._config.mission.sides}
        self.partners = {side: p.partner.agent for side, p in stored.players.items() if p.partner}
        for _ in walk(stored, self._config):
            pass

    def __str__(self) -> str:
        try:
            return self.story()
        except UsageError as missing:
            return self._under_the_heading([str(missing)])

    def story(self) -> str:
        mission = self._config.mission
        try:
            mission.require("narrate")
        except UsageError as missing:
            advice = ". --out draws the game" if mission.draw else ""
            raise UsageError(f"{missing}{advice}") from None
        steps = walk(self._stored, self._config)
        return self._under_the_heading([line for game, _ in steps for line in game.news()])

    def _under_the_heading(self, story: list[str]) -> str:
        stored = self._stored
        mission = self._config.mission
        game = f"scenario {stored.scenario_label}, game {self.game_id} of seed {self.seed}"
        players = [f"{side}: {player_of(stored, side)}" for side in mission.sides]
        lines = [f"{mission.title} ({mission.id}), {game}", "; ".join(players), "", *story]
        # A label must not steer the terminal.
        return "\n".join("".join(c if c.isprintable() else "?" for c in line) for line in lines)

    def write(
        self, file: str | os.PathLike[str], viewpoint: str = SPECTATOR, width: int = 900
    ) -> Path:
        """A page (.html) that opens on the `viewpoint`, or an animation (.gif) of that `width`."""
        file = as_path("file", file)
        side = self._config.mission.viewpoint_side(viewpoint)
        self._config.mission.require("draw")
        if file.suffix.lower() == ".html":
            from .page import PAGE_START, as_page

            check_replaceable(file, PAGE_START, "a replay")
            write_atomically(file, as_page(self._stored, self._config, side).encode())
        elif file.suffix.lower() == ".gif":
            from .animation import MARK, as_gif

            width = whole_number("width", width, 300, 1200)
            check_marked(file, MARK, "a replay's animation")
            write_atomically(file, as_gif(self._stored, self._config, side, width))
        else:
            raise UsageError(f"cannot tell what to write to {file}: end its name in .html or .gif")
        return file


def load_replay(file: str | os.PathLike[str]) -> Replay:
    stored = read_replay(as_path("file", file))
    try:
        return Replay(stored)
    except UsageError as error:
        raise UsageError(f"{file}: {error}") from None
